"""Errors on listed terms."""
