"""Tells the ids of utterances from spoken words, by their shape."""

import re
from collections.abc import Iterable, Sized

import regex

from asrscore.metrics.corpus.file_names import AUDIO_ENDINGS, ending

# In speech, this many lines hardly ever all begin with different words.
_MANY_LINES = 50
# Nor do this many begin with the same letters and another number.
_LONG_SERIES = 5

_NAME = re.compile(r"[\w./\\-][\w./\\:#@+-]{0,500}(?<![.:])")
"""
>>> [bool(_NAME.fullmatch(text)) for text in ('clips/a-1.wav', 'a@1.5', 'Ann:', 'two words')]
[True, True, False, False]
"""
# Such as 21st, 10am, 1990s, 3D, 5-star, 3.5, 10:30, 2020-21 and dates.
_SPOKEN_NUMBER = re.compile(r"-?[1-9][\d.:]*(?:[A-Za-z]{1,3}|(?:-[A-Za-z]+)+)|-?[\d.:]+|\d{1,4}(?:[-/]\d{1,2}){1,2}")
"""
>>> [bool(_SPOKEN_NUMBER.fullmatch(text)) for text in ('21st', '5-star', '10:30', '2020-21', 'u1', '1_2')]
[True, True, True, True, False, False]
"""
# B12 and COVID-19 are words. spk_a, utt1 and 61-70970-0000 are not.
_NEVER_SAID = re.compile(r"[^\W_]_+[^\W_]|(?i:utt)|\d\D+\d+\D+\d")
"""
>>> [bool(_NEVER_SAID.search(text)) for text in ('spk_a', 'utt1', '61-70970-0000', 'COVID-19')]
[True, True, True, False]
"""
# One u1, spk1-a1, a01 or a12345 may be a code that was said, but not one in every line.
_RARELY_SAID = re.compile(
    r"\d[A-Za-z-]+\d+$|\D0\d|\d{5}|^(?:u|id|seg|segment|clip|file|rec|audio|sample|sent|spk|test|call)-?\d"
)
"""
>>> [bool(_RARELY_SAID.search(text)) for text in ('u1', 'spk1-a1', 'a01', 'a12345', 'mp3')]
[True, True, True, True, False]
"""
_NUMBERED_NAME = regex.compile(r"\p{L}[\p{L}\p{M} _.-]{0,40}\d+(?:\.\w{3,4})?")
"""
>>> [bool(_NUMBERED_NAME.fullmatch(text)) for text in ('José-01', '录音1', 'Take 2', '2008年')]
[True, True, True, False]
"""
# A few of LibriSpeech's ids have this shape too.
_TELEPHONE = re.compile(r"\d{3}-\d{3}-\d{4}")


def id_like(names: Iterable[str]) -> list[str]:
    """Picks the names that are more likely to be ids than words."""
    return [name for name in names if _NAME.fullmatch(name) and ("_" in name or is_audio(name) or _is_code(name))]


def are_surely_ids(names: list[str]) -> bool:
    """Whether these names, one from each line, can be taken for ids without asking the user.

    >>> [are_surely_ids(names.split()) for names in ("u1 u2", "spk_a spk_b", "mp3 mp4", "q1 q2 q3 q4")]
    [True, True, False, False]
    """
    distinct = len(set(names))
    if len(id_like(names)) < len(names) or distinct == 1 < len(names) or all(map(_TELEPHONE.fullmatch, names)):
        return False
    if all(_NEVER_SAID.search(n) or is_audio(n) or (distinct > 1 and _RARELY_SAID.search(n)) for n in names):
        return True
    is_series = len(set(map(stem, names))) == 1
    return distinct >= _LONG_SERIES if is_series else distinct == len(names) >= _MANY_LINES


def may_be_ids(names: list[str]) -> bool:
    """Whether the lines' first words are so like ids that the user must be asked.

    >>> [may_be_ids(names.split()) for names in ("mp3 mp4", "1. 2.", "José-01 Inés-02", "21 100", "1st 2nd", "go on")]
    [True, True, True, False, False, False]
    """
    names = [re.sub(r"^[\[(<](.*)[\])>]", r"\1", name).rstrip(".:：)") for name in names]
    codes = [name for name in names if id_like([name]) or _NUMBERED_NAME.fullmatch(name)]
    if 2 * len(codes) > len(names) or half_or_more([name for name in codes if are_surely_ids([name])], names):
        return True
    if len(set(names)) == len(names) > 1 and all(name.isascii() and _NAME.fullmatch(name) for name in names):
        share_prefix = len({name.partition("-")[:2] for name in names}) == 1  # As clip-a and clip-b do.
        if share_prefix or len(names) >= _MANY_LINES:
            return True
    # Numbers count rows if they have a zero in front, or are close together or long.
    numbers = {int(name) for name in names if re.fullmatch("[0-9]{1,30}", name)}
    if not half_or_more(numbers, names):
        return False
    is_padded = any(re.fullmatch(r"0\d+", name) for name in names)
    return is_padded or (len(numbers) > 1 and (max(numbers) - min(numbers) < 3 * len(numbers) or min(numbers) >= 1000))


def stem(name: str) -> str:
    return re.sub(r"\d+", "", name)


def is_audio(name: str) -> bool:
    return ending(name) in AUDIO_ENDINGS


def _is_code(name: str) -> bool:
    # Outside ASCII a digit proves nothing: a whole Chinese sentence is one name.
    return name.isascii() and any(map(str.isdigit, name)) and not _SPOKEN_NUMBER.fullmatch(name)


def half_or_more(some: Sized, among: Sized) -> bool:
    """Whether `some` has at least half as many items as `among`, which must not be empty."""
    return 0 < len(among) <= 2 * len(some)
