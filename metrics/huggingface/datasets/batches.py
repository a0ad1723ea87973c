"""Reads a split's columns in batches, with no audio decoded, and makes a corpus of each batch."""

import sys
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import datasets
from datasets.features.features import require_decoding
from datasets.formatting import PythonFormatter

from asrscore.errors import InputError, warn
from asrscore.metrics.corpus.columns import (
    PER_UTTERANCE_COLUMN,
    Columns,
    Role,
    UnclearColumnError,
    choose_columns,
    chunk_columns,
    named_column,
)
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.inputs import corpus_of
from asrscore.metrics.corpus.nbest import lists_in, with_lists_checked
from asrscore.metrics.corpus.seconds import read_durations
from asrscore.metrics.readers.tables.checks import check_columns, leftover_notes
from asrscore.metrics.readers.text.speaker_labels import split_opening, split_sure_label

Batch = Mapping[str, Any]
BATCH_ROWS = 1000
_CSV_HINT = ' If the data came from CSV: datasets reads "null", "NA" and "" as None, and "007" as 7.'


def batches(split: Any, size: int = BATCH_ROWS, audio: bool = False) -> Iterator[Batch]:
    """Python lists by column name. A column is converted, and audio decoded, only if it is looked at."""
    if isinstance(split, datasets.Dataset) and split.format["type"] == "custom":
        warn("This data set has a transform (set_transform), which is not applied: its stored columns are scored.")
    if not split.features:
        yield from split.with_format(None).iter(size)
        return
    if not audio:
        split = split.with_format(None).select_columns(plain_names(split, {}, split.features))
    formatter = PythonFormatter(split.features, lazy=True)
    yield from map(formatter.format_batch, split.with_format("arrow").iter(size))


def plain_names(split: Any, first: Batch, named: Container[str] = ()) -> list[str]:
    """The columns that can be read without decoding anything. One of segments counts only if it is `named`."""
    if not split.features:
        return [name for name in first if not isinstance(first[name][0], dict | bytes)]
    features = split.features.items()
    return [name for name, feature in features if is_plain(feature) and (name in named or not _has_segments(feature))]


def is_plain(feature: Any) -> bool:
    """Whether a column is no form of audio: a feature that decodes, bytes, a record, or a list of samples."""
    if require_decoding(feature, ignore_decode_attribute=True) or isinstance(feature, dict):
        return False
    if (item := _item_of(feature)) is not None:
        return _has_segments(feature) or "string" in getattr(item, "dtype", "")
    return "binary" not in getattr(feature, "dtype", "binary")


def _has_segments(feature: Any) -> bool:
    item = _item_of(feature)
    return isinstance(item, dict) and "words" in item


def _item_of(feature: Any) -> Any:
    """The feature of a list's items, or None if this is not a list."""
    return feature[0] if isinstance(feature, list) else getattr(feature, "feature", None)


@dataclass(frozen=True)
class Selection:
    """The columns to read from a split. At first they are those that the user named, and `among` adds the rest."""

    columns: Columns
    role: Role
    # The column for each name in Scores.metadata.
    metadata: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None

    def among(self, names: list[str]) -> "Selection":
        """The selection with a column for each part, chosen among the names that the split has."""
        with _naming_the_arguments():
            columns = choose_columns(names, self.columns, self.role)
        usual = {"speaker": columns.speaker, "duration": columns.duration}
        named = {name: named_column(names, column) for name, column in self.metadata.items()}
        metadata = {name: column for name, column in (usual | named).items() if column}
        # What --per-utterance wrote was scored row by row, so its chunks are not to be joined.
        if PER_UTTERANCE_COLUMN not in names:
            metadata |= {name: name for name in chunk_columns(names) or ()}
        language = self.language and _language_column(names, self.language)
        if language:
            metadata.setdefault(language, language)
        return Selection(columns, self.role, metadata, language)

    def size_of(self, batch: Batch) -> int:
        return len(_values(batch, str(self.columns.reference)))

    def ids_of(self, batch: Batch) -> list[Any] | None:
        return _values(batch, self.columns.id) if self.columns.id else None

    def corpus_of(
        self, batch: Batch, features: Any, predictions: list[Any] | None = None, languages: list[Any] | None = None
    ) -> Corpus:
        """Predictions and languages that are not columns are passed in. Without any, predictions are empty."""
        references = _values(batch, str(self.columns.reference))
        nbest: list[tuple[str, ...] | None] = []
        if self.columns.prediction:
            cells = _values(batch, self.columns.prediction)
            nbest = lists_in(cells)
            predictions = [texts[0] if texts else cell for texts, cell in zip(nbest, cells, strict=True)]
        if self.language:
            languages = _labelled(batch, self.language, features)
        metadata = {
            name: list(map(_seconds if name == "duration" else _shared, _labelled(batch, column, features)))
            for name, column in self.metadata.items()
        }
        predictions = predictions or [""] * len(references)
        try:
            corpus = corpus_of(references, predictions, self.ids_of(batch), metadata, languages)
        except InputError as error:
            raise InputError(error.cause + _CSV_HINT, row=error.row, column=error.column) from None
        return with_lists_checked(replace(corpus, nbest=nbest)) if any(nbest) else corpus


