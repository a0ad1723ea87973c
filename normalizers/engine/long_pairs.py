"""RapidFuzz's edit distance and path, in near linear time for pairs that are too long to align whole.

Both sides are split into chunks at places that their content fixes, so the same words give the same chunks wherever
they stand. The chunks are aligned, and the pair is cut inside runs of matching ones. Each part is then aligned exactly.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, count, pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein, Opcode, Opcodes

from asrscore.errors import warn

Units = Sequence[Hashable]
Point = tuple[int, int]

# A pair up to this size is aligned whole.
WHOLE_CELLS = 2 * 10**10
# A part has one to two times this many units on its shorter side.
_PART = 16_000
_USUAL_CHUNK = 8
# Shorter chunks match by chance.
_SHORTEST_CHUNK = 4
# An anchor is judged by how near this many others lie on each side of it.
_NEIGHBOURS = 16
# Beside this many units without an anchor, the cheapest path may leave the true one to collect chance matches.
_LONGEST_GAP = 4000


class Part(NamedTuple):
    """Units that face each other, and where they start in the whole pair."""

    start: Point
    reference: Units
    prediction: Units


def distance(reference: Units, prediction: Units, score_hint: int | None = None) -> int:
    """The number of errors. `score_hint` is a guess at it, which only affects the speed."""
    if len(reference) * len(prediction) <= WHOLE_CELLS:
        return Levenshtein.distance(reference, prediction, score_hint=score_hint)
    return sum(
        Levenshtein.distance(part.reference, part.prediction, score_hint=_PART // 8)
        for part in parts(reference, prediction)
    )


def opcodes(reference: Units, prediction: Units, score_hint: int | None = None) -> Opcodes:
    """A path with `distance` errors. Which of several such paths it is can depend on `score_hint`."""
    if len(reference) * len(prediction) > WHOLE_CELLS:
        return _joined_opcodes(reference, prediction)
    if len(reference) > _PART:
        reference, prediction = _numbered(reference, prediction)
    return Levenshtein.opcodes(reference, prediction, score_hint=score_hint)


def _joined_opcodes(reference: Units, prediction: Units) -> Opcodes:
    blocks: list[Opcode | tuple[str, int, int, int, int]] = []
    for (i, j), reference_part, prediction_part in parts(reference, prediction):
        path = Levenshtein.opcodes(reference_part, prediction_part, score_hint=_PART // 8)
        for tag, start_i, end_i, start_j, end_j in path.as_list():
            blocks.append((tag, i + start_i, i + end_i, j + start_j, j + end_j))
    return Opcodes(blocks, len(reference), len(prediction))


def parts(reference: Units, prediction: Units) -> list[Part]:
    """The pair in parts that can be aligned one by one. A pair within `WHOLE_CELLS` is a single part.

    The cuts depend only on which units are equal. The parts of a long pair hold numbers in place of its units.
    """
    if len(reference) * len(prediction) <= WHOLE_CELLS or reference == prediction:
        return [Part((0, 0), reference, prediction)]
    reference_numbers, prediction_numbers = _numbered(reference, prediction)
    anchors = _anchors(reference_numbers, prediction_numbers)
    end = len(reference_numbers), len(prediction_numbers)
    sure = list(_surest(anchors))
    points = sorted([*sure, *chain.from_iterable(starmap(_in_proportion, pairwise([(0, 0), *sure, end])))])
    gaps = np.diff(np.vstack([(0, 0), anchors, end]), axis=0)
    if points != sure or (points and gaps.max() > _LONGEST_GAP):
        warn_of_parts()
    corners = pairwise([(0, 0), *points, end])
    return [
        Part((i, j), reference_numbers[i:next_i], prediction_numbers[j:next_j]) for (i, j), (next_i, next_j) in corners
    ]


def warn_of_parts() -> None:
    warn(
        "A long row has a stretch with almost no matches, and was aligned in parts. "
        "It may count a few more errors than aligning it whole would."
    )


def _numbered(*sides: Iterable[Hashable]) -> list[list[int]]:
    """Equal units get equal integers. RapidFuzz is quickest on small ones."""
    number = defaultdict[Hashable, int](count().__next__).__getitem__
    return [list(map(number, side)) for side in sides]


def _anchors(reference: list[int], prediction: list[int]) -> NDArray[np.int64]:
    """Places where the sides match: the middle of each three matching chunks in a row, as two positions."""
    reference_middles, reference_chunks = _chunks(reference)
    prediction_middles, prediction_chunks = _chunks(prediction)
    path = opcodes(reference_chunks, prediction_chunks, score_hint=len(reference_chunks) // 4)
    anchors = [
        (reference_middles[i + step], prediction_middles[j + step])
        for i, j, size in path.as_matching_blocks()
        for step in range(1, size - 1)
    ]
    return np.array(anchors, np.int64).reshape(-1, 2)


def _chunks(units: list[int]) -> tuple[list[int], bytes]:
    """The middle of each chunk, and a byte for each that stands for its content.

    A chunk starts wherever a fixed hash of three units is a multiple of `_USUAL_CHUNK`.
    """
    numbers = np.array(units, np.uint64)
    hashes = np.zeros_like(numbers[2:])
    for unit in (numbers[:-2], numbers[1:-1], numbers[2:]):
        hashes = (hashes + unit + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    starts = np.flatnonzero(hashes % np.uint64(_USUAL_CHUNK) == 0)
    lengths = np.diff(starts, append=len(hashes))
    top_bytes = (np.add.reduceat(hashes, starts) >> np.uint64(56)).astype(np.uint8)
    kept = lengths >= _SHORTEST_CHUNK
    return (starts + lengths // 2)[kept].tolist(), top_bytes[kept].tobytes()


def _surest(anchors: NDArray[np.int64]) -> Iterator[Point]:
    """An anchor for each part: the one whose neighbours are nearest, since lone ones are chance matches."""
    spreads = (anchors[2 * _NEIGHBOURS :] - anchors[: -2 * _NEIGHBOURS]).max(axis=1)
    points = anchors[_NEIGHBOURS:-_NEIGHBOURS][spreads <= _PART]
    spreads = spreads[spreads <= _PART]

    def first_beyond(point: Point, reach: int) -> int:
        return max(int(points[:, side].searchsorted(point[side] + reach)) for side in (0, 1))

    last = (0, 0)
    while (first := first_beyond(last, _PART)) < len(points):
        stop = first_beyond(tuple(points[first]), _PART)
        last = tuple(points[first + spreads[first:stop].argmin()].tolist())
        yield last


def _in_proportion(start: Point, end: Point) -> Iterator[Point]:
    """Evenly spaced cuts, for a stretch without a sure anchor."""
    height, width = end[0] - start[0], end[1] - start[1]
    shares = min(height, width) // (2 * _PART)
    for share in range(1, shares):
        yield start[0] + height * share // shares, start[1] + width * share // shares
