"""Holds matching readings against the digits as they were written, where sound alone would mislead.

Different numbers can share a reading: "$18.05" and "1805". Two numbers can be read as one: "2020, 5" and "2025". And
the same writing can get different readings on the two sides: "1989, S. 9" and "1989 s 9".
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.engine.forms import Form, Piece
from asrscore.normalizers.engine.windows import PlacedForm, Side, Tokens, tokenizer

_GROUP_MARK = re.compile(r"(?<=\d)[\s,.'](?=\d{3}(?!\d))")
"""What stands between groups of thousands.

>>> _GROUP_MARK.sub("", "1,250,000 or 1 250, but 2.50 and 3.1415")
'1250000 or 1250, but 2.50 and 3.1415'
"""

SPELLED_CODE = r"\d(?:-\d){2,19}"
"""A code with a hyphen between every two of its digits. Two digits are a range or a score.

>>> re.findall(SPELLED_CODE, "9-1-1, 3-1")
['9-1-1']
"""

_FIGURE = re.compile(r"[1-9]\d*")
"""A run of digits without its leading zeros.

>>> _FIGURE.findall("$18.05")
['18', '5']
"""

_IDLE_ZEROS = re.compile(r"(?<=\d)[.,]0{1,2}(?!\d)|(?:(?<=\d[.,]\d)0|(?<=\d\.\d\d)0)(?!\d)")
"""Zeros at the end of a decimal.

>>> _IDLE_ZEROS.sub("", "2.50 5.0 150 1,500")
'2.5 5 150 1,500'
"""

_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")

# Between the written forms where several are compared at once.
_SEPARATOR = ";"
_CODE = re.compile(rf"[\d{_SEPARATOR}-]+")

_WORD = re.compile(r"[^\W\d]{3}")
"""Three letters in a row, which is more than a suffix or a short unit has.

>>> [bool(_WORD.search(written)) for written in ("3 May", "3rd", "3 km")]
[True, False, False]
"""


def digits_differ(written: str, opposite: Sequence[str], same_extent: bool) -> bool:
    """Whether a form and those opposite it are different numbers, although they share a reading.

    Args:
        written: The form as it was written.
        opposite: The other side's forms that overlap the reading, as they were written.
        same_extent: Whether that is one form, which covers the reading exactly.

    Both of these can be said "eighteen oh five":

    >>> digits_differ("$18.05", ["1805"], same_extent=True)
    True
    >>> digits_differ("1,805", ["1805"], same_extent=True)
    False
    """
    other = _SEPARATOR.join(opposite)
    own_digits = _digits(written)
    other_digits = _digits(other)
    if not own_digits:  # One word is not two numbers.
        return sum(bool(_digits(text)) for text in opposite) > 1
    if not other_digits or _differ_in_last_zeros(written, other):
        return False

    own_figures = _figures(written)
    other_figures = _figures(other)
    both = written + _SEPARATOR + other
    if same_extent and not any(map(str.isalpha, both)):
        return own_figures != other_figures
    # A round number may be written with a scale word: 1.5 million.
    if "000" in both or (not same_extent and _in_hundreds(own_digits, other_digits)):
        return False
    # A code may be written in other groups: 20 20.
    if own_digits == other_digits and len(own_digits) > 3 and _CODE.fullmatch(both):
        return False
    if same_extent and not _WORD.search(both):
        return sorted(own_figures) != sorted(other_figures)
    # One form may be several on the other side, or part of one, or name its month.
    own_counts = Counter(own_figures)
    other_counts = Counter(other_figures)
    return not (own_counts <= other_counts or other_counts <= own_counts)


def units_differ(one: Form, other: Form) -> bool:
    """Whether one number has two units that share only a short reading, as "kg" and "km" share "kilo" in Japanese.

    A sign that only says less is no other unit: "$" may stand for "US$", and "G" for "GB".
    """
    numbers = _NUMBER.findall(one.written)
    if len(numbers) != 1 or numbers != _NUMBER.findall(other.written):
        return False
    shorter, longer = sorted(("".join(filter(str.isalpha, form.written)) for form in (one, other)), key=len)
    if longer.startswith(shorter):
        return False
    return one.readings[0] not in other.readings and other.readings[0] not in one.readings


def _is_head_of(shorter: str, longer: str) -> bool:
    """Whether the first is a round number, and the second only a little more, so that it begins with the same words.

    >>> _is_head_of("2020", "2025"), _is_head_of("30", "32nd"), _is_head_of("20", "20.5"), _is_head_of("20", "2020")
    (True, True, False, False)
    """
    head, whole = _figures(shorter)[0], _figures(longer)[0]
    zeros = len(head) - len(head.rstrip("0"))
    # French counts in twenties: "soixante et onze".
    return zeros > 0 and 0 < int(whole) - int(head) < max(10**zeros, 20)


def _differ_in_last_zeros(one: str, other: str) -> bool:
    shortened = _IDLE_ZEROS.sub("", one), _IDLE_ZEROS.sub("", other)
    return shortened != (one, other) and _figures(shortened[0]) == _figures(shortened[1])


def _in_hundreds(one: str, other: str) -> bool:
    return one == f"{other}00" or other == f"{one}00"


def _digits(written: str) -> str:
    return "".join(filter(str.isdecimal, written))


def _figures(written: str) -> list[str]:
    if re.fullmatch(SPELLED_CODE, written):
        written = written.replace("-", "")
    return _FIGURE.findall(_GROUP_MARK.sub("", written))


def written_numbers(pieces: list[Piece]) -> list[str]:
    return [form.written for _, form in pieces if form and _FIGURE.search(form.written)]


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
    predicted_numbers, expected_numbers = _numbers_by_start(prediction), _numbers_by_start(reference)
    if not predicted_numbers or not expected_numbers:
        return []
    joined = []
    for i, j, size in Levenshtein.opcodes(reference.tokens, prediction.tokens).as_matching_blocks():
        for start, predicted in predicted_numbers.items():
            expected = expected_numbers.get(start - j + i)
            if expected and j <= start and predicted.end <= j + size and expected.end <= i + size:
                shorter, longer = sorted((expected, predicted), key=_length)
                if _length(shorter) < _length(longer) and _is_head_of(shorter.form.written, longer.form.written):
                    joined.append(predicted.form)
    return joined


def _without_spaces(side: Side) -> Side:
    """In an unspaced script a space is a token, but no error."""
    if " " not in side.tokens:
        return side
    places = list(accumulate((token != " " for token in side.tokens), initial=0))
    forms = [PlacedForm(places[start], places[end], form) for start, end, form in side.forms]
    return Side([token for token in side.tokens if token != " "], forms)


def _numbers_by_start(side: Side) -> dict[int, PlacedForm]:
    return {placed.start: placed for placed in side.forms if _FIGURE.search(placed.form.written)}


def _length(placed: PlacedForm) -> int:
    return placed.end - placed.start


_SENTENCE_MARKS = re.compile(r"[.,;:!?]+(?!\S)")
"""Punctuation at the end of a word.

