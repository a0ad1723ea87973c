"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator

from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import HEADER_DEPTH, Line, TableSource, find_header
from asrscore.metrics.readers.tables.rows import read_table

# --- from metrics.transcripts.cells: Cuts CSV and TSV into cells. Every cell is text.

SEPARATORS = "\t,;|"
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"([^"]*(?:""[^"]*)*)"(?![^\t\n])')
r"""
>>> _QUOTED_CELL.findall('u1\t"say ""hi"" now"\nu2\t"Hi," he said')
['say ""hi"" now']
"""


def split_cells(source: TableSource, usual: str) -> list[Line]:
    """`usual` is the separator that the file's name suggests."""
    return list(_rows(source, _separator(source, usual)))


def header_names(source: TableSource, separators: str = SEPARATORS) -> dict[str, int]:
    """How many known column names the top of the file has, if cut at each separator."""
    top = [line[:10_000].replace('"', "") for line in source.lines[:HEADER_DEPTH]]
    return {mark: find_header(source, [line.split(mark) for line in top])[0] for mark in separators}


def _separator(source: TableSource, usual: str) -> str:
    """The one that gives the best header; on a tie, the one that comes first in the file's first row."""
    known = header_names(source)
    best = [mark for mark in SEPARATORS if known[mark] == max(known.values())]
    first = next((line for line in source.lines if line.strip()), "")
    return min(best, key=lambda mark: (mark not in first, mark != usual == "\t", first.find(mark), mark != usual))


def _rows(source: TableSource, separator: str) -> Iterator[Line]:
    if separator == "\t" and not _quotes_cells(source):
        yield from ((f"line {number}", line.split("\t")) for number, line in enumerate(source.lines, 1))
        return
    csv.field_size_limit(2**31 - 1)  # The default, 128 kB, is two hours of speech.
    reader = csv.reader((f"{line}\n" for line in source.lines), delimiter=separator, skipinitialspace=True, strict=True)
    place = "line 1"
    try:
        for cells in reader:
            yield place, cells
            place = f"line {reader.line_num + 1}"
    except csv.Error as error:
        raise source.error(
            f'a quotation mark is not closed where its cell ends ({error}). Inside quotes, write one as "".', place
        ) from None


def _quotes_cells(source: TableSource) -> bool:
    """Spreadsheets and pandas quote a TSV's cells. Common Voice and most scripts leave quotation marks bare."""
    cells = _QUOTED_CELL.findall(source.text)
    if '"' in _QUOTED_CELL.sub("", source.text):
        return False
    # Quoted speech may open in one row and close in a later one. Then every line is still a whole row.
    if any("\t" in cell and "\n" in cell for cell in cells):
        return source.text.startswith('"') or len({line.count("\t") for line in source.lines if "\t" in line}) > 1
    # A writer quotes the cells that need it, or some cell of every row.
    return any(re.search('^$|[",;\t\n]', cell) for cell in cells) or len(cells) >= sum(map(bool, source.lines))


# --- from scripts.readers.delimited: CSV and TSV.

__all__ = ["header_names", "read_csv", "read_tsv"]


def read_csv(source: Source) -> list[Row]:
    return read_table(source, split_cells(source, ","))


def read_tsv(source: Source) -> list[Row]:
    return read_table(source, split_cells(source, "\t"))
