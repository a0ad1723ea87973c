"""Scoring the splits of a Hugging Face data set."""
