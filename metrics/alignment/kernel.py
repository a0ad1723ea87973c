"""Loads the compiled kernel. Where it was not built, or ASRSCORE_NO_KERNEL is set, `KERNEL` is None."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Protocol

# How the kernel splits a text. With SYMBOLS, each character of a str or each item of an array("I") is a unit.
WORDS, CHARACTERS, CHARACTERS_WITHOUT_SPACES, SYMBOLS = range(4)

_Texts = Sequence[Any]


class Kernel(Protocol):
    """The functions of _kernel.c. They leave out a pair whose lengths multiply to more than `max_cells`."""

    def word_numbers(self, reference: str, prediction: str, /) -> tuple[bytes, bytes]:
        """A 32-bit number for each word, as `pieces.numbered` gives them."""

    def tally(self, references: _Texts, predictions: _Texts, units: int, max_cells: int, out: Any, /) -> list[int]:
        """Write each row's four 64-bit counts, with the fewest errors and most hits. Return the rows left out."""

    def paths(
        self,
        references: _Texts,
        predictions: _Texts,
        units: int,
        max_cells: int,
        gap: int,
        substitution: int,
        preference: bytes,
        /,
    ) -> list[bytes | None]:
        """Each row's cheapest path, with each edit as its place in `edits.KINDS`."""

    def pair_in_time(self, reference: Any, prediction: Any, windows: Any, partners: Any, /) -> None:
        """Write the position of each reference word's partner, as `timed._pair_in_time` does."""


def _load() -> Any:
    if os.environ.get("ASRSCORE_NO_KERNEL"):
        return None
    try:
        return import_module("asrscore.metrics.alignment._kernel")
    except ImportError:
        return None


KERNEL: Kernel | None = _load()