>>> _SENTENCE_MARKS.sub("", "No. 1,5 or .5!")
'No 1,5 or .5'
"""
_LONG_NUMBER = re.compile(r"(?<!\S)(?=(?: ?\d){6})(?!(?:19|20)\d\d |\d+0 \d+0(?!\S))\d{2,}(?: \d{2,})+(?!\S)")
"""Six or more digits in groups. A year and a count, or two round numbers, are no code.

>>> _LONG_NUMBER.findall("482 913 or 2020 25 or 150 200 or 20 20")
['482 913']
"""


def stretches_written_alike(reference: Side, prediction: Side, unspaced: bool) -> Iterator[tuple[slice, slice]]:
    """Stretches of each side's tokens that differ, though their writing does only in case, marks or digits' groups."""
    if not reference.forms or not prediction.forms:  # A form's own writing is among its readings.
        return
    if reference.tokens == prediction.tokens:
        return
    for in_reference, in_prediction in _errors_with_whole_forms(reference, prediction):
        texts = _writing(reference, in_reference), _writing(prediction, in_prediction)
        # Where both have capitals, they may tell mW from MW.
        if any(text == text.lower() for text in texts) and _key(texts[0], unspaced) == _key(texts[1], unspaced):
            yield in_reference, in_prediction


def _errors_with_whole_forms(reference: Side, prediction: Side) -> Iterator[tuple[slice, slice]]:
    """The stretches between matching tokens that are in no form."""
    reference_forms, prediction_forms = _tokens_in_forms(reference), _tokens_in_forms(prediction)
    anchors = [
        (i + step, j + step)
        for i, j, size in Levenshtein.opcodes(reference.tokens, prediction.tokens).as_matching_blocks()
        for step in range(size)
        if i + step not in reference_forms and j + step not in prediction_forms
    ]
    start_i = start_j = 0
    for i, j in (*anchors, (len(reference.tokens), len(prediction.tokens))):
        if start_i < i and start_j < j and reference.tokens[start_i:i] != prediction.tokens[start_j:j]:
            yield slice(start_i, i), slice(start_j, j)
        start_i, start_j = i + 1, j + 1


def _tokens_in_forms(side: Side) -> set[int]:
    return {position for start, end, _ in side.forms for position in range(start, end)}


def _writing(side: Side, stretch: slice) -> str:
    parts = []
    done = stretch.start
    for start, end, form in side.forms:
        if stretch.start <= start < end <= stretch.stop:
            parts += [*side.tokens[done:start], _SENTENCE_MARKS.sub("", form.written)]
            done = end
    return " ".join([*parts, *side.tokens[done : stretch.stop]])


def _key(text: str, unspaced: bool) -> str:
    joined = _LONG_NUMBER.sub(lambda number: number[0].replace(" ", ""), text.lower())
    # A space between digits parts two numbers, in any script.
    return re.sub(r"(?<!\d) | (?!\d)", "", joined) if unspaced else joined
