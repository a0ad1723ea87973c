"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from asrscore.normalizers.errors import InputError


def check_outputs(outputs: Mapping[str, str], inputs: Sequence[str]) -> None:
    """Refuse an output that cannot be written, or that would replace another file in use. Outputs are by flag."""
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


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` once the block ends without error."""
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device is written to, never replaced.
        yield Path(path)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".asrscore-{os.urandom(8).hex()}.tmp")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if os.path.exists(draft):
            draft.unlink()


def write_text(path: str | Path, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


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
