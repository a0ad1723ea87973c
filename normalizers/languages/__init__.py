"""Holds one file for each language, which is named by its code and defines `LANGUAGE`.

Files with "_" in their name hold tables and helpers. `general.py` builds the languages that have no file.
"""
