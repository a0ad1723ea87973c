"""Rewrites a prediction where it holds another right reading of what the reference says.

The reference never changes, so it alone fixes N. There are two rounds. First each form in the prediction takes
the reading that is closest to the reference. Then each form in the reference is tried in its other readings, and
where the prediction has one of them, the prediction gets the reference's own wording.

The search is local. A bare list of hundreds of years, spoken in mixed styles, can still get a few false errors.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, repeat
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from asrscore.normalizers.engine.forms import Form, Piece, joined, joiner
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.engine.windows import PlacedForm, Side, Tokens, Window, cut_into_windows, tokenizer
from asrscore.normalizers.engine.written_digits import (
    digits_differ,
    stretches_written_alike,
    units_differ,
    with_joined_numbers_in_digits,
    written_numbers,
)

# Readings by their encoding. Those with the same one leave the same number of errors, so only the first is kept.
_Candidates = dict[str, Tokens]

_MAX_PASSES = 3
_HAS_PARTS = re.compile(r"[1-9]|\w\w[.@]\w\w")
"""A number or an address, of which one part may be wrong and the others right.

>>> [bool(_HAS_PARTS.search(written)) for written in ("$18", "example.org", "U.S.A.", "Dr")]
[True, True, False, False]
"""


class _Change(NamedTuple):
    """`tokens` take the place of the prediction's tokens from `start` to `end`."""

    start: int
    end: int
    tokens: Tokens


class _Outcome(NamedTuple):
    """A window's prediction after each round."""

    in_closest_readings: Side
    # The second round, as changes to the tokens that the first one left.
    rewordings: list[_Change]
    tokens: Tokens


def needs_matching(reference: list[Piece], prediction: list[Piece], read_alike: bool) -> bool:
    """`read_alike` is whether their best readings are equal. A text without forms is a single fragment."""
    if len(prediction) == 1 and (len(reference) == 1 or not prediction[0].traced.text):
        return False
    if not read_alike:
        return True
    reference_numbers, prediction_numbers = written_numbers(reference), written_numbers(prediction)
    return bool(reference_numbers and prediction_numbers) and reference_numbers != prediction_numbers


def with_matching_readings(reference: list[Piece], prediction: list[Piece], unspaced: bool) -> TracedText:
    """Returns the prediction as it is scored against this reference."""
    windows = cut_into_windows(reference, prediction, unspaced)
    outcomes = [_match_window(window, unspaced) for window in windows]
    first_round = [
        (window.prediction.tokens, _changed_readings(window.prediction, outcome.in_closest_readings))
        for window, outcome in zip(windows, outcomes, strict=True)
    ]
    second_round = [(outcome.in_closest_readings.tokens, outcome.rewordings) for outcome in outcomes]

    text = joined(prediction, unspaced)
    if not unspaced:  # There every character is a token, spaces included.
        text = text.with_single_spaces()
    # With a joiner after every token, the last one too, each change is a plain edit.
    end = len(text.text)
    text = TracedText.joined([text, text.part(end, end)], joiner(unspaced))
    for changes in (first_round, second_round):
        text = text.edited(_as_edits(changes, joiner(unspaced)))
    return text.with_single_spaces()


def _changed_readings(before: Side, after: Side) -> list[_Change]:
    changes = []
    for old, new in zip(before.forms, after.forms, strict=True):
        reading = after.tokens[new.start : new.end]
        if reading != before.tokens[old.start : old.end]:
            changes.append(_Change(old.start, old.end, reading))
    return changes


def _as_edits(windows: list[tuple[Tokens, list[_Change]]], after_token: str) -> list[Replacement]:
    """Turns the changes to each window's tokens into edits of the whole text."""
    edits = []
    window_start = 0
    for tokens, changes in windows:
        offsets = list(accumulate((len(token) + len(after_token) for token in tokens), initial=window_start))
        for change in changes:
            replacement = "".join(token + after_token for token in change.tokens)
            edits.append(Replacement(offsets[change.start], offsets[change.end], replacement))
        window_start = offsets[-1]
    return edits


