"""Readers of the formats that hold an utterance on each line."""
