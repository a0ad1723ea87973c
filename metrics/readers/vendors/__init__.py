"""The saved JSON results of speech services, one service a file. `services.py` lists them."""
