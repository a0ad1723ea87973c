"""Several processes hand their rows to process 0 through a folder that they share.

Process 0 posts a request with a fresh name. The others answer under that name and wait until the answer is
taken, so neither an earlier round nor the files of a crashed run can be mistaken for this round's rows.
"""

import json
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.metrics.transcripts.inputs import corpus_of
from asrscore.metrics.transcripts.seglst import to_seglst
from asrscore.normalizers.errors import InputError

_POLL_SECONDS = 0.02


@contextmanager
def collected(folder: Path, processes: int, timeout: float) -> Iterator[Iterator[Corpus]]:
    """In process 0: the batches of all the others, in the order of their ids."""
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


def hand_over(batches: Callable[[], Iterable[Corpus]], folder: Path, process: int, timeout: float) -> None:
    """In any other process: return once process 0 has these batches."""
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


def _read(answers: list[Path]) -> Iterator[Corpus]:
    for answer in answers:
        with answer.open(encoding="ascii") as file:
            for line in file:
                yield corpus_of(**json.loads(line))


def _as_arguments(batch: Corpus) -> dict[str, Any]:
    """As a user would pass them. They travel as JSON, since a pickle in a shared folder could run any code."""
    return {
        "references": [to_seglst(row.reference.segments) or row.reference.as_reference() for row in batch],
        "predictions": [to_seglst(row.prediction.segments) or row.prediction.text for row in batch],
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