@contextmanager
def _naming_the_arguments() -> Iterator[None]:
    """Adds the names of Python's arguments to an error that advises the command's flags."""
    try:
        yield
    except UnclearColumnError as error:
        raise InputError(f"{error} In Python, the arguments are reference, prediction and id_column.") from None


def _language_column(names: list[str], named: str) -> str:
    try:
        return named_column(names, named)
    except InputError as error:
        raise InputError(f"languages names a column. {error} For one language, give normalizer={named!r}.") from None


def _values(batch: Batch, column: str) -> list[Any]:
    """A stream without features may lack a column in some of its batches."""
    return list(batch[column]) if column in batch else [None] * len(next(iter(batch.values())))


def _labelled(batch: Batch, column: str, features: Any) -> list[Any]:
    """A column's cells. For a ClassLabel, they are its names in place of its numbers."""
    cells = _values(batch, column)
    if labels := getattr((features or {}).get(column), "names", None):
        return [None if cell is None or cell < 0 else labels[cell] for cell in cells]
    return cells


def _shared(cell: Any) -> Any:
    """Keeps one string for each speaker, not one for each row. A list becomes a tuple, so that rows can be grouped."""
    if type(cell) is str:
        return sys.intern(cell)
    return tuple(cell) if isinstance(cell, list) else cell


def _seconds(cell: Any) -> Any:
    """A duration that is text, as in CSV, in seconds. One with a comma is left to `with_durations_read`."""
    return read_durations([cell])[0] if isinstance(cell, str) and "," not in cell else cell


def with_durations_read(corpus: Corpus) -> Corpus:
    """Reads durations such as "1,5" once a split is complete, since only the whole column shows what a comma means."""
    durations = corpus.metadata.get("duration", [])
    if not any(isinstance(cell, str) for cell in durations):
        return corpus
    return replace(corpus, metadata={**corpus.metadata, "duration": read_durations(durations)})


def column_notes(first: Batch, names: list[str], chosen: Columns, named: Columns) -> list[str]:
    """Notes on the chosen columns, judged on the first batch. Ids in place of transcripts are refused."""
    sample = {name: first[name] for name in names}
    with _naming_the_arguments():
        notes = check_columns(sample, chosen, named)
    notes += _label_notes(_transcripts(first, chosen))
    return list(map(_sentence, notes))


def _label_notes(columns: Batch) -> Iterator[str]:
    """A data set's texts are scored as they are, like those in memory. Only files have their labels taken off."""
    for name, column in columns.items():
        texts = [text.strip() for text in column if isinstance(text, str) and text.strip()]
        labels = [found.name for text in texts if (found := split_sure_label(text) or split_opening(text))]
        if 2 * len(labels) > len(texts) > 1:
            yield (
                f"most texts of {name!r} begin with what may be a speaker's label, such as {labels[0]!r}, which is "
                "scored as words. If it was not said, save the split as a file and score that."
            )


def cell_notes(batch: Batch, chosen: Columns, rows: range) -> list[str]:
    """Notes on cells such as "#N/A". `rows` has the batch's positions in its split."""
    return list(map(_sentence, leftover_notes(_transcripts(batch, chosen), [f"row {row}" for row in rows])))


def _transcripts(batch: Batch, chosen: Columns) -> Batch:
    return {name: batch[name] for name in (chosen.reference, chosen.prediction) if name and name in batch}


def _sentence(note: str) -> str:
    return note[0].upper() + note[1:]
