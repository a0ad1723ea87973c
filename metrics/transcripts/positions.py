"""Checks the rows that a user picks, by their positions or with a mask."""

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral
from typing import Any

import numpy as np

from asrscore.metrics.transcripts.inputs import as_list
from asrscore.metrics.transcripts.series import refuse_shuffled
from asrscore.normalizers.errors import InputError


def positions_of(rows: Any, size: int, ids: Sequence[Any] | None = None) -> list[int]:
    """
    >>> positions_of([True, False, True], 3), positions_of([2, -3], 3)
    ([0, 2], [2, 0])
    """
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"rows must be a list of positions, or of a boolean for each row, not {rows!r:.60}.")
    values = list(rows) if isinstance(rows, Set) else as_list(rows, "rows")
    if values and all(isinstance(value, bool | np.bool_) for value in values):
        if len(values) != size:
            raise InputError(f"The mask has {len(values):,} values for {size:,} rows.")
        refuse_shuffled(rows, "mask", ids)
        return [position for position, is_kept in enumerate(values) if is_kept]
    for value in values:
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise InputError(f"rows must be all positions or all booleans, but it holds {value!r:.60}.")
        if not -size <= int(value) < size:
            raise InputError(f"There is no row {value}: the positions go from 0 to {size - 1:,}.")
    return [int(value) % size for value in values]
