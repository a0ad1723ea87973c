"""Chooses, for each form on one side of a window, the reading that is closest to the other side."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, count

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.digit_check import digits_differ
from asrscore.normalizers.windows import Form, PlacedForm, Side, Tokens, tokenizer

_MAX_PASSES = 3


def with_closest_readings(side: Side, other: Side, unspaced: bool) -> Side:
    """`side` with each form that is at or beside an error in the reading that leaves the fewest errors."""
    # A reading that the other side lacks may still be the closest, by taking the words of the next form.
    if len(side.forms) > 1:
        side = _closer(side, other, unspaced, only_present=True)
    # Forms are chosen from left to right, each against neighbours that may yet change. So choices are looked at again.
    for _ in range(_MAX_PASSES):
        closer = _closer(side, other, unspaced)
        if closer.tokens == side.tokens or len(side.forms) == 1:
            return closer
        side = closer
    return side


def _closer(side: Side, other: Side, unspaced: bool, only_present: bool = False) -> Side:
    if not side.forms:
        return side
    beside_error = _forms_beside_errors(side, other)
    if not any(beside_error):
        return side

    encode = _token_encoder()
    target = encode(other.tokens)
    tokens: Tokens = []
    forms = []
    done = 0
    for (start, end, form), is_beside_error in zip(side.forms, beside_error, strict=True):
        tokens += side.tokens[done:start]
        chosen = side.tokens[start:end]
        if is_beside_error:
            # The current reading comes first, so that it wins a tie.
            present, absent = _candidates(form, other, unspaced)
            candidates = [chosen, *present] if only_present else [chosen, *present, *absent]
            before = encode(tokens)
            after = encode(side.tokens[end:])
            distances = [Levenshtein.distance(before + encode(reading) + after, target) for reading in candidates]
            chosen = candidates[distances.index(min(distances))]
        forms.append(PlacedForm(len(tokens), len(tokens) + len(chosen), form))
        tokens += chosen
        done = end
    tokens += side.tokens[done:]
    return Side(tokens, forms)


def _forms_beside_errors(side: Side, other: Side) -> list[bool]:
    """For each form of `side`, whether an error lies in it or touches it."""
    error_edges = set()
    for error in Levenshtein.editops(side.tokens, other.tokens):
        error_edges.add(error.src_pos)
        if error.tag != "insert":
            error_edges.add(error.src_pos + 1)
    return [not error_edges.isdisjoint(range(start, end + 1)) for start, end, _ in side.forms]


def _token_encoder() -> Callable[[Tokens], str]:
    """Gives each distinct token one character, which makes joining and comparing cheap."""
    unused_characters = map(chr, count())
    character_of = defaultdict[str, str](unused_characters.__next__).__getitem__
    return lambda tokens: "".join(map(character_of, tokens))


def _candidates(form: Form, other: Side, unspaced: bool) -> tuple[list[Tokens], list[Tokens]]:
    """The form's readings that the other side has, spaced as it has them, and those that it lacks."""
    # In an unspaced script a space is a token, and takes no room here.
    bare_tokens = [token.strip() for token in other.tokens]
    other_letters = "".join(bare_tokens)
    offsets = list(accumulate(map(len, bare_tokens), initial=0))
    token_starting_at = {offset: index for index, offset in enumerate(offsets)}
    token_ending_at = {offset: index for index, offset in reversed(list(enumerate(offsets)))}

    tokenize = tokenizer(unspaced)
    present = []
    absent = []
    for reading in form.readings():
        places = [
            (token_starting_at[start], token_ending_at[end])
            for start, end in _occurrences(reading.replace(" ", ""), other_letters)
            if start in token_starting_at and end in token_ending_at
        ]
        if not places:
            absent.append(tokenize(reading))
        for start, end in places:
            if not _is_another_number(form, other, start, end):
                present.append(other.tokens[start:end])
    return present, absent


def _occurrences(part: str, text: str) -> Iterator[tuple[int, int]]:
    start = text.find(part)
    while start >= 0:
        yield start, start + len(part)
        start = text.find(part, start + 1)


def _is_another_number(form: Form, other: Side, start: int, end: int) -> bool:
    """Whether `other.tokens[start:end]` were written with other digits than the form."""
    opposite = [placed for placed in other.forms if placed.start < end and placed.end > start]
    same_extent = [(placed.start, placed.end) for placed in opposite] == [(start, end)]
    return digits_differ(form.written, [placed.form.written for placed in opposite], same_extent)
