"""What was said and what was recognized, in one form, whether it came from a file, a data set or Python."""
