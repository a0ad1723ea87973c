"""The rows that wait for a module's `compute`: a store in each process, and their way from there to process 0.

The texts are kept, and not their counts, because `compute` may still change the options.
"""

import json
import os
import pickle
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from asrscore.errors import InputError
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.inputs import corpus_of
from asrscore.metrics.corpus.streams import to_log
from asrscore.metrics.corpus.transcript import to_seglst

# Rows beyond this many go to an unnamed temporary file, so memory stays flat.
BATCH_ROWS = 10_000
_POLL_SECONDS = 0.02


class RowStore:
    """Batches of rows, of which all but the latest lie in a temporary file. Threads may share a store."""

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
        """Adds a batch. The store keeps that very object and may extend it, so the caller must not use it again."""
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
        """Lends the batches, and drops them if the block ends without an error. Other threads wait to add theirs."""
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
    columns = (a.languages, b.languages), (a.segments, b.segments), (a.updates, b.updates)
    return a.metadata.keys() == b.metadata.keys() and all(bool(one) == bool(other) for one, other in columns)


def _extend(corpus: Corpus, batch: Corpus) -> None:
    corpus.references.extend(batch.references)
    corpus.predictions.extend(batch.predictions)
    for name, column in batch.metadata.items():
        corpus.metadata[name].extend(column)
    if corpus.languages and batch.languages:
        corpus.languages.extend(batch.languages)
    if corpus.segments and batch.segments:
        corpus.segments.extend(batch.segments)
    if corpus.updates and batch.updates:
        corpus.updates.extend(batch.updates)


@contextmanager
def gather_from_processes(folder: Path, processes: int, timeout: float) -> Iterator[Iterator[Corpus]]:
    """In process 0, waits for the batches of all other processes, and gives them in the order of their ids.

    It posts a request with a fresh name in the shared folder. The others answer under that name and wait until the
    answer is taken, so neither an earlier round nor the files of a crashed run can be mistaken for this round's rows.
    """
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(timeout=timeout)
    except Timeout:
        raise InputError(f"Another job uses {folder}. Give each job its own experiment_id.") from None
    with lock:
        for stale in folder.glob("request-*"):
            shutil.rmtree(stale, ignore_errors=True)
        request = folder / f"request-{uuid.uuid4().hex}"
        request.mkdir()
        try:
            answers = [request / f"{process}.jsonl" for process in range(1, processes)]
            _wait(lambda: all(answer.exists() for answer in answers), timeout, "the other processes")
            for answer in answers:
                (folder / f"taken-{request.name}-{answer.stem}").touch()
            yield _read(answers)
        finally:
            shutil.rmtree(request, ignore_errors=True)


def _read(answers: list[Path]) -> Iterator[Corpus]:
    for answer in answers:
        with answer.open(encoding="ascii") as file:
            for line in file:
                yield corpus_of(**json.loads(line))


def send_to_first_process(batches: Callable[[], Iterable[Corpus]], folder: Path, process: int, timeout: float) -> None:
    """In any other process, answers the request of process 0, and returns once it has taken these batches."""
    receipts: list[Path] = []

    def taken() -> bool:
        if any(receipt.exists() for receipt in receipts):
            return True
        for request in folder.glob("request-*"):
            answer = request / f"{process}.jsonl"
            receipt = folder / f"taken-{request.name}-{process}"
            if receipt not in receipts and not answer.exists():
                with suppress(FileNotFoundError):  # Process 0 has just closed an earlier request.
                    _write(batches(), answer)
                    receipts.append(receipt)
        return False

    _wait(taken, timeout, "process 0")
    for receipt in receipts:
        receipt.unlink(missing_ok=True)


def _write(batches: Iterable[Corpus], answer: Path) -> None:
    draft = answer.with_suffix(".part")
    with draft.open("w", encoding="ascii") as file:
        file.writelines(json.dumps(_as_arguments(batch), default=str) + "\n" for batch in batches)
    draft.replace(answer)


def _as_arguments(batch: Corpus) -> dict[str, Any]:
    """A batch as the arguments of `corpus_of`, for JSON. A pickle in a shared folder could run any code."""
    predictions = (row.prediction for row in batch)
    return {
        "references": [to_seglst(row.reference.segments) or row.reference.as_reference() for row in batch],
        "predictions": [to_log(own.updates) or to_seglst(own.segments) or own.text for own in predictions],
        "metadata": batch.metadata,
        "languages": batch.languages,
    }


def _wait(done: Callable[[], bool], timeout: float, whom: str) -> None:
    deadline = time.monotonic() + timeout
    while not done():
        if time.monotonic() > deadline:
            raise InputError(
                f"Waited {timeout} s for {whom} to call compute. Every process must call it, with the same "
                "cache_dir, experiment_id and num_process. If they are only slow, raise timeout."
            )
        time.sleep(_POLL_SECONDS)
