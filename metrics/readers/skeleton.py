"""Finds the skeleton that an unknown format puts around its speech, such as the times of a log or the tags of a page.

Plain text is what remains when no format fits, so this one check stands in for all the formats that we do not read.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from asrscore.normalizers.engine.writing import UNSPACED

# What transcribers and recognizers put among the words. The normalizers and the alternations deal with it.
_TAG = re.compile(r"[\[<{](?:[^\W\d]|[ /@'’,.-]){1,60}[\]>}]+|<\|[\w.]{1,30}\|>|(?<!\S)_[^\W\d_]+_(?!\S)|\|$")
"""
>>> _TAG.sub("", "[door slams]<unk><|en|>{ a / b }[u1]<p a=b>")
'[u1]<p a=b>'
"""
# HTML's closing tags are markup, though they look like those. Only "</s>" comes from recognizers.
_CLOSING_TAG = re.compile(r"</(?!s>)(?=\w+>)")
_MARK = re.compile(r'[<>\[\]{}|=\\\t\x1b]|(?<!\b[A-Z])(?<!_[A-Z])_|"[:)]|:[^\W\d]+:')
"""Characters that prose does not have. AMI spells with underscores, as in T_V_.

>>> [bool(_MARK.search(text)) for text in ('a_1', '"text":', 'INFO:root:hi', '"Hi,"', '(10:30)', 'km/h')]
[True, True, True, False, False, False]
"""
_FIELD = regex.compile(f"[{UNSPACED}]|[^ {UNSPACED}]+")
_CLOCK = re.compile(r"\d\d:\d\d:\d\d")
_DIGIT = re.compile(r"\d")
# The fields of a line, counted from its start and from its end, in which a skeleton is looked for.
_EDGES = (0, 1, 2, 3, -2, -1)
# How many lines are looked at.
_SAMPLE = 1000
# So many lines can show a pattern by themselves.
_SEVERAL = 3


def skeleton_line(lines: Sequence[str], other_texts: Sequence[str]) -> str | None:
    """A line that shows the skeleton, if the lines have one that is not the other side's speech too.

    >>> skeleton_line(['0.5 go on', '1.5 stop'], ["go on stop"])
    '0.5 go on'
    >>> skeleton_line(['0.5 go on', '1.5 stop'], ["point five go on", "one point five stop"])
    """
    filled = list(filter(str.strip, lines))
    sample = filled[:_SAMPLE]
    if not (skeleton := _skeleton(sample)):
        return None
    codes = "".join(code for _, code in skeleton)
    marks = len(_MARK.findall(codes))
    clocks = sum(bool(_CLOCK.search(code)) for _, code in skeleton)
    is_markup = len(sample) >= _SEVERAL and (marks >= 2 * len(sample) or 4 * clocks >= len(sample))
    # A recognizer may miss a few numbers, or make them up.
    is_pattern = bool(marks) or len(skeleton) > (_SEVERAL if codes.isdigit() else 1)
    # Numbers that were said are on the other side too, in digits or at greater length in words.
    skeleton_share = len(skeleton) / sum(len(_fields(line)) for line in sample)
    digits = len(_DIGIT.findall(codes)) * len(filled) / len(sample)
    is_lacking = (
        2 * (_share_of_codes(sample) - _share_of_codes(other_texts[:_SAMPLE])) >= skeleton_share
        and 0 < _length(other_texts) < _length(filled) - digits / 2
    )
    if not (is_markup or (is_pattern and is_lacking)):
        return None
    return Counter(line for line, _ in skeleton).most_common(1)[0][0]


def _skeleton(lines: Sequence[str]) -> list[tuple[str, str]]:
    """The codes that many lines have in one place, or all of them if they are a third of the text, with their lines.

    A quarter of the lines is enough, since a format may take several for each utterance.
    """
    fields = list(map(_fields, lines))
    codes = [(row, at) for row, own in enumerate(fields) for at, field in enumerate(own) if _is_code(field)]
    if 3 * len(codes) < sum(map(len, fields)):
        in_place = ([(row, at) for row, at in codes if edge in (at, at - len(fields[row]))] for edge in _EDGES)
        codes = sorted({code for own in in_place if len(own) >= max(2, len(lines) / 4) for code in own})
    return [(lines[row], fields[row][at]) for row, at in codes]


def _fields(line: str) -> list[str]:
    """What stands between spaces, without tags. In a script without spaces, each character is a field."""
    untagged = _TAG.sub(" ", _CLOSING_TAG.sub("<|", line.strip()))
    fields: list[str] = _FIELD.findall(untagged)
    return fields


def _is_code(field: str) -> bool:
    return bool(_DIGIT.search(field) or _MARK.search(field))


def _share_of_codes(texts: Iterable[str]) -> float:
    are_codes = [_is_code(field) for text in texts for field in _fields(text)]
    return sum(are_codes) / max(len(are_codes), 1)


def _length(texts: Iterable[str]) -> int:
    return sum(sum(map(str.isalnum, text)) for text in texts)
