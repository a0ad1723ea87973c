"""The entry point for evaluate.load, which takes the one module class that it finds here."""

from asrscore.metrics.cpwer.module import Cpwer

__all__ = ["Cpwer"]
