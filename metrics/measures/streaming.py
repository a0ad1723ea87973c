"""How soon a live recogniser shows words, how soon its result is final, and how much it takes back.

Its user sees the final results so far, and then the latest partial one. Every figure is of that text, normalized.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest
from typing import ClassVar, NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.streams import is_clock_time
from asrscore.metrics.corpus.timeline import are_spaces, offsets_of, placed_words
from asrscore.metrics.corpus.transcript import Segments, Update
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import ROW, Ratio, Result, Table
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import given_texts, placed_edits, placed_units
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.estimators import Statistic, percentile
from asrscore.metrics.statistics.rates import SECONDS
from asrscore.normalizers.engine.spans import Span

_PERCENTILES = {"p50": 0.5, "p95": 0.95}
# Each latency's title, and what it is.
_LATENCIES = {
    "time_to_first_word": ("Time to the first word", "from the start of speech to the first word shown"),
    "time_to_final": ("Time to the final result", "from the end of speech to the last final result"),
    "word_latency": ("Word latency", "from a right word's end until the text up to it stays"),
}
# Delays are rounded to microseconds, which is all that a clock time holds.
_DECIMALS = 6
# Nobody takes so many seconds for a character. Times in milliseconds give about eighty.
_SLOWEST_PACE = 4
# No recogniser is still writing after so many times the speech's length, and so many seconds more.
_LATEST = (20, 60)


@dataclass(frozen=True, eq=False)
class StreamingLatency(Measure):
    name = "streaming"
    rates = ("erasure", *(f"{latency}_{suffix}" for latency in _LATENCIES for suffix in _PERCENTILES))
    latencies = ("time_to_final_p50", "word_latency_p50", "time_to_first_word_p50")
    title = "Streaming"
    meanings: ClassVar = {
        "erasure": Meaning("Erasure", "Words that were shown and then taken back, per final word."),
        **{
            f"{latency}_{suffix}": Meaning(f"{title}, {suffix}", f"{share:.0%} take no longer {line}.", SECONDS)
            for latency, (title, line) in _LATENCIES.items()
            for suffix, share in _PERCENTILES.items()
        },
    }

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        streams = _streams_of(scored)
        erased = np.array([stream.replay.erased for stream in streams], np.int64)
        final_words = scored.row_counts()[:, [0, 1, 3]].sum(axis=1)
        delays, notes = _delays(streams)
        ratios: dict[str, Ratio | Statistic] = {"erasure": Ratio(erased, final_words)}
        for latency, by_row in delays.items():
            observations = list(map(np.array, by_row))
            for suffix, share in _PERCENTILES.items():
                ratios[f"{latency}_{suffix}"] = Statistic(observations, partial(percentile, share))
        if all(update.is_final for stream in streams for update in stream.updates):
            notes.append("The logs have no partial results, so nothing is taken back and words appear only once final.")
        return Result(self.signature(scored.scorers), ratios, tables=[_slowest(streams, delays)], notes=notes)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1}


class _Bounds(NamedTuple):
    """When speech starts and ends. What is not known is None."""

    start: float | None = None
    end: float | None = None


class _Replay(NamedTuple):
    erased: int
    # The final text up to each of these lengths has stood since the update at that position. Spaces do not count.
    lengths: list[int]
    since: list[int]


@dataclass(frozen=True)
class _Stream:
    """One row's updates, and the times that they are measured against."""

    scored: ScoredRows
    row: int

    @cached_property
    def updates(self) -> tuple[Update, ...]:
        return self.scored.corpus.row(self.row).prediction.updates

    @cached_property
    def arrivals(self) -> list[float]:
        """The time of every update. Empty if the log has none."""
        return [update.time for update in self.updates if update.time is not None]

    @cached_property
    def replay(self) -> _Replay:
        return _replayed(self.updates, self.scored.scorer_of(self.row))

    @cached_property
    def hits(self) -> list[tuple[Span, Span]]:
        """Where each right word stands in the reference, and in the prediction."""
        placed = placed_edits(self.scored, self.row)
        return [(one, other) for edit, one, other, _ in placed if edit.kind == "hit" and one and other]

    @cached_property
    def reference_speech(self) -> Segments:
        """The reference's segments that have a scored word. One that is only "[noise]" is no speech."""
        segments = self._segments(is_reference=True)
        offsets = list(offsets_of(given_texts(self.scored, self.row)[0].given, segments))
        starts = [span[0] for _, span, _, _ in placed_edits(self.scored, self.row) if span]
        spoken = np.unique(np.searchsorted(offsets, starts, "right") - 1).tolist()
        return tuple(segments[position] for position in spoken) if segments else ()

    def speech(self, by_reference: bool) -> _Bounds:
        if by_reference:
            parts = [part for own in self.reference_speech for part in own.words or (own,)]
            times = [(part.start, part.end) for part in parts]
        else:
            times = [(update.start, update.end) for update in self.updates if update.is_final and update.text]
        if not times:
            return _Bounds()
        starts, ends = ([time for time in own if self._is_comparable(time)] for own in zip(*times, strict=True))
        return _Bounds(min(starts) if len(starts) == len(times) else None, max(ends) if times[-1][1] in ends else None)

    def first_word(self) -> float | None:
        scorer = self.scored.scorer_of(self.row)
        return next((own.time for own in self.updates if placed_units(scorer, own.text, "")[0].units), None)

    def last_final(self) -> float | None:
        return next((own.time for own in reversed(self.updates) if own.is_final), None)

    def word_delays(self, by_reference: bool) -> list[float]:
        """For each right word whose end is known, the seconds until the text up to it no longer changes."""
        reference, prediction = (text.given for text in given_texts(self.scored, self.row))
        words = list(_word_ends(reference if by_reference else prediction, self._segments(by_reference)))
        offsets = [span[0] for span, _ in words]
        lengths = _lengths_before(prediction)
        delays = []
        for in_reference, in_prediction in self.hits if words else ():
            start, end = in_reference if by_reference else in_prediction
            span, spoken = words[max(bisect_left(offsets, end) - 1, 0)]
            if span[0] < end and start < span[1] and self._is_comparable(spoken):
                update = self.replay.since[bisect_left(self.replay.lengths, lengths[in_prediction[1]])]
                delays.append(round(self.arrivals[update] - spoken, _DECIMALS))
        return delays

    def error(self, cause: str) -> InputError:
        return InputError(cause, row=self.row, place=row_name(self.scored, self.row))

    def _segments(self, is_reference: bool) -> Segments:
        given = self.scored.corpus.row(self.row)
        return (given.reference if is_reference else given.prediction).segments

    def _is_comparable(self, time: float | None) -> bool:
        """Whether a time is known, and counts from the same zero as the arrivals."""
        return time is not None and bool(self.arrivals) and is_clock_time(time) == is_clock_time(self.arrivals[0])


