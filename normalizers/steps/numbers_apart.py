"""Takes back the match of one number with two that the other side keeps apart: "23" is not "twenty, three".

Readings are matched once the punctuation is gone, so only the texts as they were written can tell.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.engine.windows import tokenizer
from asrscore.normalizers.engine.word_pairs import Word, matching_words
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.numbers.libraries import from_all

_TWO_DIGITS = re.compile(r"\d\d")
_NUMBER = re.compile(r"(?<!\d)(?<!\d[-.,:/ ])[^\D0]\d{1,3}(?![-.,:/ ]?\d)")
"""Two to four digits that are no group of a longer number or of a code.

>>> _NUMBER.findall("23, 1520 or 5 or 06 23 45 or 2.50")
['23', '1520']
"""
_BREAK = re.compile(r"(?<!\.)[,;.?!،]\s|[，、。；]")
# "Between" needs its own "and", which follows the first number within so many words.
_WORDS_TO_AND = 4


def keep_numbers_apart(grammars: Sequence[Numbers], unspaced: bool) -> PairStep:
    """Builds the step from the numbers of a language, and of any that are mixed into it."""
    numbers = replace(grammars[0], cardinal=from_all(*(grammar.cardinal for grammar in grammars)))
    return PairStep("keep_numbers_apart", partial(_edits, numbers, unspaced), partial(_may_join, numbers, unspaced))


def _may_join(numbers: Numbers, unspaced: bool, reference: str, prediction: str) -> bool:
    """Spares most pairs their spans: one side needs a number, and the other a word of it before a mark."""
    if numbers.between and numbers.between[0] in reference.lower():
        return True
    for one, other in ((reference, prediction), (prediction, reference)):
        if _TWO_DIGITS.search(one) and (unmatched := set(_NUMBER.findall(one)) - set(_NUMBER.findall(other))):
            words = tuple({word for digits in unmatched for word in _words_of(numbers, digits, unspaced)})
            if any(part.endswith(words) for part in _BREAK.split(other.lower())[:-1]):
                return True
    return False


@lru_cache(maxsize=1000)
def _words_of(numbers: Numbers, digits: str, unspaced: bool) -> tuple[str, ...]:
    """The words or digits that may end the first of two numbers for which these digits are taken."""
    values = (digits, digits[0]) if len(digits) == 2 else (digits[:-2],)
    readings = (reading for value in values for reading in (value, *numbers.cardinal(int(value))))
    return tuple({word for reading in readings for word in tokenizer(unspaced)(reading.replace("-", " "))})


def _edits(numbers: Numbers, unspaced: bool, reference: TracedText, prediction: TracedText) -> list[Replacement]:
    """Gives the prediction its own writing back, which then differs from the reference."""
    pairs = list(matching_words(reference, prediction, unspaced))
    places = [predicted for _, predicted in _joins(numbers, pairs)]
    places += [predicted for predicted, _ in _joins(numbers, [pair[::-1] for pair in pairs])]
    edits: list[Replacement] = []
    for place in sorted(places, key=lambda place: place.start):
        if not edits or place.start >= edits[-1].end:
            written = " ".join(place.written.lower().split())
            # Afrikaans writes 23 in three words anyway, so a comma has to show that they are two numbers.
            edits.append(place.replaced_by(written.replace(" ", ", ", 1) if written == place.text else written))
    return edits


def _joins(numbers: Numbers, pairs: list[tuple[Word, Word]]) -> Iterator[tuple[Word, Word]]:
    """Yields each number of the first side, as a whole, with the two numbers of the second that it matches."""
    for _, group in groupby(pairs, key=lambda pair: _source(numbers, pair[0])):
        own, opposite = zip(*group, strict=True)
        one, two = own[0].up_to(own[-1]), opposite[0].up_to(opposite[-1])
        if _is_parted_by_mark(numbers, one, two) or _is_range(numbers, one, two):
            yield one, two


def _source(numbers: Numbers, word: Word) -> object:
    """What the words of one written number share. Those cut from "dreiundzwanzig" each have a span of their own."""
    return word.whole.origins.raw.rfind(" ", 0, word.span[0]) if numbers.between else word.span


def _is_parted_by_mark(numbers: Numbers, one: Word, two: Word) -> bool:
    """A comma may stand within a long number, as in "one thousand, two hundred", or around a filler."""
    digits = _NUMBER.match(one.whole.origins.raw, one.span[0])
    parts = _BREAK.split(two.written.lower())
    if not digits or digits.end() != one.span[1] or len(parts) != 2:
        return False
    head = digits[0][:-2]
    return not head or parts[0].replace("-", " ") in (head, *numbers.cardinal(int(head)))


def _is_range(numbers: Numbers, one: Word, two: Word) -> bool:
    """German "drei und zwanzig" is 23, except after "zwischen"."""
    if not numbers.between:
        return False
    between, joiner = numbers.between
    text = two.whole.text
    if not text.endswith(f"{between} ", 0, two.start) or " " in one.written:
        return False
    following = text[two.end : two.end + 200].split()[:_WORDS_TO_AND]
    return joiner in two.written.lower().split() and joiner not in following
