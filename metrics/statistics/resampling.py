"""Sums of counts over redrawn rows. Equal rows are drawn together, so a million cost little more than a thousand."""

import math
from collections.abc import Iterator

import numpy as np

from asrscore.metrics.statistics.rates import Floats, Integers

# Random numbers held at once: few enough to stay in the processor's cache.
_CHUNK = 2**16
# Drawing how often a distinct row comes up costs about as much as drawing this many rows.
_ROWS_PER_BINOMIAL = 20


def distinct_rows(rows: Integers, occurrences: Integers | None = None) -> tuple[Integers, Integers]:
    """The different rows in sorted order, and how often each occurs. np.unique(axis=0) is far slower."""
    order = np.lexsort(rows.T)
    ordered, weights = rows[order], np.ones_like(order) if occurrences is None else occurrences[order]
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    return ordered[starts], np.add.reduceat(weights, starts)


def bootstrap_sums(distinct: Integers, occurrences: Integers, resamples: int, seed: int) -> Floats:
    """For each resample, the column sums of as many rows as there are, drawn with replacement."""
    random = np.random.default_rng(seed)
    rows = int(occurrences.sum())
    if len(distinct) * _ROWS_PER_BINOMIAL < rows:
        chances = occurrences / rows
        return _sums((random.multinomial(rows, chances, size) for size in _chunks(resamples, len(distinct))), distinct)
    narrow = np.min_scalar_type(rows)  # Short integers take fewer random bits.
    draws = (random.integers(rows, size=(size, rows), dtype=narrow) for size in _chunks(resamples, rows))
    # Each column's sum fits below its base, so one number can carry a row of few columns as its digits.
    bases = [rows * largest + 1 for largest in distinct.max(axis=0).tolist()]
    if math.prod(bases) >= 2**63 or distinct.min() < 0:
        return _sums(map(_times_drawn, draws), np.repeat(distinct, occurrences, axis=0))
    places = np.cumprod([1, *bases[:-1]])
    packed = np.repeat(distinct @ places, occurrences)
    sums = [packed.take(drawn).sum(axis=1) for drawn in draws]
    return np.asarray(np.concatenate(sums)[:, None] // places % bases, dtype=np.float64)


def half_sums(distinct: Integers, occurrences: Integers, resamples: int, seed: int) -> Floats:
    """For each resample, the column sums of the rows that a fair coin picks."""
    random = np.random.default_rng(seed)
    rows = int(occurrences.sum())
    if len(distinct) * _ROWS_PER_BINOMIAL < rows:
        picks = (random.binomial(occurrences, 0.5, (size, len(distinct))) for size in _chunks(resamples, len(distinct)))
        return _sums(picks, distinct)
    coins = (random.integers(2, size=(size, rows), dtype=np.uint8) for size in _chunks(resamples, rows))
    return _sums(coins, np.repeat(distinct, occurrences, axis=0))


def _sums(weights: Iterator[np.ndarray], rows: Integers) -> Floats:
    # Floats hold counts exactly, and NumPy multiplies their matrices far faster.
    counts = rows.astype(np.float64)
    return np.concatenate([chunk.astype(np.float64) @ counts for chunk in weights])


def _times_drawn(draws: np.ndarray) -> Integers:
    """
    >>> _times_drawn(np.array([[0, 0, 2], [1, 1, 1]])).tolist()
    [[2, 0, 1], [0, 3, 0]]
    """
    resamples, rows = draws.shape
    cells = draws + rows * np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=draws.size).reshape(draws.shape)


def _chunks(resamples: int, width: int) -> Iterator[int]:
    size = max(_CHUNK // width, 1)
    return (min(size, resamples - done) for done in range(0, resamples, size))
