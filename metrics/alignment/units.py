"""Splits a normalized text into the units that are aligned: words, what takes their place, or characters."""

import re
from collections.abc import Callable, Sequence

from asrscore.metrics.alignment import kernel
from asrscore.metrics.alignment.phones import phones
from asrscore.normalizers.engine.writing import graphemes, mixed_units

Splitter = Callable[[str], Sequence[str]]

_ASCII_WORD_OR_OTHER_CHARACTER = re.compile(r"[^\s\x80-\U0010ffff]+|\S")
"""The units of sclite's -c NOASCII.

>>> _ASCII_WORD_OR_OTHER_CHARACTER.findall("ok 你好 café")
['ok', '你', '好', 'caf', 'é']
"""
_HYPHEN_IN_WORD = re.compile(r"(?<=\S)-|-(?=\S)")

WORD_UNITS: dict[str, Splitter] = {
    "words": str.split,
    "mixed": mixed_units,
    "non-ascii": _ASCII_WORD_OR_OTHER_CHARACTER.findall,
    "phones": phones,
}
_FOR_PHONES = {"WER": "PER", "word": "phone", "Word": "Phone"}


def metric_label(name: str, units: str) -> str:
    """Abbreviations such as WER are shown in capitals, and longer keys as they are."""
    return reworded(name.upper(), units) if len(name) == 3 else name


def reworded(wording: str, units: str) -> str:
    """A label or sentence about words, as it reads with these units. Never give it a user's text.

    >>> reworded("Word error rate (WER), in words", "phones"), reworded("WER", "mixed")
    ('Phone error rate (PER), in phones', 'WER')
    """
    if units != "phones":
        return wording
    return re.sub(r"\b(?:WER|[Ww]ord)(?=s?\b)", lambda word: _FOR_PHONES[word[0]], wording)


def without_hyphens(text: str) -> str:
    """Delete the hyphens in words, as sclite's DH does. A hyphen that stands alone stays.

    >>> without_hyphens("e-mail fi- - so")
    'email fi - so'
    """
    return _HYPHEN_IN_WORD.sub("", text)


def characters(text: str) -> str:
    """The text as a sequence of characters, in which any white space between two words counts as one space."""
    return " ".join(text.split())


def character_splitter(as_graphemes: bool, ignore_spaces: bool) -> Splitter:
    code_points = _characters_without_spaces if ignore_spaces else characters
    if as_graphemes:
        return lambda text: graphemes(code_points(text))
    return code_points


def _characters_without_spaces(text: str) -> str:
    return "".join(text.split())


# The splitters that the kernel has built in.
KERNEL_UNITS: dict[Splitter, int] = {
    str.split: kernel.WORDS,
    characters: kernel.CHARACTERS,
    _characters_without_spaces: kernel.CHARACTERS_WITHOUT_SPACES,
}
