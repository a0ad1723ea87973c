"""What a result shows beyond its rates: summaries, groups, turns, single errors, and systems compared."""
