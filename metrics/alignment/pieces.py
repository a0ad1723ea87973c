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
    """Each side as integers, where equal units get equal integers."""
    number = defaultdict[str, int](count().__next__).__getitem__
    return [list(map(number, side)) for side in sides]


def as_symbols(reference: Sequence[str], prediction: Sequence[str]) -> tuple[Symbols, Symbols]:
    """Both sides in a form that RapidFuzz and the kernel compare exactly."""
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

    They lie inside runs of matches. Where `largest` cells pass without such a run, any allowed point has to do. That
    gets a warning, unless the aligner `counts_fewest_errors`, whose total no cut on this path can change.
    """
    margin = (CHARACTER_ANCHOR if isinstance(reference, str) else WORD_ANCHOR) // 2
    last_i = last_j = 0
    for (start_i, start_j), reference_part, prediction_part in long_pairs.parts(reference, prediction):
        # No piece may span two parts: it could find fewer errors than `long_pairs.distance` counts.
        if (start_i or start_j) and allowed(start_i, start_j):
            yield start_i, start_j
            last_i, last_j = start_i, start_j
        # The hint makes similar texts quick and unlike ones slower. It also changes which of several equally cheap
        # paths comes back, so another hint, or another limit for it, would change the alignments of some long rows.
        hint = len(reference_part) // 8 if len(reference) > 20_000 else None
        path = Levenshtein.opcodes(reference_part, prediction_part, score_hint=hint)
        for tag, first_i, end_i, first_j, end_j in path.as_list():
            has_anchor = tag == "equal" and end_i - first_i >= 2 * margin
            if (start_i + end_i - last_i) * (start_j + end_j - last_j) < (usual if has_anchor else largest):
                continue
            length = max(end_i - first_i, end_j - first_j)
            for step in range(length):
                i = start_i + first_i + (0 if tag == "insert" else step)
                j = start_j + first_j + (0 if tag == "delete" else step)
                anchored = has_anchor and margin <= step <= length - margin
                if (i - last_i) * (j - last_j) >= (usual if anchored else largest) and allowed(i, j):
                    if not (anchored or counts_fewest_errors):
                        long_pairs.warn_of_parts()
                    yield i, j
                    last_i, last_j = i, j


def between(points: Sequence[tuple[int, int]], reference: _Side, prediction: _Side) -> Iterator[tuple[_Side, _Side]]:
    """The pieces of both sides that the cuts at `points` leave."""
    for (i, j), (next_i, next_j) in pairwise([(0, 0), *points, (len(reference), len(prediction))]):
        yield reference[i:next_i], prediction[j:next_j]
