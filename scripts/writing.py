"""Writes output files safely: each one whole or not at all, and never over an input or an unrelated file."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from asrscore.errors import InputError
from asrscore.metrics.progress import stage

# Unlike Ctrl-C, these end a process without running any `finally`. Windows has no SIGHUP.
_TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
# How to recognize a file that a flag wrote earlier: by the page's title, or by some of the table's column names.
# The benchmark's --output checks its own file, line by line.
_MARKS = {
    "--html": ["· asrscore</title>"],
    "--per-utterance": ["normalized_prediction", "character_hits"],
    "--errors": ["reference_span", "prediction_context"],
    "--suspect-references": ["correction", "agreeing", "reference_span"],
}
# How much of a file is searched for them. In JSON Lines, a whole row's texts come before the last column name.
_HEAD_BYTES = 30_000_000


def write_text(path: str | Path, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` once the block ends without error."""
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device is written to, never replaced.
        stage(None)  # It may be the terminal.
        yield Path(path)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".asrscore-{os.urandom(8).hex()}.tmp")
    try:
        with _removed_at_the_end(draft):
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _removed_at_the_end(draft: Path) -> Iterator[None]:
    """Removes the draft when the block ends, even if a signal ends the process.

    Signals are caught only inside the block, because a Python handler has to wait for compiled code to return.
    """

    def remove() -> None:
        if os.path.exists(draft):
            draft.unlink()

    def terminate(number: int, _: FrameType | None) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        raise SystemExit(128 + number)  # The first process of a container outlives its own signal.

    # A signal that is ignored, as under nohup, or that the calling program handles, is left alone.
    may_catch = threading.current_thread() is threading.main_thread()
    caught = [number for number in _TERMINATING if may_catch and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, terminate)
        yield
    finally:
        remove()
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def check_outputs(outputs: Mapping[str, str], inputs: Sequence[str]) -> None:
    """Refuses an output that cannot be written, or that would destroy a file. `outputs` maps flags to paths."""
    targets = [os.path.realpath(path) for path in outputs.values()]
    if len(set(targets)) < len(targets):
        raise InputError(f"{' and '.join(outputs)} must name different files.")
    for flag, name in outputs.items():
        path = Path(name)
        if path.is_dir():
            raise InputError(f"{flag} {path} is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"{flag} {path}: there is no folder {path.parent}.")
        if path.is_file() and (source := next((given for given in inputs if _holds(given, path)), None)):
            raise InputError(f"{flag} {path} would overwrite an input ({source}). Choose another name.")
        if path.is_file() and flag in _MARKS and not _is_earlier_output(path, _MARKS[flag]):
            raise InputError(
                f"{flag} {path} would overwrite a file that {flag} did not write. "
                f"Put a new name after {flag}, or delete the file first."
            )


def _holds(source: str, output: Path) -> bool:
    """Whether `output` is the file `source`, by any link, or is inside the folder `source`."""
    try:
        if source == "-":
            return os.path.samestat(os.fstat(0), output.stat())
        if os.path.isdir(source):
            return any(file.is_file() and output.samefile(file) for file in Path(source).rglob("*"))
        return output.samefile(source)
    except (OSError, ValueError):  # Most arguments are not paths.
        return False


def _is_earlier_output(path: Path, marks: list[str]) -> bool:
    """Whether the file has all the marks, or is empty, as a temporary file that a caller has just made is."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"PAR1"):
        return set(marks) <= set(_parquet_columns(path))
    is_page = head[:100].lstrip().startswith(b"<!doctype html>")
    start = head.partition(b"<style>" if is_page else b"\n")[0]
    return not head or all(mark.encode() in start for mark in marks)


def _parquet_columns(path: Path) -> list[str]:
    import pyarrow  # Imported here to keep start-up quick.
    from pyarrow import parquet

    try:
        return list(parquet.read_schema(path).names)
    except pyarrow.ArrowException:
        return []
