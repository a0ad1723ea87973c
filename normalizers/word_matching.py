"""Works out which words of a text became which words of its rewritten form, knowing only the two texts.

Words that stayed the same are anchors. Between anchors, words that resemble each other are paired, and what is
left shares the gap in proportion.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, Levenshtein

from asrscore.normalizers.writing import UNSPACED

_WORD_CHARACTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\p{{S}}%&@#]--[{UNSPACED}]]"
_WORD = regex.compile(
    rf"""[{UNSPACED}]
    | {_WORD_CHARACTER}++ (?: (?: ['’\p{{Cf}}]++ | (?<=\d)[.,:](?=\d) ) {_WORD_CHARACTER}++ )*+""",
    regex.V1 | regex.VERBOSE,
)
"""A word without the punctuation around it, or one character of an unspaced script.

>>> _WORD.findall("“It's well-known: $1,000.50!” 你好")
["It's", 'well', 'known', '$1,000.50', '你', '好']
"""

_BRACKETED = re.compile(r"[\[(<][^\[\]()<>]*[\])>]")
"""Text in brackets, which many normalizers drop.

>>> _BRACKETED.findall("a [door slams] b <unk> c (d")
['[door slams]', '<unk>']
"""

_HESITATION = re.compile(r"u+[hm]+|m*h?mm*|e+rm?|euh+|ahm?")
"""The key of a sound that normalizers often drop.

>>> [bool(_HESITATION.fullmatch(key)) for key in ("uh", "umm", "mhm", "hmm", "umbrella")]
[True, True, True, True, False]
"""

# How many old and new words may be paired by resemblance: "colour" and "color", "every one" and "everyone".
_GROUP_SIZES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1))
_MIN_RESEMBLANCE = 0.6
# Old words times new words. In a larger gap, looking for resemblance is slow and finds it by chance.
_MAX_GAP_AREA = 150


class Word(NamedTuple):
    start: int
    end: int
    key: str


class Pairing(NamedTuple):
    """Consecutive words of the old text, and those that they became. Only `old` can be empty."""

    old: list[Word]
    new: list[Word]


class _Keys(dict[int, str]):
    """A table for `str.translate` that fills as it is used."""

    def __missing__(self, code: int) -> str:
        decomposed = unicodedata.normalize("NFKD", chr(code)).casefold()
        self[code] = "".join(filter(_counts_in_key, decomposed))
        return self[code]


_KEYS = _Keys()


def key_of(text: str) -> str:
    """The text without case, accents, spaces and silent punctuation.

    >>> key_of("L’Été, 5%")
    'lete5%'
    """
    return text.translate(_KEYS)


def _counts_in_key(character: str) -> bool:
    if unicodedata.combining(character):
        return False
    return unicodedata.category(character)[0] in "LMNS" or character in "%&@#"


def find_words(text: str) -> list[Word]:
    return [Word(match.start(), match.end(), key_of(match[0])) for match in _WORD.finditer(text)]


def joined_keys(words: list[Word]) -> str:
    return "".join([word.key for word in words])


def pair_words(old_text: str, new_text: str) -> Iterator[Pairing]:
    """Pairings in order, which hold every new word. Old words that are in none were dropped."""
    new = find_words(new_text)
    old = _without_dropped_brackets(old_text, find_words(old_text), new)
    # Indel's alignment would keep more anchors, but its memory is quadratic.
    alignment = Levenshtein.opcodes([word.key for word in old], [word.key for word in new], score_hint=64)
    old_done = new_done = 0
    for old_start, new_start, size in alignment.as_matching_blocks():
        yield from _pair_gap(old[old_done:old_start], new[new_done:new_start])
        for offset in range(size):
            yield Pairing([old[old_start + offset]], [new[new_start + offset]])
        old_done = old_start + size
        new_done = new_start + size


def _without_dropped_brackets(old_text: str, old: list[Word], new: list[Word]) -> list[Word]:
    """Leaves out the words in brackets if most of them are gone, so that "[noise] noise" keeps its second word."""
    in_brackets = {position for match in _BRACKETED.finditer(old_text) for position in range(*match.span())}
    if not in_brackets:
        return old
    bracketed = Counter(word.key for word in old if word.start in in_brackets)
    gone = Counter(word.key for word in old) - Counter(word.key for word in new)
    if 2 * (bracketed & gone).total() <= bracketed.total():
        return old
    return [word for word in old if word.start not in in_brackets]


def _pair_gap(old: list[Word], new: list[Word]) -> Iterator[Pairing]:
    if not new:
        return
    if not old or joined_keys(old) == joined_keys(new):
        yield Pairing(old, new)
    elif alike := _most_alike(old, new):
        old_group, new_group = alike
        yield from _pair_gap(old[: old_group.start], new[: new_group.start])
        yield Pairing(old[old_group], new[new_group])
        yield from _pair_gap(old[old_group.stop :], new[new_group.stop :])
    else:
        spoken = [word for word in old if not _HESITATION.fullmatch(word.key)]
        yield from _share_in_proportion(spoken or old, new)


def _most_alike(old: list[Word], new: list[Word]) -> tuple[slice, slice] | None:
    """The old and the new words that resemble each other most, if any do."""
    if len(old) * len(new) > _MAX_GAP_AREA:
        return None
    best = None
    best_resemblance = _MIN_RESEMBLANCE
    for old_size, new_size in _GROUP_SIZES:
        for (old_group, old_key), (new_group, new_key) in product(_groups(old, old_size), _groups(new, new_size)):
            resemblance = Indel.normalized_similarity(old_key, new_key)
            # Digits resemble each other by chance, and "20%" comes from all of "20 percent".
            if resemblance > best_resemblance and (old_key == new_key or not any(map(str.isdigit, new_key))):
                best = old_group, new_group
                best_resemblance = resemblance
    return best


def _groups(words: list[Word], size: int) -> list[tuple[slice, str]]:
    """Each run of this many words, with its key."""
    runs = [slice(start, start + size) for start in range(len(words) - size + 1)]
    return [(run, joined_keys(words[run])) for run in runs]


def _share_in_proportion(old: list[Word], new: list[Word]) -> Iterator[Pairing]:
    shares = min(len(old), len(new))
    for share in range(shares):
        yield Pairing(_share_of(old, share, shares), _share_of(new, share, shares))


def _share_of(words: list[Word], share: int, shares: int) -> list[Word]:
    return words[share * len(words) // shares : (share + 1) * len(words) // shares]
