"""The evaluate module asr: its script and its card."""
