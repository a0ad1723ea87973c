"""cpWER (Watanabe et al., 2020) and tcpWER (von Neumann et al., 2023): WER where the speaker must be right too.

Each speaker's words are joined into one text. The speakers of the two sides are then mapped one to one so that the
errors are fewest, and each pair is aligned. tcpWER also lets two words match only if they are close in time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, product, starmap
from typing import ClassVar, NamedTuple

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment import timed
from asrscore.metrics.alignment.edits import Edit, Tally, add_up, tally_of
from asrscore.metrics.alignment.pieces import numbered
from asrscore.metrics.alignment.timed import TimedUnits
from asrscore.metrics.corpus.timeline import Offsets, Timeline, Times, offsets_of, times_of
from asrscore.metrics.corpus.transcript import Segments
from asrscore.metrics.measures.conversations import (
    UNNAMED,
    Recording,
    Speech,
    best_mapping,
    check_collar,
    check_sides,
    recordings_of,
    speaker_notes,
    time_notes,
    with_ends,
)
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import (
    RECORDING,
    ROW,
    SPEAKER,
    TIME,
    Line,
    Ratio,
    Result,
    Table,
    excerpt,
    one_for_each_line,
)
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import Place, PlacedUnits, given_texts, placed_edits, placed_units
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.rates import Counts, Integers
from asrscore.normalizers.engine import long_pairs
from asrscore.normalizers.engine.spans import Span

# Times are rounded to this many decimals, so that floating-point error cannot decide whether two words overlap.
_DECIMALS = 6
# A stretch has about 100 words. It holds whole segments, since a wrong speaker costs every word of a turn at once.
_STRETCH_CHARACTERS = 550
# Stands for the partner of a predicted speaker who has none among the reference's.
_EXTRA = "(extra)"
# Enough to know a passage by, and to keep its line within a terminal.
_QUOTED_CHARACTERS = 40
# More missing or extra words in a row end a passage, since they went to nobody.
_MOST_UNPAIRED = 2

_Mapped = list[tuple[Recording, list["_SpeakerPair"]]]
_Diagnostics = tuple[dict[str, Ratio], dict[str, float], list[Table]]


@dataclass(frozen=True, eq=False)
class SpeakerAttributed(Measure):
    """What cpWER and tcpWER share. Each has a rate under its own name, and adds diagnostics of its own."""

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        mapped, notes = self._mapped(scored)
        total = _total(tally_of(pair.edits) for _, pairs in mapped for pair in pairs)
        ratios, figures, tables = self._diagnostics(scored, [recording for recording, _ in mapped])
        counts = {"errors": total.errors, "reference_words": total.reference_length, **total.to_dict()}
        return Result(
            self.signature(scored.scorers),
            ratios={self.name: _ratio(mapped, len(scored)), **ratios},
            figures=figures | {f"{self.name}_{name}": count for name, count in counts.items()},
            tables=[_speaker_table(self.name, mapped), *tables],
            notes=notes,
        )

    def rate(self, scored: ScoredRows) -> float:
        """The rate alone, which is quicker to find than the whole result."""
        mapped, _ = self._mapped(in_words(scored))
        return _total(pair.quick_tally() for _, pairs in mapped for pair in pairs).error_rate

    @property
    def _collar(self) -> float | None:
        return None

    def _diagnostics(self, scored: ScoredRows, recordings: Sequence[Recording]) -> _Diagnostics:
        raise NotImplementedError

    def _mapped(self, scored: ScoredRows) -> tuple[_Mapped, list[str]]:
        """Each recording with its pairs of speakers, and the notes on the recordings."""
        recordings = recordings_of(scored)
        needs_times = self._collar is not None
        check_sides(recordings, self.name, needs_times)
        notes = list(speaker_notes(recordings))
        if needs_times:
            notes += time_notes(recordings)
            if any(recording.scorer.align != "minimal" for recording in recordings):
                notes.append(f"{self.name} has an aligner of its own, so the choice of aligner does not change it.")
        for note in notes:
            warn(note)
        return [(recording, _map_speakers(recording, self._collar)) for recording in recordings], notes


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
class MinimumPermutation(SpeakerAttributed):
    name = "cpwer"
    rates = ("cpwer", "speaker_error_rate")
    headline = (*rates, "missed_speakers", "extra_speakers")
    higher_is_better: ClassVar = {"missed_speakers": False, "extra_speakers": False}
    title = "Speakers"
    meanings: ClassVar = {
        "cpwer": Meaning(
            "Speaker-attributed WER (cpWER)", "Errors per reference word, where a word must go to the right speaker."
        ),
        "speaker_error_rate": Meaning("Speaker error rate", "The share of aligned words that went to a wrong speaker."),
        "reference_speakers": Meaning("Speakers", "In the references, summed over the recordings."),
        "missed_speakers": Meaning("Missed speakers", "By how many the predictions have too few."),
        "extra_speakers": Meaning("Extra speakers", "By how many the predictions have too many."),
        **_count_meanings("cpwer", "cpWER"),
    }

    def _diagnostics(self, scored: ScoredRows, recordings: Sequence[Recording]) -> _Diagnostics:
        by_row = np.zeros((len(scored), 2), np.int64)
        wrong = []
        for recording in recordings:
            passages = [passage for row in recording.rows for passage in _passages(scored, row)]
            partners = _partners(passages)
            for passage in passages:
                is_wrong = (passage.predicted_speaker, passage.speaker) not in partners.items()
                by_row[passage.row] += is_wrong * passage.words, passage.words
                if is_wrong:
                    wrong.append((passage, partners.get(passage.predicted_speaker, _EXTRA)))
        surpluses = [len(each.prediction.speakers) - len(each.reference.speakers) for each in recordings]
        figures: dict[str, float] = {
            "reference_speakers": sum(len(recording.reference.speakers) for recording in recordings),
            "missed_speakers": sum(max(-surplus, 0) for surplus in surpluses),
            "extra_speakers": sum(max(surplus, 0) for surplus in surpluses),
        }
        return {"speaker_error_rate": Ratio(*by_row.T)}, figures, [_wrong_speaker_table(scored, wrong)]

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
        check_collar("collar", self.collar)

    @property
    def _collar(self) -> float:
        return float(self.collar)

    def _diagnostics(self, scored: ScoredRows, recordings: Sequence[Recording]) -> _Diagnostics:
        distances = np.abs(np.concatenate([_time_offsets(scored, row) for row in range(len(scored))]))
        median, high = np.percentile(distances, [50, 95]).tolist() if len(distances) else (0.0, 0.0)
        return {}, {"time_offset_median": median, "time_offset_p95": high, "time_offset_words": len(distances)}, []

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "collar": f"{self._collar:.12g}"}


@dataclass(frozen=True)
class _Voice:
    """All that one speaker says. An empty voice without a name is the partner of a speaker who is left over."""

    name: str | None = None
    segments: Segments = ()
    # The positions of those segments among all the segments of their side.
    positions: Sequence[int] = ()

    @cached_property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)

    def positions_of(self, words: PlacedUnits) -> Offsets:
        """For each word, the position of its segment among all the segments of this side."""
        own = np.searchsorted(list(offsets_of(self.text, self.segments)), words.spans[:, 0], "right") - 1
        return np.array(self.positions, np.int64)[own]

    def timed(self, words: PlacedUnits, collar: float | None = None) -> TimedUnits:
        """As in meeteval, a predicted word is a point with a collar around it, so that a long segment gains nothing."""
        starts, ends = times_of(self.text, self.segments, words.spans)
        if collar is not None:
            middles = (starts + ends) / 2
            starts, ends = middles - collar, middles + collar
        return TimedUnits(words.units, starts.round(_DECIMALS), ends.round(_DECIMALS))


@dataclass(frozen=True)
class _SpeakerPair:
    """A reference's speaker and a predicted one. Their texts are normalized together, as the two sides of a row are."""

    scorer: Scorer
    reference: _Voice
    prediction: _Voice
    # How many seconds a word's time may be off. It is None for cpWER, which ignores times.
    collar: float | None

    @cached_property
    def words(self) -> list[PlacedUnits]:
        return placed_units(self.scorer, self.reference.text, self.prediction.text)

    @cached_property
    def edits(self) -> list[Edit]:
        reference, prediction = self.words
        if self.collar is None:
            return self.scorer.aligner.align(reference.units, prediction.units)
        return timed.align(self.reference.timed(reference), self.prediction.timed(prediction, self.collar))

    def quick_tally(self) -> Tally:
        """Counts that are enough for the rate. Without a collar they need no positions of words, which saves time."""
        if self.collar is not None:
            return tally_of(self.edits)
        normalized = self.scorer.normalize([self.reference.text], [self.prediction.text])
        return self.scorer.total("words", *normalized, rate_only=True)


