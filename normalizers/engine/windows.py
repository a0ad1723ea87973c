"""Cuts a reference and its prediction into short stretches that face each other.

Readings are judged within one such window, which keeps the time linear in the length of a row.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from asrscore.normalizers.engine import long_pairs
from asrscore.normalizers.engine.forms import Form, Piece

# Words, or characters where the script has no spaces.
Tokens = list[str]

# A window ends in the first long run of matches after its usual size, in any match once it is long, or else at its
# largest. Each of these is likelier than the one before to part a spoken number from its digits.
_USUAL_WINDOW = 30
_LONG_WINDOW = 100
_LARGEST_WINDOW = 400
_MATCHES_BESIDE_CUT = 3


class PlacedForm(NamedTuple):
    """A form whose reading is `tokens[start:end]` of its side."""

    start: int
    end: int
    form: Form


class Side(NamedTuple):
    """A reference or a prediction, or a stretch of one."""

    tokens: Tokens
    forms: list[PlacedForm]


class Window(NamedTuple):
    reference: Side
    prediction: Side


def tokenizer(unspaced: bool) -> Callable[[str], Tokens]:
    return list if unspaced else str.split


def cut_into_windows(reference_pieces: list[Piece], prediction_pieces: list[Piece], unspaced: bool) -> list[Window]:
    """Windows that hold every token of both sides, in order."""
    reference = _side(reference_pieces, unspaced)
    prediction = _side(prediction_pieces, unspaced)
    if max(len(reference.tokens), len(prediction.tokens)) <= 2 * _USUAL_WINDOW:
        return [Window(reference, prediction)]
    cuts = list(_cuts(reference, prediction))
    references = _stretches(reference, [i for i, _ in cuts])
    predictions = _stretches(prediction, [j for _, j in cuts])
    return list(map(Window, references, predictions))


def _side(pieces: list[Piece], unspaced: bool) -> Side:
    tokenize = tokenizer(unspaced)
    tokens: Tokens = []
    forms = []
    for traced, form in pieces:
        start = len(tokens)
        tokens += tokenize(traced.text)
        if form:
            forms.append(PlacedForm(start, len(tokens), form))
    return Side(tokens, forms)


def _cuts(reference: Side, prediction: Side) -> Iterator[tuple[int, int]]:
    """Where windows end, as a position in the reference and one in the prediction."""
    inside_reference_form = _positions_inside_forms(reference)
    inside_prediction_form = _positions_inside_forms(prediction)
    last_i = last_j = 0
    alignment = long_pairs.opcodes(reference.tokens, prediction.tokens, score_hint=64)
    for tag, start_i, end_i, start_j, end_j in alignment.as_list():
        length = max(end_i - start_i, end_j - start_j)
        step = 0
        while step < length:
            i = min(start_i + step, end_i)
            j = min(start_j + step, end_j)
            size = max(i - last_i, j - last_j)
            matches_beside = min(step, length - step) if tag == "equal" else None
            splits_form = i in inside_reference_form or j in inside_prediction_form
            if size >= _size_to_cut_at(matches_beside, splits_form):
                yield i, j
                last_i, last_j = i, j
                size = 0
            # No window ends before its usual size.
            step += max(1, _USUAL_WINDOW - size)


def _size_to_cut_at(matches_beside: int | None, splits_form: bool) -> int:
    if splits_form:
        return 2 * _LARGEST_WINDOW
    if matches_beside is None:
        return _LARGEST_WINDOW
    if matches_beside >= _MATCHES_BESIDE_CUT:
        return _USUAL_WINDOW
    if matches_beside:
        return _LONG_WINDOW
    return 2 * _LONG_WINDOW


def _positions_inside_forms(side: Side) -> set[int]:
    return {position for start, end, _ in side.forms for position in range(start + 1, end)}


def _stretches(side: Side, cuts: list[int]) -> Iterator[Side]:
    """The side in parts. A form that a cut splits is in neither part, so it keeps its best reading."""
    waiting = side.forms[::-1]
    for start, end in pairwise([0, *cuts, len(side.tokens)]):
        forms = []
        while waiting and waiting[-1].end <= end:
            placed = waiting.pop()
            if placed.start >= start:
                forms.append(PlacedForm(placed.start - start, placed.end - start, placed.form))
        yield Side(side.tokens[start:end], forms)
