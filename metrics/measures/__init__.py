"""The measures beyond the basic rates, one in each file. catalog.py lists them."""
