"""Reads transcript files as rows, and pairs the references with the predictions.

`reading.py` is the way in. It reads each side with `contents.py`, and joins the sides with `pairing.py`.
`formats.py` lists the formats and their readers.
"""
