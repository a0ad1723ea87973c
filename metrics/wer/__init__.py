"""The evaluate module wer: its script and its card."""