def _map_speakers(recording: Recording, collar: float | None) -> list[_SpeakerPair]:
    """The mapping with the fewest errors: the reference's speakers in order, then the predicted ones left over."""
    references, predictions = list(_voices(recording.reference)), list(_voices(recording.prediction))
    try:
        partners = best_mapping(_savings(recording.scorer, references, predictions, collar))
    except InputError as error:
        raise error.at(recording.rows[0]) from error.__cause__
    pairs = [(voice, predictions[partners[at]] if at in partners else _Voice()) for at, voice in enumerate(references)]
    pairs += [(_Voice(), voice) for at, voice in enumerate(predictions) if at not in partners.values()]
    return [_SpeakerPair(recording.scorer, *pair, collar) for pair in pairs]


def _voices(speech: Speech) -> Iterator[_Voice]:
    segments = with_ends(speech.segments)
    for name, positions in speech.speakers.items():
        yield _Voice(name, tuple(segments[position] for position in positions), positions)


def _savings(scorer: Scorer, references: list[_Voice], predictions: list[_Voice], collar: float | None) -> Integers:
    """For each two speakers, how many fewer errors they have together than apart.

    Each voice is normalized alone, since doing so for every pair would cost as many times more as there are speakers.
    """
    if collar is None:
        voices = references + predictions
        texts, _ = scorer.normalize([voice.text for voice in voices], [""] * len(voices))
        units = numbered(*map(scorer.splitter("words"), texts))
        pairs = product(units[: len(references)], units[len(references) :])
        savings = [len(first) + len(second) - long_pairs.distance(first, second) for first, second in pairs]
    else:
        timed_references = [voice.timed(placed_units(scorer, voice.text, "")[0]) for voice in references]
        timed_predictions = [voice.timed(placed_units(scorer, voice.text, "")[0], collar) for voice in predictions]
        savings = list(starmap(timed.savings, product(timed_references, timed_predictions)))
    return np.array(savings, np.int64).reshape(len(references), len(predictions))