def _streams_of(scored: ScoredRows) -> list[_Stream]:
    if not scored.corpus.updates:
        raise InputError(
            'streaming needs a log for the predictions: each update with "text", "final" and its "time" of arrival, '
            "the lines of whisper_streaming, or a service's messages for one channel."
        )
    streams = [_Stream(scored, row) for row in range(len(scored))]
    for stream in streams:
        if not stream.updates and scored.texts.predictions[stream.row].strip():
            raise stream.error("this prediction is no log of one channel, though others are. Score it apart.")
        if 0 < len(stream.arrivals) < len(stream.updates):
            untimed = next(update.text for update in stream.updates if update.time is None)
            raise stream.error(f"the update {untimed!r:.40} has no time of arrival, though others have. Give it one.")
    return streams


# ---- What the user saw ----


def _replayed(updates: Sequence[Update], scorer: Scorer) -> _Replay:
    """Goes through the updates. Only the text after the last final result can change, so only that is compared."""
    erased = settled = 0
    final: dict[int, int] = {}
    shown = ""
    since: dict[int, int] = {}
    for position, (update, following) in enumerate(zip_longest(updates, updates[1:])):
        rest = following.text if update.leaves_rest and following and not following.is_final else ""
        text = f"{update.text} {rest}".strip()
        if shown and not f"{text} ".startswith(f"{shown} "):
            taken_back, since = _revised(shown, text, since, position, scorer)
            erased += taken_back
        shown = text
        since.setdefault(_length(text), position)
        if update.is_final:
            length = _length(update.text)
            final |= {settled + own: first for own, first in since.items() if 0 < own < length}
            final.setdefault(settled + length, next(first for own, first in since.items() if own >= length))
            settled += length
            # What is new in the rest shows only with the next update.
            shown, since = (
                rest,
                {own - length: first for own, first in since.items() if own > length and first < position},
            )
    return _Replay(erased, list(final), list(final.values()))


