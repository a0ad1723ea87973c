"""The table of systems by test sets."""
