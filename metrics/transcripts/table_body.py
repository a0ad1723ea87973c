"""Gives the cells under a table's header their names, and notes all that is left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from asrscore.metrics.transcripts.column_names import OWN_COLUMN, pick_column
from asrscore.metrics.transcripts.footers import without_footers
from asrscore.metrics.transcripts.headers import known_names
from asrscore.metrics.transcripts.table_source import (
    Cells,
    Line,
    TableSource,
    filled_cells,
    listed_lines,
    listed_places,
)
from asrscore.normalizers.errors import first_few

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


def named_cells(source: TableSource, lines: Sequence[Line], header: int) -> tuple[list[str], list[tuple[str, Cells]]]:
    """The names of the columns, and each utterance's place and cells. `header` is the position of its line."""
    _note_lines_above(source, lines[:header])
    body = lines[header + 1 :]
    if body and _RULE.fullmatch("|".join(map(str, body[0][1]))):
        body = body[1:]
    names = _column_names(source, lines[header], body)
    named = list(filter(None, names))
    # With one column, an empty row is how an empty transcript is saved.
    body = [line for line in body if filled_cells(line[1]) or len(named) == 1]
    body = _without_repeated_header(source, lines[header][1], body)
    body = without_footers(source, names, body)
    rows = list(_named_rows(source, names, body))
    _note_unnamed_columns(source, names, body)
    return named, rows


def _note_lines_above(source: TableSource, lines: Sequence[Line]) -> None:
    above = [line for line in lines if filled_cells(line[1])]
    if any(len(filled_cells(cells)) > 1 for _, cells in above):
        source.warn(
            f"left out, as they are above the header: {listed_lines(above)}. "
            "If they are utterances, put the header first."
        )
    elif above:
        source.note(f"left out, as a title above the header: {listed_lines(above)}.")


def _without_repeated_header(source: TableSource, header: Sequence[object], body: Sequence[Line]) -> list[Line]:
    """It comes of joining files. In another order, it means that the columns below it have moved."""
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


def _note_unnamed_columns(source: TableSource, names: list[str], body: Sequence[Line]) -> None:
    unnamed = [at for at, name in enumerate(names) if not name]
    if not unnamed:
        return
    lines = [(place, [cells[at] for at in unnamed if at < len(cells)]) for place, cells in body]
    if stray := [line for line in lines if filled_cells(line[1])]:
        source.warn(f"left out, as cells in a column with no name: {listed_lines(stray)}.")


def _column_names(source: TableSource, header: Line, body: Sequence[Line]) -> list[str]:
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


def _named_rows(source: TableSource, names: list[str], body: Sequence[Line]) -> Iterator[tuple[str, Cells]]:
    width = max(index for index, name in enumerate(names, 1) if name)
    widths = {len(cells) for _, cells in body}
    # A separator at the end of every row is harmless. In a few rows, it is a comma inside a transcript.
    allowed = {width, len(names)} | (widths if len(widths) == 1 and min(widths) > width else set())
    for place, cells in body:
        cells = cells or [""]
        if len(cells) not in allowed or filled_cells(cells[width:]):
            cause = (
                "A separator inside a transcript needs quotes around it." if len(cells) > width else "Is it cut short?"
            )
            raise source.error(f"the row has {len(cells)} cells, and the header has {width}. {cause}", place)
        if OWN_COLUMN in names:
            cells = [c.removeprefix("'") if isinstance(c, str) and FORMULA.match(c) else c for c in cells]
        yield place, {name: cell for name, cell in zip(names, cells, strict=False) if name}
