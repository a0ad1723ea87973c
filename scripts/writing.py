"""Writes output files safely: each one whole or not at all, and never over an input or the user's work.

A hidden record beside each output, such as .errors.csv.asrscore, has the digests of what was written there. CSV and
JSON Lines have no room for a digest inside, and copies and git lose extended attributes.
"""

import hashlib
import os
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from asrscore.errors import InputError, warn
from asrscore.metrics.progress import stage

# Unlike Ctrl-C, these end a process without running any `finally`. Windows has no SIGHUP.
_TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
# The benchmark's file is resumed, and checked line by line.
_RESUMED = "--output"
# A record keeps earlier digests too, for a version that git brings back.
_RECORDED_VERSIONS = 20
_CHUNK_BYTES = 1_000_000


def write_text(path: str | Path, text: str, flag: str | None = None) -> None:
    with whole_file(path, flag) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def whole_file(path: str | Path, flag: str | None = None) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` once the block ends without error.

    With the `flag` that named the path, the file is recorded, and replaces only an untouched output of that flag.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device is written to, never replaced.
        stage(None)  # It may be the terminal.
        yield Path(path)
        return
    target = Path(os.path.realpath(path))
    draft = _draft_beside(target)
    try:
        with _removed_at_the_end(draft):
            yield draft
            if flag:
                _check_untouched(Path(path), flag)  # It may have been edited while the run lasted.
            if target.exists():
                shutil.copymode(target, draft)
            entry = flag and _entry(draft, flag)
            draft.replace(target)
        if entry:
            _record(target, entry)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".asrscore-{os.urandom(8).hex()}.tmp")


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
        if flag != _RESUMED:
            _check_untouched(path, flag)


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


def _check_untouched(path: Path, flag: str) -> None:
    """Refuses a file that is not as the flag wrote it. An empty one passes, since a caller may have just made it."""
    if not path.is_file() or not path.stat().st_size:
        return
    recorded = _recorded(path)
    if _entry(path, flag) in recorded:
        return
    if any(entry.endswith(f" {flag}") for entry in recorded):
        what = "a file that was changed after it was written"
    else:
        what = f"a file that {flag} did not write, or whose record {_record_of(path).name} is gone"
    raise InputError(
        f"{flag} {path} would overwrite {what}. To keep it, rename it or put a new name after {flag}. "
        "Otherwise delete it."
    )


def _entry(path: Path, flag: str) -> str:
    """The file's line in a record. Carriage returns do not count, since git may convert line ends."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk.replace(b"\r", b""))
    return f"{digest.hexdigest()} {flag}"


def _record_of(path: Path) -> Path:
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.asrscore")


def _recorded(path: Path) -> list[str]:
    record = _record_of(path)
    return record.read_text(encoding="ascii", errors="ignore").splitlines() if os.path.isfile(record) else []


def _record(path: Path, entry: str) -> None:
    recorded = _recorded(path)
    if entry in recorded:
        return
    draft = _draft_beside(path)
    try:
        with _removed_at_the_end(draft):  # Not `whole_file`, which would follow a link of the record's name.
            draft.write_text("\n".join([*recorded, entry][-_RECORDED_VERSIONS:]) + "\n", encoding="ascii")
            draft.replace(_record_of(path))
    except OSError as error:
        warn(f"Cannot write {_record_of(path)}: {error.strerror}. Delete {path.name} before it is written again.")
