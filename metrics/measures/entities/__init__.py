"""Errors on numbers and names."""
