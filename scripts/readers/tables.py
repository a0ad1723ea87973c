"""Reads the cells of a CSV file or a sheet: it finds the header, or does without one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import first_few, warn
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.table_rows import Cells, known_names, names_ids, names_transcripts, rows_of

# A row's place in the file, and its cells.
Line = tuple[str, Sequence[Any]]

# How far down the header may be, under a title and notes.
HEADER_DEPTH = 50

_TOTALS = re.compile(r"(?:(?:Grand )?[Tt]otals?|Sum|Average|Mean|Overall|TOTALS?|SUM|AVERAGE):?")
"""
>>> [bool(_TOTALS.fullmatch(text)) for text in ('Grand total', 'Average:', 'totally')]
[True, True, False]
"""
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
# The column by which a file is known for one that --per-utterance wrote, with those apostrophes.
_OWN_COLUMN = "normalized_prediction"


def find_header(source: Source, rows: Sequence[Sequence[Any]]) -> tuple[int, int]:
    """How many known names the likeliest header has (0 if there is none), and its position."""
    best, position, widest = 0, 0, 0
    for index, cells in enumerate(rows[:HEADER_DEPTH]):
        filled = _filled(cells)
        known = known_names(source, filled)
        # One name alone may be an utterance, such as "text". A header is wider than any title, and has no id in it.
        if known == 1 and (len(filled) <= widest or re.search(r"^\S*\d", str(filled[0]))):
            known = 0
        # A title may be such a word too: "Predictions", with wider rows below.
        # Below a header, a row that is no wider is speech, whatever its words.
        if (known > best and (best < 2 or len(filled) > widest)) or (known == best == 1):
            best, position = known, index
        widest = max(widest, len(filled))
    return best, position


def read_table(source: Source, lines: Sequence[Line]) -> list[Row]:
    known, position = find_header(source, [cells for _, cells in lines[:HEADER_DEPTH]])
    if not known:
        return _read_headerless(source, [line for line in lines if _filled(line[1])])
    header = lines[position][1]
    body = lines[position + 1 :]
    if body and _RULE.fullmatch("|".join(map(str, body[0][1]))):
        body = body[1:]
    names = _column_names(source, lines[position], body)
    named = list(filter(None, names))
    # With one column, an empty row is how an empty transcript is saved. A repeated header comes of joining files.
    body = [line for line in body if (_filled(line[1]) or len(named) == 1) and line[1] != header]
    while len(body) > 1 and (kind := _footer(source, names, body[-1][1], body[0][1])):
        warn(f"{source.name}, {body.pop()[0]}: left out, as {kind}.")
    return rows_of(source, named, _named_rows(source, names, body))


def _column_names(source: Source, header: Line, body: Sequence[Line]) -> list[str]:
    place, cells = header
    names = [str(cell).strip() for cell in cells]
    if not names[0] and any(_filled(row[:1]) for _, row in body):  # As pandas saves its index, which may be ids.
        names[0] = "index"
    seen = Counter[str]()
    for at, name in enumerate(names):
        seen[name] += 1
        if name and seen[name] > 1:
            if known_names(source, [name]) or pick_column([name], "id"):
                raise source.error(f"two columns have the same name: {first_few(filter(None, names))}.", place)
            names[at] = f"{name} ({seen[name]})"
    return names


def _footer(source: Source, names: list[str], cells: Sequence[Any], first_row: Sequence[Any]) -> str | None:
    """What the last row is, if it is not an utterance. One that fills only transcripts always is."""
    if all(names_transcripts(source, name) for name, cell in zip(names, cells, strict=False) if _filled([cell])):
        return None
    label, *figures = _filled(cells)
    if figures:
        numeric = all(not isinstance(cell, str) or re.fullmatch(r"[\d\s.,%]+", cell) for cell in figures)
        return "a row of totals" if numeric and _TOTALS.fullmatch(str(label).strip()) else None
    # A sentence alone, in a column that holds single words such as ids.
    is_note = label == cells[0] and len(str(label).split()) > 2 and len(str(first_row[0]).split()) == 1
    return "a note" if is_note else None


def _named_rows(source: Source, names: list[str], body: Sequence[Line]) -> Iterator[tuple[str, Cells]]:
    width = max(index for index, name in enumerate(names, 1) if name)
    widths = {len(cells) for _, cells in body}
    # A separator at the end of every row is harmless. In a few rows, it is a comma inside a transcript.
    allowed = {width, len(names)} | (widths if len(widths) == 1 and min(widths) > width else set())
    for place, cells in body:
        cells = cells or [""]
        if len(cells) not in allowed or _filled(cells[width:]):
            cause = (
                "A separator inside a transcript needs quotes around it." if len(cells) > width else "Is it cut short?"
            )
            raise source.error(f"the row has {len(cells)} cells, and the header has {width}. {cause}", place)
        if _OWN_COLUMN in names:
            cells = [c.removeprefix("'") if isinstance(c, str) and FORMULA.match(c) else c for c in cells]
        yield place, {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _read_headerless(source: Source, lines: Sequence[Line]) -> list[Row]:
    """An id and a transcript in each row. Further columns may only be JSON lists, and the first is keywords."""
    if not lines:
        return []
    side = source.side
    ids = [str(cells[0]).strip() for _, cells in lines]
    # The only row with no digit in its id is a header of unknown names, and cells with spaces may be speech.
    digits = [any(map(str.isdigit, name)) for name in ids]
    has_header = len(ids) > 1 and not digits[0] and all(digits[1:])
    is_heading = names_ids(ids[0]) and (ids[0].lower().endswith("id") or " " not in str(lines[0][1][-1]).strip())
    has_ids = not is_heading and (source.format or (not has_header and all(len(name.split()) == 1 for name in ids)))
    if source.role == "pairs" or not has_ids or all(len(cells) < 2 for _, cells in lines):
        flags = "--reference-column and --prediction-column" if source.role == "pairs" else f"--{side}-column"
        other = (
            "If it holds one side only, give --references and --predictions."
            if source.role == "pairs"
            else "With no header, add one, or remove any title and say --format tsv or csv (ids and texts) "
            "or text (texts alone)."
        )
        raise source.error(
            f"no header with usual names; it begins {first_few(lines[0][1])}. Name columns with {flags}. {other}"
        )
    rows = []
    for name, (place, cells) in zip(ids, lines, strict=True):
        text, extra = (*cells, "")[1], _filled(cells[2:])
        if not all(str(cell).startswith("[") and str(cell).endswith("]") for cell in extra):
            raise source.error(
                f"with no header a row is an id and a transcript, but this has {len(extra) + 2} cells. "
                f"Add a header, name its column with --{side}-column, or say --format text.",
                place,
            )
        if not isinstance(text, str):
            raise source.error(f"the transcript must be text, not {text!s:.60}.", place)
        if len(cells) == 1 and len(name.split()) > 1:
            raise source.error("there is no separator after the id.", place)
        rows.append(Row.of_side(side, Transcript(text), name or None, {"keywords": extra[0]} if extra else {}))
    return rows


def _filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if not isinstance(cell, str) or cell.strip()]
