"""The entry point for evaluate.load, which takes the one module class that it finds here."""

from asrscore.metrics.tcpwer.module import Tcpwer

__all__ = ["Tcpwer"]
