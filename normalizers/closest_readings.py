"""Chooses, for each form on one side of a window, the reading that is closest to the other side."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, count

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.digit_check import digits_differ
from asrscore.normalizers.windows import Form, PlacedForm, Side, Tokens, tokenizer

_MAX_PASSES = 3


def with_closest_readings(side: Side, other: Side, unspaced: bool) -> Side:
    """`side` with each form that is at or beside an error in the reading that leaves the fewest errors."""
    beside_error = _forms_beside_errors(side, other)
    if not any(beside_error):
        return side
    target = _Target(other, unspaced)
    # A reading that the other side lacks may still be the closest, by taking the words of the next form.
    if len(side.forms) > 1:
        closer = _closer(side, beside_error, target, only_present=True)
        if closer != side:
            side, beside_error = closer, _forms_beside_errors(closer, other)
    # Forms are chosen from left to right, each against neighbours that may yet change. So choices are looked at again.
    for _ in range(_MAX_PASSES):
        closer = _closer(side, beside_error, target)
        if closer.tokens == side.tokens or len(side.forms) == 1:
            return closer
        side, beside_error = closer, _forms_beside_errors(closer, other)
    return side


class _Target:
    """The side to come close to, with what every choice needs of it."""

    def __init__(self, side: Side, unspaced: bool) -> None:
        self._side = side
        self._tokenize = tokenizer(unspaced)
        # In an unspaced script a space is a token, and takes no room here.
        bare_tokens = [token.strip() for token in side.tokens] if unspaced else side.tokens
        self._letters = "".join(bare_tokens)
        self._offsets = list(accumulate(map(len, bare_tokens), initial=0))

    def candidates(self, form: Form) -> tuple[list[Tokens], list[Tokens]]:
        """The form's readings that this side has, spaced as it has them, and those that it lacks."""
        present = []
        absent = []
        for reading in form.readings():
            letters = reading.replace(" ", "")
            places = list(self._places(letters)) if letters in self._letters else []
            if not places:
                absent.append(self._tokenize(reading))
            for start, end in places:
                if not _is_another_number(form, self._side, start, end):
                    present.append(self._side.tokens[start:end])
        return present, absent

    def closest(self, before: Tokens, readings: list[Tokens], after: Tokens) -> Tokens:
        """The first of the readings that leave the fewest errors between these neighbours."""
        if readings.count(readings[0]) == len(readings):
            return readings[0]
        encode = self._encode
        head, tail, whole = encode(before), encode(after), self._encoded
        distances = [Levenshtein.distance(head + encode(reading) + tail, whole) for reading in readings]
        return readings[distances.index(min(distances))]

    @cached_property
    def _encode(self) -> Callable[[Tokens], str]:
        return _token_encoder()

    @cached_property
    def _encoded(self) -> str:
        return self._encode(self._side.tokens)

    def _places(self, letters: str) -> Iterator[tuple[int, int]]:
        """The stretches of whole tokens that have these letters."""
        offset = self._letters.find(letters)
        while offset >= 0:
            start = bisect_right(self._offsets, offset) - 1
            end = bisect_left(self._offsets, offset + len(letters))
            if self._offsets[start] == offset and self._offsets[end] == offset + len(letters):
                yield start, end
            offset = self._letters.find(letters, offset + 1)


def _closer(side: Side, beside_error: list[bool], target: _Target, only_present: bool = False) -> Side:
    if not any(beside_error):
        return side
    tokens: Tokens = []
    forms = []
    done = 0
    for (start, end, form), is_beside_error in zip(side.forms, beside_error, strict=True):
        tokens += side.tokens[done:start]
        chosen = side.tokens[start:end]
        if is_beside_error:
            # The current reading comes first, so that it wins a tie.
            present, absent = target.candidates(form)
            candidates = [chosen, *present] if only_present else [chosen, *present, *absent]
            chosen = target.closest(tokens, candidates, side.tokens[end:])
        forms.append(PlacedForm(len(tokens), len(tokens) + len(chosen), form))
        tokens += chosen
        done = end
    tokens += side.tokens[done:]
    return Side(tokens, forms)


def _forms_beside_errors(side: Side, other: Side) -> list[bool]:
    """For each form of `side`, whether an error lies in it or touches it."""
    if not side.forms or side.tokens == other.tokens:
        return [False] * len(side.forms)
    error_edges = set()
    for tag, position, *_ in Levenshtein.editops(side.tokens, other.tokens).as_list():
        error_edges.add(position)
        if tag != "insert":
            error_edges.add(position + 1)
    return [not error_edges.isdisjoint(range(start, end + 1)) for start, end, _ in side.forms]


def _token_encoder() -> Callable[[Tokens], str]:
    """Gives each distinct token one character, which makes joining and comparing cheap."""
    unused_characters = map(chr, count())
    character_of = defaultdict[str, str](unused_characters.__next__).__getitem__
    return lambda tokens: "".join(map(character_of, tokens))


def _is_another_number(form: Form, other: Side, start: int, end: int) -> bool:
    """Whether `other.tokens[start:end]` were written with other digits than the form."""
    opposite = [placed for placed in other.forms if placed.start < end and placed.end > start]
    same_extent = [(placed.start, placed.end) for placed in opposite] == [(start, end)]
    return digits_differ(form.written, [placed.form.written for placed in opposite], same_extent)
