"""Picks rows out of a result: the worst ones, those in each band of error rate, and those that are long enough."""

import re
from typing import Any

import numpy as np

from asrscore.errors import InputError
from asrscore.metrics.analysis.summary import row_rates
from asrscore.metrics.scoring.scored_rows import ScoredRows

# Where each band of error rates ends. A band holds its upper end, so the first is the rows without errors.
_BANDS = {"no errors": 0, "up to 5%": 0.05, "5-10%": 0.1, "10-20%": 0.2, "20-50%": 0.5, "50-100%": 1}


def worst_rows(scored: ScoredRows, level: str = "words", limit: int | None = None) -> list[int]:
    """The positions of the rows that have errors: most errors first, then fewest hits."""
    hits, errors = scored.row_counts(level)[:, 0], scored.row_errors(level)
    ranked: list[int] = np.lexsort((hits, -errors))[: np.count_nonzero(errors)][:limit].tolist()
    return ranked


def rows_by_rate(scored: ScoredRows, metric: str) -> dict[str, list[int]]:
    """The rows in each band of their own WER or CER. Empty bands stay, so that systems line up."""
    places = np.searchsorted(list(_BANDS.values()), row_rates(scored, metric))
    return {band: np.flatnonzero(places == place).tolist() for place, band in enumerate([*_BANDS, "over 100%"])}


def rows_by_error(scored: ScoredRows, level: str) -> dict[str, list[int]]:
    """The rows that have each kind of error."""
    kinds = zip(("substitutions", "deletions", "insertions"), scored.row_counts(level).T[1:], strict=True)
    return {kind: np.flatnonzero(counts).tolist() for kind, counts in kinds}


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
