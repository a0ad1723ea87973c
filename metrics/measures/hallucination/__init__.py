"""Invented and omitted passages."""
