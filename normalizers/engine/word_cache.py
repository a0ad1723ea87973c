"""The word cache, which spares most texts the steps from `remove_machine_tokens` to `remove_punctuation`.

Unless one of its words may need a rule, those steps only lower a text's case and blank out the punctuation around its
words. That can be remembered word by word. Property tests check that it equals the result of the steps.
"""

from collections.abc import Callable

import regex

from asrscore.normalizers.engine.writing import TWO_CAPITALS, UNSPACED, is_shouted

FIRST_CACHED_STEP = "remove_machine_tokens"
LAST_CACHED_STEP = "remove_punctuation"

_EDGE_PUNCTUATION = ".,;:!?'\"“”„«»¿¡…"
# `remove_punctuation` may keep a geresh after Hebrew. In scripts without spaces it closes up the text, or adds a tsheg.
_OWN_PUNCTUATION = regex.compile(rf"[א-ת{UNSPACED}]")
# Flags that are stored inside the cached words, so that one search of the joined text tells what it needs.
_NEEDS_RULES = "\0"
_NEEDS_LAST_STEPS = "\1"
_ROMAN_NEIGHBOUR = "\2"
_CAPITALS = "\3"
_MAX_WORD_LENGTH = 40
_MAX_WORDS = 200_000


class WordCache(dict[str, str]):
    """Maps each word as written to the same word after `remove_punctuation`.

    Args:
        lowercase: The language's step that lowers case.
        needs_rule: Takes a word as written, the same without the punctuation around it, and that in lower case.
            Wherever a step before `lowercase` would act, it must be true of at least one of the words concerned.
        needs_last_steps: Takes a word after `remove_punctuation`. It must be true if a later step may act on the word.
        roman_neighbours: The words beside which "I" may be a Roman numeral, with spaces between them.

    The first of these texts is finished, the second still needs the last steps, and the third needs them all:

    >>> cache = WordCache(str.lower, lambda *word: False, lambda word: word == "dr", "")
    >>> cache.cleaned("Hello, world!"), cache.cleaned("Ask Dr. Who"), cache.cleaned("Route 66")
    (('hello  world ', True), ('ask dr  who', False), None)
    """

    def __init__(
        self,
        lowercase: Callable[[str], str],
        needs_rule: Callable[[str, str, str], object],
        needs_last_steps: Callable[[str], object],
        roman_neighbours: str,
    ) -> None:
        self._lowercase = lowercase
        self._needs_rule = needs_rule
        self._needs_last_steps = needs_last_steps
        self._roman_neighbours = frozenset(roman_neighbours.split())

    def cleaned(self, text: str) -> tuple[str, bool] | None:
        """Returns the text after `remove_punctuation`, with every character in its place, and whether it is final.

        Returns None if a word may need a rule.
        """
        cleaned = " ".join(map(self.__getitem__, text.split(" ")))
        if _NEEDS_RULES in cleaned:
            return None
        if len(cleaned) == len(text):  # It holds no flag.
            return cleaned, True
        if _CAPITALS in cleaned and not is_shouted(text):
            return None
        unflagged = cleaned.replace(_NEEDS_LAST_STEPS, "").replace(_ROMAN_NEIGHBOUR, "").replace(_CAPITALS, "")
        # "I" is too common to need a rule, except in a text with a word such as "chapter".
        if _ROMAN_NEIGHBOUR in cleaned and "i" in unflagged.split():
            return None
        return unflagged, _NEEDS_LAST_STEPS not in cleaned

    def __missing__(self, word: str) -> str:
        if len(word) > _MAX_WORD_LENGTH:
            return _NEEDS_RULES
        if len(self) >= _MAX_WORDS:
            self.clear()
        self[word] = cleaned = self._cleaned_and_flagged(word)
        return cleaned

    def _cleaned_and_flagged(self, word: str) -> str:
        letters = word if word.isalpha() and word.isascii() else _plain_letters(word)
        if letters is None:
            return _NEEDS_RULES
        lowered = self._lowercase(letters)
        if len(lowered) != len(letters) or self._needs_rule(word, letters, lowered):
            return _NEEDS_RULES
        cleaned = lowered if letters == word else (" " * word.index(letters) + lowered).ljust(len(word))
        if self._needs_last_steps(lowered):
            cleaned += _NEEDS_LAST_STEPS
        if lowered in self._roman_neighbours:
            cleaned += _ROMAN_NEIGHBOUR
        if letters != lowered and TWO_CAPITALS.search(letters):
            cleaned += _CAPITALS
        return cleaned


def _plain_letters(word: str) -> str | None:
    """The word without the punctuation around it, or None if the steps may do more than blank that out."""
    letters = word.strip(_EDGE_PUNCTUATION)
    if letters and not letters.isalpha() and not all(map(str.isalpha, letters.split("'"))):
        return None
    # "A:" may end a speaker's label, and three apostrophes may start a code fence.
    may_be_machine_token = (len(letters) == 1 and ":" in word) or word.startswith("'''")
    may_be_file_ending = bool(letters) and f".{letters[0]}" in word
    return None if may_be_machine_token or may_be_file_ending or _OWN_PUNCTUATION.search(word) else letters
