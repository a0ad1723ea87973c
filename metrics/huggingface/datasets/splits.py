"""Opens whatever names a data set, and reads each split as batches of a corpus."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import datasets

from asrscore.errors import InputError, renumbering, warn
from asrscore.metrics.corpus.columns import chunk_columns
from asrscore.metrics.corpus.corpus import Corpus, concatenate
from asrscore.metrics.huggingface.datasets.batches import (
    BATCH_ROWS,
    Batch,
    Selection,
    batches,
    cell_notes,
    column_notes,
    plain_names,
    with_durations_read,
)
from asrscore.metrics.huggingface.datasets.loading import Repository, TableSplits, chosen_splits
from asrscore.metrics.huggingface.datasets.predictions import (
    FromFunction,
    FromSeries,
    ListedColumn,
    Predictions,
    Transcriber,
    undecoded,
)
from asrscore.metrics.progress import progress_bar
from asrscore.metrics.readers.source import ReadOptions, Source
from asrscore.metrics.readers.tables.segments import join_chunks

_ONE_SPLIT = (datasets.Dataset, datasets.IterableDataset)
# A stream may have any number of batches with cells such as "#N/A", and each would give a note.
_MAX_NOTES = 10
_LANGUAGE = "asrscore_language"


@dataclass(frozen=True)
class Split:
    name: str
    rows: Any
    # Surrounds each read, to explain a repository's errors. Those of a user's own stream stay as they are.
    reading: Callable[[], AbstractContextManager[None]] = nullcontext
    # What the result must say of how the rows were read. It grows while they are.
    notes: list[str] = field(default_factory=list)

    @property
    def size(self) -> int | None:
        """The number of rows. For a stream it is what the card says, which `take` and `filter` do not change."""
        if isinstance(self.rows, datasets.Dataset):
            return len(self.rows)
        described = (self.rows.info.splits or {}).get(str(self.rows.split))
        return described and (described.num_examples or None)

    def batches(self, size: int = BATCH_ROWS, audio: bool = False) -> Iterator[Batch]:
        with self.reading():
            yield from batches(self.rows, size, audio)

    def corpora(
        self,
        selection: Selection,
        predictions: Predictions = None,
        languages: ListedColumn | None = None,
    ) -> Iterator[Corpus]:
        """The rows, about BATCH_ROWS at a time. It makes one pass, since a stream may not start again."""
        waiting: list[Corpus] = []
        size = 0
        for corpus in self._corpus_of_each_batch(selection, predictions, languages):
            waiting.append(corpus)
            size += len(corpus)
            # A recording's chunks may lie anywhere in the split, so they wait for its end.
            if size >= BATCH_ROWS and not chunk_columns(corpus.metadata):
                yield concatenate(waiting)
                waiting, size = [], 0
        if waiting:
            yield self._with_chunks_joined(concatenate(waiting), selection)

    def references(self, selection: Selection) -> Corpus:
        """All rows, to be joined to predictions from elsewhere."""
        with self.named_in_errors():
            return with_durations_read(concatenate(list(self.corpora(selection))))

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Adds the split's name to an error about one of its rows."""
        try:
            yield
        except InputError as error:
            if error.row is None or not self.name:
                raise
            source = f"Split {self.name!r}"
            raise InputError(error.cause, row=error.row, column=error.column, source=source) from error.__cause__

    def _with_chunks_joined(self, corpus: Corpus, selection: Selection) -> Corpus:
        """Rows with `parent_id` and `chunk_index` become one row for each recording, as they do in a file."""
        if not chunk_columns(corpus.metadata):
            return corpus
        # A Row has no place for its language but among its metadata.
        metadata = corpus.metadata | ({_LANGUAGE: corpus.languages} if corpus.languages else {})
        chunks = list(with_durations_read(replace(corpus, metadata=metadata)))
        lines = [(f"row {position}", row.metadata) for position, row in enumerate(chunks)]
        source = Source(self.name or "The data set", selection.role, columns=selection.columns)
        rows = join_chunks(source, list(metadata), lines, chunks)
        self.notes.extend(f"{source.name}: {note.text}" for note in source.notes)
        if rows is chunks:
            return corpus
        joined = Corpus.of(rows)
        languages = corpus.languages and joined.metadata.pop(_LANGUAGE, [None] * len(rows))
        return replace(joined, languages=languages)

    def _corpus_of_each_batch(
        self, selection: Selection, predictions: Predictions, languages: ListedColumn | None
    ) -> Iterator[Corpus]:
        if isinstance(predictions, FromFunction):
            split = self
            if isinstance(predictions.function, Transcriber):
                split = replace(self, rows=undecoded(self.rows))
                predictions = replace(predictions, function=replace(predictions.function, features=self.rows.features))
            stored = split.batches(predictions.batch_size, audio=True)
        else:
            stored = self.batches()
        rows = 0
        warnings: list[str] = []
        with progress_bar(total=self.size, desc=self.name or "Scoring", unit=" rows", leave=False) as progress:
            for batch in stored:
                if not rows:
                    named = selection.columns
                    names = plain_names(self.rows, batch, named.names())
                    selection = selection.among(names)
                    warnings += column_notes(batch, names, selection.columns, named)
                size, ids = selection.size_of(batch), selection.ids_of(batch)
                with renumbering(rows.__add__):
                    given = [source.take(batch, ids, size) if source else None for source in (predictions, languages)]
                    corpus = selection.corpus_of(batch, self.rows.features, *given)
                if len(warnings) < _MAX_NOTES:
                    warnings += cell_notes(batch, selection.columns, range(rows, rows + size))
                rows += size
                progress.update(size)
                yield corpus
        if not rows:
            raise InputError(f"There are no rows to score{f' in the split {self.name!r}' if self.name else ''}.")
        for source in (predictions, languages):
            if isinstance(source, ListedColumn | FromSeries):
                source.check_used_up()
        for warning in warnings:
            warn(warning)
        self.notes.extend(warnings)


def open_splits(
    dataset: Any,
    config: str | None,
    split: str | Sequence[str] | None,
    revision: str | None,
    options: ReadOptions,
    audio: bool = False,
) -> list[Split]:
    """The chosen splits of a data set. A lone Dataset or IterableDataset is one split without a name."""
    reading: Callable[[], AbstractContextManager[None]] = nullcontext
    if isinstance(dataset, str | os.PathLike):
        repository = Repository(
            os.fspath(dataset), config, revision, columns=options.columns, max_file_size=options.max_file_size
        )
        dataset, reading = repository.load(audio), repository.explained
    elif config or revision:
        raise InputError("config and revision apply to a Hub id, not to a data set that is already loaded.")
    if isinstance(dataset, TableSplits):
        with reading():
            chosen = chosen_splits(dataset, split)
        return [Split(name, rows, reading, dataset.notes[name]) for name, rows in chosen.items()]
    if isinstance(dataset, _ONE_SPLIT):
        if split is not None and str(split) != str(dataset.split):
            raise InputError(f"This data set is a single split, so there is no {split!r} to choose from it.")
        return [Split("", dataset, reading)]
    if not isinstance(dataset, Mapping) or not all(isinstance(rows, _ONE_SPLIT) for rows in dataset.values()):
        raise InputError(
            f"Expected a Dataset, an IterableDataset, a DatasetDict or a Hub id, not a {type(dataset).__name__}. "
            "For plain columns of text, call asrscore.score."
        )
    return [Split(name, rows, reading) for name, rows in chosen_splits(dataset, split).items()]
