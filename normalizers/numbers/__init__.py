"""Finds the numbers in a text, and gives the ways in which a language says them."""
