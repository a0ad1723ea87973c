"""The evaluate module cpwer: its script and its card."""
