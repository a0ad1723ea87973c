"""The fast path through a language's steps, for the many texts in which no word needs a rule.

For such a text, the steps up to `remove_punctuation` only lower its case and take the punctuation off its words.
That result can be cached word by word. Property tests check that it equals the result of the steps.
"""

import re
from collections.abc import Callable

from asrscore.normalizers.engine.encodings import compose
from asrscore.normalizers.engine.writing import TWO_CAPITALS, is_shouted, words_of

_EDGE_PUNCTUATION = ".,;:!?'‘’\"“”„«»¿¡…"
# Cleaning may change an apostrophe that is a letter, keep a geresh after Hebrew, and add a tsheg to Tibetan.
_NEEDS_CLEANING = re.compile(r"[ʼʻא-ת\u0f00-\u0fff]")
# Flags that are stored inside the cached words, so that one search of the joined text tells what it needs.
_NEEDS_RULES = "\0"
_NEEDS_LAST_STEPS = "\1"
_ROMAN_NEIGHBOUR = "\2"
_CAPITALS = "\3"
_MAX_WORD_LENGTH = 40
_MAX_WORDS = 200_000


class Shortcut(dict[str, str]):
    """A cache from each word as written to the same word after `remove_punctuation`. Call it with a text.

    Args:
        lowercase: The language's step that lowers case.
        needs_rule: Takes a word as written, the same without the punctuation around it, and that in lower case.
            Wherever a step before `lowercase` would act, it must be true of at least one of the words concerned.
        needs_last_steps: Takes a word after `remove_punctuation`. It must be true if a later step may act on the word.
        roman_neighbours: The words beside which "I" may be a Roman numeral, with spaces between them.

    >>> shortcut = Shortcut(str.lower, lambda *word: False, lambda word: word == "dr", "")
    >>> shortcut("Hello, world!"), shortcut("Ask Dr. Who"), shortcut("Route 66")
    (('hello world', True), ('ask dr who', False), None)
    """

    def __init__(
        self,
        lowercase: Callable[[str], str],
        needs_rule: Callable[[str, str, str], object],
        needs_last_steps: Callable[[str], bool],
        roman_neighbours: str,
    ) -> None:
        self._lowercase = lowercase
        self._needs_rule = needs_rule
        self._needs_last_steps = needs_last_steps
        self._roman_neighbours = frozenset(roman_neighbours.split())

    def __call__(self, text: str) -> tuple[str, bool] | None:
        """Returns the text after `remove_punctuation` and whether it is final, or None if it needs all the steps."""
        cleaned = " ".join(map(self.__getitem__, text.split()))
        if _NEEDS_RULES in cleaned:
            return None
        if _CAPITALS in cleaned:
            if not is_shouted(text):
                return None
            cleaned = cleaned.replace(_CAPITALS, "")
        is_final = _NEEDS_LAST_STEPS not in cleaned
        if not is_final:
            cleaned = cleaned.replace(_NEEDS_LAST_STEPS, "")
        if _ROMAN_NEIGHBOUR in cleaned:
            cleaned = cleaned.replace(_ROMAN_NEIGHBOUR, "")
            # "I" is too common to leave the fast path for, except in a text with a word such as "chapter".
            if "i" in words_of(cleaned):
                return None
        return cleaned, is_final

    def __missing__(self, word: str) -> str:
        """Cleans a word that is not in the cache yet, adds its flags, and stores it."""
        if len(word) > _MAX_WORD_LENGTH:
            return _NEEDS_RULES
        if len(self) >= _MAX_WORDS:
            self.clear()
        letters = word if word.isalpha() and word.isascii() else _plain_letters(word)
        if letters is None or self._needs_rule(word, letters, lowered := self._lowercase(letters)):
            cleaned = _NEEDS_RULES
        else:
            cleaned = lowered
            # A word of punctuation alone leaves two spaces in a row, which the last steps tidy.
            if not lowered or self._needs_last_steps(lowered):
                cleaned += _NEEDS_LAST_STEPS
            if lowered in self._roman_neighbours:
                cleaned += _ROMAN_NEIGHBOUR
            if letters != lowered and TWO_CAPITALS.search(letters):
                cleaned += _CAPITALS
        self[word] = cleaned
        return cleaned


def _plain_letters(word: str) -> str | None:
    """The word without the punctuation around it, or None if cleaning may do more than take that off."""
    letters = word.strip(_EDGE_PUNCTUATION).replace("’", "'")
    only_letters = letters.isalpha() or not letters or all(map(str.isalpha, letters.split("'")))
    is_standard = letters.isascii() or (not _NEEDS_CLEANING.search(letters) and compose(letters) == letters)
    # "A:" may end a speaker's label, and three apostrophes may start a code fence.
    may_be_token = (len(letters) == 1 and ":" in word) or not word[:3].strip("'‘’")
    may_be_file_ending = bool(letters) and f".{letters[0]}" in word
    return letters if only_letters and is_standard and not (may_be_token or may_be_file_ending) else None
