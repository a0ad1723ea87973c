"""Finds a user's terms on both sides of an alignment."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from asrscore.errors import warn
from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.analysis.mentions import Side
from asrscore.metrics.corpus.language import language_of
from asrscore.metrics.scoring.positions import placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer

# In letters.
_LONGEST_PARTICLE = 8
_MAY_END_IN_UNIT = regex.compile(r"(?P<number>.*\d)?\s*(?P<symbol>[^\d\s/]{1,4}(?:/\S+)?)")
"""Units' symbols are short, which spares most terms the work of reading them as one.

>>> [bool(_MAY_END_IN_UNIT.fullmatch(term)) for term in ("mg", "0.5 mmol/L", "warfarin")]
[True, True, False]
"""
# After these, a unit has its singular, its form for a few (as in Russian) and its plural.
_COUNTS = ("1", "2", "5")


class TermMention(NamedTuple):
    """A term on one side, with the edits that it spans. It is right if the other side has it there too."""

    term: str
    start: int
    end: int
    is_right: bool
    # The edits that the other side makes part of the term's number: the "twenty" of "twenty five milligrams".
    added: tuple[int, ...] = ()


@dataclass
class _Node:
    term: str | None = None
    branches: dict[str, _Node] = field(default_factory=dict)

    def at(self, words: Sequence[str]) -> _Node:
        """The node that these words lead to. It is made if it is missing."""
        node = self
        for word in words:
            node = node.branches.get(word) or node.branches.setdefault(word, _Node())
        return node


@dataclass(frozen=True)
class Terms:
    """A trie of terms by their words, so that a search takes no longer for a long list than for a short one."""

    root: _Node
    particle: regex.Pattern[str] | None
    # Normalizes a text by itself.
    words_of: Callable[[str], tuple[str, ...]]

    def mentions(
        self, scored: ScoredRows, row: int, edits: Sequence[Edit]
    ) -> tuple[list[TermMention], list[TermMention]]:
        """The terms in the reference and in the prediction. `edits` may be any alignment of the row's words."""
        # An aligner may count other words as a hit, such as "icecream" for "ice cream": they stand for the reference's.
        predicted = [edit.reference if edit.kind == "hit" else edit.prediction for edit in edits]
        found = [list(self._find(words)) for words in ([edit.reference for edit in edits], predicted)]
        if not any(found):
            return [], []
        placed = placed_edits(scored, row)
        reference, prediction = (
            self._rest_of_numbers(own, Side(scored, row, side, placed), [edit[1 + side] for edit in edits])
            for side, own in enumerate(found)
        )
        return _whole(reference, prediction), _whole(prediction, reference)

    def _find(self, at_edits: Sequence[str]) -> Iterator[_Place]:
        """Every occurrence of every term. One may lie inside another, or overlap it."""
        positions = [at for at, word in enumerate(at_edits) if word]
        for first, start in enumerate(positions):
            node: _Node | None = self.root
            last = first
            while node and last < len(positions):
                word = at_edits[positions[last]]
                ends = (node.branches.get(stem) for stem in self._stems(word))
                if term := next((end.term for end in ends if end and end.term is not None), None):
                    yield term, start, positions[last] + 1
                node = node.branches.get(word)
                last += 1

    def _rest_of_numbers(self, places: list[_Place], side: Side, at_edits: Sequence[str]) -> _Rests:
        """For each place, the edits on either side of it whose words belong to the same number as its first or last."""
        positions = [at for at, word in enumerate(at_edits) if word]
        words_before = [0, *accumulate(map(bool, at_edits))]
        rests: _Rests = {}
        for term, start, end in places:
            words = range(words_before[start], words_before[end])
            number = side.whole_numbers(words)
            # A prediction's "5 mg" gets the wording of the reference's "0.5 mg" as far as it fits: "zero five".
            if number != words and self.words_of(side.written(number)) == self.words_of(term):
                number = words
            rests[term, start, end] = (*positions[number.start : words.start], *positions[words.stop : number.stop])
        return rests

    def _stems(self, word: str) -> Iterator[str]:
        yield word
        if self.particle:
            cuts = range(len(word) - 1, max(len(word) - 1 - _LONGEST_PARTICLE, 0), -1)
            yield from (word[:cut] for cut in cuts if self.particle.fullmatch(word, cut))


# A term, and the edits from its start to before its end.
_Place = tuple[str, int, int]
_Rests = dict[_Place, tuple[int, ...]]


def _whole(own: _Rests, other: _Rests) -> list[TermMention]:
    """A term does not occur in part of a number: "25 mg" has no "5 mg"."""
    return [
        TermMention(*place, other.get(place) == (), other.get(place, ())) for place, rest in own.items() if not rest
    ]


def term_finder(scorer: Scorer) -> Callable[[tuple[str, ...]], Terms]:
    """Makes tries, and normalizes each term only once. Terms that normalize alike take the first one's spelling."""
    split = scorer.splitter("words")
    language = language_of(scorer.normalizer)
    particles = language and language.severity.particles
    symbols = language.numbers.units if language and language.numbers else {}
    spellings: dict[tuple[str, ...], str] = {}

    @cache
    def words_of(text: str) -> tuple[str, ...]:
        (normalized,), _ = scorer.normalize([text], [text])
        return tuple(split(normalized))

    @cache
    def wordings_of(term: str) -> list[tuple[str, ...]]:
        """A number keeps its usual reading, since another, such as "two" for "2:00", would match unrelated text."""
        wordings = list(filter(None, (words_of(term), *_with_unit_read(term, words_of, symbols))))
        if not wordings:
            warn(f"The term {term!r:.40} is left out: nothing remains of it after normalization.")
        return wordings

    # Rows that were added in one batch each hold the same list.
    @lru_cache(maxsize=1)
    def build(terms: tuple[str, ...]) -> Terms:
        root = _Node()
        for term in terms:
            wordings = wordings_of(term)
            for words in wordings:
                node = root.at(words)
                # If both "mg" and "milligrams" are listed, each keeps its own word.
                if node.term is None or words == wordings[0]:
                    node.term = spellings.setdefault(wordings[0], term)
        return Terms(root, regex.compile(particles, regex.V1) if particles else None, words_of)

    return build


def _with_unit_read(
    term: str, words_of: Callable[[str], tuple[str, ...]], symbols: Collection[str]
) -> Iterator[tuple[str, ...]]:
    """A term's words with each form of its unit. Normalizers read "mg" as "milligram" only beside a number."""
    match = _MAY_END_IN_UNIT.fullmatch(term)
    # "Min" and "SEC" are names, though a normalizer may take them for units after a number.
    is_name = term.isalpha() and term[0].isupper() and term not in symbols
    if match and not is_name:
        for count in _COUNTS:
            amount = words_of(f"{count} {match['symbol']}")
            unit = tuple(word for word in amount if word not in words_of(count))
            # Otherwise the count is no plain number here, as in "2 May".
            if unit and len(unit) < len(amount):
                yield *words_of(match["number"] or ""), *unit
