"""CSV and TSV, with any of the usual separators. Every cell is text."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import HEADER_DEPTH, Line, find_header
from asrscore.metrics.readers.tables.rows import read_table

SEPARATORS = "\t,;|"
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"([^"]*(?:""[^"]*)*)"(?![^\t\n])')
r"""
>>> _QUOTED_CELL.findall('u1\t"say ""hi"" now"\nu2\t"Hi," he said')
['say ""hi"" now']
"""


def read_csv(source: Source) -> list[Row]:
    return read_table(source, split_cells(source, ","))


def read_tsv(source: Source) -> list[Row]:
    return read_table(source, split_cells(source, "\t"))


def split_cells(source: Source, usual: str) -> Iterator[Line]:
    """Each row's place and cells. `usual` is the separator that the file's name suggests."""
    separator = _separator(source, usual)
    if separator == "\t" and not _quotes_cells(source):
        for number, line in enumerate(source.each_line(), 1):
            yield f"line {number}", tuple(line.split("\t"))
        return
    csv.field_size_limit(2**31 - 1)  # The default, 128 kB, is two hours of speech.
    written: list[str] = []  # The lines of the row that is being read.

    def lines() -> Iterator[str]:
        for line in source.each_line():
            written.append(line)
            yield f"{line}\n"

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    place = "line 1"
    try:
        for cells in reader:
            if len(written) > 1 and _are_whole_rows(written, cells, separator):
                raise source.error(
                    f"a quotation mark opens a cell that takes in the rows down to line {reader.line_num}. If the mark "
                    'is part of the text, double it and quote its cell, as in """Hello". If the lines are one cell, '
                    "join them.",
                    place,
                )
            yield place, tuple(cells)  # A tuple takes half the memory of the reader's list.
            written.clear()
            place = f"line {reader.line_num + 1}"
    except csv.Error as error:
        raise source.error(
            f'a quotation mark is not closed where its cell ends ({error}). Inside quotes, write one as "".', place
        ) from None


def _are_whole_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    r"""Whether the first and last of the lines that were read as one row, or most, have as many cells as that row.

    A comma of speech has a space after it, so it counts only where the row's own separators have one too.

    >>> _are_whole_rows(['a,"hi,hi', 'b,bye",bye'], ["a", "hi,hi\nb,bye", "bye"], ",")
    True
    >>> _are_whole_rows(['a,"hi, Bo', 'oh, hi",hi'], ["a", "hi, Bo\noh, hi", "hi"], ",")
    False
    """
    outside_quotes = "".join("\n".join(lines).split('"')[::2])
    mark = re.escape(separator) + ("" if f"{separator} " in outside_quotes else "(?! )")
    if not any(re.search(f"{mark}.", cell) for cell in cells if "\n" in cell):
        return False
    are_whole = [len(re.findall(mark, line)) == len(cells) - 1 for line in lines if line.strip()]
    is_one_cell = sum("\n" in cell for cell in cells) == 1  # Two texts with like lines also begin and end alike.
    return (is_one_cell and are_whole[0] and are_whole[-1]) or 3 * sum(are_whole) > 2 * len(are_whole)


def _separator(source: Source, usual: str) -> str:
    """The separator that gives the best header. On a tie, the one that comes first in the file's first row."""
    known = header_names(source)
    best = [mark for mark in SEPARATORS if known[mark] == max(known.values())]
    first = next(filter(str.strip, source.each_line()), "")
    return min(best, key=lambda mark: (mark not in first, mark != usual == "\t", first.find(mark), mark != usual))


def header_names(source: Source, separators: str = SEPARATORS) -> dict[str, int]:
    """How many known column names the top of the file has, if cut at each separator."""
    top = [line[:10_000].replace('"', "") for line in islice(source.each_line(), HEADER_DEPTH)]
    return {mark: find_header(source, [line.split(mark) for line in top])[0] for mark in separators}


def _quotes_cells(source: Source) -> bool:
    """Whether a TSV's quotation marks enclose cells, and are not part of the text.

    Spreadsheets and pandas quote cells. Common Voice and most scripts leave quotation marks bare.
    """
    cells = _QUOTED_CELL.findall(source.text)
    if '"' in _QUOTED_CELL.sub("", source.text):
        return False
    # Quoted speech may open in one row and close in a later one. Then every line is still a whole row.
    if any("\t" in cell and "\n" in cell for cell in cells):
        return source.text.startswith('"') or len({line.count("\t") for line in source.lines if "\t" in line}) > 1
    # A writer quotes the cells that need it, or some cell of every row.
    return any(re.search('^$|[",;\t\n]', cell) for cell in cells) or len(cells) >= sum(map(bool, source.lines))
