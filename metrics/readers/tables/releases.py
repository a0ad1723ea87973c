"""The files in which FLEURS, Multilingual LibriSpeech and Common Voice Spontaneous are released."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from asrscore.metrics.corpus.file_names import file_name, is_librispeech, recording_name
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import Cells
from asrscore.metrics.readers.tables.rows import rows_from_cells

# FLEURS's tables have no header. The first column numbers the sentence, which several people read.
_FLEURS_COLUMNS = ("sentence_id", "file_name", "raw_transcription", "transcription", "letters", "num_samples", "gender")
_FLEURS_RATE = 16_000
_FLEURS_LINE = re.compile(r"\d+\t\d+\.wav(?:\t[^\t\n]*){3}\t\d+\t[A-Z]+\s*$", re.MULTILINE)
r"""
>>> bool(_FLEURS_LINE.match("7\t11.wav\tOui.\toui\to u i |\t32000\tMALE"))
True
"""
_MLS_ID = re.compile(r"(?P<speaker>\d+)_(?P<book>\d+)_\d+")
_SPONTANEOUS_TABLE = re.compile(r"ss-corpus-.+\.tsv")


def release_transcripts(paths: list[str]) -> list[str]:
    """Of the files in a corpus's folder, those that hold its transcripts. Empty for any other folder."""
    present = set(paths)
    return [
        path
        for path in paths
        if is_librispeech(path)
        or is_spontaneous(path)
        or (
            file_name(path) == "transcripts.txt"
            and path.removesuffix(os.path.basename(path)) + "segments.txt" in present
        )
    ]


def is_spontaneous(path: str) -> bool:
    return bool(_SPONTANEOUS_TABLE.fullmatch(file_name(path)))


def is_fleurs(source: Source) -> bool:
    return bool(_FLEURS_LINE.match(source.text[:100_000].lstrip()))


def read_fleurs(source: Source) -> list[Row]:
    """The audio of test.tsv is in audio/test/ beside it."""
    named = source.columns
    columns = replace(named, reference=named.reference or "raw_transcription", id=named.id or "file_name")
    names = [*(name for name in _FLEURS_COLUMNS if name != "letters"), "audio_path", "duration"]
    return rows_from_cells(replace(source, columns=columns), names, _fleurs_lines(source))


def _fleurs_lines(source: Source) -> Iterator[tuple[str, Cells]]:
    for number, line in enumerate(source.lines, 1):
        if not line.strip():
            continue
        if not _FLEURS_LINE.match(line):
            raise source.error(f"a line of FLEURS has the fields {', '.join(_FLEURS_COLUMNS)}.", f"line {number}")
        cells = dict(zip(_FLEURS_COLUMNS, line.rstrip().split("\t"), strict=True))
        del cells["letters"]
        audio = os.path.join("audio", recording_name(source.path), cells["file_name"])
        yield f"line {number}", {**cells, "audio_path": audio, "duration": float(cells["num_samples"]) / _FLEURS_RATE}


def is_mls(source: Source) -> bool:
    return file_name(source.path) == "transcripts.txt" and bool(
        _MLS_ID.fullmatch(source.text[:100].lstrip().split("\t")[0])
    )


def read_mls(source: Source) -> list[Row]:
    """The audio is in audio/SPEAKER/BOOK/ beside it, as FLAC or Opus."""
    rows = []
    for number, line in enumerate(source.lines, 1):
        if not line.strip():
            continue
        name, text = (*line.split(maxsplit=1), "")[:2]
        if not (parts := _MLS_ID.fullmatch(name)) or "\t" in text.strip():
            raise source.error("a line of MLS is an id such as 11_22_000000, a tab and a text.", f"line {number}")
        stem = os.path.join(os.path.dirname(os.path.abspath(source.path)), "audio", *parts.groups(), name)
        audio = f"{stem}.opus" if os.path.exists(f"{stem}.opus") else f"{stem}.flac"
        rows.append(Row.of_side(source.side, Transcript(text), name, {"speaker": parts["speaker"], "audio": audio}))
    return rows
