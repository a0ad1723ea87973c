"""The entry point for evaluate.load, which takes the one module class that it finds here."""

# Without asrscore, evaluate tells the user to install what follows "From:": this checkout, and not a name on PyPI.
from asrscore.metrics.huggingface.modules.measure_modules import Der  # From: .

__all__ = ["Der"]
