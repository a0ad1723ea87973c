"""Where to cut a long pair, since an aligner's table grows with the product of both lengths."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import TypeVar, Union

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.engine import long_pairs

# RapidFuzz compares list items by hash, so words become integers first. A str is its characters.
Symbols = Union[str, "array[int]"]

# A cut inside a run of this many matches is all but certain to lie on the best path, whatever the costs.
WORD_ANCHOR = 4
CHARACTER_ANCHOR = 16

_Side = TypeVar("_Side", Sequence[str], Symbols)


def numbered(*sides: Sequence[str]) -> list[list[int]]:
    """Equal units get equal integers."""
    number = defaultdict[str, int](count().__next__).__getitem__
    return [list(map(number, side)) for side in sides]


def as_symbols(reference: Sequence[str], prediction: Sequence[str]) -> tuple[Symbols, Symbols]:
    if isinstance(reference, str) and isinstance(prediction, str):
        return reference, prediction
    reference_numbers, prediction_numbers = numbered(reference, prediction)
    return array("I", reference_numbers), array("I", prediction_numbers)


def cuts(
    reference: Symbols,
    prediction: Symbols,
    *,
    usual: int,
    largest: int,
    allowed: Callable[[int, int], bool] = lambda i, j: True,
    counts_fewest_errors: bool = False,
) -> Iterator[tuple[int, int]]:
    """Points on a path with the fewest errors, which leave tables of about `usual` cells between them.

    They lie inside runs of matches. Where `largest` cells pass without such a run, any allowed point has to do.
    """
    margin = (CHARACTER_ANCHOR if isinstance(reference, str) else WORD_ANCHOR) // 2
    last_i = last_j = 0
    for tag, first_i, end_i, first_j, end_j in _path(reference, prediction):
        # No piece may span two parts: it could find fewer errors than `long_pairs.distance` counts.
        if tag == "part" and allowed(first_i, first_j):
            yield first_i, first_j
            last_i, last_j = first_i, first_j
        has_anchor = tag == "equal" and end_i - first_i >= 2 * margin
        if (end_i - last_i) * (end_j - last_j) < (usual if has_anchor else largest):
            continue
        length = max(end_i - first_i, end_j - first_j)
        for step in range(length):
            i, j = min(first_i + step, end_i), min(first_j + step, end_j)
            anchored = has_anchor and margin <= step <= length - margin
            if (i - last_i) * (j - last_j) >= (usual if anchored else largest) and allowed(i, j):
                if not (anchored or counts_fewest_errors):
                    long_pairs.warn_of_parts()
                yield i, j
                last_i, last_j = i, j


def _path(reference: Symbols, prediction: Symbols) -> Iterator[tuple[str, int, int, int, int]]:
    """RapidFuzz's opcodes, with an empty one that is tagged "part" between the parts of a very long pair."""
    for (i, j), ours, theirs in long_pairs.parts(reference, prediction):
        if i or j:
            yield "part", i, i, j, j
        # The hint keeps similar texts quick. Below that length it only adds a pass.
        hint = len(ours) // 8 if len(reference) > 20_000 else None
        for tag, first_i, end_i, first_j, end_j in Levenshtein.opcodes(ours, theirs, score_hint=hint).as_list():
            yield tag, i + first_i, i + end_i, j + first_j, j + end_j


def between(points: Sequence[tuple[int, int]], reference: _Side, prediction: _Side) -> Iterator[tuple[_Side, _Side]]:
    for (i, j), (next_i, next_j) in pairwise([(0, 0), *points, (len(reference), len(prediction))]):
        yield reference[i:next_i], prediction[j:next_j]
