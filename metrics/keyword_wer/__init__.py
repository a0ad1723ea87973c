"""The evaluate module keyword_wer: its script and its card."""
