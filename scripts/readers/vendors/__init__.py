"""The saved JSON results of speech services, one vendor a file. `results.py` lists them."""
