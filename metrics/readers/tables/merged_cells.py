"""A sheet's merged cells. The workbook stores each one's text in its first cell, and leaves the others empty."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import Line, filled_cells, listed_lines, transcript_columns
from asrscore.metrics.readers.tables.totals import ColumnTotal


class Merge(NamedTuple):
    # Such as B2:B4.
    name: str
    # Positions from 0, within the part of the sheet that is in use.
    rows: range
    columns: range

    def covered(self) -> Iterator[tuple[int, int]]:
        """The row and the column of each cell but the first."""
        first = self.rows.start, self.columns.start
        return ((row, column) for row in self.rows for column in self.columns if (row, column) != first)


def unmerged(source: Source, rows: list[list[Any]], merges: Sequence[Merge], header: int | None) -> list[Line]:
    """The sheet's lines, with a merged speaker, id or the like in each of its rows.

    A transcript that several rows share is refused: it may be said in each of them, or once in all.
    Where there are merges, the rows must be of one length.
    """
    for merge in merges:
        for row, column in merge.covered():
            rows[row][column] = ""  # LibreOffice can keep a text there, which the sheet does not show.
    merges = [merge for merge in merges if filled_cells([rows[merge.rows.start][merge.columns.start]])]
    blank = {row for merge in merges for row in merge.rows if not filled_cells(rows[row])}
    if header is None:  # Each row is an id and a transcript.
        header, named, transcripts = -1, {0, 1}, {1}
    else:
        for merge in merges:
            if header in merge.rows:
                rows[header][merge.columns.start] = rows[merge.rows.start][merge.columns.start]
        named = {column for column, name in enumerate(rows[header]) if filled_cells([name])}
        transcripts = transcript_columns(source, rows[header])
    headings = set()
    for merge in merges:
        first, columns = merge.columns.start, named.intersection(merge.columns)
        below = [row for row in merge.rows if row > header and row not in blank]
        if header in merge.rows:
            if first in transcripts and any(filled_cells(row[first + 1 : merge.columns.stop]) for row in rows[header:]):
                raise _refusal(source, merge, "give each column a name of its own")
            headings |= _without_transcripts(source, merge, rows, below, transcripts, "keep the header in one row")
        elif not columns & transcripts:
            for row in below:
                for column in columns:
                    rows[row][column] = rows[merge.rows.start][first]
        elif below[1:]:
            raise _refusal(source, merge, "give each row its own transcript, or join the rows into one")
        elif below and columns != {first} and ColumnTotal not in map(type, rows[below[0]]):
            cure = "give each column its own text, or delete the row if it is no utterance"
            headings |= _without_transcripts(source, merge, rows, below, transcripts, cure)
    lines = [(f"row {row + 1}", cells) for row, cells in enumerate(rows)]
    if headings:
        source.warn(
            f"left out, as merged rows with no transcript: {listed_lines([lines[n] for n in sorted(headings)])}."
        )
    return [line for row, line in enumerate(lines) if row not in headings and (row <= header or row not in blank)]


def _without_transcripts(
    source: Source, merge: Merge, rows: list[list[Any]], chosen: list[int], transcripts: set[int], cure: str
) -> set[int]:
    """The chosen rows, which may be left out only if they have no transcript."""
    if any(filled_cells([rows[row][column] for column in transcripts]) for row in chosen):
        raise _refusal(source, merge, cure)
    return set(chosen)


def _refusal(source: Source, merge: Merge, cure: str) -> InputError:
    return source.error(f"the cells {merge.name} are merged. Unmerge them, and {cure}.", f"row {merge.rows.start + 1}")
