"""The evaluate module wil: its script and its card."""
