"""Groups scored rows into recordings with speakers and times, which is what cpWER, tcpWER and DER score.

It refuses recordings that lack what a measure needs, and gives notes on those that may score misleadingly.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import accumulate, groupby, pairwise, permutations
from numbers import Real
from statistics import median_high, median_low

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.corpus import group_value, is_missing
from asrscore.metrics.corpus.timeline import offsets_of
from asrscore.metrics.corpus.transcript import Segment, Segments, Side
from asrscore.metrics.scoring.alternations import ChosenText
from asrscore.metrics.scoring.positions import given_texts
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.rates import Integers

_SIDES: tuple[Side, Side] = ("reference", "prediction")
UNNAMED = "(unnamed)"
# The limit for one side of one recording.
_MAX_SPEAKERS = 200
# A pace is in seconds per character. People say about 12 characters a second, and times that were given in
# milliseconds or minutes fall far outside this range.
_PLAUSIBLE_PACES = (0.004, 4)
_USUAL_PACE = 1 / 12
# Milliseconds give a pace of about 80. Whisper may stretch one character over its window of 30 seconds.
_IMPOSSIBLE_PACE = 35
# In seconds. Two transcripts of the same audio are never this far apart.
_LONGEST_GAP = 300
_ADVICE = (
    'Give a list of segments with "speaker", "words", "start_time" and "end_time" in place of each text, or a format '
    'that has them. Labels such as "Ann:" are read in files, and not in texts that are given in memory. Or use wer.'
)


@dataclass(frozen=True)
class Recording:
    """The rows of one conversation, with all that each side has for it."""

    name: str
    rows: list[int]
    scorer: Scorer
    reference: Speech
    prediction: Speech


@dataclass(frozen=True)
class Speech:
    """One side of a recording: the segments that hold speech, in order of time."""

    side: Side
    recording: str
    segments: Segments
    # The scored row that each segment came from.
    rows: tuple[int, ...]

    @cached_property
    def speakers(self) -> dict[str, list[int]]:
        """The positions of each speaker's segments."""
        positions: dict[str, list[int]] = {}
        for position, segment in enumerate(self.segments):
            positions.setdefault(UNNAMED if segment.speaker is None else segment.speaker, []).append(position)
        return positions

    def describe(self, position: int) -> str:
        segment = self.segments[position]
        shown = repr(segment.text[:30]) if segment.text else f"speaker {segment.speaker!r:.30}"
        return f"the {self.side}'s segment {position} in {self.recording} ({shown})"

    def error(self, position: int, cause: str) -> InputError:
        return InputError(f"{self.describe(position)} {cause}", row=self.rows[position])


# Gives the segments that hold speech on one side of a row.
_Spoken = Callable[[ScoredRows, int, Side], Sequence[Segment]]


def recordings_of(scored: ScoredRows, spoken: _Spoken | None = None) -> list[Recording]:
    """Each row is a recording, unless the column "recording" groups several, as it does the lines of an STM file.

    Unless `spoken` picks them, the segments are those that have text.
    """
    names = scored.metadata.get("recording") or [None] * len(scored)
    groups: dict[object, list[int]] = {}
    for row, name in enumerate(names):
        language = scored.corpus.languages[row] if scored.corpus.languages else None
        groups.setdefault(row if is_missing(name) or name == "" else (str(group_value(name)), language), []).append(row)
    recordings = []
    for key, rows in groups.items():
        name = key[0] if isinstance(key, tuple) else row_name(scored, rows[0])
        reference, prediction = (_speech(scored, name, rows, side, spoken or _with_text) for side in _SIDES)
        recordings.append(Recording(name, rows, scored.scorer_of(rows[0]), reference, prediction))
    return recordings


def _speech(scored: ScoredRows, name: str, rows: list[int], side: Side, spoken: _Spoken) -> Speech:
    placed = [(segment, row) for row in rows for segment in spoken(scored, row, side)]
    if all(segment.start is not None for segment, _ in placed):
        placed.sort(key=lambda item: item[0].start or 0)
    return Speech(side, name, tuple(segment for segment, _ in placed), tuple(row for _, row in placed))


