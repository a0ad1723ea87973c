"""Errors that come in runs: invented and omitted passages, text over silence, and repetition loops."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.edits import Edit, error_runs, sides_of
from asrscore.metrics.alignment.look_alikes import letters_of, likeness
from asrscore.metrics.corpus.inputs import as_list, checked_column
from asrscore.metrics.corpus.seconds import checked_durations
from asrscore.metrics.measures.measure import Column, Flag, Meaning, Measure, check_count
from asrscore.metrics.measures.result import ROW, Line, Ratio, Result, Table, excerpt, one_for_each_line
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import Place, places_of_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.writing import is_mostly_unspaced

# Unrelated phrases have more in common the longer they are, so the likeness that is needed rises with the letters.
_LEAST_LIKENESS, _MOST_LIKENESS = 0.35, 0.55
_LETTERS_FOR_MOST = 50
# Where spelling cannot show likeness, a run counts as misheard up to this length, about that of a word or a name.
_SHORT_LETTERS = 12
# Such a run may be this many times as long as the reference, since a Han character takes about three letters.
_MAX_GROWTH = 3

# A loop has its phrase at least this many times in a row.
_MIN_REPEATS = 3
# Fewer invented words than this are more often a stutter that the reference left out.
_MIN_INVENTED = 4
# This is longer than the sentences that decoders get stuck on.
_MAX_PHRASE_WORDS = 100


class _Finding(NamedTuple):
    row: int
    # In words, or for a loop in repeats.
    size: int
    texts: tuple[str, ...]
    # Its stretch of the row's alignment.
    edits: slice


@dataclass(frozen=True, eq=False)
class Hallucinations(Measure):
    name = "hallucination"
    rates = ("hallucination_rate", "omission_rate", "silence_hallucination_rate", "loop_rate", "invention_rate")
    headline = ("hallucination_rate", "invention_rate", "omission_rate")
    higher_is_better: ClassVar = {"hallucinations_per_hour": False, "omissions_per_hour": False}
    row_options: ClassVar = {"durations": "duration"}
    title = "Hallucinations"
    meanings: ClassVar = {
        "hallucination_rate": Meaning("Hallucination rate", "Runs of wrong or extra words, per reference word."),
        "invention_rate": Meaning("Invention rate", "Runs that are unlike the reference, per reference word."),
        "inventions": Meaning("Inventions", "Runs that are unlike the reference, and so not just misheard."),
        "invented_words": Meaning("Invented words", "The words in the runs that are unlike the reference."),
        "omission_rate": Meaning("Omission rate", "Runs of missing words, per reference word."),
        "silence_hallucination_rate": Meaning(
            "Text over silence", "The share of silent utterances that were given text."
        ),
        "loop_rate": Meaning("Loop rate", "The share of utterances in which a phrase repeats over and over."),
        "hallucinations": Meaning("Hallucinations", "Runs of wrong or extra words."),
        "omissions": Meaning("Omissions", "Runs of missing words."),
        "silence_hallucinations": Meaning("Silences with text", "Utterances that have a prediction and no reference."),
        "loops": Meaning("Loops", "How often a phrase repeats over and over."),
        "hallucinated_words": Meaning("Hallucinated words", "The words in the runs of wrong or extra words."),
        "omitted_words": Meaning("Omitted words", "The words in the runs of missing words."),
        "hallucinations_per_hour": Meaning(
            "Hallucinations per hour", "Runs of wrong or extra words in an hour of audio."
        ),
        "omissions_per_hour": Meaning("Omissions per hour", "Runs of missing words in an hour of audio."),
    }
    flags: ClassVar = {
        "min_run": Flag("--min-run", "the fewest wrong words in a row that make a run (default: 3)", int),
    }

    min_run: int = 3
    durations: Any = None

    def __post_init__(self) -> None:
        check_count("min_run", self.min_run, least=2)
        if self.durations is not None:
            self._settle("durations", _checked_seconds(as_list(self.durations, "durations")))

    def __call__(self, scored: ScoredRows) -> Result:
        hours = self._hours(scored)
        scored = in_words(scored)
        hits, substituted, deleted, inserted = scored.row_counts().T
        words = hits + substituted + deleted

        invented: list[_Finding] = []
        misheard: list[_Finding] = []
        omitted: list[_Finding] = []
        loops: list[_Finding] = []
        suspect = np.maximum(substituted + inserted, deleted) >= min(self.min_run, _MIN_INVENTED)
        for row in np.flatnonzero(suspect).tolist():
            edits = scored.edits(row)
            # Every order of the edits between two hits costs the same, so only the words of each side matter.
            for run in error_runs(edits):
                stretch = slice(min(run), max(run) + 1)
                reference, prediction = sides_of(edits[stretch])
                if len(prediction) >= self.min_run:
                    runs = misheard if _is_misheard(" ".join(reference), " ".join(prediction)) else invented
                    runs.append(_Finding(row, len(prediction), (excerpt(reference), excerpt(prediction)), stretch))
                if (missing := len(reference) - len(prediction)) >= self.min_run:
                    omitted.append(_Finding(row, missing, (excerpt(reference), excerpt(prediction)), stretch))
            loops += _find_loops(row, edits)
        silence = [
            _Finding(row, int(inserted[row]), (excerpt(scored.texts.normalized_predictions[row].split()),), slice(None))
            for row in np.flatnonzero((words == 0) & (inserted > 0)).tolist()
        ]

        def per_row(findings: list[_Finding]) -> Any:
            return np.bincount([own.row for own in findings], minlength=len(scored)).astype(np.int64)

        wrong = invented + misheard
        ratios = {
            "hallucination_rate": Ratio(per_row(wrong), words),
            "invention_rate": Ratio(per_row(invented), words),
            "omission_rate": Ratio(per_row(omitted), words),
            "silence_hallucination_rate": Ratio(per_row(silence), (words == 0).astype(np.int64)),
            "loop_rate": Ratio(np.minimum(per_row(loops), 1), np.ones_like(words)),
        }
        figures: dict[str, float] = {
            "hallucinations": len(wrong),
            "hallucinated_words": sum(own.size for own in wrong),
            "inventions": len(invented),
            "invented_words": sum(own.size for own in invented),
            "omissions": len(omitted),
            "omitted_words": sum(own.size for own in omitted),
            "silence_hallucinations": len(silence),
            "loops": len(loops),
        }
        if hours:
            figures |= {"hallucinations_per_hour": len(wrong) / hours, "omissions_per_hour": len(omitted) / hours}
        tables = [
            _table(scored, "Invented runs", ("words", "reference", "prediction"), invented),
            _table(scored, "Omitted runs", ("words", "reference", "prediction"), omitted),
            _table(scored, "Text over silence", ("words", "prediction"), silence),
            _table(scored, "Repetition loops", ("copies", "phrase"), loops),
            _table(scored, "Misheard runs", ("words", "reference", "prediction"), misheard),
        ]
        return Result(self.signature(scored.scorers), ratios, figures, tables)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "min-run": self.min_run}

    def _hours(self, scored: ScoredRows) -> float:
        """The hours of audio, or 0 where the durations are not known."""
        if self.durations is not None:
            seconds = checked_column(self.durations, "durations", len(scored))
        elif scored.column_name("duration"):
            try:
                seconds = _checked_seconds(scored.column("duration"))
            except InputError as error:
                warn(f"There are no rates per hour. {error}")
                return 0
        else:
            return 0
        if not any(seconds):
            warn("There are no rates per hour: every duration is 0.")
        return float(sum(seconds)) / 3600


def _checked_seconds(values: Sequence[Any]) -> Column:
    seconds = checked_durations(values, "durations")
    if None in seconds:
        row = seconds.index(None)
        raise InputError(f"expected a number of seconds, got {values[row]!r:.40}.", row=row, column="durations")
    return Column(seconds)


def _is_misheard(reference: str, prediction: str) -> bool:
    """Whether a run of wrong words resembles the reference. One that does not was invented.

    >>> _is_misheard("contrivance whereby", "con drive ins where by"), _is_misheard("goodbye", "thanks for watching")
    (True, False)
    """
    reference, prediction = letters_of(reference), letters_of(prediction)
    if not reference:
        return False
    # Homophones in Han share no character, nor do a name and its transliteration.
    spelling_hides_sound = (
        is_mostly_unspaced(reference)
        or is_mostly_unspaced(prediction)
        or _scripts(reference).isdisjoint(_scripts(prediction))
    )
    if spelling_hides_sound and len(prediction) <= min(_SHORT_LETTERS, _MAX_GROWTH * len(reference)):
        return True
    length = min(len(prediction) / _LETTERS_FOR_MOST, 1)
    return likeness(reference, prediction) >= _LEAST_LIKENESS + length * (_MOST_LIKENESS - _LEAST_LIKENESS)


def _scripts(letters: str) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(letters)}


def _find_loops(row: int, edits: Sequence[Edit]) -> Iterator[_Finding]:
    """The phrases that the prediction repeats and the reference does not.

    At least two repeats' worth of a loop's words must be errors, and no fewer than _MIN_INVENTED.
    """
    positions = [at for at, edit in enumerate(edits) if edit.prediction]
    words = [edits[at].prediction for at in positions]
    invented = [edits[at].kind != "hit" for at in positions]
    frequencies = Counter(words)
    longest = min(_MAX_PHRASE_WORDS, sum(n // _MIN_REPEATS for n in frequencies.values()), sum(invented) // 2)
    if not longest:
        return
    number = {word: at for at, word in enumerate(frequencies)}
    symbols = np.array([number[word] for word in words])
    unexplained = np.array(invented)
    for period in range(1, longest + 1):
        repeats = np.concatenate([[False], symbols[period:] == symbols[:-period], [False]])
        starts, ends = np.flatnonzero(np.diff(repeats)).reshape(-1, 2).T
        long_enough = ends - starts >= (_MIN_REPEATS - 1) * period
        for start, end in zip(starts[long_enough].tolist(), (ends[long_enough] + period).tolist(), strict=True):
            if unexplained[start:end].sum() >= max(2 * period, _MIN_INVENTED):
                # Otherwise the same loop would be found again, as one of twice the period.
                unexplained[start:end] = False
                stretch = slice(positions[start], positions[end - 1] + 1)
                yield _Finding(row, (end - start) // period, (excerpt(words[start : start + period]),), stretch)


def _table(scored: ScoredRows, title: str, columns: tuple[str, ...], findings: list[_Finding]) -> Table:
    findings = sorted(findings, key=lambda finding: -finding.size)
    lines: list[Line] = [(own.row, own.size, *own.texts) for own in findings]
    return Table(title, (ROW, *columns), lines, places=lambda: one_for_each_line(_places(scored, findings)))


def _places(scored: ScoredRows, findings: list[_Finding]) -> Iterator[Place]:
    placed = cache(partial(places_of_edits, scored))
    return (Place.around(placed(own.row)[own.edits]) for own in findings)
