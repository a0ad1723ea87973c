"""The entry point for evaluate.load, which takes the one module class that it finds here."""

from asrscore.metrics.huggingface.modules.rates import Cer

__all__ = ["Cer"]
