"""Finds the format of a text file from its content, where neither the user nor its name tells.

Ids must never be scored as words, nor words taken for ids. A file that could be either is refused, and the message
names the flag that settles it.
"""

import re
from itertools import islice

from asrscore.errors import InputError
from asrscore.metrics.corpus.file_names import file_name, recording_name
from asrscore.metrics.readers.ids import are_surely_ids, half_or_more, id_like, is_audio, may_be_ids, stem
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.delimited import header_names
from asrscore.metrics.readers.tables.layout import known_names
from asrscore.metrics.readers.text.dialogue import parsed_lines
from asrscore.metrics.readers.text.kaldi import split_at_ids
from asrscore.metrics.readers.timed.subtitles import subtitle_format
from asrscore.metrics.readers.whisper_streaming import may_be_from_server

_JSON = re.compile(r'\s*(?:\[\s*)*(?:\{\s*["\']|\[\s*["\[]|(?:\{\s*\}|\[\s*\])\s*\Z)')
"""
>>> [bool(_JSON.match(text)) for text in ('[{"id": 1', '["a"', ' {}', '[noise] so', '{ a / b }')]
[True, True, True, False, False]
"""
_SECONDS = r"-?\d+(?:\.\d*)?"
_CTM = re.compile(rf"\S+\s+\S+\s+(?:{_SECONDS}\s+{_SECONDS}|\*\s+\*)\s+\S+(?:\s+\S+){{0,3}}$")
"""
>>> [bool(_CTM.match(text)) for text in ('talk A 0.5 0.2 hello 0.9', 'talk A * * <ALT>', 'it is 5 past')]
[True, True, False]
"""
_STM = re.compile(rf"\S+\s+\S+\s+\S+\s+{_SECONDS}\s+{_SECONDS}(?:\s|$)")
"""
>>> [bool(_STM.match(text)) for text in ('talk A ann 0.5 2 hello', 'talk A 0.5 hello')]
[True, False]
"""
# Sphinx writes a score after the id.
_TRN = re.compile(r"\(\s*([^\s()]+)(\s+-\d+)?\s*\)$")
"""
>>> [bool(_TRN.search(text)) for text in ('hello (spk-1)', 'hello (spk-1 -4711)', 'so (he said)')]
[True, True, False]
"""
# How many lines are looked at.
_SAMPLE = 2000


class AmbiguousFormatError(InputError):
    """A file may be plain speech or another format, and only the user or the other side can tell."""


def detect(source: Source) -> str:
    """The name of the file's format. The formats that are easiest to be sure of are tried first."""
    if _JSON.match(source.text[:1000]):
        return "json"
    if name := subtitle_format(source):
        return name
    known = header_names(source)
    if source.role == "pairs" or any(count > 1 and _has_header(source, mark) for mark, count in known.items()):
        return "csv"
    sample = list(islice((line for line in source.lines if line.strip() and not line.startswith(";;")), _SAMPLE))
    lines = list(map(str.strip, sample))
    if not lines:
        return "text"
    if half_or_more([line for line in sample if "\t" in line], lines) and known["\t"]:
        return "tsv"
    if len(lines) > 1 and known_names(source, lines[:1]):
        raise ambiguous(source, f"{lines[0]!r} may be a header or an utterance", "csv")
    if may_be_from_server(lines):
        raise ambiguous(
            source, "the two numbers that begin each line may be milliseconds or speech", "whisper-streaming"
        )
    if _is_dialogue(source, lines):
        return "text"
    return _timed(source, lines) or _ids_last(source, lines) or _ids_first(source, lines) or "text"


def ambiguous(source: Source, cause: str, other: str) -> AmbiguousFormatError:
    """The error for a file that may be plain text or in the format `other`."""
    return AmbiguousFormatError(
        f"{cause}. Say --format {other} if it is the first, or --format text if each line is only speech "
        f"(--{source.side}-format for this file alone). If its lines hold anything else, take that out first.",
        place=source.name,
    )


def _has_header(source: Source, mark: str) -> bool:
    """Whether the line with the most column names between such marks is a table's header.

    A sentence may list two column names between its commas too. But it has a space after each comma, and other words as
    well.
    """
    lines = [line[:10_000] for line in islice(filter(str.strip, source.lines), _SAMPLE)]
    counts = [known_names(source, line.replace('"', "").split(mark)) for line in lines[:50]]
    position = counts.index(max(counts))
    cells = lines[position].split(mark)
    if mark in "\t|" or not all(cell.startswith(" ") for cell in cells[1:]):
        return True
    if position == 0 and (counts[0] == len(cells) or all(len(cell.split()) == 1 for cell in cells)):
        return True
    below = lines[position + 1 :]
    if half_or_more([line for line in below if line.count(mark) >= len(cells) - 1], below):
        raise ambiguous(source, f"{lines[position]!r:.80} may be a header or an utterance", "csv")
    return False


