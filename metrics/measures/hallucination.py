"""Errors that come in runs: invented and omitted passages, text over silence, and repetition loops."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.edits import sides_of
from asrscore.metrics.alignment.look_alikes import letters_of, likeness
from asrscore.metrics.corpus.inputs import as_list, checked_column
from asrscore.metrics.corpus.seconds import checked_durations
from asrscore.metrics.measures.measure import Column, Flag, Meaning, Measure, check_count
from asrscore.metrics.measures.result import ROW, Ratio, Result, Table, excerpt
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.writing import is_mostly_unspaced

# --- from metrics.measures.hallucination.loops: Repetition loops: a phrase that a prediction says again and again, and the reference does not.

MIN_COPIES = 3
# Fewer invented words than this are more often a stutter that the reference left out.
MIN_INVENTED = 4
# Longer than the sentences that decoders get stuck on.
MAX_PHRASE_WORDS = 100


class Loop(NamedTuple):
    phrase: Sequence[str]
    copies: int


def find_loops(words: Sequence[str], invented: Sequence[bool]) -> Iterator[Loop]:
    """Phrases with MIN_COPIES or more in a row, of which two copies' worth and MIN_INVENTED words are invented."""
    frequencies = Counter(words)
    longest = min(MAX_PHRASE_WORDS, sum(n // MIN_COPIES for n in frequencies.values()), sum(invented) // 2)
    if not longest:
        return
    number = {word: at for at, word in enumerate(frequencies)}
    symbols = np.array([number[word] for word in words])
    unexplained = np.array(invented)
    for period in range(1, longest + 1):
        repeats = np.concatenate([[False], symbols[period:] == symbols[:-period], [False]])
        starts, ends = np.flatnonzero(np.diff(repeats)).reshape(-1, 2).T
        long_enough = ends - starts >= (MIN_COPIES - 1) * period
        for start, end in zip(starts[long_enough].tolist(), (ends[long_enough] + period).tolist(), strict=True):
            if unexplained[start:end].sum() >= max(2 * period, MIN_INVENTED):
                # Else the same loop would be found again, as one of twice the period.
                unexplained[start:end] = False
                yield Loop(words[start : start + period], (end - start) // period)


# --- from metrics.measures.hallucination.mishearing: Tells a run of wrong words that resembles the reference from one that was made up.

# Unrelated phrases have more in common the longer they are, so the likeness that is needed rises with the letters.
_LEAST_LIKENESS, _MOST_LIKENESS = 0.35, 0.55
_LETTERS_FOR_MOST = 50
# About a word or a name.
_SHORT_LETTERS = 12
# One Han character is about three letters of an alphabet.
_MAX_GROWTH = 3


def is_misheard(reference: str, prediction: str) -> bool:
    """
    >>> is_misheard("contrivance whereby", "con drive ins where by"), is_misheard("goodbye", "thanks for watching")
    (True, False)
    """
    said, written = letters_of(reference), letters_of(prediction)
    if not said:
        return False
    if _spelling_hides_sound(said, written) and len(written) <= min(_SHORT_LETTERS, _MAX_GROWTH * len(said)):
        return True
    length = min(len(written) / _LETTERS_FOR_MOST, 1)
    return likeness(said, written) >= _LEAST_LIKENESS + length * (_MOST_LIKENESS - _LEAST_LIKENESS)


def _spelling_hides_sound(said: str, written: str) -> bool:
    """Homophones in Han share no character, nor do a name and its transliteration."""
    return is_mostly_unspaced(said) or is_mostly_unspaced(written) or _scripts(said).isdisjoint(_scripts(written))


def _scripts(letters: str) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(letters)}


# --- from metrics.measures.hallucination.measure: Errors that come in runs: invented and omitted passages, text over silence, and repetition loops.

# A table's line: the row, a size, and texts.
_Finding = tuple[Any, ...]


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
        suspect = np.maximum(substituted + inserted, deleted) >= min(self.min_run, MIN_INVENTED)
        for row in np.flatnonzero(suspect).tolist():
            edits = scored.edits(row)
            # Between two hits every order of the edits costs the same, so only their numbers count.
            for is_hit, stretch in groupby(edits, lambda edit: edit.kind == "hit"):
                if not is_hit:
                    reference, prediction = sides_of(list(stretch))
                    if len(prediction) >= self.min_run:
                        runs = misheard if is_misheard(" ".join(reference), " ".join(prediction)) else invented
                        runs.append((row, len(prediction), excerpt(reference), excerpt(prediction)))
                    if (missing := len(reference) - len(prediction)) >= self.min_run:
                        omitted.append((row, missing, excerpt(reference), excerpt(prediction)))
            predicted = [edit for edit in edits if edit.prediction]
            found = find_loops([e.prediction for e in predicted], [e.kind != "hit" for e in predicted])
            loops += [(row, loop.copies, excerpt(loop.phrase)) for loop in found]
        silence = [
            (row, int(inserted[row]), excerpt(scored.texts.normalized_predictions[row].split()))
            for row in np.flatnonzero((words == 0) & (inserted > 0)).tolist()
        ]

        def per_row(findings: list[_Finding]) -> Any:
            return np.bincount([row for row, *_ in findings], minlength=len(scored)).astype(np.int64)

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
            "hallucinated_words": sum(length for _, length, *_ in wrong),
            "inventions": len(invented),
            "invented_words": sum(length for _, length, *_ in invented),
            "omissions": len(omitted),
            "omitted_words": sum(length for _, length, *_ in omitted),
            "silence_hallucinations": len(silence),
            "loops": len(loops),
        }
        if hours:
            figures |= {"hallucinations_per_hour": len(wrong) / hours, "omissions_per_hour": len(omitted) / hours}
        tables = [
            _table("Invented runs", ("words", "reference", "prediction"), invented),
            _table("Omitted runs", ("words", "reference", "prediction"), omitted),
            _table("Text over silence", ("words", "prediction"), silence),
            _table("Repetition loops", ("copies", "phrase"), loops),
            _table("Misheard runs", ("words", "reference", "prediction"), misheard),
        ]
        return Result(self.signature(scored.scorers), ratios, figures, tables)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "min-run": self.min_run}

    def _hours(self, scored: ScoredRows) -> float:
        """0 where durations are not known."""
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


def _table(title: str, columns: tuple[str, ...], findings: list[_Finding]) -> Table:
    return Table(title, (ROW, *columns), sorted(findings, key=lambda finding: -finding[1]))
