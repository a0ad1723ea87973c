"""References and predictions in one form, whether they came from a file, a data set or Python."""
