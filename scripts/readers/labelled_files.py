"""A text file of labelled turns is one conversation, though each of its lines is a row."""

from dataclasses import replace

from asrscore.metrics.transcripts.file_names import recording_name
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.scripts.readers.contents import Contents
from asrscore.scripts.readers.lines import document


def is_labelled(side: Contents) -> bool:
    if len(side.files) != 1 or not side.is_in("text") or side.has_ids:
        return False
    return any(segment.speaker for row in side.rows for segment in row.transcript(side.side).segments)


def have_other_turns(references: Contents, predictions: Contents) -> bool:
    """Whether both are labelled, and one has speech beyond the other's last line."""
    if not (is_labelled(references) and is_labelled(predictions)):
        return False
    size = min(len(references.rows), len(predictions.rows))
    return any(text.strip() for side in (references, predictions) for text in side.texts[size:])


def as_one_recording(side: Contents) -> Contents:
    whole = Transcript.joined([row.transcript(side.side) for row in side.rows])
    return replace(side, rows=[document(side.files[0][0], whole)])


def with_recording(rows: list[Row], references: Contents, predictions: Contents) -> list[Row]:
    """Names the recording of rows paired in order, so that speakers are mapped once for all of them."""
    if not (is_labelled(references) or is_labelled(predictions)):
        return rows
    name = recording_name(references.name) or references.name
    return [replace(row, metadata={"recording": name, **row.metadata}) for row in rows]
