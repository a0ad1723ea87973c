"""Reads the conversations in the cells of a table, which people save with their labels and time stamps."""

import re
from dataclasses import replace

from asrscore.metrics.corpus.columns import PER_UTTERANCE_COLUMN
from asrscore.metrics.corpus.transcript import Row, Segment, Side, Transcript
from asrscore.metrics.readers.ids import half_or_more
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.dialogue import turns_of_cells

_OBJECT = re.compile(r"""\s*\[?(?:\{\s*["']\w+["']:|\w+\(\w+=)""")
"""
>>> [bool(_OBJECT.match(text)) for text in ('{"text": "a"}', "[Segment(id=1", "{ a / b }", "f(x) is")]
[True, True, False, False]
"""
_SAMPLE = 100


def with_conversations(source: Source, rows: list[Row]) -> list[Row]:
    """Changes the list in place, and gives it back."""
    if not rows or PER_UTTERANCE_COLUMN in rows[0].metadata:  # These texts are as they were scored.
        return rows
    sides: list[Side] = ["reference", "prediction"] if source.role == "pairs" else [source.side]
    for side in sides:
        texts = [_cell_text(row.transcript(side)) for row in rows]
        _refuse_objects(source, side, texts)
        for position, turns in turns_of_cells(source, side, texts).items():
            transcript = _conversation(rows[position].transcript(side), turns)
            rows[position] = rows[position].with_transcript(side, transcript)
    return rows


def _refuse_objects(source: Source, side: Side, texts: list[str]) -> None:
    """Refuses a column into which a script has written its whole results, and not their texts."""
    sample = list(filter(None, texts[:_SAMPLE]))
    if half_or_more(objects := list(filter(_OBJECT.match, sample)), sample):
        raise source.error(f"its {side}s are JSON or a program's objects, as in {objects[0]!r:.80}. Save their texts.")


def _cell_text(transcript: Transcript) -> str:
    """Empty for a transcript whose format gives it a structure of its own."""
    has_words = any(segment.words for segment in transcript.segments)
    return "" if transcript.alternatives or len(transcript.segments) > 1 or has_words else transcript.text


def _conversation(cell: Transcript, turns: list[Segment]) -> Transcript:
    """The row's own speaker and times hold where the turns have none."""
    (row,) = cell.segments or [Segment(cell.text)]
    if all(turn.start is None for turn in turns):
        turns = [replace(turn, start=row.start, end=row.end) for turn in turns]
    return Transcript.of(replace(turn, speaker=turn.speaker or row.speaker) for turn in turns)
