"""Finds the format of a text file from its content, where neither the user nor its name tells.

Ids must never be scored as words, nor words taken for ids. A file that could be either is refused, and the message
names the flag that settles it.
"""

import re
from itertools import islice

import regex

from asrscore.errors import InputError
from asrscore.metrics.corpus.file_names import file_name, recording_name
from asrscore.metrics.readers.ids import (
    MANY_LINES,
    are_surely_ids,
    half_or_more,
    id_like,
    is_audio,
    is_numbering,
    is_one_name,
)
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.delimited import header_names
from asrscore.metrics.readers.tables.layout import known_names
from asrscore.metrics.readers.text.dialogue import parsed_lines
from asrscore.metrics.readers.text.kaldi import split_at_ids
from asrscore.metrics.readers.timed.subtitles import subtitle_format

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
_BARE_ID_LAST = re.compile(r"\s(?:[^\W_]+_\w*\d|(?i:utt)\d+|\d+-\d+-0\d+)$")
"""
>>> [bool(_BARE_ID_LAST.search(text)) for text in ('hello spk_1', 'hello 61-70970-0000', 'room 101')]
[True, True, False]
"""
_NUMBERED_NAME = regex.compile(r"\p{L}[\p{L}\p{M}_.-]{0,40}\d+[:：]?")
"""
>>> [bool(_NUMBERED_NAME.fullmatch(text)) for text in ('José-01', '录音1', 'वक्ता-2:', '2008年')]
[True, True, True, False]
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
    if _is_dialogue(lines):
        return "text"
    if name := _timed(source, lines) or _ids_last(source, lines):
        return name
    if half_or_more(list(filter(_is_all_codes, lines)), lines):
        return "text"
    end_with_ids = len(lines) > 1 and all(_BARE_ID_LAST.search(line[-500:]) for line in lines)
    if end_with_ids and not id_like(lines[0].split()[:1]):
        raise source.error("its lines seem to end with ids. Put those first or in parentheses, or say --format text.")
    return _ids_first(source, lines) or "text"


def ambiguous(source: Source, cause: str, other: str) -> AmbiguousFormatError:
    """The error for a file that may be plain text or in the format `other`."""
    return AmbiguousFormatError(
        f"{cause}. Say --format {other} if it is the first, or --format text if each line is only speech "
        f"(--{source.side}-format for this file alone).",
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


def _is_dialogue(lines: list[str]) -> bool:
    """Whether the lines begin with speaker labels or time stamps, and have no further columns."""
    parsed = [line for line in parsed_lines(lines) if line]
    marked = [line for line in parsed if line[0].speaker or line[0].start is not None]
    has_headers = any(not line[0].text for line in marked) and 4 * len(marked) >= len(parsed)
    has_columns = half_or_more([line for line in parsed if "\t" in line[-1].text], parsed)
    return (has_headers or half_or_more(marked, parsed)) and not has_columns


def _is_all_codes(line: str) -> bool:
    """In made-up text such as "w1 w2 w3", the first word is no more an id than the others."""
    words = line.split(maxsplit=3)[:3]
    return len(words) > 1 and "\t" not in line and len({_stem(word) for word in words}) == 1 and id_like(words) == words


def _stem(name: str) -> str:
    return re.sub(r"\d+", "", name)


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
    varied = len(set(id_like(names))) * 2 > len(names) > 1
    if len(names) == len(lines) and not has_rival and (varied or are_surely_ids(names)):
        return "trn"
    # Remarks such as (laughs) have no digit, and repeat.
    marked = [name for name in names if re.search(r"[\d_]", name)]
    if half_or_more(marked, lines) or len(set(names)) == len(lines) > 2:
        raise ambiguous(source, f"({names[0]:.80}) at the end of a line may be an id or speech", "trn")
    return None


def _ids_first(source: Source, lines: list[str]) -> str | None:
    """Recognizes lines that begin with an id: tsv if a tab follows it, and otherwise kaldi."""
    firsts = [line.split(maxsplit=1)[0] for line in lines]
    spoken = [line for line, first in zip(lines, firsts, strict=True) if line != first]
    tabbed = [line for line in spoken if "\t" in line]
    if half_or_more(tabbed, spoken):
        names = [line.split("\t")[0].strip('" ') for line in lines]
        if len(tabbed) == len(spoken) and all(" " not in n and (re.search(r"\d", n) or id_like([n])) for n in names):
            return "tsv"
        raise ambiguous(source, f"{names[0]!r:.80} before the tab may be an id or speech", "tsv")
    if name := _ids_with_spaces(source, lines):
        return name
    decimals = half_or_more([line for line in lines if re.match(r"\d+,\d", line)], lines)
    for mark in ",;|":
        names = [line.split(mark)[0].strip('"') for line in lines if mark in line]
        if len(names) == len(lines) and (are_surely_ids(names) or (is_numbering(names) and not decimals)):
            raise ambiguous(source, f"{names[0]!r:.80} before the {mark} may be an id or speech", "csv")
    all_differ = len(set(id_like(firsts))) == len(firsts)
    if spoken and (are_surely_ids(firsts) or (all_differ and file_name(source.path) == "text")):
        return "kaldi"
    if _may_begin_with_ids(
        source, [first.lstrip("[(<").rstrip(".:)]>") for first in firsts], half_or_more(spoken, lines)
    ):
        example = next(iter(id_like(firsts)), firsts[0])
        raise ambiguous(source, f"{example!r:.80} at the start of a line may be an id or a word", "kaldi")
    return None


def _ids_with_spaces(source: Source, lines: list[str]) -> str | None:
    """Recognizes kaldi lines whose ids hold spaces, such as "My take.wav"."""
    names = [name for name, _ in split_at_ids(lines)]
    if not any(" " in name for name in names):
        return None
    if len(names) > 1 and all(map(is_audio, names)):
        return "kaldi"
    is_numbered = all(re.search(r"\d", name) and len(name.split()) < 5 for name in names)
    if (len(set(names)) == len(names) > 1 and is_numbered) or is_audio(names[0]):
        raise ambiguous(source, f"{names[0]!r:.80} at the start of a line may be an id or speech", "kaldi")
    return None


def _may_begin_with_ids(source: Source, firsts: list[str], has_words: bool) -> bool:
    """Whether the lines' first words are so like ids that the user must be asked.

    `has_words` says whether at least half of the lines go on after their first word.
    """
    marked = id_like(firsts)
    if 2 * len(marked) > len(firsts) or half_or_more([name for name in marked if are_surely_ids([name])], firsts):
        return has_words or len(firsts) > 1
    if not has_words:
        return False
    if len(numbered := set(filter(_NUMBERED_NAME.fullmatch, firsts))) > 1 and 2 * len(numbered) > len(firsts):
        return True
    if all(re.fullmatch(r"0\d+", first) for first in firsts):
        return True
    if len(set(firsts)) > 1 == len(set(map(_stem, firsts))) and _stem(firsts[0]).isalpha():  # A series, in any script.
        return True
    if is_numbering(firsts) or (firsts == [recording_name(source.path)] and not firsts[0].isalpha()):
        return True
    if len(set(firsts)) < len(firsts) or not all(first.isascii() and is_one_name(first) for first in firsts):
        return False
    # Such as clip-a and clip-b, but not Die and Diese.
    alike = len({(first[:3], len(first)) for first in firsts}) == 1 < len(firsts) and not firsts[0].istitle()
    return alike or len(firsts) >= MANY_LINES or file_name(source.path) == "text"
