"""The evaluate module entities: its script and its card."""
