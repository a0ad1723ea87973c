"""Finds the utterances in a table as people lay it out: under titles and a header, above totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.errors import first_few
from asrscore.metrics.corpus.columns import PER_UTTERANCE_COLUMN, USUAL_NAMES, bare_name, pick_column
from asrscore.metrics.readers.source import Source

# A row's place in the file, such as "line 7", and its cells.
Line = tuple[str, Sequence[Any]]
# A row's cells by the names of their columns.
Cells = Mapping[str, Any]
# Rows, each as its place in the file and its named cells. They can be gone through more than once.
NamedLines = Iterable[tuple[str, Cells]]

# How far down the header may be, under a title and notes.
HEADER_DEPTH = 50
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

_RATE = r"[wc]er|(?:word |character )?error rate"
_SUMMARY = (
    r"(?:sub)?totals?|sum|average|avg|mean|median|overall|std(?: ?dev)?|"
    r"gesamt(?:ergebnis)?|summe|mittelwert|durchschnitt|moyenne|somme|promedio|totale|totaal|gemiddelde|"
    r"итого|всего|среднее|合计|总计|合計|平均|합계|평균"
)
_QUALIFIER = r"grand|weighted|corpus|micro|macro|général|general|errors|words|duration|score|all|of|%"
_GAP = r"[\s_.:=()/-]"
_TOTALS = re.compile(
    rf"(?:(?:{_QUALIFIER}){_GAP}+)*(?:{_SUMMARY}|{_RATE})(?:{_GAP}+(?:{_SUMMARY}|{_RATE}|{_QUALIFIER}))*"
    rf"{_GAP}*(?:\d[\d.,]* ?%?)?",
    re.IGNORECASE,
)
"""
>>> [bool(_TOTALS.fullmatch(text)) for text in ('Grand total', 'Average WER (%):', 'WER: 4.5%', 'totally', 'words')]
[True, True, True, False, False]
"""
_NAMES_RATE = re.compile(rf"(?<![a-z])(?:WER|CER)(?![a-z])|(?i:{_GAP}(?:{_RATE})\b)")
"""
>>> [bool(_NAMES_RATE.search(text)) for text in ('WER', 'mean_wer', 'Wer', 'Total')]
[True, True, False, False]
"""
_FIGURE = re.compile(r"[\d\s.,:%-]+|#DIV/0!")
"""
>>> [bool(_FIGURE.fullmatch(text)) for text in ('12,5 %', '1:02:03', '-', 'u1')]
[True, True, True, False]
"""
_FOOTNOTE = re.compile(r"[*†‡¹²³#]+ ?\w|(?:notes?|source|n\.?b\.?) ?:|(?:exported|generated) (?:on|by|from) ", re.I)
"""
>>> [bool(_FOOTNOTE.match(text)) for text in ('* noisy', 'Source: lab', 'Exported on 3 May', 'note that')]
[True, True, True, False]
"""
_LONGEST_LABEL = 60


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
    body = _without_footers(source, names, body)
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


def _without_footers(source: Source, names: list[str], body: Sequence[Line]) -> list[Line]:
    """The rows without totals and footnotes. A last row that may be either is kept, with a warning."""
    tests = _FooterTests(source, names)
    kept = list(body)
    totals: list[Line] = []
    footnotes: list[Line] = []
    while len(kept) > 1:
        if tests.is_totals(kept[-1][1], is_last=True):
            totals.insert(0, kept.pop())
        elif tests.is_footnote(kept[-1][1], kept[0][1]):
            footnotes.insert(0, kept.pop())
        else:
            break
    subtotals = [line for line in kept if tests.is_totals(line[1], is_last=False)]
    if totals or subtotals:
        source.warn(f"left out, as rows of totals: {listed_lines(subtotals + totals)}.")
    if footnotes:
        source.warn(f"left out, as notes under the table: {listed_lines(footnotes)}.")
    places = {place for place, _ in subtotals}
    kept = [line for line in kept if line[0] not in places]
    if len(kept) > 1 and tests.may_be_footer(kept[-1][1]):
        source.warn(f"scored as speech, though it may be a total or a note: {listed_lines(kept[-1:])}.")
    return kept


class _FooterTests:
    """Tells totals and footnotes from utterances, by where the table has its transcripts and its ids."""

    def __init__(self, source: Source, names: list[str]) -> None:
        self._transcripts = {at for at, name in enumerate(names) if names_transcripts(source, name)}
        usual = pick_column(names, "id")
        self._ids = {at for at, name in enumerate(names) if name in (usual, source.columns.id)}

    def is_totals(self, cells: Sequence[Any], is_last: bool) -> bool:
        labels = _labels(cells)
        if not labels:
            return False
        filled = _filled_positions(cells)
        spoken = [label for at, label in labels.items() if at in self._transcripts]
        if not spoken:
            # "mean" may be the id of a clip whose transcript is a number, and then it stands among the others.
            return is_last or not filled & self._transcripts
        # A row with two such transcripts, or with an id of its own, is an utterance.
        if len(spoken) > 1 or (filled & self._ids) - labels.keys():
            return False
        if _NAMES_RATE.search(spoken[0]):
            return len(filled) > 1
        is_heading = not spoken[0].islower() or spoken[0].startswith("total")
        return is_last and is_heading and not filled <= self._transcripts

    def is_footnote(self, cells: Sequence[Any], first_row: Sequence[Any]) -> bool:
        """Whether the row is one sentence alone, in a column that holds single words such as ids."""
        filled = _filled_positions(cells)
        if len(filled) != 1 or filled <= self._transcripts:
            return False
        (at,) = filled
        text = str(cells[at]).strip()
        above = " ".join(map(str, first_row[at : at + 1]))
        return " " in text and (bool(_FOOTNOTE.match(text)) or (len(text.split()) > 2 and len(above.split()) <= 1))

    def may_be_footer(self, cells: Sequence[Any]) -> bool:
        if any(filled_cells(cells[at : at + 1]) for at in self._ids):
            return False
        filled = filled_cells(cells)
        if len(filled) == 1 and _FOOTNOTE.match(str(filled[0]).strip()):
            return True
        return len(cells) > 1 and len(_labels(cells)) == 1


def _labels(cells: Sequence[Any]) -> dict[int, str]:
    """The labels such as "Total" in a row, by position. Empty unless all other cells are figures or blank."""
    labels = {}
    for at, cell in enumerate(cells):
        if not isinstance(cell, str) or not cell or _FIGURE.fullmatch(cell):
            continue
        if len(cell) > _LONGEST_LABEL or not _TOTALS.fullmatch(cell.strip()):
            return {}
        labels[at] = cell.strip()
    return labels


def _filled_positions(cells: Sequence[Any]) -> set[int]:
    return {at for at, cell in enumerate(cells) if filled_cells([cell])}


def _check_widths(source: Source, names: list[str], body: Sequence[Line]) -> None:
    width = max(index for index, name in enumerate(names, 1) if name)
    widths = {len(cells) for _, cells in body}
    # A separator at the end of every row is harmless. In a few rows, it is a comma inside a transcript.
    allowed = {width, len(names)} | (widths if len(widths) == 1 and min(widths) > width else set())
    for place, cells in body:
        count = len(cells) or 1  # An empty line is one empty cell.
        if count not in allowed or filled_cells(cells[width:]):
            cause = "A separator inside a transcript needs quotes around it." if count > width else "Is it cut short?"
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
