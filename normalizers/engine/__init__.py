"""Runs steps over a text, keeps where each word came from, and matches readings across a pair."""
