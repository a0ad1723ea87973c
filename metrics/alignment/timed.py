"""Fewest errors, then most hits, where two words may be paired only if their times overlap.

A cell holds what the best path to it saves over deleting and inserting everything. A reference word can change only
the cells of the words near it in time, so the work grows with the recording and not with its square.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.errors import InputError
from asrscore.metrics.alignment.edits import Edit, Kind, edits_along
from asrscore.metrics.alignment.kernel import KERNEL
from asrscore.metrics.alignment.pieces import numbered

# The pairs of words that may be near each other. Each takes a byte.
MAX_PAIRS = 500_000_000
_PAIR, _DELETE, _INSERT = range(3)

Times = NDArray[np.float64]
_Positions = NDArray[np.int64]


class TimedUnits(NamedTuple):
    units: Sequence[str]
    starts: Times
    ends: Times


class _Band(NamedTuple):
    """A reference word, with the move into each cell from the predicted word `first` on."""

    word: int
    first: int
    moves: bytes


def align(reference: TimedUnits, prediction: TimedUnits) -> list[Edit]:
    """The edits of two sequences of timed words.

    >>> early, late = np.array([[0.0], [1.0]]), np.array([[5.0], [6.0]])
    >>> [edit.kind for edit in align(TimedUnits(["yes"], *early), TimedUnits(["yes"], *late))]
    ['deletion', 'insertion']
    """
    kinds: list[Kind] = []
    i = j = 0
    for next_i, next_j in _pairs(reference, prediction)[0].tolist():
        kinds += ["deletion"] * (next_i - i)
        kinds += ["insertion"] * (next_j - j)
        kinds.append("hit" if reference.units[next_i] == prediction.units[next_j] else "substitution")
        i, j = next_i + 1, next_j + 1
    kinds += ["deletion"] * (len(reference.units) - i)
    kinds += ["insertion"] * (len(prediction.units) - j)
    return edits_along(kinds, reference.units, prediction.units)


def savings(reference: TimedUnits, prediction: TimedUnits) -> int:
    """How many fewer errors there are than words on both sides."""
    pairs, hits = _pairs(reference, prediction)
    return len(pairs) + hits


def _pairs(reference: TimedUnits, prediction: TimedUnits) -> tuple[_Positions, int]:
    """The two positions of each hit and substitution, and how many are hits."""
    windows = _windows(reference, prediction)
    if not len(windows):
        return np.empty((0, 2), np.int64), 0
    reference_numbers, prediction_numbers = numbered(reference.units, prediction.units)
    reference_words = np.column_stack([reference_numbers, reference.starts, reference.ends]).astype(np.float64)
    prediction_words = np.column_stack([prediction_numbers, prediction.starts, prediction.ends]).astype(np.float64)
    partners = np.full(len(reference_words), -1, np.int64)
    (KERNEL.pair_in_time if KERNEL else _pair_in_time)(reference_words, prediction_words, windows, partners)
    paired = np.flatnonzero(partners >= 0)
    hits = np.count_nonzero(reference_words[paired, 0] == prediction_words[partners[paired], 0])
    return np.column_stack([paired, partners[paired]]), int(hits)


def _pair_in_time(reference: Times, prediction: Times, windows: _Positions, partners: _Positions) -> None:
    """Write the position of each reference word's partner into `partners`. The kernel has a twin of this.

    Each side has a line for each word: its number, its start and its end.
    """
    column = len(prediction)
    for word, first, moves in reversed(_bands(reference, prediction, windows)):
        column = min(column, first + len(moves))
        while column > first and moves[column - first - 1] == _INSERT:
            column -= 1
        if column > first and moves[column - first - 1] == _PAIR:
            column -= 1
            partners[word] = column


def _bands(reference: Times, prediction: Times, windows: _Positions) -> list[_Band]:
    # A substitution saves one error, and a hit two. The further 1 of a hit only breaks ties.
    error = len(reference) + 1
    saved = np.zeros(len(prediction) + 1, np.int64)
    bands = []
    filled = 0
    for word, first, last in windows.tolist():
        saved[filled : last + 1] = saved[filled]
        filled = last
        number, start, end = reference[word]
        numbers, starts, ends = prediction[first:last].T
        overlaps = (starts < end) & (ends > start)
        gains = np.where(numbers == number, 2 * error + 1, error)
        paired = (saved[first:last] + gains) * overlaps
        deleted = saved[first + 1 : last + 1]
        best = np.maximum.accumulate(np.maximum(paired, deleted))
        moves = np.where(best == deleted, _DELETE, np.where(best == paired, _PAIR, _INSERT))
        bands.append(_Band(word, first, moves.astype(np.uint8).tobytes()))
        saved[first + 1 : last + 1] = best
    return bands


def _windows(reference: TimedUnits, prediction: TimedUnits) -> _Positions:
    """A line for each reference word that may overlap a predicted one: its position, and the range of those.

    A speaker's segments may overlap each other, so the words' times need not rise. The ends of the ranges always do.
    """
    latest_end = np.maximum.accumulate(prediction.ends)
    earliest_start = np.minimum.accumulate(prediction.starts[::-1])[::-1]
    firsts = np.searchsorted(latest_end, reference.starts, "right")
    lasts = np.searchsorted(earliest_start, reference.ends, "left")
    words = np.flatnonzero(firsts < lasts)
    firsts, lasts = firsts[words], np.maximum.accumulate(lasts[words])
    if (lasts - firsts).sum() > MAX_PAIRS:
        raise InputError(
            f"more than {MAX_PAIRS:,} pairs of words are within the collar of each other. "
            "Check that the times are in seconds, take a smaller collar, or use cpwer."
        )
    return np.column_stack([words, firsts, lasts]).astype(np.int64)
