"""Rows that wait for `compute`. Options may still change then, so the texts are kept, not their counts."""

import os
import pickle
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from asrscore.metrics.transcripts.corpus import Corpus

# Rows beyond this many go to an unnamed temporary file, so memory stays flat.
BATCH_ROWS = 10_000


class RowStore:
    """Threads may share one."""

    def __init__(self, batches: Iterable[Corpus] = ()) -> None:
        self._lock = threading.RLock()
        self._spill: IO[bytes] | None = None
        self._recent: Corpus | None = None
        self._clear()
        for batch in batches:
            self.append(batch)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return RowStore, (list(self),)

    def __del__(self) -> None:
        self._clear()

    def __iter__(self) -> Iterator[Corpus]:
        if self._spill:
            for offset in self._offsets[:-1]:
                self._spill.seek(offset)
                yield pickle.load(self._spill)
        if self._recent:
            yield self._recent

    def append(self, batch: Corpus) -> None:
        """The store takes the batch over, and may extend it."""
        if not batch.references:
            return
        with self._lock:
            recent = self._recent
            if recent is None:
                self._recent = batch
            elif len(recent.references) < BATCH_ROWS and _have_same_columns(recent, batch):
                _extend(recent, batch)
            else:
                self._spill_recent()
                self._recent = batch
            self.rows += len(batch.references)

    @contextmanager
    def taken(self) -> Iterator[Iterable[Corpus]]:
        """The batches, which are gone if the block ends without error. Other threads' rows wait for the next time."""
        with self._lock:
            if self.rows:
                yield self
                self._clear()
                return
        yield ()

    def _clear(self) -> None:
        if self._spill:
            with suppress(OSError):  # On a full disk, closing fails again on what could not be written.
                self._spill.close()
        self.rows = 0
        self._recent = None
        self._spill = None
        self._offsets = [0]

    def _spill_recent(self) -> None:
        self._spill = self._spill or tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the store
        # Seeking to the last whole batch writes over whatever a full disk cut short.
        self._spill.seek(self._offsets[-1], os.SEEK_SET)
        pickle.dump(self._recent, self._spill)
        self._spill.flush()
        self._offsets.append(self._spill.tell())


def _have_same_columns(a: Corpus, b: Corpus) -> bool:
    """Only such batches are merged, so that it stays known which rows lack a column."""
    same_metadata = a.metadata.keys() == b.metadata.keys()
    return same_metadata and (a.languages is None) == (b.languages is None) and bool(a.segments) == bool(b.segments)


def _extend(corpus: Corpus, batch: Corpus) -> None:
    corpus.references.extend(batch.references)
    corpus.predictions.extend(batch.predictions)
    for name, column in batch.metadata.items():
        corpus.metadata[name].extend(column)
    if corpus.languages and batch.languages:
        corpus.languages.extend(batch.languages)
    if corpus.segments and batch.segments:
        corpus.segments.extend(batch.segments)
