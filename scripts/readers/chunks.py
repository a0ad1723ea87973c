"""Joins the chunks into which the Open ASR Leaderboard's manifests cut a long recording."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import OWN_COLUMN, bare_name, chunk_columns
from asrscore.metrics.transcripts.columns import NO_IDS
from asrscore.metrics.transcripts.table_source import Cells
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import first_few
from asrscore.scripts.readers.source import Source

# Each recording's rows, by their chunk's index.
Recordings = Mapping[str, Mapping[int, Row]]

# The columns of seconds that add up, by their bare names.
_SECONDS = frozenset(
    ["duration", "durations", "durationsec", "durationseconds", "audiolengths", "time", "transcriptiontimes"]
)
# A chunk's reference may well be a short phrase twice.
_SHORT_PHRASE = 3


def join_chunks(source: Source, names: Sequence[str], lines: Sequence[tuple[str, Cells]], rows: list[Row]) -> list[Row]:
    """A row for each recording, whose id is its `parent_id`. Rows that have none stay as they are."""
    columns = chunk_columns(names)
    # What --per-utterance wrote was scored row by row.
    if not columns or OWN_COLUMN in names:
        return rows
    parent_column, index_column = columns
    parents = [_parent(cells.get(parent_column)) for _, cells in lines]
    if not any(parents):
        return rows
    if source.columns.id not in (None, NO_IDS) and bare_name(str(source.columns.id)) != bare_name(parent_column):
        source.warn(f"its chunks are scored one by one. To join them, say --id-column {parent_column}.")
        return rows
    recordings: dict[str, dict[int, Row]] = {}
    for parent, (place, cells), row in zip(parents, lines, rows, strict=True):
        if parent:
            index = _index(source, cells.get(index_column), place)
            if index in recordings.setdefault(parent, {}):
                raise source.error(f"chunk {index} of {parent!r:.80} comes twice. Keep one run's rows only.", place)
            recordings[parent][index] = row
    _warn_of_gaps(source, recordings)
    is_repeated = _repeats_references(source, recordings)
    _note_joining(source, recordings, is_repeated)
    joined = []
    for parent, row in zip(parents, rows, strict=True):
        if not parent:
            joined.append(row)
        elif chunks := recordings.pop(parent, None):
            joined.append(_recording(parent, [chunks[index] for index in sorted(chunks)], is_repeated, index_column))
    if source.columns.id == NO_IDS:
        return [replace(row, id=None) for row in joined]
    return joined


def _parent(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():  # pandas writes whole numbers so.
        value = int(value)
    return str(value).strip()


def _index(source: Source, value: Any, place: str) -> int:
    digits = _parent(value).removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise source.error(f"a chunk's index must be a whole number from 0 up, not {value!r:.60}.", place)
    return int(digits)


def _warn_of_gaps(source: Source, recordings: Recordings) -> None:
    first = min(1, *map(min, recordings.values()))
    if first:
        source.note("no recording has a chunk 0, so chunks are taken to count from 1.")
    gapped = [parent for parent, chunks in recordings.items() if max(chunks) - first + 1 != len(chunks)]
    if gapped:
        source.warn(f"chunks are missing from {len(gapped):,} of its recordings: {first_few(gapped)}.")


def _repeats_references(source: Source, recordings: Recordings) -> bool:
    """Whether every chunk has its recording's whole reference. A manifest does that throughout, or not at all."""
    counts = {parent: Counter(row.reference for row in chunks.values()) for parent, chunks in recordings.items()}
    if all(len(count) == 1 for count in counts.values()):
        return True
    for parent, count in counts.items():
        if any(reference.alternatives for reference in count):
            raise source.error(f"the chunks of {parent!r:.80} have lists of references, which cannot be joined.")
        reference, times = count.most_common(1)[0]
        if times > 1 and 2 * times > count.total() and len(reference.text.split()) > _SHORT_PHRASE:
            raise source.error(
                f"the chunks of {parent!r:.80} repeat one reference, and other chunks have their own. "
                "Give every chunk the whole reference, or every chunk its own part."
            )
    return False


def _note_joining(source: Source, recordings: Recordings, is_repeated: bool) -> None:
    chunks = sum(map(len, recordings.values()))
    note = f"chunks were joined in order of their index: {chunks:,} chunks, {len(recordings):,} by recording."
    if source.role != "predictions" and is_repeated and chunks > len(recordings):
        note += " The reference that each chunk repeats counts once."
    source.note(note)


def _recording(parent: str, chunks: list[Row], is_repeated: bool, index_column: str) -> Row:
    reference = chunks[0].reference if is_repeated else Transcript.joined([row.reference for row in chunks])
    metadata = {}
    for name in chunks[0].metadata:
        values = [row.metadata.get(name) for row in chunks]
        if bare_name(name) in _SECONDS:
            metadata[name] = _sum(values)
        elif name != index_column and len(set(values)) == 1:
            metadata[name] = values[0]
    return Row(parent, reference, Transcript.joined([row.prediction for row in chunks]), metadata)


def _sum(values: list[Any]) -> float | None:
    """Unknown, if one of them is."""
    try:
        return sum(map(float, values))
    except (TypeError, ValueError, OverflowError):
        return None
