"""Reports of the evaluations of a training run."""
