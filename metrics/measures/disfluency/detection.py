"""Finding the fillers, cut-off words and repetitions in a text as it was written."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import regex

from asrscore.normalizers.language import Language
from asrscore.normalizers.nonspeech import filler_pattern
from asrscore.normalizers.writing import UNSPACED

FILLER, CUT_OFF, REPETITION = "filler", "cut-off", "repetition"
MAX_PHRASE_WORDS = 4

# Words that good grammar doubles: "had had", "nous nous sommes", "die Frau, die die Zeitung liest".
_DOUBLED = {"en": "had", "fr": "nous vous", "de": "der die das den sie", "nl": "die dat je"}


class Word(NamedTuple):
    # Where it stands, with the punctuation that follows it.
    start: int
    end: int
    # In lower case, without punctuation.
    plain: str
    sentence: int
    kind: str | None


class Detector:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._filler = filler_pattern(language.fillers)

    def words(self, text: str, *, across_sentences: bool = False) -> list[Word]:
        """Every word with its kind of disfluency, if any. Of a repeated phrase, all copies but the last count."""
        words = list(self._words(text))
        # Fillers and fragments may stand between the copies: "we uh we left".
        places = [at for at, word in enumerate(words) if not word.kind]
        keys = [(words[at].plain, 0 if across_sentences else words[at].sentence) for at in places]
        at = 0
        while at < len(keys):
            length = self._repeated_length(keys, at)
            for place in places[at : at + length]:
                words[place] = words[place]._replace(kind=REPETITION)
            at += length or 1
        return words

    def _words(self, text: str) -> Iterator[Word]:
        fillers = {at for filler in self._filler.finditer(text) for at in range(*filler.span())}
        sentence = 0
        for match in _word_pattern().finditer(text):
            kind = CUT_OFF if match["cut"] else None
            if match.start() in fillers:
                kind = FILLER
            plain = self._language.lowercase(match["word"]).replace("’", "'")
            yield Word(match.start(), match.end(), plain, sentence, kind)
            sentence += match["stop"] is not None

    def _repeated_length(self, keys: Sequence[tuple[str, int]], at: int) -> int:
        for length in range(1, min(MAX_PHRASE_WORDS, (len(keys) - at) // 2) + 1):
            if keys[at] == keys[at + length] and keys[at : at + length] == keys[at + length : at + 2 * length]:
                phrase = {word for word, _ in keys[at : at + length]}
                if len(phrase) > 1 or not _is_doubled_on_purpose(phrase.pop(), self._doubled):
                    return length
        return 0

    @cached_property
    def _doubled(self) -> set[str]:
        """With the numbers, as in "twenty twenty" or a telephone number. The word for 1 is also an article."""
        numbers = self._language.numbers
        spelled = [word for number in (0, *range(2, 21)) for word in numbers.cardinal(number)] if numbers else []
        return {*_DOUBLED.get(self._language.code.partition("-")[0], "").split(), *spelled}


def _is_doubled_on_purpose(word: str, doubled: set[str]) -> bool:
    # Scripts without spaces double a character to make a word: 谢谢.
    return word in doubled or word.isdigit() or bool(regex.match(f"[{UNSPACED}]", word))


@cache
def _word_pattern() -> "regex.Pattern[str]":
    """
    >>> found = _word_pattern().finditer("We wa- won't pay 3,50. Pre- and post-war")
    >>> [(match["word"], match["cut"], match["stop"]) for match in found][1:6]
    [('wa', '-', None), ("won't", None, None), ('pay', None, None), ('3,50', None, '.'), ('Pre', None, None)]
    """
    letter = rf"[[\w\p{{M}}]--[{UNSPACED}]]"
    return regex.compile(
        rf"""(?P<word> [{UNSPACED}] | {letter}++ (?: (?: ['’.&-] | (?<=\d)[,:](?=\d) ) {letter}++ )*+ )
        # A hyphen that waits for another word's ending cuts nothing off: "Ein- und Ausgang", "pre- and post-war".
        (?P<cut> -(?![\w-]) (?! ,?\ (?:und|oder|bzw|sowie)\b | ,?\ (?:and|or|to)\ \w++-\w ) )?
        (?: (?P<stop> \p{{Sentence_Terminal}}(?<!\.\.)(?!\.) ) | [\p{{P}}--[%&\#@]] )*+""",
        regex.VERBOSE | regex.V1,
    )
