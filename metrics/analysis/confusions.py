"""The errors that come up most often."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.scoring.scored_rows import ScoredRows

KINDS = ("substitution", "deletion", "insertion")


@dataclass(frozen=True)
class Confusion:
    """The side that has no unit is an empty string. `rows` are the positions of the rows where it occurs."""

    reference: str
    prediction: str
    count: int
    rows: tuple[int, ...]


def confusions(scored: ScoredRows, level: str = "words", limit: int | None = None) -> dict[str, list[Confusion]]:
    """Under "substitutions", "deletions" and "insertions": at most `limit` each, the most frequent first."""
    places: dict[Edit, list[int]] = defaultdict(list)
    for row in np.flatnonzero(scored.row_errors(level)).tolist():
        for edit in scored.readable_edits(row, level):
            if edit.kind in KINDS:
                places[edit].append(row)
    ranked = sorted(places, key=lambda edit: (-len(places[edit]), edit))
    return {
        f"{kind}s": [
            Confusion(edit.reference, edit.prediction, len(places[edit]), tuple(dict.fromkeys(places[edit])))
            for edit in [edit for edit in ranked if edit.kind == kind][:limit]
        ]
        for kind in KINDS
    }
