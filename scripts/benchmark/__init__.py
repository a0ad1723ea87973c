"""`asrscore benchmark`: a split in catalog.py becomes clips.py, then transcription.py, then scoring.py."""
