"""cpWER (Watanabe et al., 2020) and tcpWER (von Neumann et al., 2023), with what explains them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar

import numpy as np

from asrscore.metrics.alignment.edits import Tally, add_up, tally_of
from asrscore.metrics.measures.conversation import checks, paired_words, shares
from asrscore.metrics.measures.conversation.permutation import SpeakerPair, mapped_speakers
from asrscore.metrics.measures.conversation.recordings import Recording, recordings_of
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import Ratio, Result, Table
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.counts import Counts
from asrscore.normalizers.errors import InputError, warn

_Mapped = list[tuple[Recording, list[SpeakerPair]]]


def _count_meanings(rate: str, name: str) -> dict[str, Meaning]:
    return {
        f"{rate}_errors": Meaning("Errors", f"All the errors that {name} counts."),
        f"{rate}_reference_words": Meaning("Reference words", f"What {name} divides its errors by."),
        f"{rate}_hits": Meaning("Hits", f"The words that {name} counts as right."),
        f"{rate}_substitutions": Meaning("Substitutions", "A speaker's words that were written as others."),
        f"{rate}_deletions": Meaning("Deletions", "Words that are missing from their speaker's text."),
        f"{rate}_insertions": Meaning("Insertions", "Words that are extra in a speaker's text."),
    }


@dataclass(frozen=True, eq=False)
class SpeakerAttributed(Measure):
    """What the two measures share. Each has one rate of its own name."""

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        mapped, notes = self._mapped(scored)
        total = _total(tally_of(pair.edits) for _, pairs in mapped for pair in pairs)
        ratios, figures = self._further(scored, [recording for recording, _ in mapped])
        counts = {"errors": total.errors, "reference_words": total.reference_length, **total.to_dict()}
        return Result(
            self.signature(scored.scorers),
            ratios={self.name: _ratio(mapped, len(scored)), **ratios},
            figures=figures | {f"{self.name}_{name}": count for name, count in counts.items()},
            tables=[_speaker_table(self.name, mapped)],
            notes=notes,
        )

    def rate(self, scored: ScoredRows) -> float:
        """The rate alone, which is quicker."""
        mapped, _ = self._mapped(in_words(scored))
        return _total(pair.quick_tally() for _, pairs in mapped for pair in pairs).error_rate

    @property
    def _collar(self) -> float | None:
        return None

    def _further(
        self, scored: ScoredRows, recordings: Sequence[Recording]
    ) -> tuple[dict[str, Ratio], dict[str, float]]:
        raise NotImplementedError

    def _mapped(self, scored: ScoredRows) -> tuple[_Mapped, list[str]]:
        recordings = recordings_of(scored)
        needs_times = self._collar is not None
        checks.check_sides(recordings, self.name, needs_times)
        notes = list(checks.speaker_notes(recordings))
        if needs_times:
            notes += checks.time_notes(recordings)
            if any(recording.scorer.align != "minimal" for recording in recordings):
                notes.append(f"{self.name} has an aligner of its own, so the choice of aligner does not change it.")
        for note in notes:
            warn(note)
        return [(recording, self._pairs(recording)) for recording in recordings], notes

    def _pairs(self, recording: Recording) -> list[SpeakerPair]:
        try:
            return mapped_speakers(recording, self._collar)
        except InputError as error:
            raise error.at(recording.rows[0]) from error.__cause__


@dataclass(frozen=True, eq=False)
class MinimumPermutation(SpeakerAttributed):
    name = "cpwer"
    rates = ("cpwer", "speaker_error_rate")
    headline = (*rates, "missed_speakers", "extra_speakers")
    higher_is_better: ClassVar = {"missed_speakers": False, "extra_speakers": False}
    title = "Speakers"
    meanings: ClassVar = {
        "cpwer": Meaning(
            "WER by speaker (cpWER)", "Errors per reference word, where a word must go to the right speaker."
        ),
        "speaker_error_rate": Meaning("Speaker error rate", "The share of aligned words that went to a wrong speaker."),
        "reference_speakers": Meaning("Speakers", "In the references, summed over the recordings."),
        "missed_speakers": Meaning("Missed speakers", "By how many the predictions have too few."),
        "extra_speakers": Meaning("Extra speakers", "By how many the predictions have too many."),
        **_count_meanings("cpwer", "cpWER"),
    }

    def _further(
        self, scored: ScoredRows, recordings: Sequence[Recording]
    ) -> tuple[dict[str, Ratio], dict[str, float]]:
        by_row = np.zeros((len(scored), 2), np.int64)
        for recording in recordings:
            by_row[recording.rows] = paired_words.wrong_speakers(scored, recording)
        surpluses = [len(each.prediction.speakers) - len(each.reference.speakers) for each in recordings]
        figures: dict[str, float] = {
            "reference_speakers": sum(len(recording.reference.speakers) for recording in recordings),
            "missed_speakers": sum(max(-surplus, 0) for surplus in surpluses),
            "extra_speakers": sum(max(surplus, 0) for surplus in surpluses),
        }
        return {"speaker_error_rate": Ratio(*by_row.T)}, figures

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1}


@dataclass(frozen=True, eq=False)
class TimeConstrained(SpeakerAttributed):
    name = "tcpwer"
    rates = ("tcpwer",)
    headline = (*rates, "time_offset_median", "time_offset_p95")
    higher_is_better: ClassVar = {"time_offset_median": False, "time_offset_p95": False}
    title = "Times"
    meanings: ClassVar = {
        "tcpwer": Meaning("WER by speaker and time (tcpWER)", "As cpWER, and a word must also be near its time."),
        "time_offset_median": Meaning("Usual time offset", "Half of the matching words start within so many seconds."),
        "time_offset_p95": Meaning("Large time offset", "95% of the matching words start within so many seconds."),
        "time_offset_words": Meaning("Words timed", "The matching words that the offsets rest on."),
        **_count_meanings("tcpwer", "tcpWER"),
    }
    flags: ClassVar = {"collar": Flag("--collar", "how many seconds a word's time may be off (default: 5)", float)}

    collar: float = 5

    def __post_init__(self) -> None:
        if isinstance(self.collar, bool) or not isinstance(self.collar, Real) or not 0 <= self.collar < math.inf:
            raise InputError(f"collar must be a number of seconds, 0 or more, not {self.collar!r:.40}.")

    @property
    def _collar(self) -> float:
        return float(self.collar)

    def _further(
        self, scored: ScoredRows, recordings: Sequence[Recording]
    ) -> tuple[dict[str, Ratio], dict[str, float]]:
        distances = np.abs(np.concatenate([paired_words.time_offsets(scored, row) for row in range(len(scored))]))
        median, high = np.percentile(distances, [50, 95]).tolist() if len(distances) else (0.0, 0.0)
        return {}, {"time_offset_median": median, "time_offset_p95": high, "time_offset_words": len(distances)}

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "collar": f"{self._collar:.12g}"}


def _total(tallies: Iterable[Tally]) -> Counts:
    return Counts(*add_up(list(tallies)))


def _ratio(mapped: _Mapped, rows: int) -> Ratio:
    by_row = np.zeros((rows, 2), np.int64)
    stretches = []
    for recording, pairs in mapped:
        counts = shares.counts_by_segment(recording, pairs)
        shares.add_to_rows(by_row, recording, counts)
        stretches.append(shares.by_stretch(recording, counts))
    return Ratio(by_row[:, 0], by_row[:, 1], by_stretch=np.vstack(stretches))


def _speaker_table(rate: str, mapped: _Mapped) -> Table:
    lines: list[tuple[str | int | float, ...]] = []
    for recording, pairs in mapped:
        for pair in pairs:
            counts = Counts(*tally_of(pair.edits))
            speaker = "(extra)" if pair.reference.name is None else pair.reference.name
            partner = "(missed)" if pair.prediction.name is None else pair.prediction.name
            own_rate = counts.error_rate if counts.reference_length else ""
            lines.append((recording.name, speaker, partner, counts.reference_length, counts.errors, own_rate))
    columns = ("recording", "speaker", "predicted_speaker", "words", "errors", rate)
    return Table(f"Speakers as {rate} maps them", columns, lines, fractions=(rate,), shown_lines=100)
