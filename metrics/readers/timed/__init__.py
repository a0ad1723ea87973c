"""Readers of the formats that place a recording's words or segments in time."""
