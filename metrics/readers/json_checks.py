"""Checks what was read from JSON by its shape against the rest of the file."""

from dataclasses import replace
from typing import Any

from asrscore.metrics.corpus.transcript import Row, Segment
from asrscore.metrics.readers.json_names import COMMENTARY, SPEECH, is_timed, words_in
from asrscore.metrics.readers.json_types import MILLISECONDS, objects_at
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.time_units import SLOWEST_WORD, are_milliseconds, pace

# How many of a list's items, and of their characters, are compared with the text.
_SAMPLE = 400
# Texts are compared in pieces of so many characters, since not every script has spaces.
_PIECE = 4


def refuse_text_unlike_segments(source: Source, items: list[Any], rows: list[Row]) -> None:
    """A field such as "transcript" may hold an address or a status, while the speech is in a list beside it."""
    if len(items) != len(rows) or getattr(source.columns, source.side):
        return
    alike, unlike = 0, []
    for item, row in zip(items[:_SAMPLE], rows, strict=False):
        text = row.transcript(source.side).text.strip()
        members = item.items() if isinstance(item, dict) else ()
        fields = [name for name, value in members if isinstance(value, str) and value.strip() == text]
        lists = {name: speech for name, _ in members if (speech := _speech_in(item, name))}
        if any(_shares_speech(text, speech) for speech in lists.values()):
            alike += 1
        elif fields and lists:
            unlike.append((min(fields, key=lambda name: words_in(name)[-1] not in SPEECH), text, next(iter(lists))))
    if len(unlike) > alike:
        field, text, name = unlike[0]
        raise source.error(
            f"its {field!r} is {text!r:.60}, but the segments in {name!r:.60} have other words. "
            f"To score that field all the same, name it with --{source.side}-column."
        )


def _speech_in(item: dict[str, Any], name: str) -> str:
    """The first letters and digits of a list of segments. Empty for any other member."""
    segments = objects_at(item, name)
    if not segments or COMMENTARY.intersection(words_in(name)):
        return ""
    if not is_timed(segments[0]) and not any({"speaker", "timestamp"} & set(words_in(key)) for key in segments[0]):
        return ""
    keys = [key for key in segments[0] if words_in(key)[-1] in SPEECH and not COMMENTARY.intersection(words_in(key))]
    texts = (text for key in keys for segment in segments[:_SAMPLE] if isinstance(text := segment.get(key), str))
    return _squeezed("".join(texts))[:_SAMPLE]


def _shares_speech(text: str, speech: str) -> bool:
    whole = _squeezed(text)
    found = [speech[at : at + _PIECE] in whole for at in range(0, max(1, len(speech) - _PIECE + 1), _PIECE)]
    return 10 * sum(found) > len(found)


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def with_times_in_seconds(source: Source, row: Row) -> Row:
    """Programs copy Whisper's names "start" and "end", and give them other units."""
    transcript = row.transcript(source.side)
    segments = transcript.segments
    if not row.is_whole_file or any((part.start or 0) % 1 or (part.end or 0) % 1 for part in segments):
        return row
    word_time = pace((part.text, part.start, part.end) for part in segments)
    if word_time <= SLOWEST_WORD:
        return row
    if are_milliseconds(word_time):
        source.note("its times cannot be seconds, and were read as milliseconds.")
        segments = tuple(map(_in_seconds, segments))
    else:
        source.warn("its times are neither seconds nor milliseconds, and were left out.")
        segments = tuple(replace(part, start=None, end=None, words=()) for part in segments)
    return row.with_transcript(source.side, replace(transcript, segments=segments))


def _in_seconds(segment: Segment) -> Segment:
    start, end = (time and time / MILLISECONDS for time in (segment.start, segment.end))
    words = (replace(word, start=word.start / MILLISECONDS, end=word.end / MILLISECONDS) for word in segment.words)
    return replace(segment, start=start, end=end, words=tuple(words))
