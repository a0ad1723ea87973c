"""Finds the errors that only our readings made, where both sides wrote the same: "1989, S. 9" and "1989 s 9"."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from asrscore.normalizers.windows import Side

_SENTENCE_MARKS = re.compile(r"[.,;:!?]+(?!\S)")
"""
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
    for said, heard in _errors_with_whole_forms(reference, prediction):
        texts = _writing(reference, said), _writing(prediction, heard)
        # Where both have capitals, they may tell mW from MW.
        if any(text == text.lower() for text in texts) and _key(texts[0], unspaced) == _key(texts[1], unspaced):
            yield said, heard


def _errors_with_whole_forms(reference: Side, prediction: Side) -> Iterator[tuple[slice, slice]]:
    """The stretches between matching tokens that are in no form."""
    in_own, in_other = _tokens_in_forms(reference), _tokens_in_forms(prediction)
    anchors = [
        (i + step, j + step)
        for i, j, size in Levenshtein.opcodes(reference.tokens, prediction.tokens).as_matching_blocks()
        for step in range(size)
        if i + step not in in_own and j + step not in in_other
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
