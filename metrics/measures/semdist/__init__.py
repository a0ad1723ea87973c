"""Distance in meaning."""
