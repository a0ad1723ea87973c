"""What reading a table needs of its file, whether that was named by the user or belongs to a data set."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from asrscore.metrics.transcripts.columns import Columns
from asrscore.normalizers.errors import InputError, first_few

# A row's place in the file, and its cells.
Line = tuple[str, Sequence[Any]]
# A row's cells by the names of their columns.
Cells = Mapping[str, Any]


class TableSource(Protocol):
    @property
    def columns(self) -> Columns:
        """Those that the user named."""

    @property
    def text(self) -> str: ...

    @property
    def lines(self) -> list[str]: ...

    def error(self, cause: str, place: str = "") -> InputError: ...

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...


def filled_cells(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if not isinstance(cell, str) or cell.strip()]


def listed_places(places: Sequence[str]) -> str:
    """
    >>> listed_places(["line 2", "line 7"])
    'line 2, line 7'
    >>> listed_places(list("abcdefghijkl"))
    'a, b, c, d, e, f, g, h, i, j and 2 more'
    """
    shown = ", ".join(places[:10])
    return f"{shown} and {len(places) - 10:,} more" if places[10:] else shown


def listed_lines(lines: Sequence[Line]) -> str:
    """
    >>> listed_lines([("line 1", ["Results", ""])])
    "line 1 ('Results')"
    """
    cells = (cell for _, cells in lines for cell in filled_cells(cells))
    return f"{listed_places([place for place, _ in lines])} ({first_few(map(str, cells))})"
