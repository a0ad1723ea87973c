"""Who speaks, in a recording with several channels."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from asrscore.metrics.transcripts.transcript import Segment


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
