"""The parts of `asrscore space`."""
