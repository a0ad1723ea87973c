"""The evaluate module cer: its script and its card."""