def _total(tallies: Iterable[Tally]) -> Counts:
    return Counts(*add_up(list(tallies)))


def _ratio(mapped: _Mapped, rows: int) -> Ratio:
    """Shares the errors among the rows, for intervals and groups, and among stretches, for significance tests."""
    by_row = np.zeros((rows, 2), np.int64)
    by_stretch = []
    for recording, pairs in mapped:
        reference, prediction = _counts_by_segment(recording, pairs)
        np.add.at(by_row, np.array(recording.reference.rows, np.int64), reference)
        np.add.at(by_row, np.array(recording.prediction.rows, np.int64), prediction)
        by_stretch.append(_counts_by_stretch(recording, reference, prediction))
    return Ratio(by_row[:, 0], by_row[:, 1], by_stretch=np.vstack(by_stretch))


def _counts_by_segment(recording: Recording, pairs: Sequence[_SpeakerPair]) -> tuple[Integers, Integers]:
    """For each side, the errors and reference words of each segment. Insertions go to the prediction's segments."""
    reference = np.zeros((len(recording.reference.segments), 2), np.int64)
    prediction = np.zeros((len(recording.prediction.segments), 2), np.int64)
    for pair in pairs:
        of_reference = [(edit.kind != "hit", 1) for edit in pair.edits if edit.kind != "insertion"]
        # A compound is one edit, and may be several predicted words.
        of_prediction = [(edit.kind == "insertion", 0) for edit in pair.edits for _ in edit.prediction.split()]
        if of_reference:
            np.add.at(reference, pair.reference.positions_of(pair.words[0]), of_reference)
        if of_prediction:
            np.add.at(prediction, pair.prediction.positions_of(pair.words[1]), of_prediction)
    return reference, prediction


