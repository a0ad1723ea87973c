"""A line on the terminal that names the stage of a long run, and gives way to all else that is written there."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from rich.console import Console

_DELAY_SECONDS = 2.0
_TICK_SECONDS = 0.2
_LINE: ContextVar[_Line | None] = ContextVar("line", default=None)


def stage(name: str | None) -> None:
    """Says what the command does from now on. None leaves the terminal alone until the next stage."""
    if line := _LINE.get():
        line.begin(name)


@contextmanager
def showing_progress() -> Iterator[None]:
    # The processes of `accelerate launch` share one terminal.
    if not sys.stderr.isatty() or os.environ.get("RANK", "0") != "0":
        yield
        return
    line = _Line(sys.stderr)
    with ExitStack() as stack:
        stack.callback(_LINE.reset, _LINE.set(line))
        stack.enter_context(redirect_stderr(_Stream(sys.stderr, line)))
        if sys.stdout.isatty() or not sys.stdout.seekable():  # What goes into a pipe may come out on the terminal.
            stack.enter_context(redirect_stdout(_Stream(sys.stdout, line)))
        stack.callback(line.end)
        threading.Thread(target=line.keep_drawn, daemon=True).start()
        yield


class _Line:
    """The cursor is never hidden, as rich's own live displays do: a killed run would leave it so."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._process = os.getpid()
        self._started = time.monotonic()
        self._ended = threading.Event()
        self._lock = threading.RLock()
        self._stage: str | None = None
        self._is_drawn = False
        # Not while a progress bar, or half a message, is on the cursor's line.
        self._has_room = True

    def begin(self, name: str | None) -> None:
        with self._lock:
            self._stage = name
            if name is None:
                self._erase()

    def end(self) -> None:
        self._ended.set()
        self.begin(None)

    def give_way(self, stream: TextIO, text: str) -> int:
        if not text or os.getpid() != self._process:  # A forked worker may have copied the lock while it was held.
            return stream.write(text)
        with self._lock:
            self._erase()
            if stream is self._terminal:
                self._has_room = text.endswith(("\n", "\r"))
            else:  # The result has begun.
                self._stage = None
            return stream.write(text)

    def keep_drawn(self) -> None:
        self._ended.wait(_DELAY_SECONDS)
        with suppress(OSError):  # The terminal is gone, which must not cost the result.
            while not self._ended.is_set():
                with self._lock:
                    if self._stage and self._has_room and not self._console.is_dumb_terminal:
                        self._draw(f"asrscore: {self._stage}... {time.monotonic() - self._started:.0f} s")
                self._ended.wait(_TICK_SECONDS)

    def _draw(self, text: str) -> None:
        with self._console:  # In one write, so that it does not flicker.
            self._erase()
            self._console.out(text[: self._console.width - 1], style="dim", highlight=False, end="")
            self._is_drawn = True

    def _erase(self) -> None:
        if self._is_drawn:
            from rich.control import Control
            from rich.segment import ControlType

            self._is_drawn = False
            with suppress(OSError):
                self._console.control(Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2)))

    @cached_property
    def _console(self) -> Console:
        from rich.console import Console  # A quick run never pays for it.

        return Console(file=self._terminal, force_terminal=True)


class _Stream:
    """Stands in for stdout or stderr, so that no writer need know of the line."""

    def __init__(self, stream: TextIO, line: _Line) -> None:
        self._stream = stream
        self._line = line

    def write(self, text: str) -> int:
        return self._line.give_way(self._stream, text)

    def flush(self) -> None:
        self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
