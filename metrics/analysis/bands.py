"""Rows grouped by how long they are. Only bands that have rows appear, from short to long."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.blocks import rows_by_value
from asrscore.metrics.transcripts.seconds import checked_durations, read_durations
from asrscore.normalizers.errors import InputError

# Where each band starts. One or two words stand apart: a single error there is a rate of 50% or more.
_LENGTHS = (0, 1, 3, 6, 11, 21, 41, 101)
_SECONDS = (0, 2, 5, 10, 20, 30, 60, 600)


def by_length(lengths: NDArray[np.int64], unit: str) -> dict[Any, list[int]]:
    middle = (f"{start}-{stop - 1}" for start, stop in pairwise(_LENGTHS[1:]))
    return _banded(lengths, _LENGTHS, [f"{band} {unit}" for band in ("0", *middle, f"{_LENGTHS[-1]}+")])


def by_duration(scored: ScoredRows, column: str) -> dict[Any, list[int]]:
    """A band holds its lower end, not its upper. Labels without digits, such as "short", are bands already."""
    values = read_durations(scored.column(column))
    if all(value is None or (isinstance(value, str) and not any(map(str.isdigit, value))) for value in values):
        return rows_by_value(values, column)
    try:
        seconds = np.array(checked_durations(values, column), dtype=float)
    except InputError as error:
        place = f"{column}, id {scored.ids[error.row or 0]!r:.80}" if scored.ids else ""
        cure = "Leave an unknown duration empty. To group by each value, give the column another name."
        raise InputError(f"{error.cause} {cure}", row=error.row, column=column, place=place) from None
    labels = [*(f"{start}-{stop} s" for start, stop in pairwise(_SECONDS)), f"{_SECONDS[-1]}+ s"]
    return _banded(seconds, _SECONDS, labels)


def _banded(values: NDArray[Any], starts: Sequence[int], labels: Sequence[str]) -> dict[Any, list[int]]:
    """Values that are missing go under None."""
    places = np.where(values >= 0, np.searchsorted(starts, values, side="right") - 1, len(labels))
    bands = {label: np.flatnonzero(places == place).tolist() for place, label in enumerate([*labels, None])}
    return {label: rows for label, rows in bands.items() if rows}
