"""The steps that languages share, other than those for numbers."""
