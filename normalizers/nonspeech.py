"""Tags and fillers: what a transcript holds beside words."""

import re
from collections.abc import Sequence
from functools import partial

from asrscore.normalizers.pipeline import Found, Reader
from asrscore.normalizers.tag_patterns import GAP_TAG, OPENING_BRACKET, SOUND_TAG

# Han characters touch a filler without making it part of a word.
_LETTER = r"[^\W\u4e00-\u9fff]"
# Capitals beside a lower-case word: "the ER", "HM Treasury".
_ACRONYM = r"(?-i:(?<=[a-z] )[A-Z]{2}|[A-Z]{2,3} [A-Z]?[a-z])"


def _silent(pattern: re.Pattern[str], text: str) -> list[Found]:
    """Forms that leave nothing, unless the other side has the same as a word in that place."""
    return [Found(*match.span(), "", [match[0]]) for match in pattern.finditer(text)]


def _sounds(text: str) -> list[Found]:
    if not OPENING_BRACKET.search(text):
        return []
    return [Found(*match.span(), "", ()) for match in SOUND_TAG.finditer(text)]


def _sounds_and_gaps(text: str) -> Sequence[Found]:
    """A gap in a prediction is an error, except where the reference has it too."""
    if not OPENING_BRACKET.search(text):
        return []
    tags: list[Found] = []
    for tag in sorted([*_sounds(text), *_silent(GAP_TAG, text)], key=lambda tag: tag.start):
        if not tags or tag.start >= tags[-1].end:
            tags.append(tag)
    return tags


REMOVE_TAGS = Reader("remove_tags", _sounds_and_gaps, find_in_prediction=_sounds)


def filler_pattern(fillers: tuple[str, ...]) -> re.Pattern[str]:
    """Matches a filler that stands alone: the "uh" of "uh-huh" is part of a yes.

    >>> filler_pattern(("um+", "uh", "er")).findall("Umm, an umbrella, uh-huh, er, in the ER")
    ['Umm', 'er']
    """
    sounds = "|".join(fillers) or "(?!)"
    word_start = rf"(?<!{_LETTER})(?<!\w['-])"
    word_end = rf"(?!{_LETTER}|['-]\w)"
    return re.compile(rf"{word_start}(?!{_ACRONYM})(?:{sounds}){word_end}", re.IGNORECASE)


def filler_remover(fillers: tuple[str, ...]) -> Reader:
    """Without its case or its hyphen, a word may look like a filler: "ER", "uh-uh". So a filler can match one."""
    return Reader("remove_fillers", partial(_silent, filler_pattern(fillers)))
