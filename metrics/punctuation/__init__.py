"""The evaluate module punctuation: its script and its card."""
