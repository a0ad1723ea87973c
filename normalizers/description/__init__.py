"""Builds a `Language` in layers: defaults from CLDR, under a TOML file, under any Python that the language has."""
