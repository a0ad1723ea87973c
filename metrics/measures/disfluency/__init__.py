"""Fillers, repetitions and cut-off words."""