def _with_text(scored: ScoredRows, row: int, side: Side) -> list[Segment]:
    """A row's segments, where a plain text is one. Markup and the alternatives that were not chosen become spaces."""
    chosen = given_texts(scored, row)[side == "prediction"]
    segments = scored.corpus.row(row).transcript(side).segments or (Segment(chosen.given),)
    plain = segments if chosen.words is None else _without_markup(chosen, segments)
    return [segment for segment in plain if segment.text.strip()]


def _without_markup(chosen: ChosenText, segments: Segments) -> Iterator[Segment]:
    characters = [" "] * len(chosen.given)
    for start, end in chosen.words or ():
        characters[start:end] = chosen.given[start:end]
    for segment, offset in zip(segments, offsets_of(chosen.given, segments), strict=True):
        yield replace(segment, text="".join(characters[offset : offset + len(segment.text)]))


def check_sides(recordings: Sequence[Recording], measure: str, needs_times: bool) -> None:
    """Raises if a whole side lacks speakers or times, or if a segment is invalid. A side without text is accepted."""
    check_fields(recordings, measure, needs_times)
    for side in _sides(recordings):
        for speech in side:
            check_speech(speech, needs_times)
    for recording in recordings if needs_times else ():
        _check_pace(recording.reference)
        _check_pace(recording.prediction)
        check_clocks(recording, measure)


def _paces(segments: Sequence[Segment]) -> list[tuple[float, int]]:
    """The seconds for each character of every segment that has an end, with the segment's position."""
    return [
        ((segment.end - (segment.start or 0)) / len(segment.text), position)
        for position, segment in enumerate(segments)
        if segment.end is not None
    ]


def _check_pace(speech: Speech) -> None:
    pace, position = median_low(_paces(speech.segments) or [(0, 0)])
    if pace > _IMPOSSIBLE_PACE:
        seconds = pace * len(speech.segments[position].text)
        raise speech.error(position, f"lasts {seconds:g}, which cannot be seconds. Give all times in seconds.")


def check_fields(recordings: Sequence[Recording], measure: str, needs_times: bool) -> None:
    lacks = []
    for side in _sides(recordings):
        segments = [segment for speech in side for segment in speech.segments]
        missing = []
        if all(segment.speaker is None for segment in segments):
            missing.append("no speakers")
        if needs_times and all(segment.start is None for segment in segments):
            missing.append("no times")
        if segments and missing:
            lacks.append(f"the {side[0].side}s have {' and '.join(missing)}")
    if lacks:
        needs = "speakers and times" if needs_times else "speakers"
        raise InputError(f"{measure} needs {needs} on both sides, but {', and '.join(lacks)}. {_ADVICE}")


def check_clocks(recording: Recording, measure: str, longest_gap: float = _LONGEST_GAP) -> None:
    """Refuses times that count from another zero, as Zoom's times of day do. No speech of theirs could match."""
    if not (recording.reference.segments and recording.prediction.segments):
        return
    for late, early in permutations((recording.reference, recording.prediction)):
        start = late.segments[0].start or 0
        if start > longest_gap + max(segment.end or segment.start or 0 for segment in early.segments):
            raise late.error(
                0,
                f"starts at {timedelta(seconds=int(start))}, long after the {early.side} has ended. Its times may be "
                f"times of day, but {measure} needs seconds from the start of the audio. Count them from there, or "
                "use cpwer.",
            )


def _sides(recordings: Sequence[Recording]) -> tuple[list[Speech], list[Speech]]:
    """The references of all recordings, and their predictions."""
    return [recording.reference for recording in recordings], [recording.prediction for recording in recordings]


