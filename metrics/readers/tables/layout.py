"""Finds the utterances in a table as people lay it out: under titles and a header, above totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.errors import first_few
from asrscore.metrics.corpus.columns import PER_UTTERANCE_COLUMN, USUAL_NAMES, bare_name, pick_column
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.totals import Totals

# A row's place in the file, such as "line 7", and its cells.
Line = tuple[str, Sequence[Any]]
# A row's cells by the names of their columns.
Cells = Mapping[str, Any]
# Rows, each as its place in the file and its named cells. They can be gone through more than once.
NamedLines = Iterable[tuple[str, Cells]]

# How far down the header may be, under a title and notes.
HEADER_DEPTH = 50
# Columns with these names are ids and nothing else. Others that serve as ids, such as "file", are metadata too.
SURE_IDS = frozenset().union(*USUAL_NAMES["id"][:3])
_LONGEST_NAME = 200
_TRANSCRIPT_NAMES = frozenset().union(*USUAL_NAMES["reference"], *USUAL_NAMES["prediction"])
# The names of times and recordings are left out, since "stop" and "call" are as likely to be speech.
_ALL_NAMES = _TRANSCRIPT_NAMES.union(
    *(rank for part in ("id", "speaker", "duration", "audio") for rank in USUAL_NAMES[part])
)
_SEGLST_NAMES = frozenset({"sessionid", "words"})

# The line under a Markdown table's header.
_RULE = re.compile(r"\|?(?:\s*:?-{2,}:?\s*\|)+(?:\s*:?-{2,}:?)?\s*")
"""
>>> [bool(_RULE.fullmatch(text)) for text in ('|---|:--:|', 'well -- no')]
[True, False]
"""
# A spreadsheet runs a cell that begins so, unless an apostrophe comes first. Matching apostrophes too
# makes adding one reversible.
FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")
"""
>>> [bool(FORMULA.match(text)) for text in ('=1+1', ' -5', "'@x", "'tis")]
[True, True, True, False]
"""


@dataclass(frozen=True)
class Table:
    """The utterances under a header. They are held by column, which costs no list or dict for each row."""

    places: list[str]
    columns: dict[str, list[Any]]

    def __iter__(self) -> Iterator[tuple[str, Cells]]:
        for place, cells in zip(self.places, zip(*self.columns.values(), strict=True), strict=True):
            yield place, dict(zip(self.columns, cells, strict=True))


def column_of(lines: NamedLines, name: str | None) -> list[Any]:
    """Each row's cell in this column, or None where the row has no such cell."""
    if isinstance(lines, Table) and name in lines.columns:
        return lines.columns[name]
    return [cells.get(name) if name else None for _, cells in lines]


def places_of(lines: NamedLines) -> list[str]:
    return lines.places if isinstance(lines, Table) else [place for place, _ in lines]


def find_header(source: Source, rows: Sequence[Sequence[Any]]) -> tuple[int, int]:
    """How many known names the likeliest header has (0 if there is none), and its position."""
    best, position, widest = 0, 0, 0
    for index, cells in enumerate(rows[:HEADER_DEPTH]):
        filled = filled_cells(cells)
        known = known_names(source, filled) or len(_SEGLST_NAMES) * has_seglst_names(source, filled)
        # One name alone may be an utterance, such as "text". A header is wider than any title, and has no id in it.
        if known == 1 and (len(filled) <= widest or re.search(r"^\S*\d", str(filled[0]))):
            known = 0
        # A title may be such a word too: "Predictions", with wider rows below.
        # Below a header, a row that is no wider is speech, whatever its words.
        if (known > best and (best < 2 or len(filled) > widest)) or (known == best == 1):
            best, position = known, index
        widest = max(widest, len(filled))
    return best, position


def known_names(source: Source, cells: Iterable[Any]) -> int:
    """How many different column names, usual or given by the user, `cells` has; 0 if none names a transcript."""
    names = _bare_names(cells)
    given = {bare_name(name) for name in source.columns.names()}
    return len(names & (_ALL_NAMES | given)) if names & (_TRANSCRIPT_NAMES | given) else 0


