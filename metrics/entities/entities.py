"""The entry point for evaluate.load, which takes the one module class that it finds here."""

from asrscore.metrics.entities.module import Entities

__all__ = ["Entities"]
