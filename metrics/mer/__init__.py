"""The evaluate module mer: its script and its card."""