def _match_window(window: Window, unspaced: bool) -> _Outcome:
    reference, prediction = window
    closest = _with_closest_readings(prediction, reference, unspaced)
    outcome = _reworded(closest, reference, unspaced)
    if outcome.tokens == reference.tokens or closest.tokens == prediction.tokens:
        return outcome
    # A reading that is only near the reference's best one may have replaced one that the reference also has.
    unmoved = _reworded(prediction, reference, unspaced)
    return min(outcome, unmoved, key=lambda result: Levenshtein.distance(reference.tokens, result.tokens))


def _reworded(prediction: Side, reference: Side, unspaced: bool) -> _Outcome:
    closest_reference = _with_closest_readings(reference, prediction, unspaced)
    prediction = with_joined_numbers_in_digits(prediction, closest_reference, unspaced)
    rewordings = _rewordings(prediction.tokens, reference, closest_reference)
    for in_reference, in_prediction in stretches_written_alike(reference, prediction, unspaced):
        others = [
            change for change in rewordings if change.end <= in_prediction.start or change.start >= in_prediction.stop
        ]
        rewordings = sorted([*others, _Change(in_prediction.start, in_prediction.stop, reference.tokens[in_reference])])
    return _Outcome(prediction, rewordings, _with_changes(prediction.tokens, rewordings))


def _with_closest_readings(side: Side, other: Side, unspaced: bool) -> Side:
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
        self._character_of = {token: chr(index) for index, token in enumerate(dict.fromkeys(side.tokens), 1)}
        self._encoded = self._encode(side.tokens)
        # A recognizer that loops repeats a form many times.
        self._known: dict[tuple[str, tuple[str, ...]], tuple[_Candidates, _Candidates]] = {}

    def closest(self, before: Tokens, current: Tokens, after: Tokens, form: Form, only_present: bool) -> Tokens:
        """The first of the form's readings that leave the fewest errors between these neighbours."""
        key = form.written, form.readings
        if key not in self._known:
            self._known[key] = self._candidates(form)
        present, absent = self._known[key]
        # The current reading comes first, so that it wins a tie.
        candidates = [(self._encode(current), current), *present.items()]
        if not only_present:
            candidates += absent.items()
        head, tail = self._encode(before), self._encode(after)
        distances = [Levenshtein.distance(head + encoded + tail, self._encoded) for encoded, _ in candidates]
        return candidates[distances.index(min(distances))][1]

    def _candidates(self, form: Form) -> tuple[_Candidates, _Candidates]:
        """The form's readings that this side has, spaced as it has them, and those that it lacks."""
        present: _Candidates = {}
        absent: _Candidates = {}
        for reading in form.readings:
            letters = reading.replace(" ", "")
            places = list(self._places(letters)) if letters in self._letters else []
            if not places:
                tokens = self._tokenize(reading)
                absent.setdefault(self._encode(tokens), tokens)
            for start, end in places:
                encoded = self._encoded[start:end]
                if encoded not in present and not _is_another_number(form, self._side, start, end):
                    present[encoded] = self._side.tokens[start:end]
        return present, absent

    def _encode(self, tokens: Tokens) -> str:
        """Writes each token as one character. All that this side lacks share one, since none of them can match."""
        return "".join(map(self._character_of.get, tokens, repeat("\0")))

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
            chosen = target.closest(tokens, chosen, side.tokens[end:], form, only_present)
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


def _is_another_number(form: Form, other: Side, start: int, end: int) -> bool:
    """Whether `other.tokens[start:end]` were written with other digits than the form, or with another unit."""
    opposite = [placed for placed in other.forms if placed.start < end and placed.end > start]
    same_extent = [(placed.start, placed.end) for placed in opposite] == [(start, end)]
    if same_extent and units_differ(form, opposite[0].form):
        return True
    return digits_differ(form.written, [placed.form.written for placed in opposite], same_extent)


def _with_changes(tokens: Tokens, changes: list[_Change]) -> Tokens:
    changed: Tokens = []
    done = 0
    for change in changes:
        changed += tokens[done : change.start]
        changed += change.tokens
        done = change.end
    return changed + tokens[done:]


