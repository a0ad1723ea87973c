"""Lines up the units of two texts. `aligners.py` is the one way in to every aligner."""
