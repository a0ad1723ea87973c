"""What the readers of whole recordings share: the row of a file, bad times, and channels as speakers."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript
from asrscore.metrics.readers.source import Note, Source

# A start and an end, in seconds.
Times = tuple[float | None, float | None]

_PLACES_SHOWN = 5


def whole_file_row(source: Source, transcript: Transcript, duration: float | None = None) -> Row:
    """The row of a file that is all one recording's transcript. Its id is the file's name."""
    metadata = {} if duration is None else {"duration": duration}
    return replace(Row.of_side(source.side, transcript, recording_name(source.path), metadata), is_whole_file=True)


def finite_time(time: float | None) -> float | None:
    return time if time is not None and math.isfinite(time) else None


def mended_times(source: Source, start: float | None, end: float | None, place: str) -> Times:
    """Repairs times that cannot be right, since their words are worth scoring all the same.

    A time that is not a finite number becomes unknown, and an end before its start becomes the start. The source
    remembers `place` for `warn_of_bad_times`.
    """
    first, last = finite_time(start), finite_time(end)
    if first is not None and last is not None:
        last = max(first, last)
    if (first, last) != (start, end):
        source.bad_times.append(Note(source.name, place))
    return first, last


def warn_of_bad_times(source: Source) -> None:
    """Gives one warning for all the times that were mended in a file or a folder. Call it when all is read."""
    places = [place if file == source.name else f"{file}, {place}" for file, place in dict.fromkeys(source.bad_times)]
    if not places:
        return
    shown = "; ".join(places[:_PLACES_SHOWN]) + ("; ..." if len(places) > _PLACES_SHOWN else "")
    source.warn(
        f"some times end before they start or are no numbers, in {len(places):,} of its parts: {shown}. "
        "Their words are scored. A reversed pair keeps only its start, and what is no number is unknown."
    )


def with_channels(segments: Sequence[Segment], channels: Sequence[str | None]) -> list[Segment]:
    """Names the speakers of one recording by their channels, if it has several.

    A segment without a speaker takes its channel's name. If two channels use the same label, every label gets its
    channel in front, so that those speakers stay apart.

    >>> def speakers(labels, channels):
    ...     return [own.speaker for own in with_channels([Segment("hi", name) for name in labels], channels)]
    >>> speakers([None, None], "AB"), speakers("00", "AB"), speakers("01", "AB"), speakers([None], "A")
    (['A', 'B'], ['A:0', 'B:0'], ['0', '1'], [None])
    """
    if len(set(channels) - {None}) < 2:
        return list(segments)
    placed = list(zip(segments, channels, strict=True))
    spoken = [(segment, channel) for segment, channel in placed if segment.text or not segment.is_transcribed]
    voices = {(segment.speaker or channel, channel) for segment, channel in spoken if channel}
    are_distinct = len({name for name, _ in voices}) == len(voices)
    return [replace(segment, speaker=_speaker(segment.speaker, channel, are_distinct)) for segment, channel in placed]


def with_channels_by_recording(
    segments: Sequence[Segment], channels: Sequence[str | None], recordings: Sequence[Hashable]
) -> list[Segment]:
    """Applies `with_channels` to each recording, where the segments of several may come in any order."""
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
