"""Shows results as tables, files and pages."""