def _revised(old: str, new: str, since: dict[int, int], position: int, scorer: Scorer) -> tuple[int, dict[int, int]]:
    """How many words an update takes back, and since which update the new text has stood up to each word.

    The two are normalized as a pair, so that "twenty five" may become "25".
    """
    before, after = placed_units(scorer, old, new)
    kept = Prefix.similarity(list(before.units), list(after.units))
    lengths, positions = list(since), list(since.values())
    old_ends = _lengths_before(old)[before.spans[:kept, 1]].tolist()
    firsts = [positions[bisect_left(lengths, end)] for end in old_ends] + [position] * (len(after.units) - kept)
    new_ends = np.maximum.accumulate(_lengths_before(new)[after.spans[:, 1]]).tolist()
    return len(before.units) - kept, dict(zip(new_ends, firsts, strict=True))


def _length(text: str) -> int:
    return len("".join(text.split()))


def _lengths_before(text: str) -> np.ndarray:
    """For each offset in a text, how many characters but spaces come before it."""
    return np.concatenate([[0], np.cumsum(~are_spaces(text))])


def _word_ends(text: str, segments: Segments) -> Iterator[tuple[Span, float]]:
    """Each word that has a time of its own, or a segment to itself, with its end."""
    for offset, segment in zip(offsets_of(text, segments), segments, strict=True):
        for start, word in placed_words(segment):
            yield (offset + start, offset + start + len(word.text)), word.end
        if not segment.words and segment.end is not None and len(segment.text.split()) == 1:
            yield (offset, offset + len(segment.text)), segment.end


# ---- Latencies ----

# For each latency, the delays in each row.
_Delays = dict[str, list[list[float]]]


def _delays(streams: list[_Stream]) -> tuple[_Delays, list[str]]:
    """The delays, and notes on what they rest on and what they lack."""
    if not any(stream.arrivals for stream in streams):
        note = 'The logs have no times of arrival, so there are no latencies. Add a "time" to each update or message.'
        return {latency: [[] for _ in streams] for latency in _LATENCIES}, [note]
    speech, speech_notes = _speech_bounds(streams)
    _check_times(streams, speech)
    words, word_notes = _word_delays(streams)
    delays = {
        "time_to_first_word": [_delay(own.start, s.first_word()) for s, own in zip(streams, speech, strict=True)],
        "time_to_final": [_delay(own.end, s.last_final()) for s, own in zip(streams, speech, strict=True)],
        "word_latency": words,
    }
    notes = [*speech_notes, *word_notes]
    for latency, cause in (("time_to_first_word", "no word or no start"), ("time_to_final", "no final or no end")):
        left_out = [row_name(s.scored, s.row) for s, own in zip(streams, delays[latency], strict=True) if not own]
        if left_out and any(own != _Bounds() for own in speech):
            share = f"{len(left_out):,} of {len(streams):,} rows"
            notes.append(f"{latency} leaves out {share}, which have {cause} of speech: {first_few(left_out)}.")
    return delays, notes


def _delay(spoken: float | None, arrived: float | None) -> list[float]:
    return [] if spoken is None or arrived is None else [round(arrived - spoken, _DECIMALS)]


