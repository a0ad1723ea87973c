"""The default aligner: fewest errors, then most hits.

With insertions and deletions at cost K and substitutions at K + 1, for a K above both lengths together,
divmod(distance, K) is (errors, substitutions). Among paths with equally few errors, the one with the
fewest substitutions has the most hits.
"""

import sys
from array import array
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from asrscore.metrics.alignment.edits import KINDS, Edit, Kind, Tally, add_up, edits_along, total_of
from asrscore.metrics.alignment.kernel import KERNEL, SYMBOLS, WORDS
from asrscore.metrics.alignment.pieces import Symbols, as_symbols, between, cuts
from asrscore.metrics.alignment.table import Rules, cheapest_path
from asrscore.normalizers import long_pairs

# The weighted distance is quadratic, so a longer pair is cut on a path with the fewest errors.
# That keeps the error total exact.
MAX_PIECE = 1500
_USUAL_CELLS = 40**2
_LARGEST_CELLS = 400**2
# In a larger table RapidFuzz's bit-parallel distance is quicker than the kernel's band.
_RATE_ONLY_CELLS = 250**2

_KINDS: dict[str, Kind] = {"equal": "hit", "replace": "substitution", "delete": "deletion", "insert": "insertion"}


def tally(reference: Sequence[str], prediction: Sequence[str]) -> Tally:
    if reference == prediction:
        return len(reference), 0, 0, 0
    return _tally_symbols(*as_symbols(reference, prediction))


def tally_at_once(
    references: list[str], predictions: list[str], units: int, rate_only: bool, out: "array[int]"
) -> list[int]:
    assert KERNEL
    long_rows = KERNEL.tally(references, predictions, units, _RATE_ONLY_CELLS if rate_only else MAX_PIECE**2, out)
    if rate_only or units != WORDS:
        return long_rows
    for row in long_rows:
        ours, theirs = KERNEL.word_numbers(references[row], predictions[row])
        out[4 * row : 4 * row + 4] = array("q", _tally_symbols(array("I", ours), array("I", theirs)))
    return []


def rate_only_tally(reference: Sequence[str], prediction: Sequence[str]) -> Tally:
    """Enough for an error rate, and much quicker: the errors and the lengths are exact, but not the kinds of error."""
    n, p = len(reference), len(prediction)
    if reference == prediction:
        return n, 0, 0, 0
    errors = long_pairs.distance(*as_symbols(reference, prediction), score_hint=n // 2)
    return max(n, p) - errors, errors - abs(n - p), max(n - p, 0), max(p - n, 0)


def align(reference: Sequence[str], prediction: Sequence[str]) -> list[Edit]:
    points = _cuts(*as_symbols(reference, prediction))
    return [edit for piece in between(points, reference, prediction) for edit in _align_piece(*piece)]


def _cuts(reference: Symbols, prediction: Symbols) -> list[tuple[int, int]]:
    if len(reference) * len(prediction) <= MAX_PIECE**2:
        return []
    return list(cuts(reference, prediction, usual=_USUAL_CELLS, largest=_LARGEST_CELLS, counts_fewest_errors=True))


def _tally_symbols(reference: Symbols, prediction: Symbols) -> Tally:
    return _tally_pieces(list(between(_cuts(reference, prediction), reference, prediction)))


def _tally_pieces(pieces: list[tuple[Symbols, Symbols]]) -> Tally:
    if not KERNEL:
        return add_up([_tally_piece(*piece) for piece in pieces])
    tallies = array("q", [0]) * (4 * len(pieces))
    references, predictions = zip(*pieces, strict=True)
    KERNEL.tally(references, predictions, SYMBOLS, sys.maxsize, tallies)
    return total_of(tallies)


def _tally_piece(reference: Symbols, prediction: Symbols) -> Tally:
    n, p = len(reference), len(prediction)
    k = n + p + 1
    errors, substitutions = divmod(Levenshtein.distance(reference, prediction, weights=(k, k, k + 1)), k)
    deletions = (errors - substitutions + n - p) // 2
    return n - substitutions - deletions, substitutions, deletions, errors - substitutions - deletions


def _align_piece(reference: Sequence[str], prediction: Sequence[str]) -> list[Edit]:
    # RapidFuzz's own path has the fewest errors, and nearly always the most hits too.
    symbols = as_symbols(reference, prediction)
    kinds: list[Kind] = []
    for tag, i, end_i, j, end_j in Levenshtein.opcodes(*symbols).as_list():
        kinds += [_KINDS[tag]] * max(end_i - i, end_j - j)
    if kinds.count("hit") == _tally_pieces([symbols])[0]:
        return edits_along(kinds, reference, prediction)
    # More than there can be substitutions, and small enough for the table.
    k = min(len(reference), len(prediction)) + 1
    return cheapest_path(reference, prediction, Rules(k, k + 1, KINDS), {})
