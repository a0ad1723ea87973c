"""Fluent and disfluent errors (Jamshid Lou and Johnson, 2020), for references whose disfluent words are known."""

from collections.abc import Iterator, Sequence

import numpy as np

from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.alignment.pieces import WORD_ANCHOR

_DELETION = _INSERTION = 3
_SUBSTITUTION = 4
# The alignment is quadratic, so a longer row is cut where some fluent words in a row are hits.
_EXACT_WORDS = 300
_LARGEST_PIECE = 1500
# One integer holds a path's cost, then the disfluent words that it keeps, then its fluent errors.
_KEPT = 2 * _LARGEST_PIECE + 1
_COST = _KEPT**2


def tally(reference: Sequence[str], disfluent: Sequence[bool], prediction: Sequence[str]) -> tuple[int, int]:
    """Errors on fluent words, insertions among them, and disfluent words that were not deleted."""
    errors = kept = 0
    for of_reference, of_prediction in _pieces(reference, disfluent, prediction):
        best = _best_path(reference[of_reference], disfluent[of_reference], prediction[of_prediction])
        piece_kept, piece_errors = divmod(best, _KEPT)
        errors, kept = errors + piece_errors, kept + piece_kept
    return errors, kept


def _best_path(reference: Sequence[str], disfluent: Sequence[bool], prediction: Sequence[str]) -> int:
    """Of the cheapest paths at sclite's costs, the one that deletes most disfluent words: "THE THE the"."""
    number = {word: at for at, word in enumerate(prediction)}
    predicted = np.array([number[word] for word in prediction], dtype=np.int64)
    ramp = np.arange(len(predicted) + 1, dtype=np.int64) * (_INSERTION * _COST + 1)
    line = ramp
    for word, is_disfluent in zip(reference, disfluent, strict=True):
        error, kept = (0, _KEPT) if is_disfluent else (1, 0)
        paired = line[:-1] + kept + (predicted != number.get(word, -1)) * (_SUBSTITUTION * _COST + error)
        line = line + (_DELETION * _COST + error)
        np.minimum(line[1:], paired, out=line[1:])
        line = np.minimum.accumulate(line - ramp) + ramp
    return int(line[-1]) % _COST


def _pieces(
    reference: Sequence[str], disfluent: Sequence[bool], prediction: Sequence[str]
) -> Iterator[tuple[slice, slice]]:
    start_i = start_j = 0
    if max(len(reference), len(prediction)) > _EXACT_WORDS:
        i = j = fluent_hits = 0
        for edit in MINIMAL.align(reference, prediction):
            fluent_hits = fluent_hits + 1 if edit.kind == "hit" and not disfluent[i] else 0
            i, j = i + bool(edit.reference), j + bool(edit.prediction)
            size = max(i - start_i, j - start_j)
            if size >= (_EXACT_WORDS if fluent_hits >= WORD_ANCHOR else _LARGEST_PIECE):
                yield slice(start_i, i), slice(start_j, j)
                start_i, start_j = i, j
    yield slice(start_i, None), slice(start_j, None)
