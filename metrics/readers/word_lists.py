"""Lists of terms, as people type them and as services take them. Boosts and further columns are left out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.columns import bare_name
from asrscore.metrics.readers import list_lines
from asrscore.metrics.readers.json_files import json_values
from asrscore.metrics.readers.list_lines import COMMA, Line, cut, masked, unquoted
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.delimited import SEPARATORS, split_cells

# The columns and fields that hold a term, best first. The plain words name one only in a table or in JSON.
_TERM_NAMES = (
    "term",
    "terms",
    "keyword",
    "keywords",
    "keyterm",
    "keyterms",
    "hotword",
    "hotwords",
    "phrase",
    "phrases",
)
_FIELDS = (*_TERM_NAMES, "word", "words", "content", "value", "text", "name")
# The keys that hold a list: also those of AssemblyAI and Speechmatics. Google, Amazon and Azure have "phrases".
_LIST_KEYS = {*_TERM_NAMES, "words", "vocabulary", "customvocabulary", "wordboost", "keytermsprompt", "additionalvocab"}
_BOOST_NAMES = {"boost", "intensifier", "weight", "score", "count", "frequency"}
_SETTING = re.compile("language|locale|model|channel|redact|tag|spelling", re.IGNORECASE)
_NUMBER = r"[-+−]?(?:\d+(?:[.,]\d+)?|\.\d+)"
_BOOST = re.compile(rf"(.+)[:：]\s*({_NUMBER})")
# A colon after a number may be that of a time, a ratio or a verse.
_ENDS_IN_NUMBER = re.compile(r"(?:^|[\s:])[\d.,]+$")
_RATIO = re.compile(r"\d\d? ?: ?[\d.,]+")
_USUAL_BOOST = 10
# Comments, Markdown's fences, and the line by which a CSV tells Excel its separator.
_SKIPPED = re.compile(r"\s*(?:#+|//|```\w*|sep=.)(?:\s|$)")


def read_list(path: str, encoding: str = "utf-8") -> list[str]:
    """The terms in a file of plain text, CSV, TSV or JSON. What could be read in two ways is refused."""
    source = list_lines.open_list(path, encoding)
    if list_lines.is_json(source):
        terms = [Line(at, term) for at, value in json_values(source) for term in _in_json(source, at, value)]
    else:
        terms = _in_text(source)
    terms = [Line(place, term.strip()) for place, term in terms if term.strip()]
    try:
        return without_boosts(term for _, term in terms)
    except InputError as error:
        raise source.error(error.cause, terms[error.row or 0].place) from None


def without_boosts(terms: Iterable[str]) -> list[str]:
    """The terms without a boost after a colon or a tab. An InputError's row is the position of an unclear term.

    >>> without_boosts(["Kyiv:3", "B12:1.5", "deep learning :2", "John 3:16", "10:1"])
    ['Kyiv', 'B12', 'deep learning', 'John 3:16', '10:1']
    """
    terms = list(terms)
    if not re.search("[:：\t]", "".join(terms)):  # Most lists have none, and each row may bring its own.
        return terms
    matches = [_BOOST.fullmatch(re.sub(r"\t(?=\S*$)", " :", term.strip())) for term in terms]
    found = {at: match for at, match in enumerate(matches) if match and not _RATIO.fullmatch(terms[at])}
    sizes = {at: float(match[2].lstrip("-+−").replace(",", ".")) for at, match in found.items()}
    clear = {at for at, match in found.items() if not _ENDS_IN_NUMBER.search(match[1]) or match[2][0] in "-+−"}
    # Beside boosts, a number of their size may be one too. It is one if no term goes without.
    limit = max(_USUAL_BOOST, *(sizes[at] for at in clear)) if clear else -1
    boosted = {at for at, match in found.items() if at in clear or (sizes[at] <= limit and match[2] != "00")}
    if boosted != clear and len(boosted) < len(terms):
        at = min(boosted - clear)
        raise InputError(
            f"{terms[at]!r:.60} may or may not end in a boost. Write {f'{found[at][1]} :{found[at][2]}'!r:.60} "
            f"if it does, or else {f'{terms[at]} :1'!r:.60}.",
            row=at,
            place="A list of terms",
        )
    return [unquoted(found[at][1].strip()) if at in boosted else term for at, term in enumerate(terms)]


def _in_text(source: Source) -> list[Line]:
    lines = [line for line in list_lines.filled_lines(source) if not _SKIPPED.match(line.text)]
    is_csv = source.path.lower().endswith((".csv", ".tsv"))
    if lines and _is_header(lines[0].text, is_csv, is_alone=len(lines) == 1):
        return list(_in_table(source, lines))
    lines = [Line(place, list_lines.without_comment(text).strip(f" \xa0{SEPARATORS}，、；")) for place, text in lines]
    lines = list_lines.without_markers(source, [line for line in lines if line.text])
    if len(lines) > 2 and _end_in_loose_numbers(lines):
        raise source.error(
            "every line ends in a number. If these are boosts, put a colon before each, as in Kyiv:3. "
            "If they belong to the terms, put the terms in quotes.",
            lines[0].place,
        )
    return [Line(place, unquoted(term)) for place, term in _in_lines(source, lines, is_csv)]


def _is_header(text: str, is_csv: bool, is_alone: bool) -> bool:
    names = [bare_name(unquoted(cell)) for cell in cut(text, f"[{SEPARATORS}]")]
    if is_alone and _BOOST_NAMES.isdisjoint(names):
        return False
    known = _FIELDS if is_csv or "\t" in text else _TERM_NAMES if names[1:] else ()
    return any(name in known for name in names) and not any(name[:1].isdigit() for name in names)


def _in_table(source: Source, lines: list[Line]) -> Iterator[Line]:
    kept = dict(lines)  # Comments become blank lines, so that the places stay right.
    text = "\n".join(kept.get(f"line {number}", "") for number in range(1, len(source.text.splitlines()) + 1))
    (_, header), *rows = (row for row in split_cells(source.holding(text), ",") if "".join(row[1]).strip())
    for place, cells in rows:
        if len(header) == 1:  # A lone column's commas separate nothing.
            cells = (list_lines.without_comment(kept[place]),)
        term = _term_in(dict(zip(header, cells, strict=False)))
        if not term or "".join(cells[len(header) :]).strip():
            raise source.error("the row does not fit the header. Give it one term, in quotes if it has a comma.", place)
        # In "Kyiv,name" and "Lviv,name", the second column holds kinds.
        if header[1:] and term == _term_in(dict(zip(header, header, strict=True))):
            raise source.error(f"{term!r} is in the header too. Begin with one header, such as: term,kind", place)
        yield Line(place, unquoted(term))


def _end_in_loose_numbers(lines: list[Line]) -> bool:
    """Whether all lines are like "Kyiv 3", as FunASR takes them. "Type 1" and "Type 2" are not: they share a word."""
    matches = [re.fullmatch(r"(.*[^\s,;:|]) *[ =^(]-?(?:100|\d\d?(?:\.\d+)?)\)?", text) for _, text in lines]
    return len({match[1] for match in matches if match}) == len(lines)


def _in_lines(source: Source, lines: list[Line], is_csv: bool) -> list[Line]:
    """The terms of lines without a known header: one a line, with or without numbers beside it, or a running list."""
    texts = [text for _, text in lines]
    comma = COMMA
    # In a column of boosts, the comma of "B12,3" separates too.
    is_column = is_csv and all(re.search(r",-?[\d.]+$", text) and re.search(r"[^\W\d]", text) for text in texts)
    if is_column or (texts[1:] and any(re.search(r"\D,-?[\d.]+$", text) for text in texts)):
        comma += r"|,(?!\d{3}$)(?=[\d.]+(?:,-?[\d.]+){0,5}$)"
    separators = (r"\t", "[;；]", r"\|", comma)
    used = [[mark for mark in separators if re.search(mark, masked(text))] for text in texts]
    rows = [list(filter(None, cut(text, (*marks, comma)[0]))) for text, marks in zip(texts, used, strict=True)]
    worded = [[at for at, cell in enumerate(row) if not re.fullmatch(_NUMBER, unquoted(cell))] or [0] for row in rows]
    widths = {len(row) for row in rows}
    # A header may call the terms anything, such as "drug", if it names their boosts.
    start = int(len(rows) > 1 and len(widths) == 1 and not _BOOST_NAMES.isdisjoint(map(bare_name, rows[0][1:])))
    columns = {tuple(places) for places in worded[start:]}
    # "July 4, 1776" is no term with its boost, and neither is a lone "Henry, 8" among other terms.
    is_prose = any(re.search(r", \d{4}" if len(widths) == 1 else r", \d", masked(text)) for text in texts)
    is_running = len(rows) == 1 and widths != {2}
    if len(columns) == 1 and len(column := columns.pop()) == 1 and not (is_prose or is_running):
        return [Line(line.place, row[column[0]]) for line, row in zip(lines[start:], rows[start:], strict=True)]
    is_wrapped = len(widths) > 1 and all(len(row) > 2 for row in rows[:-1]) and not is_csv
    for (place, text), marks, row in zip(lines, used, rows, strict=True):
        is_labelled = re.search(r":\s+[^-\d\s]", masked(row[0]))
        if row[1:] and (marks[1:] or is_labelled or not (len(rows) == 1 or is_wrapped)):
            raise source.error(
                f"{text!r:.60} could be one term, several terms or a row of a table. Put one term on each line, in "
                'quotes if it has a comma, as in "Smith, John". Give a table a header in its first line, with the '
                "column of terms named term.",
                place,
            )
    terms = [Line(line.place, cell) for line, row in zip(lines, rows, strict=True) for cell in row]
    return list_lines.without_markers(source, terms) if len(terms) > len(lines) else terms


def _in_json(source: Source, place: str, value: Any) -> Iterator[str]:
    match value:
        case str() | int() if not isinstance(value, bool):
            yield str(value)
        case list():
            for item in value:
                is_pair = isinstance(item, list) and len(item) == 2 and isinstance(item[1], int | float)
                yield from _in_json(source, place, item[0] if is_pair else item)
        case dict() if all(isinstance(boost, int | float | None) for boost in value.values()):
            yield from value
        case dict() if lists := list(_named_lists(source, place, value)):
            for terms in lists:
                yield from _in_json(source, place, terms)
        case dict() if term := _term_in(value):
            yield term
        case dict() if [type(member) for member in value.values()] == [list]:
            yield from _in_json(source, place, *value.values())
        case _:
            raise source.error(f'it is not clear what the terms are in {value!r:.60}. Write ["Kyiv", "Lviv"].', place)


def _named_lists(source: Source, place: str, value: Any) -> Iterator[Any]:
    """What the usual keys hold, at any depth of a service's request."""
    if isinstance(value, dict):
        named = [key for key in value if bare_name(key) in _LIST_KEYS and isinstance(value[key], list | dict)]
        for key, member in value.items():
            if key in named:
                yield member
            elif named and isinstance(member, list) and str in map(type, member) and not _SETTING.search(key):
                raise source.error(f"{key!r} may hold terms too. Move them to {named[0]!r}, or take it out.", place)
            else:
                yield from _named_lists(source, place, member)
    elif isinstance(value, list):
        for item in value:
            yield from _named_lists(source, place, item)


def _term_in(record: Mapping[str, Any]) -> str:
    """The term in a row or an object. It is empty if there is none."""
    fields = {bare_name(name): value.strip() for name, value in record.items() if isinstance(value, str)}
    term = next((fields[name] for name in _FIELDS if name in fields), "")
    # Amazon Transcribe joins a phrase's words with hyphens, and has its written form in DisplayAs.
    if fields.keys() & {"displayas", "soundslike", "ipa"} and "phrase" in fields:
        term = term.replace("-", " ")
    return fields.get("displayas") or term
