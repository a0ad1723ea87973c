"""The evaluate module semdist: its script and its card."""
