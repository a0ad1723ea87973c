"""Rows that are whole recordings, and their turns."""
