"""Opens a file for every reader: its bytes, text and lines, within a size limit and as the user's options say."""

import codecs
import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import BinaryIO, NamedTuple

import webencodings

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.corpus.columns import Columns, Role
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.file_names import file_name
from asrscore.metrics.corpus.transcript import Side
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.guesses import Guess

STANDARD_INPUT = "-"
ZIP_START = b"PK\x03\x04"
MEGABYTE = 1_000_000
# A million utterances with both texts take about 250 MB.
MAX_MEGABYTES = 500
# A row takes memory however short it is, so each counts as at least this many bytes.
ROW_BYTES = 100
# What to do about ids that only one side has.
MISSING = ("error", "empty", "skip")


@dataclass(frozen=True)
class ReadOptions:
    """What a user may say about how to read transcript files. `asrscore.score_files` describes each option."""

    format: str | None = None
    reference_format: str | None = None
    prediction_format: str | None = None
    columns: Columns = field(default_factory=Columns)
    reference_query: str | None = None
    prediction_query: str | None = None
    language_column: str | None = None
    # Adds the columns of --id-pattern and --metadata, where one of them is the language column.
    add_columns: Callable[[Corpus], Corpus] | None = None
    speaker_labels: bool | None = None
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
        if not isinstance(self.speaker_labels, bool | None):
            raise InputError(f"speaker_labels must be True, False or None, not {self.speaker_labels!r}.")
        if not isinstance(self.max_file_size, int):
            raise InputError(f"max_file_size must be a whole number of megabytes, not {self.max_file_size!r}.")

    @property
    def has_one_legacy_encoding(self) -> bool:
        """Whether both sides share an encoding such as windows-1252, which gives no error where it is wrong."""
        is_unicode = self.encoding.lower().startswith("utf")
        return not (is_unicode or self.reference_encoding or self.prediction_encoding)

    def encoding_of(self, role: Role) -> str:
        """The encoding of a file in this role. A file of pairs may take either side's."""
        reference = self.reference_encoding if role != "predictions" else None
        prediction = self.prediction_encoding if role != "references" else None
        if reference and prediction and reference != prediction:
            raise InputError("A file of pairs has one encoding. Give it with --encoding.")
        return reference or prediction or self.encoding

    def queries_of(self, role: Role) -> dict[Side, str]:
        """The queries for the sides that a file in this role holds."""
        queries: dict[Side, str] = {}
        if self.reference_query and role != "predictions":
            queries["reference"] = self.reference_query
        if self.prediction_query and role != "references":
            queries["prediction"] = self.prediction_query
        return queries


class Note(NamedTuple):
    file: str
    text: str


