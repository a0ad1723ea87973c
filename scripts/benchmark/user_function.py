"""Runs `--model module:function`: the user's own function from a list of 16 kHz arrays to their texts."""

import ast
import ctypes
import hashlib
import os
import reprlib
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager, redirect_stdout
from pathlib import Path, PureWindowsPath

from asrscore.errors import InputError
from asrscore.metrics.huggingface.datasets.audio import Samples
from asrscore.scripts.importing import imported, module_file


def names_a_function(name: str) -> bool:
    """Tells a function from a model's id or folder. No Hub id has a colon, but a folder may.

    >>> [names_a_function(name) for name in ("m:transcribe", "openai/whisper-tiny", "C:/models/tiny")]
    [True, False, False]
    """
    return ":" in name and not os.path.isdir(name) and not PureWindowsPath(name).is_absolute()


class UserFunction:
    """Calls the function as a model is called, and reports its exceptions and wrong results as bad input."""

    rate = 16_000

    def __init__(self, name: str) -> None:
        self._name = name
        with _printing_to_stderr():
            self._function = imported(name)
        if not callable(self._function):
            raise InputError(f"{name} is not a function, but {reprlib.repr(self._function)}.")

    def transcribe(self, clips: list[Samples]) -> list[str]:
        try:
            with _printing_to_stderr():
                texts = self._function(list(clips))  # A copy, since the function may empty it.
                if isinstance(texts, Iterable) and not isinstance(texts, str | bytes | Mapping | Set):
                    texts = list(texts)  # A generator does its work only now.
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = "" if frame.filename == __file__ else f" at {frame.filename}, line {frame.lineno}"
            raise InputError(f"{self._name} raised {error!r:.500}{place}.") from error
        if not isinstance(texts, list):
            fault = reprlib.repr(texts)
        elif len(texts) != len(clips):
            fault = f"a list of {len(texts)}"
        elif others := [text for text in texts if not isinstance(text, str)]:
            fault = f"a list that holds {reprlib.repr(others[0])}"
        else:
            return list(map(str, texts))
        raise InputError(f"{self._name} must return a list of {len(clips)}, a text for each clip, not {fault}.")


@contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Keeps what the user's code prints out of the result.

    The file descriptor is redirected too, since compiled libraries and child processes do not go through sys.stdout.
    """
    _flush_stdout()
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _flush_stdout()
        os.dup2(stdout, 1)
        os.close(stdout)


def _flush_stdout() -> None:
    sys.stdout.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)  # C's printf has a buffer of its own.


def function_version(name: str) -> str:
    """Returns a digest of the function's module and the user's other modules that it imports, but not of libraries."""
    module = name.partition(":")[0]
    with _printing_to_stderr():
        file = module_file(name)
    root = file.parents[module.count(".") + (file.stem == "__init__")]
    is_installed = root.name in ("site-packages", "dist-packages")
    own = root / module.partition(".")[0] if is_installed else root
    files: set[Path] = set()
    waiting = [file, *_files_of(root, module)]
    while waiting:
        if (path := waiting.pop()) not in files:
            files.add(path)
            waiting += (other for other in _imported_files(path, root) if other.is_relative_to(own))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(files))).hexdigest()[:40]


def _imported_files(file: Path, root: Path) -> Iterator[Path]:
    """Finds imports by parsing the source, so that those inside functions count and a finished run loads no model."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # It is compiled, or else importing it will say what is wrong.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_of(root, alias.name)
        elif isinstance(node, ast.ImportFrom):
            folder = file.parents[node.level - 1] if 0 < node.level <= len(file.parents) else root
            for alias in node.names:
                yield from _files_of(folder, f"{node.module or ''}.{alias.name}")


def _files_of(folder: Path, module: str) -> Iterator[Path]:
    """Yields the files that run when `module` is imported from this folder: its packages' and its own."""
    for part in filter(None, module.split(".")):
        yield from filter(Path.is_file, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part