def _rewordings(prediction: Tokens, reference: Side, closest_reference: Side) -> list[_Change]:
    """What gives the prediction the reference's wording, where it has the readings of `closest_reference`."""
    if closest_reference.tokens == reference.tokens:
        return []
    opposite = _opposite_stretches(closest_reference.tokens, prediction)
    changes = []
    for original, closest in zip(reference.forms, closest_reference.forms, strict=True):
        wording = reference.tokens[original.start : original.end]
        reading = closest_reference.tokens[closest.start : closest.end]
        if not reading:
            continue
        start, _ = opposite[closest.start]
        _, end = opposite[closest.end - 1]
        predicted = prediction[start:end]
        if predicted == reading:
            if reading != wording:
                changes.append(_Change(start, end, wording))
        elif _HAS_PARTS.search(original.form.written):
            for change in _carry_errors_over(predicted, reading, wording):
                changes.append(_Change(start + change.start, start + change.end, change.tokens))
    return changes


def _opposite_stretches(reference: Tokens, prediction: Tokens) -> list[tuple[int, int]]:
    """For each reference token, the stretch of the prediction that it is aligned with: one token or none."""
    stretches = []
    for _, start_i, end_i, start_j, end_j in Levenshtein.opcodes(reference, prediction).as_list():
        for j in range(start_j, start_j + end_i - start_i):
            stretches.append((min(j, end_j), min(j + 1, end_j)))
    return stretches


def _carry_errors_over(predicted: Tokens, reading: Tokens, wording: Tokens) -> list[_Change]:
    """What turns `predicted` into `wording` with the errors that it makes in `reading`, if it is mostly that reading.

    So a wrong digit costs one word, whichever way the number was said.

    >>> predicted = "one thousand nine hundred eighty".split()
    >>> changes = _carry_errors_over(predicted, "one thousand nine hundred ninety".split(), ["nineteen", "ninety"])
    >>> _with_changes(predicted, changes)
    ['nineteen', 'eighty']
    """
    head = Prefix.similarity(predicted, reading)
    tail = Postfix.similarity(predicted[head:], reading[head:])
    if 2 * (head + tail) < len(reading):
        return []
    missed = reading[head : len(reading) - tail]
    wrong = predicted[head : len(predicted) - tail]
    if len(wrong) < len(missed) and not set(missed) <= set(wording):
        return []  # Dropping other words instead would show a number that nobody said.

    place = _place_in_wording(missed, head, reading, wording)
    before = wording[:place]
    after = wording[place + len(missed) :]
    errors_made = min(Levenshtein.distance(reading, predicted), len(wording))
    errors_if_carried = Levenshtein.distance(wording, before + wrong + after)
    errors_if_left = Levenshtein.distance(wording, predicted)
    if not errors_made <= errors_if_carried < errors_if_left:
        return []
    return _changes_around(predicted, head, len(predicted) - tail, before, after)


def _place_in_wording(missed: Tokens, place_in_reading: int, reading: Tokens, wording: Tokens) -> int:
    """Where `wording` has the words that were missed in `reading`, or else the place that corresponds to theirs."""
    last_place = max(len(wording) - len(missed), 0)
    if missed:
        for place in range(last_place + 1):
            if wording[place : place + len(missed)] == missed:
                return place
    in_proportion = place_in_reading * len(wording) // len(reading)
    in_common_start = min(place_in_reading, Prefix.similarity(wording, reading))
    return min(max(in_proportion, in_common_start), last_place)


def _changes_around(tokens: Tokens, start: int, end: int, before: Tokens, after: Tokens) -> list[_Change]:
    """Puts `before` and `after` around `tokens[start:end]`, which stay as they are and so keep their own spans."""
    if start == end:
        return [_Change(0, len(tokens), before + after)]
    # New words that replace none have no span of their own, so they share that of the word beside them.
    if before and start == 0:
        before = [*before, tokens[0]]
        start += 1
    elif after and end == len(tokens):
        after = [tokens[-1], *after]
        end -= 1
    return [_Change(0, start, before), _Change(end, len(tokens), after)]
