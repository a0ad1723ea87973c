"""Finds two spellings of a word that face each other in a reference and its prediction, where no spaces mark words.

Any stretch of such a text may look like a word by chance, so no text is rewritten on its own. A spelling counts only
where the other side has its counterpart at the same place.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.engine import long_pairs
from asrscore.normalizers.engine.spans import Replacement

# The characters on each side of a spelling that are aligned again with it.
_MARGIN = 10
# The most that is looked at on each side in the reference, which may have a long stretch that the prediction lacks.
_REACH = 40


@dataclass(slots=True)
class Spelling:
    """What may be a word, at `start` in its text. Two spellings of one word have the same key."""

    start: int
    text: str
    key: Hashable

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_S = TypeVar("_S", bound=Spelling)


def respellings(
    find: Callable[[str], Iterable[_S]], is_same: Callable[[_S, _S], bool], reference: str, prediction: str
) -> list[Replacement]:
    """Gives a prediction the reference's spellings, where aligning the two leaves fewer errors.

    Args:
        find: Yields the spellings in a text, which may overlap.
        is_same: A further test of the reference's spelling and the prediction's, which have the same key.
        reference: The text whose spellings stay.
        prediction: The text to edit.
    """
    by_key = defaultdict[Hashable, list[_S]](list)
    for spelling in sorted(find(reference), key=_in_order):
        by_key[spelling.key].append(spelling)
    opposite = [*_opposite_places(reference, prediction), len(reference)]
    edits = []
    reference_done = prediction_done = 0
    for predicted in sorted(find(prediction), key=_in_order):
        if predicted.start < prediction_done or predicted.key not in by_key:
            continue
        first, last = max(predicted.start - _MARGIN, 0), min(predicted.end + _MARGIN, len(prediction))
        start = max(opposite[first] if first else 0, opposite[predicted.start] - _REACH)
        end = min(opposite[last], opposite[predicted.start] + _REACH)
        fewest = Levenshtein.distance(reference[start:end], prediction[first:last])
        best = None
        for spelling in _starting_in(by_key[predicted.key], max(start, reference_done), end):
            errors = Levenshtein.distance(reference[start : spelling.start], prediction[first : predicted.start])
            errors += Levenshtein.distance(reference[spelling.end : end], prediction[predicted.end : last])
            if errors < fewest and is_same(spelling, predicted):
                fewest, best = errors, spelling
        if best:
            edits.append(Replacement(predicted.start, predicted.end, best.text))
            reference_done, prediction_done = best.end, predicted.end
    return edits


def _in_order(spelling: Spelling) -> tuple[int, int]:
    """Of those that start at one place, the longest comes first."""
    return spelling.start, -len(spelling.text)


def _opposite_places(reference: str, prediction: str) -> Iterator[int]:
    """Yields the place in the reference that each character of the prediction is aligned with.

    >>> list(_opposite_places("abcd", "acdx"))
    [0, 2, 3, 4]
    """
    for tag, i, next_i, j, next_j in long_pairs.opcodes(reference, prediction, score_hint=64).as_list():
        if tag == "insert":
            yield from [i] * (next_j - j)
        elif tag != "delete":
            yield from range(i, next_i)


def _starting_in(spellings: list[_S], start: int, end: int) -> list[_S]:
    first, last = (bisect_left(spellings, place, key=attrgetter("start")) for place in (start, end))
    return spellings[first:last]
