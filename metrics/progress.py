"""A line on the terminal that names the stage of a long run, such as `asrscore: scoring... 5 s`.

tqdm draws it. datasets, transformers and the Hub draw their progress bars with tqdm too, so those appear below the line
and not over it. No stream is replaced: whoever prints a result calls `stage(None)` first.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import Any

_TICK_SECONDS = 0.2
# The bar is blank, and wipes the rest of the line. The cursor then returns to the margin, so that a message from
# another library is written over the line and not after it.
_FORMAT = "{desc}{bar}\r"
_LINE: ContextVar["_Line | None"] = ContextVar("line", default=None)


def stage(name: str | None) -> None:
    """Names what the command does from now on. None erases the line until the next stage.

    It does nothing outside `showing_progress`, and so nothing for those who call asrscore from Python.
    """
    if line := _current_line():
        line.set_stage(name)


def print_message(text: str) -> None:
    """Prints to stderr, on a line of its own above the progress."""
    line = _current_line()
    with line.hidden() if line else nullcontext():
        print(text, file=sys.stderr)


@contextmanager
def showing_progress(delay: float = 2.0) -> Iterator[None]:
    """Shows the stages once the block has run for `delay` seconds, if stderr is a terminal."""
    is_terminal = sys.stderr.isatty() and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")
    # The processes of `accelerate launch` share one terminal, so only the first one draws.
    if not is_terminal or os.environ.get("RANK", "0") != "0":
        yield
        return
    line, ended = _Line(), threading.Event()
    token = _LINE.set(line)
    # tqdm draws only when it is called, and a stage may take minutes without a call.
    threading.Thread(target=line.keep_drawn, args=(delay, ended), daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        line.set_stage(None)
        _LINE.reset(token)


def progress_bar(hidden: bool = False, **options: Any) -> Any:
    """A bar of datasets, so that its switch applies. It shows on a terminal or in a notebook, and never in a log."""
    from datasets.utils import tqdm  # datasets takes a second to import.

    # With None, tqdm looks for a terminal. But any value overrules its own variable.
    return tqdm(disable=True if hidden or os.environ.get("TQDM_DISABLE") else None, **options)


def keep_bars_out_of_logs() -> None:
    """Turns off the libraries' bars if stderr is no terminal. It holds for good, so it is for a process of our own.

    The libraries read these variables when they are imported. transformers follows the Hub's.
    """
    if not sys.stderr.isatty():
        for name in ("TQDM_DISABLE", "HF_HUB_DISABLE_PROGRESS_BARS", "HF_DATASETS_DISABLE_PROGRESS_BARS"):
            os.environ.setdefault(name, "1")


def _current_line() -> "_Line | None":
    """A forked worker has no line, since it may have copied the lock while it was held."""
    line = _LINE.get()
    return line if line and line.process == os.getpid() else None


class _Line:
    def __init__(self) -> None:
        self.process = os.getpid()
        self._lock = threading.RLock()
        self._stage: str | None = None
        self._bar: Any = None

    def set_stage(self, name: str | None) -> None:
        with self._lock:
            self._stage = name
            if name is None and self._bar is not None:
                with suppress(OSError):  # The terminal is gone, which must not cost the result.
                    self._bar.close()
                self._bar = None

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self._lock, nullcontext() if self._bar is None else self._bar.external_write_mode(sys.stderr):
            yield

    def keep_drawn(self, delay: float, ended: threading.Event) -> None:
        started = time.monotonic()
        if ended.wait(delay):
            return
        from tqdm import tqdm  # A short run never pays for the import.

        while not ended.is_set():
            with self._lock, tqdm.get_lock(), suppress(OSError):
                text = f"asrscore: {self._stage}... {time.monotonic() - started:.0f} s"
                if self._bar is not None:
                    self._bar.set_description_str(text)
                elif self._stage and not tqdm._instances:  # noqa: SLF001 - a bar that came first keeps its line
                    self._bar = tqdm(desc=text, bar_format=_FORMAT, leave=False, dynamic_ncols=True, position=0)
            ended.wait(_TICK_SECONDS)
