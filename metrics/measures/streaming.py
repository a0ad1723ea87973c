"""How soon a live recognizer shows words, how soon its result is final, and how much it takes back.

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
from asrscore.metrics.corpus.transcript import Segments, Side, Update
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import ROW, Ratio, Result, Table
from asrscore.metrics.scoring.advice import words_mean_little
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
# No recognizer is still writing after so many times the speech's length, and so many seconds more.
_LATEST = (20, 60)
# Nobody recognizes most of a stream within this share of its speech.
_FIRST_MOMENT = 0.05
_TOO_EARLY = (
    "most words arrive before they are spoken. Send the audio at its own pace, and count the arrivals and the "
    "reference's times in seconds from its start."
)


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
        # Also where no language is named: a growing text without spaces would be one word that is always taken back.
        scored = scored.in_words(partial(words_mean_little, texts=scored.texts))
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


class _Part(NamedTuple):
    """A timed word of a text, or a segment whose words have no times of their own."""

    span: Span
    start: float | None
    end: float | None
    is_word: bool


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
    def reference_speech(self) -> list[_Part]:
        """The parts of the reference that have a scored word. "[noise]" is no speech."""
        spans = [span for _, span, _, _ in placed_edits(self.scored, self.row) if span]
        starts = [start for start, _ in spans]
        last_spans = ((part, bisect_left(starts, part.span[1]) - 1) for part in self._parts("reference"))
        return [part for part, last in last_spans if last >= 0 and min(spans[last][1], part.span[1]) > part.span[0]]

    def speech(self, by_reference: bool) -> _Bounds:
        if by_reference:
            times = [(part.start, part.end) for part in self.reference_speech]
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
        """None if the stream ends on a partial result, which an earlier final must not make look quick."""
        last = next((own for own in reversed(self.updates) if own.is_final or own.text), None)
        return last.time if last and last.is_final else None

    def word_delays(self, by_reference: bool) -> list[float]:
        """For each right word whose end is known, the seconds until the text up to it no longer changes."""
        words = [part for part in self._parts("reference" if by_reference else "prediction") if part.is_word]
        offsets = [word.span[0] for word in words]
        lengths = _lengths_before(self.scored.texts.predictions[self.row])
        delays = []
        for in_reference, in_prediction in self.hits if words else ():
            start, end = in_reference if by_reference else in_prediction
            span, _, spoken, _ = words[max(bisect_left(offsets, end) - 1, 0)]
            if span[0] < end and start < span[1] and spoken is not None and self._is_comparable(spoken):
                update = self.replay.since[bisect_left(self.replay.lengths, lengths[in_prediction[1]])]
                delays.append(round(self.arrivals[update] - spoken, _DECIMALS))
        return delays

    def error(self, cause: str) -> InputError:
        return InputError(cause, row=self.row, place=row_name(self.scored, self.row))

    def _parts(self, side: Side) -> Iterator[_Part]:
        text = given_texts(self.scored, self.row)[side == "prediction"].given
        return _parts_of(text, self.scored.corpus.row(self.row).transcript(side).segments)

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
        if shown and text != shown:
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


def _parts_of(text: str, segments: Segments) -> Iterator[_Part]:
    """Words that lack times of their own share those of their segment."""
    for offset, segment in zip(offsets_of(text, segments), segments, strict=True):
        end = offset + len(segment.text)
        words = [
            _Part((offset + start, offset + start + len(word.text)), word.start, word.end, is_word=True)
            for start, word in placed_words(segment)
        ]
        if not words:
            yield _Part((offset, end), segment.start, segment.end, is_word=len(segment.text.split()) == 1)
            continue
        first, last = words[0].span[0], words[-1].span[1]
        # A bound that a reader took from a timed word says nothing of the words beyond it.
        if any(map(str.isalnum, text[offset:first])):
            start = None if segment.start == words[0].start else segment.start
            yield _Part((offset, first), start, words[0].start, is_word=False)
        yield from words
        if any(map(str.isalnum, text[last:end])):
            stop = None if segment.end == words[-1].end else segment.end
            yield _Part((last, end), words[-1].end, stop, is_word=False)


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
    for latency, cause in (("time_to_first_word", "no word or no start"), ("time_to_final", "no last final or no end")):
        left_out = [row_name(s.scored, s.row) for s, own in zip(streams, delays[latency], strict=True) if not own]
        if left_out and any(own != _Bounds() for own in speech):
            share = f"{len(left_out):,} of {len(streams):,} rows"
            notes.append(f"{latency} leaves out {share}, which have {cause} of speech: {first_few(left_out)}.")
    return delays, notes


def _delay(spoken: float | None, arrived: float | None) -> list[float]:
    return [] if spoken is None or arrived is None else [round(arrived - spoken, _DECIMALS)]


def _speech_bounds(streams: list[_Stream]) -> tuple[list[_Bounds], list[str]]:
    """The references' times if they have any, and otherwise the recognizer's own."""
    speech = [stream.speech(by_reference=True) for stream in streams]
    if any(own != _Bounds() for own in speech):
        return speech, []
    lack = "The references do not say when speech starts and ends"
    cure = 'Give them a "start" and an "end".'
    if any(is_clock_time(time) for stream in streams for time in stream.arrivals[:1]):
        lack += " by the logs' clock"
        cure = 'Give them a "start" and an "end", and each log the clock time "audio_started_at".'
    speech = [stream.speech(by_reference=False) for stream in streams]
    if any(own != _Bounds() for own in speech):
        return speech, [f"{lack}, so time_to_first_word and time_to_final count from the recognizer's own times."]
    return speech, [f"{lack}, so there is no time_to_first_word or time_to_final. {cure}"]


def _word_delays(streams: list[_Stream]) -> tuple[list[list[float]], list[str]]:
    """By the references' times, or else by the recognizer's own. A few timed words would not stand for the rest."""
    right = sum(len(stream.hits) for stream in streams)
    if not right:
        return [[] for _ in streams], ["No word is right, so there is no word_latency."]
    lack = "The references do not say when each word ends"
    for by_reference in (True, False):
        delays = [stream.word_delays(by_reference) for stream in streams]
        untimed = right - sum(map(len, delays))
        if 2 * untimed <= right:
            notes = [] if by_reference else [f"{lack}, so word_latency counts from the recognizer's own times."]
            if untimed:
                notes.append(f"word_latency leaves out {untimed:,} of {right:,} right words, which have no end.")
            return delays, notes
    cure = "Give references with timed words, such as CTM, on the same clock as the logs."
    return [[] for _ in streams], [f"{lack}, so there is no word_latency. {cure}"]


def _check_times(streams: list[_Stream], speech: list[_Bounds]) -> None:
    """Refuses times that cannot be seconds from the start of audio that came at its own pace."""
    lengths = streams[0].scored.reference_lengths()
    recognized, early = 0, []
    for stream, (start, end) in zip(streams, speech, strict=True):
        written = [update.time for update in stream.updates if update.text and update.time is not None]
        _check_pace(stream)
        if written and end is not None:
            _check_delay(stream, "ends", end, written[-1])
        elif written and start is not None:
            _check_delay(stream, "starts", start, written[0])
        if written and end is not None and 2 * len(stream.hits) > lengths[stream.row]:
            start = start or 0
            if len(stream.hits) > 1 and written[-1] < start + _FIRST_MOMENT * (end - start):
                raise stream.error(_TOO_EARLY)
            recognized += 1
            # One reference may end in a long silence.
            if written[-1] < (start + end) / 2:
                early.append(stream)
    if 2 * len(early) > recognized:
        raise early[0].error(_TOO_EARLY)


def _check_delay(stream: _Stream, event: str, spoken: float, written: float) -> None:
    times, seconds = _LATEST
    if written - spoken > seconds + (0 if is_clock_time(spoken) else times * spoken):
        raise stream.error(
            f"speech {event} at {spoken:.10g}, but words arrive at {written:.10g}. Give seconds from the start of "
            'this audio. If the times are milliseconds, name the field "time_ms".'
        )


def _check_pace(stream: _Stream) -> None:
    timed = [(start, end, span) for span, start, end, _ in stream.reference_speech if start is not None and end]
    if timed and np.median([(end - start) / (span[1] - span[0]) for start, end, span in timed]) > _SLOWEST_PACE:
        lasts = f"{timed[0][0]:.10g} to {timed[-1][1]:.10g}"
        raise stream.error(f"the reference lasts from {lasts}, which cannot be seconds. Convert its times.")


def _slowest(streams: list[_Stream], delays: _Delays) -> Table:
    def known(latency: str, row: int) -> float | None:
        return max(delays[latency][row], default=None)

    lines = [
        (stream.row, known("time_to_final", stream.row), known("time_to_first_word", stream.row), stream.replay.erased)
        for stream in streams
    ]
    lines.sort(key=lambda line: (line[1] is None, -(line[1] or 0), -line[3]))
    return Table("Slowest results", (ROW, "time_to_final", "time_to_first_word", "taken_back"), lines, shown_lines=5)
