"""Which errors matter: a WER in which each error has a weight, and the list of the critical ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from asrscore.errors import first_few, warn
from asrscore.metrics.analysis.word_errors import errors_in_place
from asrscore.metrics.corpus.language import language_of
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import ROW, SPEAKER, TIME, Line, Ratio, Result, Table, one_for_each_line
from asrscore.metrics.measures.term_lists import CRITICAL_WORDS, checked_terms, notes_on_unspoken, signed
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import Place
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.signature import Fields
from asrscore.metrics.statistics.rates import Integers

if TYPE_CHECKING:
    from asrscore.metrics.analysis.critical import CriticalRow

# About forty seconds of speech.
_STRETCH_CHARACTERS = 500
_COLUMNS = (ROW, SPEAKER, TIME, "kind", "reference", "prediction")
_CAUTION = "Rules find only some of the errors that matter. No score replaces a person's review of the transcripts."


@dataclass(frozen=True, eq=False)
class ErrorSeverity(Measure):
    name = "severity"
    rates = ("weighted_wer",)
    higher_is_better: ClassVar = {"critical_errors": False}
    title = "Severity"
    meanings: ClassVar = {
        "weighted_wer": Meaning(
            "Weighted word error rate", "The errors' weights, over those of the reference's words."
        ),
        "critical_errors": Meaning(
            "Critical errors", "The places where a negation, a yes or no, an amount or a listed term changed."
        ),
    }
    flags: ClassVar = {"critical_words": CRITICAL_WORDS}

    critical_words: Any = None

    def __post_init__(self) -> None:
        if self.critical_words is not None:
            self._settle("critical_words", checked_terms(self.critical_words, "critical_words"))

    def __call__(self, scored: ScoredRows) -> Result:
        # Imported here, as they load the languages' rules, and every start of the command imports this module.
        from asrscore.metrics.analysis.critical import critical_rows
        from asrscore.metrics.analysis.weights import FULL_WEIGHT

        scored = in_words(scored)
        stretches = []
        places: list[Place] = []
        lines: list[Line] = []
        spoken: set[str] = set()
        terms = self.critical_words or ()
        for row, critical in enumerate(critical_rows(scored, range(len(scored)), terms)):
            stretches.append(_weights_by_stretch(critical, _stretch_count(scored, row)))
            lines += _lines(scored, row, critical)
            places += [Place(row, *critical.spans(change)) for change in critical.changes]
            spoken |= critical.spoken_terms
        errors, words = np.array([own.sum(axis=0) for own in stretches]).T
        return Result(
            self.signature(scored.scorers),
            {"weighted_wer": Ratio(errors, words, by_stretch=np.vstack(stretches), unit=FULL_WEIGHT)},
            {"critical_errors": len(lines)},
            [Table("Critical errors", _COLUMNS, lines, places=lambda: one_for_each_line(places), to_review=True)],
            notes=[*_notes_on_languages(scored), *notes_on_unspoken(terms, spoken), _CAUTION],
        )

    def without_versions(self, signed: Fields) -> Fields:
        return {key: value for key, value in super().without_versions(signed).items() if key != "wordfreq"}

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 2, "wordfreq": version("wordfreq"), **signed(critical=self.critical_words)}


def _stretch_count(scored: ScoredRows, row: int) -> int:
    """It rests on the reference as it was given, so that it is the same for every system."""
    given = scored.texts.given_references[row]
    return max(len(given if isinstance(given, str) else given[0]) // _STRETCH_CHARACTERS, 1)


def _weights_by_stretch(critical: CriticalRow, count: int) -> Integers:
    """For equal shares of the reference, the weight of the errors, and that of the words if all were deleted."""
    sums = np.zeros((count, 2), np.int64)
    for column, own in enumerate((critical, critical.with_all_deleted())):
        is_word = np.array([bool(each.edit.reference) for each in own.placed], np.int64)
        stretches = np.minimum((is_word.cumsum() - is_word) * count // max(is_word.sum(), 1), count - 1)
        np.add.at(sums[:, column], stretches, np.array(own.weights, np.int64))
    return sums


def _lines(scored: ScoredRows, row: int, critical: CriticalRow) -> Iterator[Line]:
    if not critical.changes:
        return
    positions = (at for at, each in enumerate(critical.placed) if each.edit.kind != "hit")
    errors = dict(zip(positions, errors_in_place(scored, row), strict=True))
    for change in critical.changes:
        first, _ = errors[change.errors[0]]
        yield row, first.speaker, first.time, change.kind, *critical.contexts(change)


def _notes_on_languages(scored: ScoredRows) -> Iterator[str]:
    from asrscore.metrics.analysis.weights import frequency_list_of
    from asrscore.normalizers.language import with_mixed_in

    languages = {scorer.normalizer.preset: language_of(scorer.normalizer) for scorer in scored.scorers.values()}
    if None in languages.values():
        note = (
            "Without a language, severity sees no negation, no unit and no number in words, and a word's length stands "
            "in for its rarity. Name the language as the normalizer."
        )
        warn(note)
        yield note
    known = {preset: language for preset, language in languages.items() if language}
    if unlisted := [preset for preset, language in known.items() if not language.severity.negations]:
        note = (
            f"No negations are listed for {first_few(unlisted)}, so critical_errors counts none. "
            "List them as critical words, or in a language file of your own."
        )
        warn(note)
        yield note
    lists = {preset: map(frequency_list_of, with_mixed_in(language)) for preset, language in known.items()}
    if unranked := [preset for preset, codes in lists.items() if not any(codes)]:
        yield f"There are no word frequencies for {first_few(unranked)}, so a word's length stands in for its rarity."
