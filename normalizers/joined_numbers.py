"""Keeps two numbers from passing for one: "2020, 5" and "2025" are both said "twenty twenty five"."""

from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.digit_check import FIGURE, is_head_of
from asrscore.normalizers.windows import Form, Piece, PlacedForm, Side, Tokens, tokenizer


def written_numbers(pieces: list[Piece]) -> list[str]:
    return [piece.written for piece in pieces if not isinstance(piece, str) and FIGURE.search(piece.written)]


def with_joined_numbers_in_digits(prediction: Side, reference: Side, unspaced: bool) -> Side:
    """The prediction, in which each number that matches only by running into the next word is left as written."""
    joined = _joined_numbers(_without_spaces(prediction), _without_spaces(reference))
    if not joined:
        return prediction
    tokens: Tokens = []
    forms = []
    done = 0
    for placed in prediction.forms:
        tokens += prediction.tokens[done : placed.start]
        reading = prediction.tokens[placed.start : placed.end]
        if any(placed.form is form for form in joined):
            reading = tokenizer(unspaced)(placed.form.written)
        forms.append(PlacedForm(len(tokens), len(tokens) + len(reading), placed.form))
        tokens += reading
        done = placed.end
    return Side(tokens + prediction.tokens[done:], forms)


def _joined_numbers(prediction: Side, reference: Side) -> list[Form]:
    own, opposite = _numbers_by_start(prediction), _numbers_by_start(reference)
    if not own or not opposite:
        return []
    joined = []
    for i, j, size in Levenshtein.opcodes(reference.tokens, prediction.tokens).as_matching_blocks():
        for start, heard in own.items():
            said = opposite.get(start - j + i)
            if said and j <= start and heard.end <= j + size and said.end <= i + size:
                shorter, longer = sorted((said, heard), key=_length)
                if _length(shorter) < _length(longer) and is_head_of(shorter.form.written, longer.form.written):
                    joined.append(heard.form)
    return joined


def _without_spaces(side: Side) -> Side:
    """In an unspaced script a space is a token, but no error."""
    if " " not in side.tokens:
        return side
    places = list(accumulate((token != " " for token in side.tokens), initial=0))
    forms = [PlacedForm(places[start], places[end], form) for start, end, form in side.forms]
    return Side([token for token in side.tokens if token != " "], forms)


def _numbers_by_start(side: Side) -> dict[int, PlacedForm]:
    return {placed.start: placed for placed in side.forms if FIGURE.search(placed.form.written)}


def _length(placed: PlacedForm) -> int:
    return placed.end - placed.start
