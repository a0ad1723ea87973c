"""Several systems on the same rows: matching, ranking and testing them."""
