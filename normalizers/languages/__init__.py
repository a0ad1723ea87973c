"""Holds a TOML file for each language, named by its code, and for some a module with what data cannot express.

Files with "_" in their name hold parts that languages share. A language without a file has CLDR's defaults.
"""
