"""An alignment as a list of edits, and its four counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

Kind = Literal["hit", "substitution", "deletion", "insertion"]
KINDS: tuple[Kind, ...] = ("hit", "substitution", "deletion", "insertion")
# Hits, substitutions, deletions and insertions.
Tally = tuple[int, int, int, int]


class Edit(NamedTuple):
    """One column of an alignment. The side that has no unit there is an empty string."""

    kind: Kind
    reference: str
    prediction: str


def tally_of(edits: Iterable[Edit]) -> Tally:
    kinds = Counter(edit.kind for edit in edits)
    return kinds["hit"], kinds["substitution"], kinds["deletion"], kinds["insertion"]


def add_up(tallies: Sequence[Tally]) -> Tally:
    if len(tallies) == 1:
        return tallies[0]
    hits, substitutions, deletions, insertions = map(sum, zip((0, 0, 0, 0), *tallies, strict=True))
    return hits, substitutions, deletions, insertions


def total_of(tallies: Sequence[int]) -> Tally:
    """The sum of tallies that lie in one flat sequence, four numbers each."""
    if len(tallies) == 4:
        return tallies[0], tallies[1], tallies[2], tallies[3]
    return sum(tallies[0::4]), sum(tallies[1::4]), sum(tallies[2::4]), sum(tallies[3::4])


def edits_along(kinds: Iterable[Kind], reference: Sequence[str], prediction: Sequence[str]) -> list[Edit]:
    """The edits of a path, given its kinds of move and the units of both sides."""
    reference_units, prediction_units = iter(reference), iter(prediction)
    return [
        Edit(
            kind,
            "" if kind == "insertion" else next(reference_units),
            "" if kind == "deletion" else next(prediction_units),
        )
        for kind in kinds
    ]


def error_runs(edits: Sequence[Edit]) -> Iterator[dict[int, Edit]]:
    """The errors between each two hits, by their place in the alignment."""
    for is_hit, run in groupby(enumerate(edits), lambda each: each[1].kind == "hit"):
        if not is_hit:
            yield dict(run)


def sides_of(edits: Sequence[Edit]) -> tuple[list[str], list[str]]:
    """The units of the reference, and those of the prediction."""
    return [edit.reference for edit in edits if edit.reference], [edit.prediction for edit in edits if edit.prediction]
