"""What `Scores.alignment` returns."""

from collections.abc import Iterator
from dataclasses import dataclass

from asrscore.metrics.alignment.edits import Edit, tally_of
from asrscore.metrics.results import display
from asrscore.metrics.statistics.counts import Counts


@dataclass(frozen=True)
class Alignment:
    """A row's edits in order, each with `kind`, `reference` and `prediction`.

    >>> print(asrscore.score(references="the cat sat down", predictions="the hat sat").alignment(0))
    the [cat -> hat] sat [-down]
    """

    edits: tuple[Edit, ...]

    def __iter__(self) -> Iterator[Edit]:
        return iter(self.edits)

    def __len__(self) -> int:
        return len(self.edits)

    def __str__(self) -> str:
        return " ".join(map(_written, self.edits))

    def _repr_html_(self) -> str:
        return display.rendered("alignment", self, display.MAX_EDITS)

    @property
    def counts(self) -> Counts:
        """They are those of the row's score."""
        return Counts(*tally_of(self.edits))


def _written(edit: Edit) -> str:
    reference, prediction = _shown(edit.reference), _shown(edit.prediction)
    if edit.kind == "substitution":
        return f"[{reference} -> {prediction}]"
    if edit.kind == "deletion":
        return f"[-{reference}]"
    if edit.kind == "insertion":
        return f"[+{prediction}]"
    # Compounds and optional words are hits whose sides differ.
    return reference if reference == prediction else f"[{reference} = {prediction}]"


def _shown(unit: str) -> str:
    return "␣" if unit == " " else display.legible(unit)
