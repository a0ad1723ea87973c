"""Excel workbooks. A cell reads as the text that it shows, or else is refused as a transcript."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any, NamedTuple
from xml.parsers import expat

from asrscore.errors import InputError, first_few, import_extra, unknown
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import ROW_BYTES, Source
from asrscore.metrics.readers.tables.layout import Line, filled_cells, find_header, listed_lines
from asrscore.metrics.readers.tables.merged_cells import Merge, unmerged
from asrscore.metrics.readers.tables.rows import read_table
from asrscore.metrics.readers.tables.totals import ColumnTotal

# What a cell counts for against the size limit, besides its text.
_CELL_BYTES = 8
# A workbook stores its functions' English names. The totals row of an Excel table names its column in brackets.
_TOTAL = re.compile(
    r"\b(?:(?:SUM|AVERAGE|MEDIAN)\(|SUBTOTAL\(\d+,)([A-Z]+)\d+:\1(\d+)\)|^=SUBTOTAL\(1\d\d,\w*\[[^]@[]+\]\)$"
)
"""
>>> _TOTAL.findall("=SUM(C2:C9)/SUM(D2:D9)+SUM(A2:D2)"), bool(_TOTAL.search("=SUBTOTAL(109,Table1[wer])"))
([('C', '9'), ('D', '9')], True)
"""


class _Sheet(NamedTuple):
    rows: list[list[Any]]
    merges: list[Merge]


@dataclass(frozen=True)
class _NotText:
    """A cell whose text is lost, such as a date. It is refused as a transcript, but may be metadata."""

    description: str

    def __str__(self) -> str:
        return self.description


def read_xlsx(source: Source) -> list[Row]:
    openpyxl = import_extra("openpyxl", "xlsx")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which hold no transcripts.
            sheets = dict(_sheets(source, openpyxl))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise source.error(f"it is not a readable xlsx workbook ({error!s:.200}).") from None
    headers = {name: find_header(source, sheet.rows) for name, sheet in sheets.items()}
    chosen = [name for name in sheets if headers[name][0]] or list(sheets)
    if len(chosen) > 1:
        raise source.error(f"the sheets {first_few(chosen)} could each hold the transcripts. Choose one with --sheet.")
    if not chosen:
        return []
    (name,) = chosen
    if others := [other for other in sheets if other != name]:
        source.warn(
            f"only the sheet {name!r} is read. Left out, for having no header with usual names: {first_few(others)}."
        )
    return read_table(source, _lines(source, sheets[name], *headers[name]))


def _sheets(source: Source, openpyxl: Any) -> Iterator[tuple[str, _Sheet]]:
    """The name and the cells of the sheet that the user chose, or else of each visible one. Empty ones are left out."""
    source.check_zip_size()
    # Only a second reading tells an empty cell from a formula that was never computed.
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=only) for only in (True, False)
    )
    if source.sheet and source.sheet not in values.sheetnames:
        raise source.error(str(unknown("sheet", source.sheet, values.sheetnames)))
    _note_unread_sheets(source, values.worksheets)
    size = 0
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        if sheet.title == source.sheet if source.sheet else sheet.sheet_state == "visible":
            rows = []
            sheet.reset_dimensions()  # The stated ones are often wrong.
            written.reset_dimensions()
            for cells, typed in zip(sheet.iter_rows(), written.iter_rows(values_only=True), strict=True):
                rows.append(list(map(_shown, cells, typed)))
                # One shared string may fill many cells, and one cell far away makes many empty ones.
                size += max(ROW_BYTES, sum(_CELL_BYTES + len(str(cell)) for cell in rows[-1]))
                source.check_size(size)
            while rows and not any(rows[-1]):
                rows.pop()
            if rows:
                yield sheet.title, _with_merges(source, openpyxl, sheet, rows)


def _with_merges(source: Source, openpyxl: Any, sheet: Any, rows: list[list[Any]]) -> _Sheet:
    """openpyxl tells of merged cells only in a sheet that it holds whole, which no size limit could guard."""
    names = []

    def gather(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "mergeCell":
            names.append(attributes["ref"])

    parser = expat.ParserCreate()
    parser.StartElementHandler = gather
    with sheet._get_source() as xml:  # noqa: SLF001
        parser.ParseFile(xml)
    width = max(map(len, rows))
    merges, size = [], 0
    for name in names:
        left, top, right, bottom = openpyxl.utils.range_boundaries(name)
        merge = Merge(name, range(len(rows))[top - 1 : bottom], range(width)[left - 1 : right])
        if merge.rows and merge.columns:
            merges.append(merge)
            text = "".join(map(str, rows[top - 1][left - 1 : left]))
            size += len(merge.rows) * (width * _CELL_BYTES + len(text))
    if not merges:
        return _Sheet(rows, [])
    source.check_size(max(size, len(rows) * width * _CELL_BYTES))
    return _Sheet([row + [""] * (width - len(row)) for row in rows], merges)


def _note_unread_sheets(source: Source, sheets: list[Any]) -> None:
    if source.sheet:
        if others := [sheet.title for sheet in sheets if sheet.title != source.sheet]:
            source.note(f"only the sheet {source.sheet!r} is read (--sheet), and not {first_few(others)}.")
    elif hidden := [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]:
        source.note(f"left out, as hidden sheets: {first_few(hidden)}. To read one, name it with --sheet.")


def _shown(cell: Any, typed: Any) -> Any:
    """What the cell shows. `typed` is what was typed into it, which may be a formula."""
    value = cell.value
    if isinstance(typed, str) and typed.startswith("=") and _sums_column_above(cell, typed):
        return ColumnTotal(typed if value is None else str(value))
    if value is None:
        return "" if typed is None or cell.data_type == "str" else _NotText(f"the formula {typed}, never computed")
    if cell.data_type == "e":
        return _NotText(f"the spreadsheet error {value}")
    if isinstance(value, str):  # Excel saves a carriage return as _x000D_.
        return re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() != time.min:  # No typed words turn into a clock time.
        return value
    if not isinstance(value, int | float):
        return _NotText(f"the date or time {value}")
    if re.fullmatch("0+", cell.number_format) and value == int(value):
        return f"{int(value):0{len(cell.number_format)}}"
    # What a percentage or an amount shows depends on the spreadsheet. A number still serves as an id or a duration.
    return f"{value:.15g}" if cell.number_format in ("General", "@") else value


def _sums_column_above(cell: Any, formula: str) -> bool:
    totals = _TOTAL.findall(formula.replace("$", ""))
    return any(not column or (column == cell.column_letter and int(last) < cell.row) for column, last in totals)


def _lines(source: Source, sheet: _Sheet, known: int, header: int) -> list[Line]:
    """Cells cannot slip into another column here, so notes beside the table are left out and short rows filled."""
    lines = unmerged(source, *sheet, header if known else None)
    if not known:
        return lines
    width = max(index for index, cell in enumerate(sheet.rows[header], 1) if cell != "")
    if beside := [(place, cells[width:]) for place, cells in lines if filled_cells(cells[width:])]:
        source.warn(f"left out, as cells beside the table: {listed_lines(beside)}.")
    return [(place, [*cells, *[""] * width][:width]) for place, cells in lines]
