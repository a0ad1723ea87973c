"""The evaluate module hallucination: its script and its card."""
