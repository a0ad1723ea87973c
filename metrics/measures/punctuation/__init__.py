"""Errors in punctuation and case."""