def names_transcripts(source: Source, cell: Any) -> bool:
    """Whether this is a column name that is usual for transcripts, or one that the user gave for them."""
    return known_names(source, [cell]) > 0 and bare_name(cell) != bare_name(source.columns.id or "")


def transcript_columns(source: Source, names: Sequence[Any]) -> set[int]:
    """The positions of the header's columns that may be scored."""
    if has_seglst_names(source, names):
        return {at for at, name in enumerate(names) if bare_name(str(name)) == "words"}
    return {at for at, name in enumerate(names) if names_transcripts(source, name)}


def has_seglst_names(source: Source, cells: Sequence[Any]) -> bool:
    """Whether the names are SegLST's, in which "words" holds the transcripts beside a "session_id"."""
    return _bare_names(cells) >= _SEGLST_NAMES and not known_names(source, cells)


def names_ids(cell: str) -> bool:
    """Whether this looks like the heading of a column of ids, and not like one of them."""
    return bool(pick_column([cell], "id")) or bare_name(cell) in ("name", "utterance", "clip", "recording", "index")


def _bare_names(cells: Iterable[Any]) -> set[str]:
    return {bare_name(cell) for cell in cells if isinstance(cell, str) and len(cell) < _LONGEST_NAME}


def table_under_header(source: Source, lines: Iterable[Line], header: int) -> Table:
    """The utterances of a table whose header is at this position. All that is left out gets a note."""
    lines = list(lines)
    _note_lines_above(source, lines[:header])
    body = lines[header + 1 :]
    if body and _RULE.fullmatch("|".join(map(str, body[0][1]))):
        body = body[1:]
    names = _column_names(source, lines[header], body)
    # With one column, an empty row is how an empty transcript is saved.
    if sum(map(bool, names)) > 1:
        body = [line for line in body if filled_cells(line[1])]
    body = _without_repeated_header(source, lines[header][1], body)
    body = _without_totals(source, names, body)
    _check_widths(source, names, body)
    _note_unnamed_columns(source, names, body)
    columns = {name: [cells[at] if cells else "" for _, cells in body] for at, name in enumerate(names) if name}
    if PER_UTTERANCE_COLUMN in columns:
        columns = {name: list(map(_unescaped, cells)) for name, cells in columns.items()}
    return Table([place for place, _ in body], columns)


def _note_lines_above(source: Source, lines: Sequence[Line]) -> None:
    above = [line for line in lines if filled_cells(line[1])]
    if any(len(filled_cells(cells)) > 1 for _, cells in above):
        source.warn(
            f"left out, as they are above the header: {listed_lines(above)}. "
            "If they are utterances, put the header first."
        )
    elif above:
        source.note(f"left out, as a title above the header: {listed_lines(above)}.")


def _column_names(source: Source, header: Line, body: Sequence[Line]) -> list[str]:
    """A name for each cell of the header. It is empty for a column without one."""
    place, cells = header
    names = [str(cell).strip() for cell in cells]
    if not names[0] and any(filled_cells(row[:1]) for _, row in body):  # As pandas saves its index, which may be ids.
        names[0] = "index"
    seen = Counter[str]()
    for at, name in enumerate(names):
        seen[name] += 1
        if name and seen[name] > 1:
            if known_names(source, [name]) or pick_column([name], "id"):
                raise source.error(f"two columns have the same name: {first_few(filter(None, names))}.", place)
            names[at] = f"{name} ({seen[name]})"
    return names


