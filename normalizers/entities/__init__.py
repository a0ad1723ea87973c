"""Finds the names and amounts in a text as it was written."""
