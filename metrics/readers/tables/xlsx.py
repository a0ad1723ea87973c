"""Excel workbooks. A cell reads as the text that it shows, or else is refused as a transcript."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from asrscore.errors import InputError, first_few, import_extra, unknown
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import ROW_BYTES, Source
from asrscore.metrics.readers.tables.layout import Line, filled_cells, find_header, listed_lines
from asrscore.metrics.readers.tables.rows import read_table

# What a cell counts for against the size limit, besides its text.
_CELL_BYTES = 8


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
    headers = {name: find_header(source, rows) for name, rows in sheets.items()}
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


def _sheets(source: Source, openpyxl: Any) -> Iterator[tuple[str, list[list[Any]]]]:
    """The name and the rows of the sheet that the user chose, or else of each visible one. Empty ones are left out."""
    # zipfile never reads past a member's stated size.
    source.check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(source.data)).infolist()))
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
                yield sheet.title, rows


def _note_unread_sheets(source: Source, sheets: list[Any]) -> None:
    if source.sheet:
        if others := [sheet.title for sheet in sheets if sheet.title != source.sheet]:
            source.note(f"only the sheet {source.sheet!r} is read (--sheet), and not {first_few(others)}.")
    elif hidden := [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]:
        source.note(f"left out, as hidden sheets: {first_few(hidden)}. To read one, name it with --sheet.")


def _shown(cell: Any, typed: Any) -> Any:
    """What the cell shows. `typed` is what was typed into it, which may be a formula."""
    value = cell.value
    if value is None:
        return "" if typed is None or cell.data_type == "str" else _NotText(f"the formula {typed}, never computed")
    if cell.data_type == "e":
        return _NotText(f"the spreadsheet error {value}")
    if isinstance(value, str):  # Excel saves a carriage return as _x000D_.
        return re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return _NotText(f"the date or time {value}")
    if re.fullmatch("0+", cell.number_format) and value == int(value):
        return f"{int(value):0{len(cell.number_format)}}"
    # What a percentage or an amount shows depends on the spreadsheet. A number still serves as an id or a duration.
    return f"{value:.15g}" if cell.number_format in ("General", "@") else value


def _lines(source: Source, rows: list[list[Any]], known: int, header: int) -> list[Line]:
    """Cells cannot slip into another column here, so notes beside the table are left out and short rows filled."""
    lines = [(f"row {number}", cells) for number, cells in enumerate(rows, 1)]
    if not known:
        return list(lines)
    width = max(index for index, cell in enumerate(rows[header], 1) if cell != "")
    if beside := [(place, cells[width:]) for place, cells in lines if filled_cells(cells[width:])]:
        source.warn(f"left out, as cells beside the table: {listed_lines(beside)}.")
    return [(place, (cells + [""] * width)[:width]) for place, cells in lines]
