"""Many rows, held column by column. Plain texts can then be counted without an object for each row."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.transcript import Reference, Row, Segments, Stretch, Transcript, Update

T = TypeVar("T")

# How many more column names all rows together may have than the widest row.
# If each row brought names of its own, the columns would take memory as the square of the rows.
_MAX_STRAY_COLUMNS = 1000


@dataclass(frozen=True, slots=True)
class Corpus:
    """Every column has a value for each row. A column that no row has is None."""

    references: list[Reference]
    predictions: list[str]
    ids: list[Any] | None = None
    metadata: dict[str, list[Any]] = field(default_factory=dict)
    languages: list[Any] | None = None
    # The segments of each row's reference, and those of its prediction.
    segments: list[tuple[Segments, Segments] | None] | None = None
    # What a reader of the score must know of how the rows were gathered, such as rows left out.
    notes: tuple[str, ...] = ()
    # All the texts of each prediction that is an N-best list, best first. `predictions` has the first.
    nbest: list[tuple[str, ...] | None] | None = None
    # The updates of each prediction that is a stream's log.
    updates: list[tuple[Update, ...] | None] | None = None
    # The stretches of its recording that each row's reference leaves untranscribed.
    ignored: list[tuple[Stretch, ...] | None] | None = None

    @classmethod
    def of(cls, rows: Sequence[Row], notes: Iterable[str] = ()) -> "Corpus":
        if not rows:
            raise InputError("There are no rows to score.")
        names = dict.fromkeys(name for row in rows for name in row.metadata)
        if len(names) > _MAX_STRAY_COLUMNS + max(len(row.metadata) for row in rows):
            raise InputError(f"The rows have {len(names):,} different column names: {first_few(names)}. Is it a table?")
        segments = [_segments_of(row) for row in rows]
        nbest = [row.prediction.alternatives or None for row in rows]
        updates = [row.prediction.updates or None for row in rows]
        ignored = [row.ignored or None for row in rows]
        return cls(
            [row.reference.as_reference() for row in rows],
            [row.prediction.text for row in rows],
            ids=None if rows[0].id is None else [row.id for row in rows],
            metadata={name: [row.metadata.get(name) for row in rows] for name in names},
            segments=segments if any(segments) else None,
            notes=tuple(notes),
            nbest=nbest if any(nbest) else None,
            updates=updates if any(updates) else None,
            ignored=ignored if any(ignored) else None,
        )

    @property
    def is_transcribed(self) -> bool:
        """False if a side says only who spoke when."""
        return all(segment.is_transcribed for both in self.segments or () for side in both or () for segment in side)

    def __len__(self) -> int:
        return len(self.references)

    def __iter__(self) -> Iterator[Row]:
        return map(self.row, range(len(self)))

    def row(self, position: int) -> Row:
        segments = self.segments[position] if self.segments else None
        reference_segments, prediction_segments = segments or ((), ())
        nbest = self.nbest[position] if self.nbest else None
        updates = self.updates[position] if self.updates else None
        ignored = self.ignored[position] if self.ignored else None
        return Row(
            str(self.ids[position]) if self.ids else None,
            Transcript.from_reference(self.references[position], reference_segments),
            Transcript(self.predictions[position], prediction_segments, nbest or (), updates or ()),
            {name: column[position] for name, column in self.metadata.items()},
            ignored=ignored or (),
        )

    def select(self, positions: Sequence[int]) -> "Corpus":
        return Corpus(
            pick(self.references, positions),
            pick(self.predictions, positions),
            ids=self.ids and pick(self.ids, positions),
            metadata={name: pick(column, positions) for name, column in self.metadata.items()},
            languages=self.languages and pick(self.languages, positions),
            segments=self.segments and pick(self.segments, positions),
            notes=self.notes,
            nbest=self.nbest and pick(self.nbest, positions),
            updates=self.updates and pick(self.updates, positions),
            ignored=self.ignored and pick(self.ignored, positions),
        )


def _segments_of(row: Row) -> tuple[Segments, Segments] | None:
    both = row.reference.segments, row.prediction.segments
    return both if any(both) else None


def concatenate(parts: Sequence[Corpus]) -> Corpus:
    """All the parts' rows in order. A column that a part lacks is None in its rows."""
    sizes = [len(part) for part in parts]
    names = dict.fromkeys(name for part in parts for name in part.metadata)
    return Corpus(
        [reference for part in parts for reference in part.references],
        [prediction for part in parts for prediction in part.predictions],
        ids=stacked([part.ids for part in parts], sizes),
        metadata={name: stacked([part.metadata.get(name) for part in parts], sizes) or [] for name in names},
        languages=stacked([part.languages for part in parts], sizes),
        segments=stacked([part.segments for part in parts], sizes),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        nbest=stacked([part.nbest for part in parts], sizes),
        updates=stacked([part.updates for part in parts], sizes),
        ignored=stacked([part.ignored for part in parts], sizes),
    )


def stacked(columns: Sequence[list[Any] | None], sizes: Sequence[int]) -> list[Any] | None:
    """The columns end to end, with None for each row of an absent one. None if all are absent.

    >>> stacked([["a"], None], sizes=[1, 2])
    ['a', None, None]
    """
    if not any(columns):
        return None
    values: list[Any] = []
    for column, size in zip(columns, sizes, strict=True):
        values += column or [None] * size
    return values


def pick(column: list[T], positions: Sequence[int]) -> list[T]:
    """The values at these positions. A range of all positions gives the column itself, and not a copy."""
    if positions == range(len(column)):
        return column
    return [column[position] for position in positions]


def group_value(value: Any) -> Any:
    """A value of metadata in the form by which rows are grouped.

    Text is put in NFC, since macOS and some keyboards decompose accents. NaN, which equals nothing, becomes None.
    """
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if isinstance(value, tuple):
        return tuple(map(group_value, value))
    return None if is_missing(value) else value


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def id_text(value: Any) -> str:
    """An id as text. pandas makes floats of a column of whole numbers once one of them is missing.

    >>> id_text(7.0), id_text(7.5), id_text("007")
    ('7', '7.5', '007')
    """
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
