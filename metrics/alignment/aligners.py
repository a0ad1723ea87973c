"""The aligners that `align=` names. Everything that aligns or counts goes through one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.alignment import compounds, fast, minimal, sclite
from asrscore.metrics.alignment.edits import Edit, Kind, Tally, edits_along, tally_of
from asrscore.metrics.alignment.network import FEWEST_ERRORS, SCLITE, Costs
from asrscore.metrics.alignment.units import Splitter

Units = Sequence[str]


@dataclass(frozen=True)
class Aligner:
    """Lines up two sequences of units.

    Where a method takes `rate_only`, it may then be much quicker. The number of errors and both lengths stay exact,
    but not the kinds of error.
    """

    align: Callable[[Units, Units], list[Edit]]
    # The same counts without the edits, or None for a pair where that can't be done.
    quick_tally: Callable[[Units, Units], Tally | None] | None = None
    rate_only_tally: Callable[[Units, Units], Tally] | None = None
    # The same counts for many texts in one call, or None for texts where that can't be done.
    tally_at_once: Callable[[Splitter, list[str], list[str], bool], NDArray[np.int64] | None] | None = None
    # What it minimizes, which also chooses among alternatives.
    costs: Costs = FEWEST_ERRORS
    # Whether the cheapest path through sclite's markup, at those costs, is this aligner's own alignment.
    follows_markup: bool = False

    def tally(self, reference: Units, prediction: Units, rate_only: bool = False) -> Tally:
        """
        >>> MINIMAL.tally(["the", "cat", "sat"], ["the", "hat"])
        (1, 1, 1, 0)
        """
        if rate_only and self.rate_only_tally:
            return self.rate_only_tally(reference, prediction)
        if self.quick_tally and (tally := self.quick_tally(reference, prediction)):
            return tally
        return tally_of(self.align(reference, prediction))

    def tally_texts(
        self, split: Splitter, references: list[str], predictions: list[str], rate_only: bool = False
    ) -> NDArray[np.int64]:
        """A line of four counts for each pair of texts."""
        tallies = np.empty((len(references), 4), np.int64)
        for first in range(0, len(references), fast.MAX_ROWS):
            rows = slice(first, first + fast.MAX_ROWS)
            tallies[rows] = self._tally_chunk(split, references[rows], predictions[rows], rate_only)
        return tallies

    def _tally_chunk(
        self, split: Splitter, references: list[str], predictions: list[str], rate_only: bool
    ) -> NDArray[np.int64] | list[Tally]:
        if self.tally_at_once:
            tallies = self.tally_at_once(split, references, predictions, rate_only)
            if tallies is not None:
                return tallies
        return [
            self.tally(split(reference), split(prediction), rate_only)
            for reference, prediction in zip(references, predictions, strict=True)
        ]


_JIWER_KINDS: dict[str, Kind] = {
    "equal": "hit",
    "substitute": "substitution",
    "delete": "deletion",
    "insert": "insertion",
}


def _align_with_jiwer(reference: Units, prediction: Units) -> list[Edit]:
    import jiwer

    if not reference:  # jiwer 3 refuses an empty reference.
        return [Edit("insertion", "", unit) for unit in prediction]
    # The units are split already: the transforms hand them over, and the placeholder texts go unread.
    output = jiwer.process_words("-", "-", lambda _: [list(reference)], lambda _: [list(prediction)])
    kinds = (
        _JIWER_KINDS[chunk.type]
        for chunk in output.alignments[0]
        for _ in range(max(chunk.ref_end_idx - chunk.ref_start_idx, chunk.hyp_end_idx - chunk.hyp_start_idx))
    )
    return edits_along(kinds, reference, prediction)


MINIMAL = Aligner(minimal.align, minimal.tally, minimal.rate_only_tally, fast.tally, follows_markup=True)

ALIGNERS = {
    "minimal": MINIMAL,
    "jiwer": Aligner(_align_with_jiwer),
    "sclite": Aligner(sclite.align, sclite.quick_tally, costs=SCLITE, follows_markup=True),
    "compounds": Aligner(compounds.align, compounds.quick_tally),
}
