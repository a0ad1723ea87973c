"""Puts scored rows together into recordings, each with the segments of both sides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from asrscore.metrics.scoring.choices import ChosenText
from asrscore.metrics.scoring.positions import given_texts
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.blocks import group_value, is_missing
from asrscore.metrics.transcripts.timeline import offsets_of
from asrscore.metrics.transcripts.transcript import Segment, Segments, Side
from asrscore.normalizers.errors import InputError

UNNAMED = "(unnamed)"


@dataclass(frozen=True)
class Speech:
    """One side of a recording: the segments that have text, in order of time."""

    side: Side
    recording: str
    segments: Segments
    # The scored row that each came from.
    rows: tuple[int, ...]

    @cached_property
    def speakers(self) -> dict[str, list[int]]:
        """The positions of each speaker's segments."""
        positions: dict[str, list[int]] = {}
        for position, segment in enumerate(self.segments):
            positions.setdefault(UNNAMED if segment.speaker is None else segment.speaker, []).append(position)
        return positions

    def describe(self, position: int) -> str:
        return f"the {self.side}'s segment {position} in {self.recording} ({self.segments[position].text[:30]!r})"

    def error(self, position: int, cause: str) -> InputError:
        return InputError(f"{self.describe(position)} {cause}", row=self.rows[position])


@dataclass(frozen=True)
class Recording:
    name: str
    rows: list[int]
    scorer: Scorer
    reference: Speech
    prediction: Speech


def recordings_of(scored: ScoredRows) -> list[Recording]:
    """A row is a recording, unless a column names one for several rows, as it does for the lines of an STM file."""
    names = scored.metadata.get("recording") or [None] * len(scored)
    groups: dict[object, list[int]] = {}
    for row, name in enumerate(names):
        language = scored.corpus.languages[row] if scored.corpus.languages else None
        groups.setdefault(row if is_missing(name) or name == "" else (str(group_value(name)), language), []).append(row)
    return [
        _recording(scored, key[0] if isinstance(key, tuple) else row_name(scored, rows[0]), rows)
        for key, rows in groups.items()
    ]


def _recording(scored: ScoredRows, name: str, rows: list[int]) -> Recording:
    reference, prediction = _speech(scored, name, rows, "reference"), _speech(scored, name, rows, "prediction")
    return Recording(name, rows, scored.scorer_of(rows[0]), reference, prediction)


def _speech(scored: ScoredRows, name: str, rows: list[int], side: Side) -> Speech:
    placed = [(segment, row) for row in rows for segment in _row_segments(scored, row, side) if segment.text.strip()]
    if all(segment.start is not None for segment, _ in placed):
        placed.sort(key=lambda item: item[0].start or 0)
    return Speech(side, name, tuple(segment for segment, _ in placed), tuple(row for _, row in placed))


def _row_segments(scored: ScoredRows, row: int, side: Side) -> Segments:
    """A plain text is one segment. Markup, and the branches in it that do not count, become spaces."""
    chosen = given_texts(scored, row)[side == "prediction"]
    segments = scored.corpus.row(row).transcript(side).segments or (Segment(chosen.given),)
    return segments if chosen.words is None else tuple(_without_markup(chosen, segments))


def _without_markup(chosen: ChosenText, segments: Segments) -> Iterator[Segment]:
    characters = [" "] * len(chosen.given)
    for start, end in chosen.words or ():
        characters[start:end] = chosen.given[start:end]
    for segment, offset in zip(segments, offsets_of(chosen.given, segments), strict=True):
        yield replace(segment, text="".join(characters[offset : offset + len(segment.text)]))
