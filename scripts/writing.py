"""Writing a file whole or not at all."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from asrscore.normalizers.errors import InputError
from asrscore.scripts.progress import stage

# Unlike Ctrl-C, these end a process without running any `finally`. Windows has no SIGHUP.
_TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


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


def write_text(path: str | Path, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def _removed_at_the_end(draft: Path) -> Iterator[None]:
    """Signals are caught for no longer than this, since a handler has to wait for compiled code to return."""

    def remove() -> None:
        if os.path.exists(draft):
            draft.unlink()

    def terminate(number: int, _: FrameType | None) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        raise SystemExit(128 + number)  # The first process of a container outlives its own signal.

    # One that is ignored, as under nohup, or that the calling program handles, is left so.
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