def _counts_by_stretch(recording: Recording, reference: Integers, prediction: Integers) -> Integers:
    """Sums the segments' counts over stretches, which depend on the reference alone and so suit every system.

    A predicted segment goes to the stretch that lies as far into the reference as the segment does into the prediction.
    """
    if not recording.reference.segments:
        return np.asarray(prediction.sum(axis=0, keepdims=True))
    reference_offsets, prediction_offsets = (
        np.cumsum([0, *(len(segment.text) for segment in speech.segments)], dtype=np.int64)
        for speech in (recording.reference, recording.prediction)
    )
    _, stretches = np.unique(reference_offsets[:-1] // _STRETCH_CHARACTERS, return_inverse=True)
    scaled = prediction_offsets[:-1] * reference_offsets[-1] // max(prediction_offsets[-1], 1)
    sums = np.zeros((stretches[-1] + 1, 2), np.int64)
    np.add.at(sums, stretches, reference)
    np.add.at(sums, stretches[np.searchsorted(reference_offsets, scaled, "right") - 1], prediction)
    return sums


def _speaker_table(rate: str, mapped: _Mapped) -> Table:
    lines: list[tuple[str | int | float, ...]] = []
    for recording, pairs in mapped:
        for pair in pairs:
            counts = Counts(*tally_of(pair.edits))
            speaker = _EXTRA if pair.reference.name is None else pair.reference.name
            partner = "(missed)" if pair.prediction.name is None else pair.prediction.name
            own_rate = counts.error_rate if counts.reference_length else ""
            lines.append((recording.name, speaker, partner, counts.reference_length, counts.errors, own_rate))
    columns = (RECORDING, SPEAKER, "predicted_speaker", "words", "errors", rate)
    return Table(f"Speakers as {rate} maps them", columns, lines, fractions=(rate,), shown_lines=100)


# ---- Aligned words that went to a wrong speaker (El Shafey et al., 2019) ----


class _Passage(NamedTuple):
    """Words in a row that the ordinary alignment pairs, of one speaker on each side."""

    row: int
    speaker: str
    predicted_speaker: str
    words: int
    time: float | None
    # In the reference as it was given.
    span: Span


def _passages(scored: ScoredRows, row: int) -> Iterator[_Passage]:
    for (_, speaker, predicted), run in groupby(_paired_words(scored, row), lambda word: word[0]):
        _, times, spans = zip(*run, strict=True)
        span = spans[0][0], spans[-1][1]
        yield _Passage(row, speaker or UNNAMED, predicted or UNNAMED, len(spans), times[0], span)


def _paired_words(
    scored: ScoredRows, row: int
) -> Iterator[tuple[tuple[int, str | None, str | None], float | None, Span]]:
    """Each word's time and span, after what it shares with its passage: a number, and the speakers of both sides."""
    reference_text, prediction_text = given_texts(scored, row)
    given = scored.corpus.row(row)
    reference = Timeline(reference_text.given, given.reference.segments)
    prediction = Timeline(prediction_text.given, given.prediction.segments)
    number, unpaired, speaker = 0, 0, None
    for _, reference_span, prediction_span, _ in placed_edits(scored, row):
        if reference_span:
            in_reference = reference.at(reference_span[0])
            number += in_reference.speaker != speaker
            speaker = in_reference.speaker
        if not (reference_span and prediction_span):
            unpaired += 1
            continue
        number += unpaired > _MOST_UNPAIRED
        unpaired = 0
        in_prediction = prediction.at(prediction_span[0])
        time = in_reference.start if in_prediction.word_start is None else in_prediction.word_start
        yield (number, speaker, in_prediction.speaker), time, reference_span


def _partners(passages: Sequence[_Passage]) -> dict[str, str]:
    """For each predicted speaker, the reference's speaker under the mapping that gets the most words right."""
    together = Counter[tuple[str, str]]()
    for passage in passages:
        together[passage.speaker, passage.predicted_speaker] += passage.words
    speakers = list(dict.fromkeys(speaker for speaker, _ in together))
    predicted = list(dict.fromkeys(speaker for _, speaker in together))
    agreement = np.array([together[a, b] for a in speakers for b in predicted]).reshape(len(speakers), len(predicted))
    return {predicted[column]: speakers[line] for line, column in best_mapping(agreement).items()}


def _wrong_speaker_table(scored: ScoredRows, wrong: list[tuple[_Passage, str]]) -> Table:
    """`wrong` has each passage with the reference's speaker to whom it was given."""
    lines: list[Line] = []
    places = []
    for passage, given_to in sorted(wrong, key=lambda each: -each[0].words):
        row, span = passage.row, passage.span
        text = excerpt(given_texts(scored, row)[0].given[slice(*span)].split(), _QUOTED_CHARACTERS)
        lines.append((row, passage.time, passage.speaker, given_to, passage.predicted_speaker, passage.words, text))
        label = f"given to {_in_words(given_to)} (predicted label {passage.predicted_speaker})"
        places.append(Place(row, span, label=label))
    columns = (ROW, TIME, SPEAKER, "given_to", "predicted_speaker", "words", "reference")
    return Table(
        "Words with the wrong speaker",
        columns,
        lines,
        shown_lines=5,
        places=lambda: one_for_each_line(places),
        marks="speaker_error_rate",
    )


def _in_words(speaker: str) -> str:
    if speaker == _EXTRA:
        return "an extra speaker"
    return f"Speaker {speaker}" if speaker.isdigit() else speaker


def _time_offsets(scored: ScoredRows, row: int) -> Times:
    """For each hit of the row's ordinary alignment, by how many seconds the predicted word starts later."""
    hits = [
        (reference_span, prediction_span)
        for edit, reference_span, prediction_span, _ in placed_edits(scored, row)
        if edit.kind == "hit" and reference_span and prediction_span
    ]
    if not hits:
        return np.empty(0)
    given = scored.corpus.row(row)
    starts = [
        times_of(text.given, with_ends(transcript.segments), np.array(spans))[0]
        for text, transcript, spans in zip(
            given_texts(scored, row), (given.reference, given.prediction), zip(*hits, strict=True), strict=True
        )
    ]
    return starts[1] - starts[0]
