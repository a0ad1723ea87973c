"""The file that --output names. Predictions are appended to it as JSON Lines, so that a killed run can resume."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from asrscore.errors import InputError
from asrscore.scripts.benchmark.request import CHUNK_COLUMNS
from asrscore.scripts.writing import write_text

# Later versions may only add keys, and must still read this one.
RUN_FORMAT = 1
_LINE_START = b'{"id": '
# All that a run writes of a clip that it cannot read.
_KEYS_OF_UNREAD = {"id", "reference", "prediction", "split", "duration", "speaker", "audio", "error", *CHUNK_COLUMNS}

# One line of the file.
Entry = dict[str, Any]
# A split's name, and an id in it.
Key = tuple[str, str]


def key_of(entry: Entry) -> Key:
    return entry["split"], entry["id"]


class PredictionFile:
    """Every line holds the run's settings, so the file needs no header, and any part of it says where it is from."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self._path = path
        self._run = {"format_version": RUN_FORMAT, **settings}

    @contextmanager
    def resumed(self) -> Iterator[dict[Key, Entry]]:
        """Locks the file and yields its finished rows. Unreadable clips are left out, so that they are tried again."""
        from filelock import FileLock, Timeout

        if self._path.exists() and not self._path.is_file():
            raise InputError(f"--output {self._path} must be a regular file, so that the run can resume.")
        target = self._path.resolve()
        lock = target.with_name(f".{target.name}.lock")
        try:
            held = FileLock(lock).acquire(timeout=0)
        except Timeout:
            raise InputError(f"Another run is writing {self._path}. Wait for it, or choose another --output.") from None
        with held:
            try:
                yield self._finished()
            finally:
                if os.name == "posix":  # Elsewhere an open file cannot be removed, and filelock does it after.
                    lock.unlink(missing_ok=True)

    def append(self, entries: Iterable[Entry]) -> None:
        with self._path.open("ab") as file:
            file.write(self._text(entries).encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())

    def rewrite(self, entries: Iterable[Entry]) -> None:
        write_text(self._path, self._text(entries))

    def _text(self, entries: Iterable[Entry]) -> str:
        return "".join(
            json.dumps(entry | {"run": self._run}, ensure_ascii=False, default=str) + "\n" for entry in entries
        )

    def _finished(self) -> dict[Key, Entry]:
        """These are written back with any edits. Other lines are not, so they must hold nothing of the user's."""
        finished: dict[Key, Entry] = {}
        for number, entry in self._read():
            if "error" in entry and (entry["prediction"] or entry.keys() - _KEYS_OF_UNREAD):
                raise InputError(
                    f"{self._path}, line {number}: the line was edited, and trying its clip again would replace it. "
                    'To keep it as it is, remove its "error". Otherwise delete the line.'
                )
            if "error" not in entry and finished.setdefault(key_of(entry), entry) != entry:
                raise InputError(
                    f"{self._path}, line {number}: another line has the clip {entry['id']!r} too. Delete one of them."
                )
        return finished

    def _read(self) -> Iterator[tuple[int, Entry]]:
        lines = self._path.read_bytes().split(b"\n") if self._path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                cut_short = number == len(lines) and _LINE_START.startswith(line[: len(_LINE_START)])
                if cut_short or not line.strip():
                    continue
                entry = None
            yield number, self._checked(entry, number)

    def _checked(self, entry: Any, number: int) -> Entry:
        run = entry.pop("run", None) if isinstance(entry, dict) else None
        if not isinstance(run, dict) or not all(isinstance(entry.get(k), str) for k in ("id", "split", "prediction")):
            raise InputError(
                f"{self._path}, line {number}: this is not a line that asrscore benchmark wrote, so the run "
                "cannot resume. Choose another --output."
            )
        changed = [f"{k} {run.get(k)!r:.200}, not {value!r}" for k, value in self._run.items() if run.get(k) != value]
        if changed:
            raise InputError(
                f"{self._path} was begun with other settings: {'; '.join(changed)}. "
                "Use those settings to resume it, or choose another --output."
            )
        return dict(entry)
