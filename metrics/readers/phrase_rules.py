"""The files of `--replacements` and `--equivalents`: lines of phrases, a table of them, or JSON."""

import re
from collections.abc import Iterator

from asrscore.metrics.corpus.columns import bare_name
from asrscore.metrics.readers import list_lines
from asrscore.metrics.readers.json_files import json_values
from asrscore.metrics.readers.list_lines import COMMA, Line, cut, masked, unquoted
from asrscore.metrics.readers.source import Source

_ARROW = r"<?[-=–—]{1,4}>{1,2}|[→⇒⟶⟹➔➜➝↔⇔]"
_EQUALS = "={1,3}"
# A line is cut at the first of these that it has, after those of its own file.
_CELL_SEPARATORS = (r"\t", ";", r"\|", r":(?:\s|$)", COMMA)
_COLUMN_NAME = re.compile(
    "(?:from|to|source|target|find|search|replace(?:ment|with)?|old|new|before|after|original|normali[sz]ed|written|"
    r"spoken|wrong|(?:in)?correct|pattern|phrase|term|word|variant|canonical|equivalent|synonym|alias)s?\d*"
)

_Entry = tuple[str, list[str]]


def read_replacements(path: str, encoding: str = "utf-8") -> dict[str, str]:
    source = list_lines.open_list(path, encoding)
    table: dict[str, str] = {}
    for place, (written, *others) in _entries(source, (_ARROW, r"\t", _EQUALS)):
        if not written or not others:
            raise source.error("expected a phrase and its replacement, as in: gonna -> going to", place)
        if any(others[1:]) or table.setdefault(written, others[0]) != others[0]:
            raise source.error(
                f"{written!r} has more than one replacement. Keep one, in quotes if it holds an arrow or a comma.",
                place,
            )
    return table


def read_equivalents(path: str, encoding: str = "utf-8") -> list[list[str]]:
    source = list_lines.open_list(path, encoding)
    groups = []
    for place, phrases in _entries(source, (f"{_ARROW}|{_EQUALS}",)):
        groups.append(list(filter(None, phrases)))
        if len(groups[-1]) < 2:
            raise source.error("expected two or more phrases, as in: Kyiv = Kiev", place)
    return groups


def _entries(source: Source, own_separators: tuple[str, ...]) -> Iterator[_Entry]:
    """Each entry's place and phrases."""
    if list_lines.is_json(source):
        yield from _in_json(source)
        return
    lines = [Line(place, text.lstrip(" ")) for place, text in list_lines.filled_lines(source) if not _is_comment(text)]
    for at, (place, text) in enumerate(list_lines.without_markers(source, lines)):
        separator, start = _separator(text, own_separators)
        phrases = [unquoted(phrase) for phrase in cut(list_lines.without_comment(text, start), separator)]
        names = [bare_name(phrase) for phrase in phrases if phrase]
        is_header = at == 0 and separator in _CELL_SEPARATORS and names[1:] and all(map(_COLUMN_NAME.fullmatch, names))
        if not is_header and (names or separator not in _CELL_SEPARATORS):
            yield place, phrases


def _is_comment(text: str) -> bool:
    """
    >>> [_is_comment(text) for text in ("#um ->", "# um ->", "# === names", "# -> number", "#1 = number one")]
    [True, True, True, False, False]
    """
    is_rule = re.match(rf"\s*#\d*\s*(?:{_ARROW}|=)\s*[\w\"]", text)
    return text.lstrip().startswith(("#", "// ")) and not is_rule


def _separator(text: str, own_separators: tuple[str, ...]) -> tuple[str, int]:
    """What separates a line's phrases, and where a comment may begin: not in "press # -> press pound"."""
    plain = masked(text)
    for searched in (list_lines.without_comment(plain), plain):
        for separator in (*own_separators, *_CELL_SEPARATORS):
            if match := re.search(separator, searched):
                return separator, match.start()
    return own_separators[0], 0


def _in_json(source: Source) -> Iterator[_Entry]:
    for place, value in json_values(source):
        is_one_entry = not isinstance(value, list) or str in map(type, value)
        entries = value.items() if isinstance(value, dict) else [value] if is_one_entry else value
        for entry in entries:
            match entry:
                case (phrase, list(others)):
                    phrases = [phrase, *others]
                case _:
                    phrases = list(entry) if isinstance(entry, list | tuple) else []
            is_record = isinstance(value, dict) and len(value) == 2 and all(map(_COLUMN_NAME.fullmatch, value))
            if is_record or not phrases or not all(isinstance(phrase, str) for phrase in phrases):
                raise source.error(
                    f'expected phrases as in {{"Kiev": "Kyiv"}} or [["Kiev", "Kyiv"]], but got {entry!r:.60}.', place
                )
            yield place, phrases
