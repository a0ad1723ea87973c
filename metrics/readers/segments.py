"""Who speaks, in a recording with several channels."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript
from asrscore.metrics.readers.source import Note, Source

# --- from scripts.readers.lines: moved names


def whole_file_row(source: Source, transcript: Transcript, duration: float | None = None) -> Row:
    """The transcript of a whole recording, which is named after its file."""
    metadata = {} if duration is None else {"duration": duration}
    return replace(Row.of_side(source.side, transcript, recording_name(source.path), metadata), is_whole_file=True)


# --- from scripts.readers.bad_times: Mends times that cannot be right and warns of them, since the words are worth scoring all the same.

Times = tuple[float | None, float | None]

_SHOWN = 5


def finite_time(time: float | None) -> float | None:
    return time if time is not None and math.isfinite(time) else None


def mended_times(source: Source, start: float | None, end: float | None, place: str) -> Times:
    """What is no number becomes unknown, and a reversed pair keeps its start and loses its length."""
    first, last = finite_time(start), finite_time(end)
    if first is not None and last is not None:
        last = max(first, last)
    if (first, last) != (start, end):
        source.bad_times.append(Note(source.name, place))
    return first, last


def warn_of_bad_times(source: Source) -> None:
    """Once for a file or a folder, when all of it is read."""
    found = list(dict.fromkeys(source.bad_times))
    if places := [place if file == source.name else f"{file}, {place}" for file, place in found]:
        source.warn(
            f"some times end before they start or are no numbers, in {len(places):,} of its parts: {_first(places)}. "
            "Their words are scored. A reversed pair keeps only its start, and what is no number is unknown."
        )


def _first(places: list[str]) -> str:
    return "; ".join(places[:_SHOWN]) + ("; ..." if places[_SHOWN:] else "")


# --- from scripts.readers.channels: Who speaks, in a recording with several channels.


def with_channels(segments: Sequence[Segment], channels: Sequence[str | None]) -> list[Segment]:
    """A channel stands for a speaker who has no label. Labels that begin anew in each channel get its name.

    >>> def speakers(labels, channels):
    ...     return [own.speaker for own in with_channels([Segment("hi", name) for name in labels], channels)]
    >>> speakers([None, None], "AB"), speakers("00", "AB"), speakers("01", "AB"), speakers([None], "A")
    (['A', 'B'], ['A:0', 'B:0'], ['0', '1'], [None])
    """
    if len(set(channels) - {None}) < 2:
        return list(segments)
    placed = list(zip(segments, channels, strict=True))
    voices = {(segment.speaker or channel, channel) for segment, channel in placed if segment.text and channel}
    are_distinct = len({name for name, _ in voices}) == len(voices)
    return [replace(segment, speaker=_speaker(segment.speaker, channel, are_distinct)) for segment, channel in placed]


def with_channels_by_recording(
    segments: Sequence[Segment], channels: Sequence[str | None], recordings: Sequence[Hashable]
) -> list[Segment]:
    """The same for the segments of several recordings, in any order."""
    positions = defaultdict[Hashable, list[int]](list)
    for position, recording in enumerate(recordings):
        positions[recording].append(position)
    named: dict[int, Segment] = {}
    for own in positions.values():
        named.update(zip(own, with_channels([segments[n] for n in own], [channels[n] for n in own]), strict=True))
    return [named[position] for position in range(len(segments))]


def _speaker(label: str | None, channel: str | None, are_distinct: bool) -> str | None:
    if label is None:
        return channel
    return label if are_distinct or channel is None else f"{channel}:{label}"
