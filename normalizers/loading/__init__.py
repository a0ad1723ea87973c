"""Builds a language from its code, its file and what CLDR knows of it."""
