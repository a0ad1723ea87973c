"""Words that were taken for speech or for structure on their shape alone, and how the other side speaks against that.

The other side can only lead to a question. It never changes how a text is read.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from asrscore.metrics.corpus.transcript import Side
from asrscore.normalizers.engine.writing import UNSPACED

# One word, or two that follow each other.
Phrase = tuple[str, ...]

YES_OR_NO = "Say --speaker-labels yes if they name speakers, or --speaker-labels no if they were said."

_WORD = regex.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
# A recognizer misses or mishears words, but seldom this share of those in question.
_NEARLY_ALL = 0.8


class Guess(NamedTuple):
    path: str
    side: Side
    phrases: list[Phrase]
    # Whether the phrases are scored. If not, they were removed.
    is_speech: bool
    # The message, in two parts. What the other side shows goes between them.
    finding: str
    advice: str
    # The names that were removed, or else the full names that were kept though they recur. In lower case.
    labels: frozenset[str] = frozenset()


def bare_words(text: str) -> list[str]:
    """
    >>> bare_words("Dr. Lee: 你好")
    ['dr', 'lee', '你', '好']
    """
    words: list[str] = _WORD.findall(text.casefold())
    return words


def contradicted(guesses: Sequence[Guess], texts: Iterable[str], other_texts: Iterable[str]) -> list[Guess]:
    """The guesses whose speech the other side lacks, and those whose structure it has as speech.

    Phrases are counted on both sides, since a speaker's name may well be said too.
    """
    wanted = {phrase for guess in guesses for phrase in guess.phrases}
    surplus = _counts(wanted, texts)
    surplus.subtract(_counts(wanted, other_texts))
    return [guess for guess in guesses if _is_contradicted(guess, surplus)]


def _counts(wanted: set[Phrase], texts: Iterable[str]) -> Counter[Phrase]:
    counts = Counter[Phrase]()
    for words in map(bare_words, texts if wanted else ()):
        counts.update(filter(wanted.__contains__, chain(zip(words), pairwise(words))))
    return counts


def _is_contradicted(guess: Guess, surplus: Counter[Phrase]) -> bool:
    sign, share = (1, _NEARLY_ALL) if guess.is_speech else (-1, 0.5)
    against = sum(min(count, max(0, sign * surplus[phrase])) for phrase, count in Counter(guess.phrases).items())
    return against > 0 and against >= share * len(guess.phrases)
