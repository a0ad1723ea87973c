"""A file's bytes, with what the user said about reading them."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

import webencodings

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.corpus.columns import Columns, Role
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.file_names import file_name
from asrscore.metrics.corpus.transcript import Side
from asrscore.metrics.progress import stage

# --- from metrics.transcripts.decoding: Decodes the bytes of a file as text.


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


# --- from scripts.readers.options: What a user may say about how to read transcript files.

# A million utterances with both texts take about 250 MB.
MAX_MEGABYTES = 500
# What to do about ids that only one side has.
MISSING = ("error", "empty", "skip")


@dataclass(frozen=True)
class ReadOptions:
    """`asrscore.score_files` describes each."""

    format: str | None = None
    reference_format: str | None = None
    prediction_format: str | None = None
    columns: Columns = field(default_factory=Columns)
    language_column: str | None = None
    # Adds the columns of --id-pattern and --metadata, where one of them is the language column.
    add_columns: Callable[[Corpus], Corpus] | None = None
    sheet: str | None = None
    encoding: str = "utf-8"
    reference_encoding: str | None = None
    prediction_encoding: str | None = None
    utt2spk: str | None = None
    missing: str = "error"
    max_file_size: int = MAX_MEGABYTES

    def __post_init__(self) -> None:
        if self.missing not in MISSING:
            raise unknown("value of missing", self.missing, MISSING)
        if not isinstance(self.max_file_size, int):
            raise InputError(f"max_file_size must be a whole number of megabytes, not {self.max_file_size!r}.")

    @property
    def has_one_legacy_encoding(self) -> bool:
        """Such an encoding reads any bytes, so it gives no error on the side that it is wrong for."""
        is_unicode = self.encoding.lower().startswith("utf")
        return not (is_unicode or self.reference_encoding or self.prediction_encoding)

    def encoding_of(self, role: Role) -> str:
        """A file of pairs may take either side's."""
        reference = self.reference_encoding if role != "predictions" else None
        prediction = self.prediction_encoding if role != "references" else None
        if reference and prediction and reference != prediction:
            raise InputError("A file of pairs has one encoding. Give it with --encoding.")
        return reference or prediction or self.encoding


# --- from scripts.readers.source: A file's bytes, with what the user said about reading them.

STANDARD_INPUT = "-"
MEGABYTE = 1_000_000
# A row takes memory however short it is, so each counts as at least this many bytes.
ROW_BYTES = 100


class Note(NamedTuple):
    file: str
    text: str


@dataclass(frozen=True)
class Source:
    path: str
    role: Role
    format: str | None = None
    encoding: str = "utf-8"
    # Those that the user named.
    columns: Columns = field(default_factory=Columns)
    sheet: str | None = None
    max_megabytes: int = MAX_MEGABYTES
    # What the result must say of how the file was read. Copies of a source share the list.
    notes: list[Note] = field(default_factory=list, compare=False)
    # The places of times that were mended.
    bad_times: list[Note] = field(default_factory=list)

    @classmethod
    def of(cls, path: str, role: Role, options: ReadOptions, format: str | None) -> "Source":
        return cls(path, role, format, options.encoding_of(role), options.columns, options.sheet, options.max_file_size)

    @property
    def side(self) -> Side:
        """The side that the file holds. Pairs go by their references."""
        return "prediction" if self.role == "predictions" else "reference"

    @property
    def is_folder(self) -> bool:
        return self.path != STANDARD_INPUT and os.path.isdir(self.path)

    @property
    def name(self) -> str:
        return "Standard input" if self.path == STANDARD_INPUT else self.path

    @cached_property
    def data(self) -> bytes:
        """Unpacked, if it was gzipped."""
        try:
            if self.path == STANDARD_INPUT:
                if sys.stdin.isatty():  # Someone is typing.
                    stage(None)
                data = self._read(sys.stdin.buffer)
            else:
                with open(self.path, "rb") as file:
                    self.check_size(os.fstat(file.fileno()).st_size)
                    data = self._read(file)
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror}.") from None
        return self._unzip(data) if data.startswith(b"\x1f\x8b") else data

    @cached_property
    def text(self) -> str:
        """With every line end as \\n."""
        text = decode(self.data, self.name, self.encoding, self._encoding_flag)
        if "\0" in text:
            raise self.error(f"it holds NUL characters, so it is not text, or it needs {self._encoding_flag} utf-16.")
        text = with_plain_line_ends(text)
        self.check_size(text.count("\n") * ROW_BYTES)
        return text

    @cached_property
    def lines(self) -> list[str]:
        # Not splitlines, which also cuts at form feeds and U+2028 inside a transcript.
        return self.text.removesuffix("\n").split("\n") if self.text else []

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(cause, place=f"{self.name}, {place}" if place else self.name)

    def note(self, text: str) -> None:
        """Say in the result how the file was read. A folder's files that have the same text share one note."""
        self.notes.append(Note(file_name(self.name) or self.name, text))

    def warn(self, text: str) -> None:
        """A note that is a warning too, for what was left out or may be misread."""
        self.note(text)
        warn(f"{self.name}: {text}")

    def check_size(self, size: int) -> None:
        limit = self.max_megabytes * MEGABYTE
        if size > limit:
            raise self.error(
                f"it holds more than the limit of {self.max_megabytes:,} MB or {limit // ROW_BYTES:,} rows. "
                "Raise it with --max-file-size."
            )

    @property
    def _encoding_flag(self) -> str:
        """Not --encoding for one of two files: that would be applied to the other too."""
        return "--encoding" if self.role == "pairs" else f"--{self.side}-encoding"

    def _read(self, stream: BinaryIO) -> bytes:
        content = io.BytesIO()
        while chunk := stream.read(MEGABYTE):
            self.check_size(content.tell() + len(chunk))
            content.write(chunk)
        return content.getvalue()

    def _unzip(self, data: bytes) -> bytes:
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
                while file.read(MEGABYTE):  # Measured first, so that refusing it takes no memory.
                    self.check_size(file.tell())
                file.seek(0)
                return file.read()
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(f"the gzip file is damaged or cut short ({error}).") from None
