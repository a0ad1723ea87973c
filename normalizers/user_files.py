"""Names a user's language file by its path and its digest, so that an edited file is never taken for the old one."""

import re
from pathlib import Path

from asrscore.normalizers.custom import digest
from asrscore.normalizers.errors import InputError

_NAME = re.compile(r".+\.toml(?:@[0-9a-f]{10})?", re.IGNORECASE)


def is_language_file(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def pinned(name: str) -> str:
    """Adds the file's digest to its path, unless the name has it already."""
    return f"{name}@{digest(_read(name))}" if name.lower().endswith(".toml") else name


def text_of(pinned_name: str) -> tuple[str, str]:
    """Returns the file's path and its text."""
    path, _, expected = pinned_name.rpartition("@")
    text = _read(path)
    if digest(text) != expected:
        raise InputError("This language file has changed since the normalizer was made. Make it again.", source=path)
    return path, text


def _read(path: str) -> str:
    try:
        return Path(path).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read this language file: {error.strerror}.", source=path) from None
    except UnicodeDecodeError:
        raise InputError("A language file must be UTF-8. Save it as that.", source=path) from None
