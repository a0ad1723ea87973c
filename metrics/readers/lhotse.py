"""Lhotse's manifests of cuts. A cut is a row, and its supervisions are the segments."""

from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript, in_time_order
from asrscore.metrics.readers.json_types import JsonObject, audio_seconds, label, objects_at, seconds, start_and_end
from asrscore.metrics.readers.segments import mended_times, with_channels
from asrscore.metrics.readers.source import Source

# "Cut" is the old name of MonoCut.
_TYPES = ("MonoCut", "MultiCut", "MixedCut", "PaddingCut", "Cut")
# Seconds by which a supervision may reach out of its cut through rounding.
_TOLERANCE = 0.1


def is_cut(entry: JsonObject) -> bool:
    return entry.get("type") in _TYPES and not entry.keys().isdisjoint({"supervisions", "tracks", "duration"})


def read_cuts(source: Source, cuts: list[tuple[str, JsonObject]]) -> list[Row]:
    rows, unsupervised = [], []
    for place, cut in cuts:
        try:
            rows.append(_row(source, cut))
        except InputError as error:
            raise source.error(str(error), place) from None
        except RecursionError:
            raise source.error("its tracks are nested too deeply.", place) from None
        if not rows[-1].transcript(source.side).segments and cut["type"] != "PaddingCut":
            unsupervised.append(rows[-1].id)
    if len(unsupervised) == len(rows):
        raise source.error("its cuts have no supervisions, so it holds no transcripts.")
    if unsupervised:
        source.warn(f"cuts with no supervision are scored as silence: {first_few(unsupervised)}.")
    return rows


def _row(source: Source, cut: JsonObject) -> Row:
    if not is_cut(cut) or not (name := label(cut.get("id"))):
        raise InputError("expected a Lhotse cut, with its id and type.")
    segments, duration = _contents(source, cut, 0)
    metadata: dict[str, Any] = {"duration": duration}
    if speakers := {segment.speaker for segment in segments} - {None}:
        metadata["speaker"] = speakers.pop() if len(speakers) == 1 else None
    return Row.of_side(source.side, Transcript.of(in_time_order(segments)), name, metadata)


def _contents(source: Source, cut: JsonObject, offset: float) -> tuple[list[Segment], float | None]:
    """A cut's segments and its end, when it begins at `offset`."""
    if "tracks" in cut:
        return _mixed(source, cut, offset)
    supervisions = objects_at(cut, "supervisions")
    if supervisions is None and cut.get("supervisions") is not None:
        raise InputError('"supervisions" must be a list of objects.')
    duration = audio_seconds(cut.get("duration"))
    end = None if duration is None else offset + duration
    segments = [_segment(source, supervision, offset) for supervision in supervisions or []]
    for segment in segments:
        begins_early = segment.start is not None and segment.start < offset - _TOLERANCE
        ends_late = segment.end is not None and end is not None and segment.end > end + _TOLERANCE
        if begins_early or ends_late:
            source.warn("some supervisions reach out of their cuts. All their words are scored.")
    return with_channels(segments, [_channel(supervision) for supervision in supervisions or []]), end


def _mixed(source: Source, cut: JsonObject, offset: float) -> tuple[list[Segment], float | None]:
    tracks = objects_at(cut, "tracks")
    if not tracks or not all(isinstance(track.get("cut"), dict) for track in tracks):
        raise InputError('each of "tracks" must hold a cut.')
    audible = [track for track in tracks if not track.get("mute")] or tracks
    contents = [_contents(source, track["cut"], offset + _offset(source, track)) for track in audible]
    ends = [end for _, end in contents if end is not None]
    return [segment for segments, _ in contents for segment in segments], max(ends, default=None)


def _segment(source: Source, supervision: JsonObject, offset: float) -> Segment:
    text, speaker = supervision.get("text"), label(supervision.get("speaker"))
    if not isinstance(text, str):
        raise InputError(f'the supervision {supervision.get("id")!r:.80} has no text. An empty transcript is "".')
    written = supervision.get("start")
    # It is negative where the supervision began before the cut.
    start = written if isinstance(written, int | float) and -1e12 < written < 0 else seconds(written)
    _, duration = start_and_end(0, supervision.get("duration"))
    end = None if start is None or duration is None else offset + start + duration
    place = f"supervision {supervision.get('id')!r:.80}"
    return Segment(text, speaker, *mended_times(source, None if start is None else offset + start, end, place))


def _offset(source: Source, track: JsonObject) -> float:
    offset, _ = mended_times(source, seconds(track.get("offset")), None, f"track {track['cut'].get('id')!r:.80}")
    return offset or 0


def _channel(supervision: JsonObject) -> str | None:
    """None for a supervision that spans several channels."""
    match supervision.get("channel"):
        case [only]:
            return label(only)
    return label(supervision.get("channel"))
