"""Finds the negations, answers and amounts on one side of a row's alignment."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import regex

from asrscore.metrics.corpus.language import language_of
from asrscore.metrics.corpus.timeline import turns_of
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.engine.spans import Span
from asrscore.normalizers.engine.writing import NEEDLESS_SPACE
from asrscore.normalizers.entities.amounts import Span as Amount
from asrscore.normalizers.entities.amounts import find_amounts
from asrscore.normalizers.entities.negations import find_polarities, negates
from asrscore.normalizers.entities.units import amount_words
from asrscore.normalizers.language import with_mixed_in

NO = ("no",)
YES = ("yes",)

# Each word of a text gets one of these letters, so that a pattern can find the amounts.
_NUMERAL, _UNIT, _ONE, _OTHER = "N", "U", "1", "."
_COUNTED = r"(?:N|1+(?=U))(?:N|.?U)*"
_AMOUNT = re.compile(f"{_COUNTED}|U+")
"""A number with the units that follow it, each after at most one other word: "three times a day". Or a lone unit.

>>> _AMOUNT.findall("1.U.NNU1U..U1U")
['U', 'NNU1U', 'U', '1U']
"""
_AMOUNT_AFTER_ITS_UNIT = re.compile(f"U*{_COUNTED}|U+1*")
# In words. It keeps the time linear in a text of nothing but numerals.
_LONGEST_NUMBER = 20


class Break(IntEnum):
    """What ends after a word."""

    NONE = 0
    CLAUSE = 1
    # The speaker changes, or the text ends, with no mark that says more.
    TURN = 2
    SENTENCE = 3
    QUESTION = 4


_MARKS = {
    Break.QUESTION: regex.compile("[?？؟]"),
    Break.SENTENCE: regex.compile(r"\p{STerm}"),
    Break.CLAUSE: regex.compile(r"[\p{Term}…–—]"),
}


class Mention(NamedTuple):
    """Words of one side that a reader depends on. They lie in the edits from `start` to before `end`."""

    # What it says. It is equal for two mentions that say the same.
    value: tuple[str, ...]
    start: int
    end: int
    # A weak one counts only against another value: "a week" against "a month", but not against "the week".
    is_weak: bool = False
    is_answer: bool = False


class _Part(NamedTuple):
    """A word's part in an amount, and what it adds to the amount's value."""

    letter: str = _OTHER
    value: str = ""


class Side:
    """The reference or the prediction of one row, as its words. `side` is 0 for the reference."""

    def __init__(self, scored: ScoredRows, row: int, side: int, placed: Sequence[PlacedEdit]) -> None:
        self.language = language_of(scored.scorer_of(row).normalizer)
        self.text = given_texts(scored, row)[side].given
        given = scored.corpus.row(row)
        self.transcript = (given.reference, given.prediction)[side]
        self.turns = turns_of(self.transcript)
        # For each word, the position of its edit.
        self.positions = [at for at, each in enumerate(placed) if each.edit[1 + side]]
        own = [placed[at] for at in self.positions]
        self.words: list[str] = [each.edit[1 + side] for each in own]
        self.spans: list[Span] = [(each.reference_span, each.prediction_span)[side] or (0, 0) for each in own]
        # For each word, the other side's word at that edit. It is empty where that side has none.
        self.facing: list[str] = [each.edit[2 - side] for each in own]
        normalized = (scored.texts.normalized_references, scored.texts.normalized_predictions)[side][row]
        # Some corpora and systems part the words of an unspaced script, and the patterns expect no spaces there.
        spaces = [match.start() for match in NEEDLESS_SPACE.finditer(normalized)]
        self._normalized = NEEDLESS_SPACE.sub("", normalized) if own else ""
        self._ends = [end - bisect_left(spaces, end) for end in (each.normalized_ends[side] for each in own)]

    def words_of(self, mention: Mention) -> range:
        return range(bisect_left(self.positions, mention.start), bisect_left(self.positions, mention.end))

    def written(self, words: range) -> str:
        return self.text[self.spans[words[0]][0] : self.spans[words[-1]][1]]

    def _mention(self, value: tuple[str, ...], words: range, is_weak: bool = False, is_answer: bool = False) -> Mention:
        return Mention(value, self.positions[words[0]], self.positions[words[-1]] + 1, is_weak, is_answer)

    def _words_in(self, spans: Iterable[Span]) -> list[range]:
        """The words that each span of the normalized text touches."""
        touched = (range(bisect_right(self._ends, start), bisect_left(self._ends, end) + 1) for start, end in spans)
        return [words for words in touched if words and words[-1] < len(self.words)]

    @cached_property
    def breaks(self) -> list[Break]:
        """What ends after each word."""
        following = [*(start for start, _ in self.spans[1:]), len(self.text)]
        gaps = (self.text[end:stop] for (_, end), stop in zip(self.spans, following, strict=False))
        breaks = [next((kind for kind, mark in _MARKS.items() if mark.search(gap)), Break.NONE) for gap in gaps]
        ends = [(turn.offset, turn.speaker == before.speaker) for before, turn in pairwise(self.turns)]
        for offset, is_pause in (*ends, (len(self.text), False)):
            if words_before := bisect_left(self.spans, (offset, 0)):
                breaks[words_before - 1] = max(breaks[words_before - 1], Break.CLAUSE if is_pause else Break.TURN)
        return breaks

    # ---- Negations and answers ----

    @cached_property
    def polarities(self) -> list[Mention]:
        """In order. They depend on this side's text alone."""
        found = find_polarities(self._normalized, self.language)
        negations, no, yes = map(self._words_in, (found.negations, found.no, found.yes))
        negations = [part for words in negations for part in self._clauses_of(words)]
        negating = set().union(*negations)
        listed = set().union(*no)
        no = [words for words in no if words[0] not in negating or self._is_clause(words, listed)]
        answering = set().union(*no)
        # In some languages a no is a yes with a negation before it.
        yes = [words for words in yes if negating.isdisjoint(words) and answering.isdisjoint(words)]
        mentions = [self._mention(NO, words) for words in negations if words[0] not in answering]
        mentions += [self._mention(NO, words, is_answer=True) for words in no]
        mentions += [self._mention(YES, words, is_answer=True) for words in _joined(yes)]
        return sorted(mentions, key=lambda mention: mention.start)

    def negated_by_affix(self) -> list[Mention]:
        """The further negations that only the other side's words show: "unwell" where it has "well"."""
        known = {at for mention in self.polarities for at in range(mention.start, mention.end)}
        return [
            Mention(NO, at, at + 1)
            for at, word, facing in zip(self.positions, self.words, self.facing, strict=True)
            if facing and at not in known and negates(word, facing, self.language)
        ]

    def _is_clause(self, words: range, answers: set[int]) -> bool:
        """Whether the words make a clause, alone or after an answer: "no, nothing", but not "I ate nothing"."""
        opens = words.start == 0 or bool(self.breaks[words.start - 1]) or words.start - 1 in answers
        return opens and bool(self.breaks[words[-1]])

    def _clauses_of(self, words: range) -> list[range]:
        """Patterns see no punctuation, so they take "No fumo. Nunca bebo." for the two halves of one negation."""
        cuts = [words.start, *(index + 1 for index in words[:-1] if self.breaks[index]), words.stop]
        return [range(*ends) for ends in pairwise(cuts)]

    # ---- Amounts ----

    @cached_property
    def amounts(self) -> list[Mention]:
        letters = "".join(part.letter for part in self._parts)
        pattern = _AMOUNT_AFTER_ITS_UNIT if amount_words(self.language).units_come_first else _AMOUNT
        return [self._amount(range(*match.span())) for match in pattern.finditer(letters)]

    def _amount(self, words: range) -> Mention:
        parts = self._parts[words.start + self._repeated_words(words) : words.stop]
        is_weak = all(part.letter != _NUMERAL for part in parts)
        # In "twice a day", the article is no number.
        value = tuple(part.value for part in parts if part.value and part.letter != _ONE)
        return self._mention(("1", *value) if is_weak else value, words, is_weak)

    def whole_numbers(self, words: range) -> range:
        """These words, with the rest of any number that they begin or end in."""
        if not words or not any(self._written_amounts[index] for index in (words[0], words[-1])):
            return words
        start, stop = words.start, words.stop
        while words.start - start < _LONGEST_NUMBER and self._continues_number(start):
            start -= 1
        while stop - words.stop < _LONGEST_NUMBER and self._continues_number(stop):
            stop += 1
        return range(start, stop)

    def _continues_number(self, index: int) -> bool:
        """Whether this word and the one before it are parts of one number."""
        if not 0 < index < len(self.words) or self._written_amounts[index] is None:
            return False
        is_same = self._written_amounts[index - 1] == self._written_amounts[index]
        return is_same and self._parts[index - 1].letter == self._parts[index].letter == _NUMERAL

    def _repeated_words(self, words: range) -> int:
        """How many words a number has that is said twice, as in "two two days". Digits and years are never such."""
        numerals = [index for index in words if self._parts[index].letter == _NUMERAL]
        half = len(numerals) // 2
        first, second = self.words[words.start : words.start + half], self.words[words.start + half : words.stop]
        # With two units it may be a count and a size: "two two milligram tablets".
        units = sum(part.letter == _UNIT and bool(part.value) for part in self._parts[words.start : words.stop])
        if not half or len(numerals) % 2 or first != second[:half] or units > 1:
            return 0
        amount = self._written_amounts[words.start]
        is_spelled = amount is not None and not any(map(str.isdigit, self.text[amount.start : amount.end]))
        return half if amount and is_spelled and amount.kind != "date" else 0

    @cached_property
    def _written_amounts(self) -> list[Amount | None]:
        """For each word, the amount that it is part of. Only the text as written tells "20, 5" from "25"."""
        covering: list[Amount | None] = [None] * len(self.words)
        for language in with_mixed_in(self.language) or [None]:
            amounts = find_amounts(self.text, language) if self.words else []
            ends = [amount.end for amount in amounts]
            for index, (start, end) in enumerate(self.spans):
                first = bisect_right(ends, start)
                if covering[index] is None and first < len(amounts) and amounts[first].start < end:
                    covering[index] = amounts[first]
        return covering

    @cached_property
    def _parts(self) -> list[_Part]:
        known = amount_words(self.language)
        parts = [
            _Part(_NUMERAL, "" if word in known.links else word) if amount else _Part()
            for word, amount in zip(self.words, self._written_amounts, strict=True)
        ]
        for words in self._words_in(match.span() for match in known.ones.finditer(self._normalized)):
            if words.start == 0 or parts[words.start - 1].letter != _NUMERAL:
                _mark(parts, words, _NUMERAL if parts[words.start].letter == _NUMERAL else _ONE, "1")
        for letter, pattern in ((_UNIT, known.units), (_NUMERAL, known.amounts)):
            for match in pattern.finditer(self._normalized):
                for words in self._words_in([match.span()]):
                    _mark(parts, words, letter, f"{letter}{match.lastgroup}")
        for words in self._words_in(match.span() for match in known.minus.finditer(self._normalized)):
            if words.stop < len(parts) and parts[words.stop].letter == _NUMERAL:
                _mark(parts, words, _NUMERAL, "-")
        for words in self._words_in(match.span() for match in known.not_numerals.finditer(self._normalized)):
            _mark(parts, words, _OTHER, "")
        return parts


def _mark(parts: list[_Part], words: range, letter: str, value: str) -> None:
    parts[words.start : words.stop] = [_Part(letter, value), *(_Part(letter) for _ in words[1:])]


def _joined(phrases: Iterable[range]) -> list[range]:
    """Phrases that follow each other become one."""
    joined: list[range] = []
    for words in phrases:
        if joined and joined[-1].stop == words.start:
            joined[-1] = range(joined[-1].start, words.stop)
        else:
            joined.append(words)
    return joined
