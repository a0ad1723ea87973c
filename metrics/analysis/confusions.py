"""The errors that come up most often."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.scoring.scored_rows import ScoredRows

_ERROR_KINDS = ("substitution", "deletion", "insertion")


@dataclass(frozen=True)
class Confusion:
    """An error, how often it occurs, and the positions of its rows. The side without a unit is an empty string."""

    reference: str
    prediction: str
    count: int
    rows: tuple[int, ...]


def confusions(scored: ScoredRows, level: str = "words", limit: int | None = None) -> dict[str, list[Confusion]]:
    """The most frequent "substitutions", "deletions" and "insertions", at most `limit` of each."""
    places: dict[Edit, list[int]] = defaultdict(list)
    for row in np.flatnonzero(scored.row_errors(level)).tolist():
        for edit in scored.readable_edits(row, level):
            if edit.kind in _ERROR_KINDS:
                places[edit].append(row)
    ranked = sorted(places, key=lambda edit: (-len(places[edit]), edit))
    return {
        f"{kind}s": [
            Confusion(edit.reference, edit.prediction, len(places[edit]), tuple(dict.fromkeys(places[edit])))
            for edit in [edit for edit in ranked if edit.kind == kind][:limit]
        ]
        for kind in _ERROR_KINDS
    }
