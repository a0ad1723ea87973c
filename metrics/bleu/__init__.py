"""The evaluate module bleu: its script and its card."""
