"""Finds what may not be speech in a table's transcripts. The cells are still scored as they are given."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import regex

from asrscore.metrics.transcripts.table_source import listed_lines

_SPREADSHEET_ERROR = regex.compile(r"#[¿¡]?\p{Lu}{3,}(?:/0)? ?[!?]|#\p{Lu}/\p{Lu}|#NV|Err:\d{3}|#{4,}")
"""
>>> [bool(_SPREADSHEET_ERROR.fullmatch(text)) for text in ('#N/A', '#NOM?', '#WERT!', '#NV', '#DIV/0!', '#metoo!')]
[True, True, True, True, True, False]
"""
# How pandas, Python and databases write a missing value. "null" and "none" are too often speech.
_MISSING = frozenset(["nan", "NaN", "None", "<NA>", "NULL", "N/A", "\\N"])
_LONGEST_LEFTOVER = 20

_SPEAKER = r"(?i:speaker|spk)[ _-]?\w{1,3}"
_NUMBERED_SPEAKER = re.compile(rf"\s*(?:[\[(<]{_SPEAKER}[\])>]|{_SPEAKER} ?[:\uff1a])")
"""
>>> [bool(_NUMBERED_SPEAKER.match(text)) for text in ('[SPEAKER_00] hi', 'Speaker 1: hi', 'speaker one said')]
[True, True, False]
"""
_LABEL = regex.compile(r"\s*[\[(<]?\p{L}[\w.'-]{0,19}(?: [\w.'-]{1,20}){0,2}[\])>]? ?(?::(?![\d/])|\uff1a)")
"""
>>> [bool(_LABEL.match(text)) for text in ('Dr. Ann Lee: hi', '[Agent]: hi', 'at 10:30', 'see https://a.b')]
[True, True, False, False]
"""
_LABEL_SAMPLE = 1000


def odd_text_notes(columns: Mapping[Any, Sequence[Any]], places: Sequence[str]) -> list[str]:
    """`columns` has the transcripts of one side or both, by name."""
    return [*leftover_notes(columns, places), *label_notes(columns)]


def leftover_notes(columns: Mapping[Any, Sequence[Any]], places: Sequence[str]) -> list[str]:
    """
    >>> leftover_notes({"ref": ["a", "None"], "hyp": ["#N/A", "None"]}, ["line 2", "line 3"])
    ["'hyp' has what a spreadsheet or pandas leaves for a lost text, scored as words: line 2 ('#N/A')."]
    """
    notes = []
    for name, texts in columns.items():
        others = [column for other, column in columns.items() if other != name]
        found = [
            (places[row], [text])
            for row, text in enumerate(texts)
            if isinstance(text, str)
            and len(text) <= _LONGEST_LEFTOVER
            and _is_leftover(text.strip(), [column[row] for column in others])
        ]
        if found:
            notes.append(
                f"{name!r} has what a spreadsheet or pandas leaves for a lost text, scored as words: "
                f"{listed_lines(found)}."
            )
    return notes


def label_notes(columns: Mapping[Any, Sequence[Any]]) -> list[str]:
    notes = []
    for name, column in columns.items():
        texts = [text for text in column[:_LABEL_SAMPLE] if isinstance(text, str) and text.strip()]
        labels = [match[0].strip() for text in texts if (match := _NUMBERED_SPEAKER.match(text) or _LABEL.match(text))]
        # "Warning:" in a lone row is speech.
        if 2 * len(labels) > len(texts) and (len(labels) > 1 or _NUMBERED_SPEAKER.match(labels[0])):
            notes.append(
                f"most texts of {name!r} begin with what looks like a speaker's label, such as {labels[0]!r}. "
                "The labels are scored as words: if they were not spoken, move them to a column 'speaker'."
            )
    return notes


def _is_leftover(text: str, other_sides: Sequence[Any]) -> bool:
    if text in _MISSING:
        # Where the other side has the word too, it was said. Two of pandas' "nan" are still two empty cells.
        said = [word for other in other_sides for word in re.findall(r"\w+", str(other).casefold())]
        return text.casefold() not in said or (text != "None" and list(other_sides) == [text])
    return bool(_SPREADSHEET_ERROR.fullmatch(text))
