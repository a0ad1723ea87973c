"""Gives each word error its category, by rules that see only the texts and what the language's file says.

The small words into which a system breaks a long one count as function words, since no rule hears the audio.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import regex
from rapidfuzz.distance import Prefix

from asrscore.metrics.alignment.edits import Edit, error_runs
from asrscore.metrics.alignment.look_alikes import are_similar, word_likeness
from asrscore.metrics.corpus.language import language_of
from asrscore.metrics.scoring.diacritics import differ_in_marks
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.engine.spans import Span

if TYPE_CHECKING:
    from asrscore.normalizers.entities.detection import Entity
    from asrscore.normalizers.language import Language


# In words: of a phrase that is said twice, and of one that is heard as other words.
_LONGEST_PHRASE = 4
# In letters.
_SHORTEST_STEM = 3
_LONGEST_ENDING = 3
# Where no language is named.
_FILLERS = ("u+h+m*", "u+m+", "euh+", "hm+")
_EDGES = regex.compile(r"^\p{P}+|(?<!\p{P})\p{P}++$")


def categories_of(scored: ScoredRows, row: int, placed: Sequence[PlacedEdit]) -> list[str]:
    """Returns the category of each of a row's word errors, in order. `placed` is the row's word alignment."""
    return scored.remembered(row, "categories", lambda: list(_categorize(scored, row, placed)))


def _categorize(scored: ScoredRows, row: int, placed: Sequence[PlacedEdit]) -> Iterator[str]:
    reference, prediction = given_texts(scored, row)
    vocabulary = _vocabulary_of(language_of(scored.scorer_of(row).normalizer))
    sides = (
        _Side(reference.given, [(each.edit.reference, each.reference_span) for each in placed], vocabulary),
        _Side(prediction.given, [(each.edit.prediction, each.prediction_span) for each in placed], vocabulary),
    )
    for run in error_runs([each.edit for each in placed]):
        respaced, reworded = respaced_phrases(run), _reworded(run)
        entities = _entities(run, sides, vocabulary)
        for at, edit in run.items():
            yield entities[at] or _category(edit, at, sides, vocabulary, at in respaced, at in reworded)


def _entities(run: dict[int, Edit], sides: tuple[_Side, _Side], vocabulary: _Vocabulary) -> dict[int, str | None]:
    """For each error of a run, "number" or "name" if it is in one."""
    found = {at: _entity(at, edit, *sides, vocabulary) for at, edit in run.items()}
    # A name that is heard as several words leaves insertions beside it.
    if len(run) <= _LONGEST_PHRASE and {found[at] for at, edit in run.items() if edit.reference} == {"name"}:
        return {at: kind or "name" for at, kind in found.items()}
    return found


def _entity(at: int, edit: Edit, reference: _Side, prediction: _Side, vocabulary: _Vocabulary) -> str | None:
    if "number" in (reference.entity_at(at), prediction.entity_at(at)):
        return "number"
    if reference.has_case and edit.reference:
        return reference.entity_at(at)
    # The reference cannot tell, so the prediction's capitals do. But "symptoms" is no name for being heard as one.
    word = _bare(edit.reference or edit.prediction)
    is_common = vocabulary.is_function_word(_bare(edit.reference)) or word in prediction.lower_case_words
    return None if is_common else prediction.entity_at(at)


def _category(
    edit: Edit, at: int, sides: tuple[_Side, _Side], vocabulary: _Vocabulary, is_respaced: bool, is_reworded: bool
) -> str:
    reference, prediction = _bare(edit.reference), _bare(edit.prediction)
    is_pair = edit.kind == "substitution"
    if is_respaced:
        return "spacing"
    if is_pair and differ_in_marks(reference, prediction):
        return "diacritic"
    if is_pair and reference == prediction:  # Only case or punctuation differs.
        return "similar"
    if any(side.is_disfluent(at, is_alone=not is_pair) for side in sides):
        return "repetition"
    if is_pair and vocabulary.share_stem(reference, prediction):
        return "ending"
    if all(vocabulary.is_function_word(_bare(word)) for word in (edit.reference, edit.prediction) if word):
        return "function_word"
    if is_reworded or (is_pair and are_similar(reference, prediction)):
        return "similar"
    return "other"


def respaced_phrases(run: dict[int, Edit]) -> dict[int, range]:
    """For each error in a phrase whose two sides have the same letters, the places of the shortest such phrase."""
    respaced: dict[int, range] = {}
    for places, expected, predicted in _phrases(run):
        differ_at_both_ends = expected[0] != predicted[0] and expected[-1] != predicted[-1]
        if differ_at_both_ends and _letters(expected) == _letters(predicted):
            respaced |= {at: places for at in places if at not in respaced}
    return respaced


def _reworded(run: dict[int, Edit]) -> set[int]:
    """The places of the errors whose words, taken together, have similar letters."""
    return {at for places, *sides in _phrases(run) if _fit_together(*sides) for at in places}


def _phrases(run: dict[int, Edit]) -> Iterator[tuple[range, list[str], list[str]]]:
    """The places and the two sides of every few neighbouring errors, shortest first."""
    for length in range(2, _LONGEST_PHRASE + 1):
        for first in run:
            places = range(first, first + length)
            if places[-1] in run:
                yield places, [_bare(run[at].reference) for at in places], [_bare(run[at].prediction) for at in places]


def _fit_together(expected: list[str], predicted: list[str]) -> bool:
    """Whether the phrases are similar, and not merely through one pair of words: "fir tree" and "furtory"."""
    phrases = _letters(expected), _letters(predicted)
    return are_similar(*phrases) and word_likeness(*phrases) > max(map(word_likeness, expected, predicted))


def _letters(words: list[str]) -> str:
    return "".join(words).replace("'", "").replace("-", "")


class _Side:
    """One text, with its word and span at each edit."""

    def __init__(self, text: str, at_edits: list[tuple[str, Span | None]], vocabulary: _Vocabulary) -> None:
        self._text = text
        self._spans = [span for _, span in at_edits]
        self._places = [at for at, (word, _) in enumerate(at_edits) if word]
        self._words = [word for word, _ in at_edits if word]
        self._vocabulary = vocabulary

    @cached_property
    def has_case(self) -> bool:
        return self._text not in (self._text.lower(), self._text.upper())

    @cached_property
    def lower_case_words(self) -> set[str]:
        return {_bare(word) for word in self._text.split() if word.islower()}

    def entity_at(self, at: int) -> str | None:
        """Either "name" or "number", if the word is part of one."""
        span = self._spans[at]
        if span is None:
            return None
        starts, ends, kinds = self._entities
        last = bisect_left(starts, span[1]) - 1
        if last < 0 or ends[last] <= span[0]:
            return None
        return "name" if kinds[last] == "name" else "number"

    def is_disfluent(self, at: int, is_alone: bool) -> bool:
        """`is_alone` is whether the other side has no word there. A word that was heard as another is no repeat."""
        span = self._spans[at]
        if span is None:
            return False
        index = bisect_left(self._places, at)
        word = _bare(self._words[index])
        is_marked = self._text[span[0] : span[1] + 2].rstrip(",.").rstrip().endswith("-")
        if self._vocabulary.is_filler(word) or (is_marked and self._text[span[1] + 1 : span[1] + 2] in " ,."):
            return True
        return is_alone and (self._is_repeated(index) or self._is_cut_off(index))

    def _is_repeated(self, index: int) -> bool:
        first = max(index - 2 * _LONGEST_PHRASE, 0)
        near = list(map(_bare, self._words[first : index + 2 * _LONGEST_PHRASE]))
        return any(
            near[start : start + length] == near[start + length : start + 2 * length]
            for length in range(1, _LONGEST_PHRASE + 1)
            for start in range(max(index - first - 2 * length + 1, 0), index - first + 1)
        )

    def _is_cut_off(self, index: int) -> bool:
        word, following = _bare(self._words[index]), "".join(map(_bare, self._words[index + 1 : index + 2]))
        # A longer beginning is as likely a word: "peu peuplé".
        return 0 < len(word) < 3 and following.startswith(word) and not self._vocabulary.is_function_word(word)

    @cached_property
    def _entities(self) -> tuple[list[int], list[int], list[str]]:
        found = self._vocabulary.entities(self._text)
        return [each.start for each in found], [each.end for each in found], [each.kind for each in found]


@dataclass(frozen=True)
class _Vocabulary:
    """What a language's data says about single words."""

    language: Language | None

    def entities(self, text: str) -> list[Entity]:
        from asrscore.normalizers.entities.detection import find_entities  # It loads the rules for numbers.

        return find_entities(text, self.language)

    def is_filler(self, word: str) -> bool:
        return bool(self._filler.fullmatch(word))

    def is_function_word(self, word: str) -> bool:
        """A function word counts also with something short joined to it: "we're", "qu'il"."""
        head, _, tail = word.partition("'")
        known = self._function_words
        return word in known or (head in known and (len(tail) < 3 or tail in known))

    def share_stem(self, one: str, other: str) -> bool:
        """By the language's endings if it lists them, and otherwise by how little differs at the end.

        >>> _Vocabulary(None).share_stem("книга", "книгу"), _Vocabulary(None).share_stem("cart", "carpet")
        (True, False)
        """
        if self.language and self.language.endings:
            shared = Prefix.similarity(one, other)
            # "Cried" is a form of "cry", but "thing" is none of "the".
            shortest = _SHORTEST_STEM if self.is_function_word(one) or self.is_function_word(other) else 2
            stems = range(max(shortest, shared - 2 * _LONGEST_ENDING), shared + 1)
            return any({one[stem:], other[stem:]} <= group for stem in stems for group in self.language.endings)
        # A Korean syllable is two or three letters.
        one, other = unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other)
        stem = Prefix.similarity(one, other)
        ending = max(len(one), len(other)) - stem
        return stem >= _SHORTEST_STEM and ending <= _LONGEST_ENDING and 2 * ending <= stem

    @cached_property
    def _filler(self) -> re.Pattern[str]:
        return re.compile("|".join(self.language.fillers if self.language else _FILLERS) or "(?!)")

    @cached_property
    def _function_words(self) -> frozenset[str]:
        language = self.language
        if language is None:
            return frozenset()
        words = language.function_words | language.further_function_words
        return words | frozenset(map(language.fold_letters or str, words))


@cache
def _vocabulary_of(language: Language | None) -> _Vocabulary:
    return _Vocabulary(language)


def _bare(word: str) -> str:
    """Returns a word without the case and punctuation that a normalizer may have left on it.

    >>> _bare('"Don’t,')
    "don't"
    """
    return word.lower() if word.isalpha() else str(_EDGES.sub("", word)).lower().replace("’", "'")
