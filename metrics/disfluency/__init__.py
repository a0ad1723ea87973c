"""The evaluate module disfluency: its script and its card."""
