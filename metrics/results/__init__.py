"""What users get back: thin fronts for the table of scored rows, and how they look in a notebook."""
