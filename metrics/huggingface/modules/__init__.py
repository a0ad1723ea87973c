"""The base classes of the evaluate modules."""
