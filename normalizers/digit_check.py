"""Keeps apart numbers that sound alike but were written with different digits."""

import re
from collections import Counter
from collections.abc import Sequence

_GROUP_MARK = re.compile(r"(?<=\d)[\s,.'](?=\d{3}(?!\d))")
"""What stands between groups of thousands.

>>> _GROUP_MARK.sub("", "1,250,000 or 1 250, but 2.50 and 3.1415")
'1250000 or 1250, but 2.50 and 3.1415'
"""

FIGURE = re.compile(r"[1-9]\d*")
"""A run of digits without its leading zeros.

>>> FIGURE.findall("$18.05")
['18', '5']
"""

_IDLE_ZEROS = re.compile(r"(?<=\d)[.,]0{1,2}(?!\d)|(?:(?<=\d[.,]\d)0|(?<=\d\.\d\d)0)(?!\d)")
"""Zeros at the end of a decimal.

>>> _IDLE_ZEROS.sub("", "2.50 5.0 150 1,500")
'2.5 5 150 1,500'
"""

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


def is_head_of(shorter: str, longer: str) -> bool:
    """Whether the first is a round number, and the second only a little more, so that it begins with the same words.

    >>> is_head_of("2020", "2025"), is_head_of("30", "32nd"), is_head_of("20", "20.5"), is_head_of("20", "2020")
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
    return FIGURE.findall(_GROUP_MARK.sub("", written))
