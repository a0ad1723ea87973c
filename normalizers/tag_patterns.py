"""Recognizes the tags for sounds and for gaps. Brackets also hold speech, so every tag needs a listed word."""

import re

from asrscore.normalizers import tag_words
from asrscore.normalizers.substitution import compiled_when_used

OPENING_BRACKET = re.compile(r"[\[<({（【［*]")
_SEPARATOR = "[ _-]"


def _any_of(*lists: str) -> str:
    """A pattern for any of the words in these lists.

    >>> _any_of("noise clears_throat", "noise")
    '(?:noise|clears[ _-]throat)'
    """
    words = dict.fromkeys(" ".join(lists).split())
    return f"(?:{'|'.join(re.escape(word).replace('_', _SEPARATOR) for word in words)})"


def _tag_pattern(content: str) -> re.Pattern[str]:
    """Matches the content in any brackets and any case. Two asterisks are Markdown's bold, and no bracket.

    >>> _tag_pattern("noise").findall("[Noise] noise *noise* **noise** <noise/> [door]")
    ['[Noise]', '*noise*', '<noise/>']
    """
    return compiled_when_used(
        rf"{OPENING_BRACKET.pattern}(?<!\*\*) ?(?:{content})[.!]? ?/?[\]>)}}）】］*]", re.IGNORECASE
    )


_SOUND = _any_of(*tag_words.SOUNDS.values(), tag_words.VOCAL_VERBS)
_SOURCE = _any_of(tag_words.SOURCES)
_FREE_WORD = rf"(?!{_any_of(tag_words.FUNCTION_WORDS)}\b)[^\W\d_]{{2,20}}"
# Transcribers use square and angle brackets for little else than tags, so the other words need not be listed there.
_IN_SQUARE = r"(?:(?<=[\[<【［])|(?<=\[ ))"
_DESCRIPTION = (
    rf"(?:{_IN_SQUARE}(?:{_FREE_WORD}[ _-]){{1,3}}|(?:{_any_of(tag_words.BEFORE, tag_words.SOURCES)},?[ _-]){{0,3}})"
    rf"(?:{_SOUND}|{_SOURCE}[ _-]{_any_of(tag_words.ACTIONS)})"
)
_SOMEONE_HEARD = rf"{_FREE_WORD} {_any_of(tag_words.VOCAL_VERBS)}"
_MARK = rf"{_IN_SQUARE}{_any_of(tag_words.MARKS)}"
# What a grunt meant. Elsewhere these words are speech: "the test (negative)".
_MEANING = r"(?:(?<=<)|(?<=(?:hmm|huh|-mm|-uh) [(\[]))(?:affirmative|negative)"
_GAP = _any_of(*tag_words.GAPS.values())

# "spoken noise" is a gap, though it reads like a described sound.
SOUND_TAG = _tag_pattern(
    rf"(?!spoken.noise)(?:{_DESCRIPTION}|{_SOMEONE_HEARD}|{_MARK}|{_MEANING})(?:[ _-]{_any_of(tag_words.AFTER)}){{0,2}}"
)
"""A sound that is named or described.

>>> SOUND_TAG.findall("(upbeat music) [door slams] *sighs* (the music was loud) (not music) [Wales]")
['(upbeat music)', '[door slams]', '*sighs*']
"""
GAP_TAG = _tag_pattern(rf"{_GAP}|(?<=\[)\?{{1,3}}|(?<=\()\( ?\)")
"""Speech that a transcriber could not make out.

>>> GAP_TAG.findall("[inaudible] <UNIN/> (unverständlich) [?] (()) [noise] (?)")
['[inaudible]', '<UNIN/>', '(unverständlich)', '[?]', '(())']
"""
