"""The evaluate module tcpwer: its script and its card."""