def _is_dialogue(source: Source, lines: list[str]) -> bool:
    """Whether many of the lines begin with speaker labels or time stamps, and they have no further columns."""
    parsed = [line for line in parsed_lines(lines, source.speaker_labels) if line]
    has_columns = half_or_more([line for line in parsed if "\t" in line[-1].text], parsed)
    return 4 * sum(line[0].opens_turn for line in parsed) >= len(parsed) and not has_columns


def _timed(source: Source, lines: list[str]) -> str | None:
    """Recognizes ctm and stm. Spoken digits fit their patterns too, so only times with a fraction are proof."""
    for name, pattern, start in (("ctm", _CTM, 2), ("stm", _STM, 3)):
        timed = [line.split()[: start + 2] for line in lines if pattern.match(line)]
        # An stm whose speaker is a number fits the ctm pattern, but has a time for its word.
        if name == "ctm" and all(_STM.match(line) and "." in line.split()[4] for line in lines):
            continue
        if half_or_more(timed, lines):
            repeats = len({tuple(fields[:2]) for fields in timed}) < len(timed)
            if repeats and any("." in fields[-2] and "." in fields[-1] for fields in timed):
                return name
            if all("." in fields[-1] for fields in timed) or (
                repeats and half_or_more(id_like(f[0] for f in timed), lines)
            ):
                raise ambiguous(source, "its lines may be timed words or segments, or speech", name)
    return None


def _ids_last(source: Source, lines: list[str]) -> str | None:
    """Recognizes trn, whose lines end with an id in parentheses."""
    endings = [found for line in lines if (found := _TRN.search(line[-500:]))]
    names = [found[1] for found in endings]
    # A score after the id, or other ids at the start of the lines, leave the format in doubt.
    has_rival = any(found[2] for found in endings) or are_surely_ids([line.split(maxsplit=1)[0] for line in lines])
    if len(names) == len(lines) and not has_rival and are_surely_ids(names):
        return "trn"
    # Remarks such as (laughs) have no digit, and repeat.
    marked = [name for name in names if re.search(r"[\d_]", name)]
    if half_or_more(marked, lines) or len(set(names)) == len(lines) > 2:
        raise ambiguous(source, f"({names[0]:.80}) at the end of a line may be an id or speech", "trn")
    edges = [words for line in lines if len(words := line.split()) > 1 and not id_like(words[:1])]
    if len(edges) == len(lines) > 1 and are_surely_ids([words[-1] for words in edges]):
        raise source.error("its lines seem to end with ids. Put those first or in parentheses, or say --format text.")
    return None


def _ids_first(source: Source, lines: list[str]) -> str | None:
    """Recognizes lines that begin with an id: tsv if a tab follows it, and otherwise kaldi."""
    spoken = [line for line in lines if len(line.split(maxsplit=1)) > 1]
    if half_or_more(tabbed := [line for line in spoken if "\t" in line], spoken):
        names = [line.split("\t")[0].strip('" ') for line in lines]
        if len(tabbed) == len(spoken) and all(" " not in n and (re.search(r"\d", n) or id_like([n])) for n in names):
            return "tsv"
        raise ambiguous(source, f"{names[0]!r:.80} before the tab may be an id or speech", "tsv")
    decimals = half_or_more([line for line in lines if re.match(r"\d+,\d", line)], lines)
    for mark in ",;|":
        names = [line.split(mark)[0].strip('"') for line in lines if mark in line]
        if len(names) == len(lines) and " " not in "".join(names) and may_be_ids(names) and not decimals:
            raise ambiguous(source, f"{names[0]!r:.80} before the {mark} may be an id or speech", "csv")
    if half_or_more(list(filter(_is_all_codes, lines)), lines):
        return None
    firsts = [line.split(maxsplit=1)[0] for line in lines]
    names = [name for name, _ in split_at_ids(lines)]
    is_kaldis = file_name(source.path) == "text" and len(set(firsts)) == len(firsts)
    if (len(names) > 1 and all(map(is_audio, names))) or (spoken and are_surely_ids(firsts)):
        return "kaldi"
    if spoken and is_kaldis and half_or_more(id_like(firsts), firsts):
        return "kaldi"
    # A list of numbers is speech, but a list of codes may be ids whose transcripts are empty.
    has_texts = half_or_more(spoken, lines)
    is_own_name = firsts == [recording_name(source.path)] and not firsts[0].isalpha()
    if (has_texts and (is_kaldis or is_own_name or may_be_ids(names))) or 2 * len(id_like(firsts)) > len(firsts) > 1:
        example = next(iter(id_like(firsts)), names[0])
        raise ambiguous(source, f"{example!r:.80} at the start of a line may be an id or a word", "kaldi")
    return None


def _is_all_codes(line: str) -> bool:
    """In made-up text such as "w1 w2 w3", the first word is no more an id than the others."""
    words = line.split(maxsplit=3)[:3]
    return len(words) > 1 and len(set(map(stem, words))) == 1 and id_like(words) == words