def _speech_bounds(streams: list[_Stream]) -> tuple[list[_Bounds], list[str]]:
    """The references' times if they have any, and otherwise the recogniser's own."""
    if any(own != _Bounds() for own in (stream.speech(by_reference=True) for stream in streams)):
        return [stream.speech(by_reference=True) for stream in streams], []
    lack = "The references do not say when speech starts and ends"
    cure = 'Give them a "start" and an "end".'
    if any(is_clock_time(time) for stream in streams for time in stream.arrivals[:1]):
        lack += " by the logs' clock"
        cure = 'Give them a "start" and an "end", and each log the clock time "audio_started_at".'
    speech = [stream.speech(by_reference=False) for stream in streams]
    if any(own != _Bounds() for own in speech):
        return speech, [f"{lack}, so time_to_first_word and time_to_final count from the recogniser's own times."]
    return speech, [f"{lack}, so there is no time_to_first_word or time_to_final. {cure}"]


def _word_delays(streams: list[_Stream]) -> tuple[list[list[float]], list[str]]:
    """By the references' times, or else by the recogniser's own. A few timed words would not stand for the rest."""
    right = sum(len(stream.hits) for stream in streams)
    if not right:
        return [[] for _ in streams], ["No word is right, so there is no word_latency."]
    lack = "The references do not say when each word ends"
    for by_reference in (True, False):
        delays = [stream.word_delays(by_reference) for stream in streams]
        untimed = right - sum(map(len, delays))
        if 2 * untimed <= right:
            notes = [] if by_reference else [f"{lack}, so word_latency counts from the recogniser's own times."]
            if untimed:
                notes.append(f"word_latency leaves out {untimed:,} of {right:,} right words, which have no end.")
            return delays, notes
    cure = "Give references with timed words, such as CTM, on the same clock as the logs."
    return [[] for _ in streams], [f"{lack}, so there is no word_latency. {cure}"]


def _check_times(streams: list[_Stream], speech: list[_Bounds]) -> None:
    """Refuses times that cannot be seconds from the start of audio that came at its own pace."""
    early: list[_Stream] = []
    recognized = 0
    lengths = streams[0].scored.reference_lengths()
    for stream, (start, end) in zip(streams, speech, strict=True):
        written = [update.time for update in stream.updates if update.text and update.time is not None]
        if start is None or end is None or not written:
            continue
        _check_pace(stream)
        zero = start if is_clock_time(start) else 0
        if written[-1] - zero > _LATEST[0] * (end - zero) + _LATEST[1]:
            raise stream.error(
                f"speech ends at {end:.10g}, but words arrive at {written[-1]:.10g}. Give seconds from the start of "
                'this audio. If the times are milliseconds, name the field "time_ms".'
            )
        if 2 * len(stream.hits) > lengths[stream.row]:
            recognized += 1
            early += [stream] * (written[-1] < (start + end) / 2)
    if 2 * len(early) > recognized:
        raise early[0].error(
            "most words arrive before they are spoken. Send the audio at its own pace, and count the arrivals and "
            "the reference's times in seconds from its start."
        )


def _check_pace(stream: _Stream) -> None:
    parts = [part for own in stream.reference_speech for part in own.words or (own,)]
    paces = [(own.end - own.start) / len(own.text) for own in parts if own.start is not None and own.end is not None]
    if paces and np.median(paces) > _SLOWEST_PACE:
        start, end = stream.speech(by_reference=True)
        raise stream.error(f"the reference lasts from {start} to {end}, which cannot be seconds. Convert its times.")


def _slowest(streams: list[_Stream], delays: _Delays) -> Table:
    def known(latency: str, row: int) -> float | None:
        return max(delays[latency][row], default=None)

    lines = [
        (stream.row, known("time_to_final", stream.row), known("time_to_first_word", stream.row), stream.replay.erased)
        for stream in streams
    ]
    lines.sort(key=lambda line: (line[1] is None, -(line[1] or 0), -line[3]))
    return Table("Slowest results", (ROW, "time_to_final", "time_to_first_word", "taken_back"), lines, shown_lines=5)
