"""Decodes the bytes of a file as text."""

import codecs
from pathlib import Path

import webencodings

from asrscore.normalizers.errors import InputError


def decode(data: bytes, source: str, encoding: str = "utf-8", flag: str = "--encoding") -> str:
    """A byte-order mark (UTF-8 or UTF-16) overrides `encoding`."""
    try:
        text: str = webencodings.decode(data, _named(encoding), errors="strict")[0]
    except UnicodeError:
        raise InputError(f"{source} is not {encoding} text. Name its encoding with {flag}.") from None
    return text


def with_plain_line_ends(text: str) -> str:
    """Python's csv module on Windows doubles the \\r. Files that were concatenated keep each one's byte-order mark."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


def read_list(path: str, encoding: str = "utf-8") -> list[str]:
    """A file with one entry a line."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path} as a list with one entry a line: {error.strerror}.") from None
    return [line.strip() for line in decode(data, path, encoding).splitlines() if line.strip()]


def _named(encoding: str) -> object:
    """By the web's name for it, or Python's, such as latin-1 or cp932."""
    try:
        if known := webencodings.lookup(encoding):
            return known
        "a".encode(encoding)  # Refuses the codecs that are not for text, such as zlib.
        return webencodings.Encoding(encoding, codecs.lookup(encoding))
    except (LookupError, ValueError):
        raise InputError(f"Unknown --encoding {encoding!r}. Try utf-8, utf-16, windows-1252 or gbk.") from None
