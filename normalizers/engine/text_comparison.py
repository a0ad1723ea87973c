"""Works out where each stretch of a rewritten text came from, given only the old text and the new one.

That is all there is to go by after a function, such as a user's own or Whisper's normalizer. Words that stayed the
same are anchors. Between anchors, words that resemble each other are paired, and what is left shares the gap in
proportion.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import regex
from rapidfuzz.distance import Hamming, Indel, Levenshtein, Postfix, Prefix

from asrscore.normalizers.engine.writing import UNSPACED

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
_CHARACTER_WITH_MARKS = regex.compile(r"(?s).\p{M}*")
# Aligning characters takes quadratic time, and only a text that has lost its words has longer gaps.
_MAX_ALIGNED_GAP = 1000


class Link(NamedTuple):
    """The next `length` characters of the new text came from `old[start:end]`.

    The links of a text come in order, and two of them share at most one old character.
    """

    start: int
    end: int
    length: int
    # Each character came from the one in its place. If not, each came from the whole stretch.
    in_place: bool = False


class _Stretch(NamedTuple):
    """`new[new_start:new_end]` came from `old[old_start:old_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int
    is_one_word: bool = False


class _Word(NamedTuple):
    start: int
    end: int
    key: str


class _Pairing(NamedTuple):
    """Consecutive words of the old text, and those that they became. Only `old` can be empty."""

    old: list[_Word]
    new: list[_Word]


def kept(start: int, end: int) -> Link:
    return Link(start, end, end - start, in_place=True)


def links_by_comparison(old: str, new: str) -> Iterable[Link]:
    """The links of a text that some function has rewritten."""
    if _changed_in_place(old, new):
        return [kept(0, len(old))]
    pairings = _with_insertions_attached(old, _pair_words(old, new))
    return _links(old, new, (stretch for pairing in pairings for stretch in _stretches(old, pairing)))


def links_of_replacement(old: str, new: str) -> Iterable[Link]:
    """Each new word comes from all of `old`, unless it is a part of it: "well-known" has one for each word."""
    if old == new:
        return [kept(0, len(old))]
    if _key_of(old) == _key_of(new):
        pairing = _Pairing(_find_words(old), _find_words(new))
        if len(pairing.new) > 1 and _has_same_letters(pairing):
            return _links(old, new, _stretches_by_letter(old, pairing))
    return [Link(0, len(old), len(new))]


def _changed_in_place(old: str, new: str) -> bool:
    """Whether characters only changed their case or became spaces. An equal length alone may be chance."""
    if len(old) != len(new):
        return False
    old_lowered = old.lower()
    new_lowered = new.lower()
    if not len(old_lowered) == len(new_lowered) == len(old):
        return False
    # If each difference is a new space, they are as many as the new spaces.
    return Hamming.distance(old_lowered, new_lowered) == new.count(" ") - old.count(" ")


def _pair_words(old_text: str, new_text: str) -> Iterator[_Pairing]:
    """Yields pairings in order, which hold every new word. Old words that are in none were dropped."""
    new = _find_words(new_text)
    old = _without_dropped_brackets(old_text, _find_words(old_text), new)
    # Indel's alignment would keep more anchors, but its memory is quadratic.
    alignment = Levenshtein.opcodes([word.key for word in old], [word.key for word in new], score_hint=64)
    old_done = new_done = 0
    for old_start, new_start, size in alignment.as_matching_blocks():
        yield from _pair_gap(old[old_done:old_start], new[new_done:new_start])
        for offset in range(size):
            yield _Pairing([old[old_start + offset]], [new[new_start + offset]])
        old_done = old_start + size
        new_done = new_start + size


def _without_dropped_brackets(old_text: str, old: list[_Word], new: list[_Word]) -> list[_Word]:
    """Leaves out the words in brackets if most of them are gone, so that "[noise] noise" keeps its second word."""
    in_brackets = {position for match in _BRACKETED.finditer(old_text) for position in range(*match.span())}
    if not in_brackets:
        return old
    bracketed = Counter(word.key for word in old if word.start in in_brackets)
    gone = Counter(word.key for word in old) - Counter(word.key for word in new)
    if 2 * (bracketed & gone).total() <= bracketed.total():
        return old
    return [word for word in old if word.start not in in_brackets]


def _pair_gap(old: list[_Word], new: list[_Word]) -> Iterator[_Pairing]:
    if not new:
        return
    if not old or _joined_keys(old) == _joined_keys(new):
        yield _Pairing(old, new)
    elif alike := _most_alike(old, new):
        old_group, new_group = alike
        yield from _pair_gap(old[: old_group.start], new[: new_group.start])
        yield _Pairing(old[old_group], new[new_group])
        yield from _pair_gap(old[old_group.stop :], new[new_group.stop :])
    else:
        spoken = [word for word in old if not _HESITATION.fullmatch(word.key)]
        yield from _share_in_proportion(spoken or old, new)


def _most_alike(old: list[_Word], new: list[_Word]) -> tuple[slice, slice] | None:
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


def _groups(words: list[_Word], size: int) -> list[tuple[slice, str]]:
    """Each run of this many words, with its key."""
    runs = [slice(start, start + size) for start in range(len(words) - size + 1)]
    return [(run, _joined_keys(words[run])) for run in runs]


def _share_in_proportion(old: list[_Word], new: list[_Word]) -> Iterator[_Pairing]:
    shares = min(len(old), len(new))
    for share in range(shares):
        yield _Pairing(_share_of(old, share, shares), _share_of(new, share, shares))


def _share_of(words: list[_Word], share: int, shares: int) -> list[_Word]:
    return words[share * len(words) // shares : (share + 1) * len(words) // shares]


def _with_insertions_attached(old: str, pairings: Iterable[_Pairing]) -> list[_Pairing]:
    """Gives an origin to new words that no old word accounts for."""
    waiting = list(pairings)[::-1]
    attached: list[_Pairing] = []
    while waiting:
        pairing = waiting.pop()
        if pairing.old:
            attached.append(pairing)
            continue
        start = attached[-1].old[-1].end if attached else 0
        end = waiting[-1].old[0].start if waiting else len(old)
        # A neighbour that changed is the likeliest source: "won't" gave "will" as well as "not".
        previous_changed = bool(attached) and not _has_same_letters(attached[-1])
        next_changed = bool(waiting) and not _has_same_letters(waiting[-1])
        if not previous_changed and not next_changed and old[start:end].strip():
            attached.append(_Pairing([_as_word(old, start, end)], pairing.new))
        elif attached and (previous_changed or not next_changed):
            attached[-1] = _Pairing(attached[-1].old, attached[-1].new + pairing.new)
        elif waiting:
            waiting[-1] = _Pairing(waiting[-1].old, pairing.new + waiting[-1].new)
    return attached


def _as_word(text: str, start: int, end: int) -> _Word:
    """Punctuation or a tag that a function has put into words, such as a comma into "comma"."""
    stretch = text[start:end]
    start += len(stretch) - len(stretch.lstrip())
    return _Word(start, start + len(stretch.strip()), key="")


def _has_same_letters(pairing: _Pairing) -> bool:
    return _joined_keys(pairing.old) == _joined_keys(pairing.new)


def _stretches(old: str, pairing: _Pairing) -> Iterable[_Stretch]:
    is_one_word = len(pairing.old) == len(pairing.new) == 1
    if not is_one_word and _has_same_letters(pairing):
        return _stretches_by_letter(old, pairing)
    return [_whole_stretch(pairing, is_one_word)]


def _whole_stretch(pairing: _Pairing, is_one_word: bool = False) -> _Stretch:
    return _Stretch(pairing.old[0].start, pairing.old[-1].end, pairing.new[0].start, pairing.new[-1].end, is_one_word)


def _stretches_by_letter(old: str, pairing: _Pairing) -> Iterator[_Stretch]:
    """For the same letters in other words: each new word comes from its own letters."""
    letters = []
    for word in pairing.old:
        for character in _CHARACTER_WITH_MARKS.finditer(old, word.start, word.end):
            letters += [character.span()] * len(_key_of(character[0]))
    done = 0
    previous_end = 0
    for word in pairing.new:
        if not word.key:
            continue
        start, _ = letters[done]
        done += len(word.key)
        _, end = letters[done - 1]
        # One old character can stand for letters of two words, as "½" does.
        yield _Stretch(max(start, previous_end - 1), end, word.start, word.end, is_one_word=True)
        previous_end = end


def _links(old: str, new: str, stretches: Iterable[_Stretch]) -> Iterator[Link]:
    """The links of these stretches of words, and of what lies between them."""
    old_done = new_done = 0
    for old_start, old_end, new_start, new_end, is_one_word in stretches:
        yield from _links_between_words(old[old_done:old_start], new[new_done:new_start], old_done)
        if is_one_word:
            yield from _links_within_word(old[old_start:old_end], new[new_start:new_end], old_start)
        else:
            yield Link(old_start, old_end, new_end - new_start)
        old_done = old_end
        new_done = new_end
    yield from _links_between_words(old[old_done:], new[new_done:], old_done)


def _links_between_words(old: str, new: str, offset: int) -> Iterator[Link]:
    """For spaces and punctuation. `old` starts at `offset` in its text, and may also hold dropped words."""
    if old == new:
        yield kept(offset, offset + len(old))
    elif not new.strip():
        yield Link(offset, offset, len(new))
    elif len(new) > _MAX_ALIGNED_GAP:
        yield Link(offset, offset + len(old), len(new))
    else:
        for tag, start, end, new_start, new_end in Levenshtein.opcodes(old, new, score_hint=64).as_list():
            yield Link(offset + start, offset + end, new_end - new_start, in_place=tag in ("equal", "replace"))


def _links_within_word(old: str, new: str, offset: int) -> Iterator[Link]:
    """Keeps what it can in place, since a later step may split the word: "l'œuvre" ends as "l oeuvre"."""
    if len(old) == len(new):
        yield kept(offset, offset + len(old))
        return
    # The middle keeps a character on both sides, so that the new word covers all of the old one.
    room = min(len(old), len(new)) - 1
    head = min(Prefix.similarity(old, new), room)
    tail = min(Postfix.similarity(old, new), room - head)
    end = offset + len(old)
    yield kept(offset, offset + head)
    yield Link(offset + head, end - tail, len(new) - head - tail)
    yield kept(end - tail, end)


class _Keys(dict[int, str]):
    """A table for `str.translate` that fills as it is used."""

    def __missing__(self, code: int) -> str:
        decomposed = unicodedata.normalize("NFKD", chr(code)).casefold()
        self[code] = "".join(filter(_counts_in_key, decomposed))
        return self[code]


_KEYS = _Keys()


def _key_of(text: str) -> str:
    """The text without case, accents, spaces and silent punctuation.

    >>> _key_of("L’Été, 5%")
    'lete5%'
    """
    return text.translate(_KEYS)


def _counts_in_key(character: str) -> bool:
    if unicodedata.combining(character):
        return False
    return unicodedata.category(character)[0] in "LMNS" or character in "%&@#"


def _find_words(text: str) -> list[_Word]:
    return [_Word(match.start(), match.end(), _key_of(match[0])) for match in _WORD.finditer(text)]


def _joined_keys(words: list[_Word]) -> str:
    return "".join([word.key for word in words])
