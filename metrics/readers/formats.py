"""The table of formats, and the choice of a file's format. docs/adding-a-format.md starts here.

The readers were checked against:

- Real files: nlp (Earnings-21), long textgrid and SegLST (PriMock57), trn, stm and ctm (NIST), plain srt and vtt, and
  LibriSpeech.
- Other programs' samples and writers: ttml (pycaption 2.3, pysubs2 1.8 and ttconv 1.2), ass and highlights (stable-ts
  2.19), sbv (webvtt-py 0.6), trs (Transcriber 1.5.1), eaf (pympi-ling 1.71) and the types of Lhotse 1.33.
- Only model-written samples: recogs, whisper-streaming, fleurs, mls, Common Voice Spontaneous, cha, docx, short
  textgrid, merged cells, exports of meetings, growing captions, and the advice on queries.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from asrscore.metrics.corpus.file_names import named_format
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers import whisper_streaming, word
from asrscore.metrics.readers.detection import detect
from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import ZIP_START, Source
from asrscore.metrics.readers.tables import releases
from asrscore.metrics.readers.tables.delimited import read_csv, read_tsv
from asrscore.metrics.readers.tables.parquet import read_parquet
from asrscore.metrics.readers.tables.xlsx import read_xlsx
from asrscore.metrics.readers.text import icefall, kaldi, plain, trn
from asrscore.metrics.readers.timed import chat, ctm, elan, rev_nlp, rttm, stm, subtitles, textgrid, transcriber, ttml
from asrscore.metrics.readers.timed.xml_files import root_name


@dataclass(frozen=True)
class Format:
    read: Callable[[Source], list[Row]]
    # Whether one file can hold both the references and the predictions.
    holds_pairs: bool = False
    # Tells from its content that a file is surely in this format, whatever its name.
    claims: Callable[[Source], bool] | None = None
    # Whether braces in its texts are sclite's alternations.
    has_alternations: bool = False
    # Whether its rows are texts as someone typed them, any of which may be a conversation.
    has_cells: bool = False


# The keys are the values of --format. FORMAT_BY_ENDING in metrics/corpus/file_names.py has their file endings.
FORMATS = {
    "jsonl": Format(read_json, holds_pairs=True, has_cells=True),
    "json": Format(read_json, holds_pairs=True, has_cells=True),
    "csv": Format(read_csv, holds_pairs=True, has_cells=True),
    "tsv": Format(read_tsv, holds_pairs=True, has_cells=True),
    "xlsx": Format(read_xlsx, holds_pairs=True, has_cells=True),
    "parquet": Format(read_parquet, holds_pairs=True, has_cells=True),
    "eaf": Format(elan.read_elan),
    "trs": Format(transcriber.read_transcriber),
    "cha": Format(chat.read_chat, claims=chat.is_chat),
    "recogs": Format(icefall.read_recogs, holds_pairs=True, claims=icefall.is_recogs),
    "nlp": Format(rev_nlp.read_nlp, claims=rev_nlp.is_nlp),
    "textgrid": Format(textgrid.read_textgrid, claims=textgrid.is_textgrid),
    "fleurs": Format(releases.read_fleurs, claims=releases.is_fleurs),
    "mls": Format(releases.read_mls, claims=releases.is_mls),
    "whisper-streaming": Format(
        whisper_streaming.read_whisper_streaming, claims=whisper_streaming.is_whisper_streaming
    ),
    "text": Format(plain.read_text),
    "document": Format(plain.read_document),
    "docx": Format(word.read_docx),
    "kaldi": Format(kaldi.read_kaldi, has_cells=True),
    "trn": Format(trn.read_trn, has_alternations=True),
    "stm": Format(stm.read_stm, has_alternations=True),
    "ctm": Format(ctm.read_ctm),
    "rttm": Format(rttm.read_rttm, claims=rttm.is_rttm),
    "srt": Format(subtitles.read_subtitles),
    "vtt": Format(subtitles.read_subtitles),
    "sbv": Format(subtitles.read_subtitles),
    "ass": Format(subtitles.read_subtitles),
    "ttml": Format(subtitles.read_subtitles),
    # Subtitles in any of those formats, whose repeated text was said once or each time.
    "roll-up": Format(subtitles.read_subtitles),
    "pop-on": Format(subtitles.read_subtitles),
}

_FIRST_BYTES = {ZIP_START: "xlsx", b"PAR1\x15": "parquet"}
_XML_ROOTS = {elan.ROOT: "eaf", transcriber.ROOT: "trs", ttml.ROOT: "ttml"}
# --format text or document is not meant for these, which may lie in a folder beside plain text.
_NEVER_PLAIN = ("docx", "eaf", "trs", "ttml", "cha", "nlp", "textgrid", "rttm")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# If these were read as lines of speech, their markup would count as words.
_MARKED_UP = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:\{\\rtf|%PDF-|<\?xml|<!doctype|<html)")
r"""
>>> [bool(_MARKED_UP.match(text)) for text in (b'%PDF-1.7', b' <?xml ', b'{\\rtf1', b'<unk> so')]
[True, True, True, False]
"""


def format_of(source: Source) -> str:
    """The format that the user named, or else the one that the file's start, its name or its text shows."""
    if source.data.startswith(_OLD_OFFICE):
        raise source.error("it is an old or password-protected Office file. Save it as xlsx, docx or CSV.")
    if source.format in ("text", "document") and (evident := _evident(source) or _claimed(source)) in _NEVER_PLAIN:
        source.note(f"It is in the format {evident}, and was read so.")
        name = evident
    elif source.format == "document" and source.role != "pairs" and (table := table_format(source)):
        name = table  # Its header and its other columns are no speech. Its rows are joined once they are read.
    else:
        name = source.format or _evident(source) or _of_text(source)
    if source.queries and FORMATS[name].read is not read_json:
        raise source.error(f"it is read as {name}, and --{next(iter(source.queries))}-query is only for JSON.")
    if source.role == "pairs" and not FORMATS[name].holds_pairs:
        raise source.error(f"a {name} file holds one side only. Give --references and --predictions.")
    return name


def table_format(source: Source) -> str | None:
    """The format of a file whose name says that it is JSON or another table."""
    name = named_format(source.path)
    if name in ("json", "jsonl"):
        return "json" if source.text.lstrip().startswith(("[", "{")) else None
    return name if name and FORMATS[name].holds_pairs else None


def _evident(source: Source) -> str | None:
    """The format that the file's bytes show, before they are decoded."""
    if word.is_docx(source):
        return "docx"
    binary = next((name for start, name in _FIRST_BYTES.items() if source.data.startswith(start)), None)
    return binary or _XML_ROOTS.get(root_name(source))


def _of_text(source: Source) -> str:
    if _MARKED_UP.match(source.data):
        raise source.error("it is RTF, PDF, HTML or XML. Save its transcripts as plain text or CSV.")
    return _claimed(source) or named_format(source.path) or detect(source)


def _claimed(source: Source) -> str | None:
    if named_format(source.path) in ("xlsx", "parquet", "docx"):  # Even a damaged one must not be decoded as text.
        return None
    return next((name for name, format in FORMATS.items() if format.claims and format.claims(source)), None)
