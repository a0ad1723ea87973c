"""Rows that share a value, such as a speaker, form a group. Groups that are resampled whole are blocks."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from asrscore.metrics.statistics.rates import Integers
from asrscore.normalizers.errors import InputError


def rows_by_value(column: Sequence[Any], name: str) -> dict[Any, list[int]]:
    """Each value's rows, in order of first appearance. Values are those of `group_value`."""
    groups: dict[Any, list[int]] = {}
    for row, value in enumerate(column):
        try:
            groups.setdefault(group_value(value), []).append(row)
        except TypeError:
            raise InputError(f"cannot group by {type(value).__name__} {value!r:.40}.", row=row, column=name) from None
    return groups


def group_value(value: Any) -> Any:
    """Text in NFC, since macOS and some keyboards decompose accents. NaN, which equals nothing, counts as None."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if isinstance(value, tuple):
        return tuple(map(group_value, value))
    return None if is_missing(value) else value


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def rows_by_block(column: Sequence[Any], name: str) -> dict[Any, list[int]]:
    groups = rows_by_value(column, name)
    if None in groups:
        raise InputError("the value is missing, and every row needs a block.", row=groups[None][0], column=name)
    return groups


def group_sums(rows: Integers, groups: Mapping[Any, list[int]]) -> Integers:
    """A line of summed counts for each group."""
    order = [row for members in groups.values() for row in members]
    starts = np.cumsum([0, *map(len, groups.values())])[:-1]
    return np.add.reduceat(rows[order], starts)
