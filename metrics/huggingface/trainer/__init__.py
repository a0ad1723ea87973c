"""Scoring inside the Trainer of transformers."""
