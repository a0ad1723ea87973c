"""Kaldi's text format, which LibriSpeech has too: each line is an id and then its transcript."""

import os
import re
from collections.abc import Collection

from asrscore.metrics.corpus.file_names import AUDIO_ENDINGS, is_librispeech
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.ids import half_or_more, id_like, is_audio
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import names_ids, names_transcripts

_AUDIO = "|".join(sorted(map(re.escape, AUDIO_ENDINGS)))
# An id may hold spaces if an audio ending, a tab or a colon shows where it ends. The likeliest comes first.
_SEPARATED = (
    re.compile(rf"(?i)([^\t]{{1,300}}?(?:{_AUDIO}))(?: ?[:：]\s*|\s+|$)"),
    re.compile(r"([^\t]{1,300}?):? ?\t\s*"),
    re.compile(r"([^\t]{1,300}?) ?(?::\s+|:$|：\s*)"),
)
r"""
>>> [pattern.match(line)[1] for pattern, line in zip(_SEPARATED, ('My take.wav hi', 'Take 1\thi', 'Take 1: hi'))]
['My take.wav', 'Take 1', 'Take 1']
"""
_AFTER_ID = re.compile(r"[\s:：,|;]|$")
_SEPARATOR = re.compile(r"\s*(?:([,|;])|[:：])?\s*")


def read_kaldi(source: Source) -> list[Row]:
    """A line with only an id is an empty transcript."""
    entries = split_at_ids([line for line in source.lines if line.strip()])
    if entries and names_ids(entries[0][0]) and names_transcripts(source, entries[0][1]):
        del entries[0]  # A header.
    if any(" " in name for name, _ in entries):
        source.note("Its ids hold spaces: each was read up to its tab, colon or audio ending.")
    folder = os.path.dirname(os.path.abspath(source.path)) if is_librispeech(source.path) else None
    return [
        Row.of_side(source.side, Transcript(text), name, _librispeech_metadata(name, folder) if folder else None)
        for name, text in entries
    ]


def _librispeech_metadata(name: str, folder: str) -> dict[str, str]:
    return {"speaker": name.split("-")[0], "audio": os.path.join(folder, f"{name}.flac")}


def split_at_ids(lines: list[str]) -> list[tuple[str, str]]:
    """Splits each line into its id and its text. The id is the first word, unless every line shows a longer one.

    >>> split_at_ids(["Take 1: go on", "Take 2:"]), split_at_ids(["u1 he said: go", "u2 she said: no"])
    ([('Take 1', 'go on'), ('Take 2', '')], [('u1', 'he said: go'), ('u2', 'she said: no')])
    """
    entries = [(first, "".join(rest)) for first, *rest in (line.split(maxsplit=1) for line in lines)]
    firsts = [first for first, _ in entries]
    are_ids = len(set(firsts)) == len(firsts) and all(first.isdigit() or id_like([first]) for first in firsts)
    for pattern in _SEPARATED:
        if all(pattern.match(line.lstrip()) for line in lines):
            matches = filter(None, (pattern.match(line.lstrip()) for line in lines))
            separated = [(found[1].strip(), found.string[found.end() :]) for found in matches]
            if not are_ids or all(is_audio(name) and len(name.split()) < 4 for name, _ in separated):
                return separated
    return entries


def read_by_known_ids(source: Source, ids: Collection[str]) -> list[Row] | None:
    """Reads a file whose lines mostly begin with the other side's ids, each with another. None for any other file."""
    known = set(ids)
    longest = max(map(len, known), default=0)
    after_id: dict[str, str] = {}
    for line in filter(None, map(str.strip, source.lines)):
        ends = [found.start() for found in _AFTER_ID.finditer(line[: longest + 1])]
        name = next((line[:end] for end in reversed(ends) if end and line[:end] in known), _AFTER_ID.split(line, 1)[0])
        if not name or name in after_id:
            return None
        after_id[name] = line[len(name) :]
    if 2 * len(known.intersection(after_id)) <= min(len(after_id), len(known)):
        return None
    # LJSpeech has two texts after each id, and a table may have any other columns.
    if all(rest.count("|") > 1 for rest in after_id.values()) or all(
        "\t" in rest.strip() for rest in after_id.values()
    ):
        return None
    texts = {name: _text_after_id(rest) for name, rest in after_id.items()}
    # A recording may be named after the word said in it, so ids that look like words need other words after them.
    spoken = list(filter(None, texts.values()))
    if not id_like(texts) and (len(spoken) < 2 or not half_or_more(spoken, texts)):
        return None
    return [Row.of_side(source.side, Transcript(text), name) for name, text in texts.items()]


def _text_after_id(rest: str) -> str:
    separator = _SEPARATOR.match(rest)
    text = rest[separator.end() :] if separator else rest
    if separator and separator[1] and len(text) > 1 and text[0] == text[-1] == '"':  # A quoted cell.
        return text[1:-1].replace('""', '"')
    return text