def check_speech(speech: Speech, needs_times: bool, most_speakers: int = _MAX_SPEAKERS) -> None:
    if len(speech.speakers) > most_speakers:
        raise InputError(
            f"the {speech.side} of {speech.recording} has {len(speech.speakers):,} speakers, and the limit is "
            f"{most_speakers}. Does the field hold something else, or are these several recordings?",
            row=speech.rows[0],
        )
    for position, segment in enumerate(speech.segments):
        if segment.start is None:
            if needs_times:
                raise speech.error(position, "has no start time. Give it one, or use cpwer.")
        elif segment.end is not None and segment.end < segment.start:
            raise speech.error(position, f"ends at {segment.end:g}, before its start at {segment.start:g}.")


def unnamed_notes(recordings: Sequence[Recording]) -> Iterator[str]:
    for side in _sides(recordings):
        if unnamed := [speech.recording for speech in side if UNNAMED in speech.speakers]:
            yield f"Segments of the {side[0].side}s that name no speaker count as one more: {first_few(unnamed)}."


def speaker_notes(recordings: Sequence[Recording]) -> Iterator[str]:
    yield from unnamed_notes(recordings)
    if all(len(speech.speakers) < 2 for side in _sides(recordings) for speech in side):
        yield "No recording has two speakers on either side, so no word can go to a wrong one."


def time_notes(recordings: Sequence[Recording]) -> Iterator[str]:
    for side in _sides(recordings):
        if note := next(filter(None, map(_time_unit_note, side)), None):
            yield note
        if endless := [speech.recording for speech in side if any(each.end is None for each in speech.segments)]:
            yield (
                f"Segments of the {side[0].side}s without an end were taken to last until the next one starts, "
                f"and the last one as long as its words usually take: {first_few(endless)}."
            )


def _time_unit_note(speech: Speech) -> str | None:
    """A note if the times seem not to be seconds. It takes the median pace, since a segment may hold a long pause."""
    pace, position = median_high(_paces(with_ends(speech.segments)) or [(0, 0)])
    if not pace or _PLAUSIBLE_PACES[0] <= pace <= _PLAUSIBLE_PACES[1]:
        return None
    seconds = pace * len(speech.segments[position].text)
    return f"Times are read as seconds, but seem to be in other units: {speech.describe(position)} lasts {seconds:g}."


def with_ends(segments: Sequence[Segment]) -> tuple[Segment, ...]:
    """Gives an end to each segment that has only a start, as in a transcript with time stamps.

    A turn then lasts until the next one starts, and its lines share that time in proportion to their lengths.
    """
    starts = sorted(segment.start or 0 for segment in segments)
    ended: list[Segment] = []
    for (start, end, _), group in groupby(segments, lambda own: (own.start or 0, own.end, own.speaker)):
        lines = list(group)
        if end is None:
            later = bisect_right(starts, start)
            lines = list(_spread(lines, start, starts[later] if later < len(starts) else None))
        ended += lines
    return tuple(ended)


def _spread(lines: list[Segment], start: float, end: float | None) -> Iterator[Segment]:
    offsets = list(accumulate((len(line.text) for line in lines), initial=0))
    pace = _USUAL_PACE if end is None else (end - start) / max(offsets[-1], 1)
    for line, (first, last) in zip(lines, pairwise(offsets), strict=True):
        yield replace(line, start=start + pace * first, end=start + pace * last)


def best_mapping(gains: Integers) -> dict[int, int]:
    """The one-to-one mapping from a matrix's lines to its columns whose cells have the largest sum.

    >>> import numpy as np
    >>> best_mapping(np.array([[5, 4], [5, 1], [0, 0]]))
    {0: 1, 1: 0}
    """
    from scipy.optimize import linear_sum_assignment  # Slow to import.

    lines, columns = linear_sum_assignment(gains, maximize=True)
    return dict(zip(lines.tolist(), columns.tolist(), strict=True))


def check_collar(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be a number of seconds, 0 or more, not {value!r:.40}.")
