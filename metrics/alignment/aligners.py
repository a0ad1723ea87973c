"""The aligners that `align=` names. Everything that aligns or counts goes through one of them."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from asrscore.metrics.alignment import compounds, minimal, sclite
from asrscore.metrics.alignment.edits import Edit, Kind, Tally, edits_along, tally_of
from asrscore.metrics.alignment.kernel import KERNEL
from asrscore.metrics.alignment.network import FEWEST_ERRORS, SCLITE, Costs
from asrscore.metrics.alignment.units import KERNEL_UNITS, Splitter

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
    # With the kernel, it writes the same counts for many texts in one call, and returns the rows that are too long.
    tally_at_once: Callable[[list[str], list[str], int, bool, "array[int]"], list[int]] | None = None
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
    ) -> "array[int]":
        """The four counts of each pair of texts, one after another."""
        tallies = array("q", [0]) * (4 * len(references))
        rows: Sequence[int] = range(len(references))
        if KERNEL and self.tally_at_once and split in KERNEL_UNITS:
            rows = self.tally_at_once(references, predictions, KERNEL_UNITS[split], rate_only, tallies)
        for row in rows:
            tally = self.tally(split(references[row]), split(predictions[row]), rate_only)
            tallies[4 * row : 4 * row + 4] = array("q", tally)
        return tallies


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


MINIMAL = Aligner(minimal.align, minimal.tally, minimal.rate_only_tally, minimal.tally_at_once, follows_markup=True)

ALIGNERS = {
    "minimal": MINIMAL,
    "jiwer": Aligner(_align_with_jiwer),
    "sclite": Aligner(
        sclite.align, sclite.quick_tally, tally_at_once=sclite.tally_at_once, costs=SCLITE, follows_markup=True
    ),
    "compounds": Aligner(compounds.align, compounds.quick_tally),
}
