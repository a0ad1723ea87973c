"""Tells the ids of utterances from spoken words, by their shape."""

import re
from collections.abc import Iterable, Sized

from asrscore.metrics.corpus.file_names import AUDIO_ENDINGS, ending

# In speech, this many lines hardly ever all begin with different words.
MANY_LINES = 50

_NAME = re.compile(r"[\w./\\-][\w./\\:#@+=-]{0,500}(?<![.:])")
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
# One spk1-a1, a01 or a12345 may be a code that was said, but not one in every line.
_RARELY_SAID = re.compile(r"\d[A-Za-z-]+\d+$|\D0\d|\d{5}")
"""
>>> [bool(_RARELY_SAID.search(text)) for text in ('spk1-a1', 'a01', 'a12345', 'B12')]
[True, True, True, False]
"""
# A few of LibriSpeech's ids have this shape too.
_TELEPHONE = re.compile(r"\d{3}-\d{3}-\d{4}")


def id_like(names: Iterable[str]) -> list[str]:
    """Picks the names that are more likely to be ids than words."""
    return [name for name in names if is_one_name(name) and ("_" in name or is_audio(name) or _is_code(name))]


def are_surely_ids(names: list[str]) -> bool:
    """Whether these names, one from each line, can be taken for ids without asking the user."""
    distinct = len(set(names))
    if len(id_like(names)) < len(names) or distinct == 1 < len(names) or all(map(_TELEPHONE.fullmatch, names)):
        return False
    if all(_NEVER_SAID.search(n) or is_audio(n) or (distinct > 1 and _RARELY_SAID.search(n)) for n in names):
        return True
    # A series, such as u1 and u2. B6 and B12 are too few, in capitals, to be one.
    stems = {re.sub(r"\d+", "", name) for name in names}
    is_series = distinct > 1 and len(stems) == 1 and (stems.pop().islower() or distinct > 4)
    return is_series or distinct == len(names) >= MANY_LINES


def is_numbering(names: list[str]) -> bool:
    """Whether the names are numbers that may count rows: close together, long, many, or with a zero in front."""
    numbers = {int(name) for name in names if re.fullmatch("[0-9]{1,30}", name)}
    if not half_or_more(numbers, names) or len(numbers) < 2:
        return False
    padded = any(name.startswith("0") and name != "0" for name in names)
    dense = max(numbers) - min(numbers) < 3 * len(numbers)
    return padded or dense or min(numbers) >= 1000 or len(numbers) >= MANY_LINES


def is_one_name(name: str) -> bool:
    """Whether the text is a single token of the characters that ids and paths have."""
    return bool(_NAME.fullmatch(name))


def is_audio(name: str) -> bool:
    return ending(name) in AUDIO_ENDINGS


def _is_code(name: str) -> bool:
    # Outside ASCII a digit proves nothing: a whole Chinese sentence is one name.
    return name.isascii() and any(map(str.isdigit, name)) and not _SPOKEN_NUMBER.fullmatch(name)


def half_or_more(some: Sized, among: Sized) -> bool:
    """Whether `some` has at least half as many items as `among`, which must not be empty."""
    return 0 < len(among) <= 2 * len(some)
