"""Picking rows out of a result."""

import re
from typing import Any

import numpy as np

from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.errors import InputError


def worst_rows(scored: ScoredRows, level: str = "words", limit: int | None = None) -> list[int]:
    """The positions of the rows that have errors: most errors first, then fewest hits."""
    hits, errors = scored.row_counts(level)[:, 0], scored.row_errors(level)
    ranked: list[int] = np.lexsort((hits, -errors))[: np.count_nonzero(errors)][:limit].tolist()
    return ranked


def without_short_rows(scored: ScoredRows, min_words: int, judged_by: ScoredRows | None = None) -> ScoredRows:
    """The rows whose reference has at least `min_words` once normalized, with a note of how many went.

    Systems that are compared must lose the same rows, so all are `judged_by` one of them.
    """
    lengths = (judged_by or scored).reference_lengths()
    kept = np.flatnonzero(lengths >= min_words).tolist()
    if not kept:
        raise InputError(f"No reference has {min_words} words or more, so no row is left to score.")
    note = f"Left out {len(scored) - len(kept):,} of {len(scored):,} utterances with fewer than {min_words} words."
    return scored.select(kept).with_notes(note)


def id_columns(ids: list[Any] | None, pattern: re.Pattern[str]) -> dict[str, list[str]]:
    """The columns that a pattern finds in the ids: its named groups, or else the speaker."""
    if not ids:
        raise InputError("--id-pattern needs ids, and these rows have none.")
    groups = pattern.groupindex or {"speaker": min(pattern.groups, 1)}
    columns: dict[str, list[str]] = {name: [] for name in groups}
    for id_ in map(str, ids):
        match = pattern.search(id_)
        for name, group in groups.items():
            if not match or not match[group]:
                raise InputError(f"--id-pattern {pattern.pattern!r} finds no {name} in the id {id_!r:.80}.")
            columns[name].append(match[group])
    return columns
