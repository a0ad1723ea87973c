"""What a result shows beyond its rates: summaries, groups, bands and what normalization did."""