@dataclass(frozen=True)
class Source:
    """A file or a folder to read. It also collects the notes that its reader makes."""

    path: str
    role: Role
    format: str | None = None
    encoding: str = "utf-8"
    # The columns that the user named.
    columns: Columns = field(default_factory=Columns)
    sheet: str | None = None
    max_megabytes: int = MAX_MEGABYTES
    # The JMESPath expression that the user gave for each side that the file holds.
    queries: Mapping[Side, str] = field(default_factory=dict)
    # Whether names before colons are speakers, if the user said so.
    speaker_labels: bool | None = None
    # What the result must say of how the file was read. Copies of a source share the list.
    notes: list[Note] = field(default_factory=list, compare=False)
    # What the other side may yet speak against, in how the text was read.
    guesses: list[Guess] = field(default_factory=list, compare=False)
    # The lines of each file that were taken for plain speech only because no other format fits, by its path.
    plain_lines: dict[str, list[str]] = field(default_factory=dict, compare=False)
    # The places of times that were mended.
    bad_times: list[Note] = field(default_factory=list)

    @classmethod
    def of(cls, path: str, role: Role, options: ReadOptions, format: str | None) -> "Source":
        return cls(
            path,
            role,
            format,
            encoding=options.encoding_of(role),
            columns=options.columns,
            sheet=options.sheet,
            max_megabytes=options.max_file_size,
            queries=options.queries_of(role),
            speaker_labels=options.speaker_labels,
        )

    @property
    def side(self) -> Side:
        """The side that the file holds. For a file of pairs, this is the reference."""
        return "prediction" if self.role == "predictions" else "reference"

    @property
    def is_folder(self) -> bool:
        return self.path != STANDARD_INPUT and os.path.isdir(self.path)

    @property
    def name(self) -> str:
        return "Standard input" if self.path == STANDARD_INPUT else self.path

    @cached_property
    def data(self) -> bytes:
        """The file's bytes, unpacked if it was gzipped."""
        data = self._stored_bytes()
        return self._unzip(data) if data.startswith(b"\x1f\x8b") else data

    @cached_property
    def text(self) -> str:
        """The decoded file, with every line end as \\n."""
        text = self._decode(self.data)
        # Python's csv module on Windows doubles the \r. Files that were concatenated keep each one's byte-order mark.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
        self.check_size(text.count("\n") * ROW_BYTES)
        return text

    @property
    def lines(self) -> list[str]:
        """Cut anew for each call: kept, the lines would take twice as much memory as the text."""
        # Not splitlines, which also cuts at form feeds and U+2028 inside a transcript.
        return self.text.removesuffix("\n").split("\n") if self.text else []

    def holding(self, text: str) -> "Source":
        """The same file, for a format that has taken this text out of its bytes."""
        copy = replace(self)
        vars(copy)["text"] = text
        return copy

    def each_line(self) -> Iterator[str]:
        """The same lines one at a time, for a reader that need not hold them all."""
        return (line[0].removesuffix("\n") for line in re.finditer(r".*\n|.+", self.text))

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(cause, place=f"{self.name}, {place}" if place else self.name)

    def note(self, text: str) -> None:
        """Say in the result how the file was read. A folder's files that have the same text share one note."""
        self.notes.append(Note(file_name(self.name) or self.name, text))

    def warn(self, text: str) -> None:
        """Make a note that is also a warning, for what was left out or may be misread."""
        self.note(text)
        warn(f"{self.name}: {text}")

    def forget_reading(self) -> None:
        """Drops all that a reader has recorded, so that another can read the file."""
        for record in (self.notes, self.guesses, self.plain_lines, self.bad_times):
            record.clear()

    def check_size(self, size: int) -> None:
        limit = self.max_megabytes * MEGABYTE
        if size > limit:
            raise self.error(
                f"it holds more than the limit of {self.max_megabytes:,} MB or {limit // ROW_BYTES:,} rows. "
                "Raise it with --max-file-size."
            )

    def check_zip_size(self) -> None:
        """For the files of Office, before a library unpacks them. zipfile never reads past a member's stated size."""
        self.check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(self.data)).infolist()))

    def _stored_bytes(self) -> bytes:
        try:
            if self.path == STANDARD_INPUT:
                if sys.stdin.isatty():  # Someone is typing, so the progress line must leave the terminal alone.
                    stage(None)
                return self._read(sys.stdin.buffer)
            with open(self.path, "rb") as file:
                self.check_size(os.fstat(file.fileno()).st_size)
                return self._read(file)
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror}.") from None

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

    def _decode(self, data: bytes) -> str:
        # For one of two files, --encoding would be bad advice, since it applies to the other too.
        flag = "--encoding" if self.role == "pairs" else f"--{self.side}-encoding"
        text = decode(data, self.name, self.encoding, flag)
        if "\0" in text:
            raise self.error(f"it holds NUL characters, so it is not text, or it needs {flag} utf-16.")
        return text


def decode(data: bytes, source: str, encoding: str = "utf-8", flag: str = "--encoding") -> str:
    """The bytes as text. A byte-order mark (UTF-8 or UTF-16) overrides `encoding`. `source` names the file."""
    try:
        text: str = webencodings.decode(data, _encoding_named(encoding), errors="strict")[0]
    except UnicodeError:
        raise InputError(f"{source} is not {encoding} text. Name its encoding with {flag}.") from None
    return text


def _encoding_named(encoding: str) -> object:
    """The encoding with this name on the web, or else in Python, such as latin-1 or cp932."""
    try:
        if known := webencodings.lookup(encoding):
            return known
        "a".encode(encoding)  # Refuses the codecs that are not for text, such as zlib.
        return webencodings.Encoding(encoding, codecs.lookup(encoding))
    except (LookupError, ValueError):
        raise InputError(f"Unknown --encoding {encoding!r}. Try utf-8, utf-16, windows-1252 or gbk.") from None