def _without_repeated_header(source: Source, header: Sequence[object], body: Sequence[Line]) -> list[Line]:
    """Concatenated files repeat their header. If it comes in another order, the columns below it have moved."""
    names = [str(cell).strip().casefold() for cell in header]
    distinct = set(names)
    kept, repeated = [], []
    for place, cells in body:
        if not cells or str(cells[0]).strip().casefold() not in distinct:
            kept.append((place, cells))
            continue
        written = [str(cell).strip().casefold() for cell in cells]
        if cells == header or (len(names) > 1 and written == names):
            repeated.append(place)
        elif len(names) > 1 and sorted(written) == sorted(names):
            raise source.error("the header comes again with its columns in another order. Give them one order.", place)
        else:
            kept.append((place, cells))
    if repeated:
        source.note(f"left out, as the header repeated: {listed_places(repeated)}.")
    return kept


def _without_totals(source: Source, names: list[str], body: list[Line]) -> list[Line]:
    transcripts = transcript_columns(source, names)
    if not transcripts:
        return body
    given = [name for name in names if name and bare_name(name) == bare_name(source.columns.id or "")]
    ids = next(filter(None, [*given, pick_column(names, "id"), *filter(names_ids, names)]), None)
    verdicts = dict(Totals(names, [cells for _, cells in body], transcripts, names.index(ids) if ids else None))
    if unclear := [body[at] for at, verdict in verdicts.items() if verdict == "unclear"]:
        cure = f"fill its {ids!r} as the other rows do" if ids else "number the rows in a column 'id'"
        raise source.error(
            f"the row ({first_few(map(str, filled_cells(unclear[0][1])))}) may sum up the rows above it. "
            f"Delete it if it does. If it is an utterance, {cure}.",
            unclear[0][0],
        )
    if verdicts:
        source.warn(f"left out, as totals or notes: {listed_lines([body[at] for at in verdicts])}.")
    return [line for at, line in enumerate(body) if at not in verdicts]


def _check_widths(source: Source, names: list[str], body: Sequence[Line]) -> None:
    width = max(index for index, name in enumerate(names, 1) if name)
    widths = {len(cells) for _, cells in body}
    # A separator at the end of every row is harmless. In a few rows, it is a comma inside a transcript.
    allowed = {width, len(names)} | (widths if len(widths) == 1 and min(widths) > width else set())
    for place, cells in body:
        count = len(cells) or 1  # An empty line is one empty cell.
        if count not in allowed or filled_cells(cells[width:]):
            cause = "A separator inside a transcript needs quotes around it."
            if count <= width:
                cause = "Complete it if it is cut short, or delete it if it is no utterance."
            raise source.error(f"the row has {count} cells, and the header has {width}. {cause}", place)


def _note_unnamed_columns(source: Source, names: list[str], body: Sequence[Line]) -> None:
    unnamed = [at for at, name in enumerate(names) if not name]
    if not unnamed:
        return
    lines = [(place, [cells[at] for at in unnamed if at < len(cells)]) for place, cells in body]
    if stray := [line for line in lines if filled_cells(line[1])]:
        source.warn(f"left out, as cells in a column with no name: {listed_lines(stray)}.")


def _unescaped(cell: Any) -> Any:
    """The cell without the apostrophe that --per-utterance puts before what a spreadsheet would run."""
    return cell.removeprefix("'") if isinstance(cell, str) and FORMULA.match(cell) else cell


def filled_cells(cells: Sequence[Any]) -> list[Any]:
    """The cells that are not blank."""
    return [cell for cell in cells if not isinstance(cell, str) or cell.strip()]


def listed_lines(lines: Sequence[Line]) -> str:
    """
    >>> listed_lines([("line 1", ["Results", ""])])
    "line 1 ('Results')"
    """
    cells = (cell for _, cells in lines for cell in filled_cells(cells))
    return f"{listed_places([place for place, _ in lines])} ({first_few(map(str, cells))})"


def listed_places(places: Sequence[str]) -> str:
    """
    >>> listed_places(["line 2", "line 7"])
    'line 2, line 7'
    >>> listed_places(list("abcdefghijkl"))
    'a, b, c, d, e, f, g, h, i, j and 2 more'
    """
    shown = ", ".join(places[:10])
    return f"{shown} and {len(places) - 10:,} more" if places[10:] else shown
