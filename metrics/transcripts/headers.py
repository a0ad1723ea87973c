"""Knows a table's header by the names in it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from asrscore.metrics.transcripts.column_names import USUAL_NAMES, bare_name, pick_column
from asrscore.metrics.transcripts.table_source import TableSource, filled_cells

# How far down the header may be, under a title and notes.
HEADER_DEPTH = 50

_TRANSCRIPT_NAMES = frozenset().union(*USUAL_NAMES["reference"], *USUAL_NAMES["prediction"])
# Not those of a segment's place: "stop" and "call" are as likely to be speech.
_ALL_NAMES = _TRANSCRIPT_NAMES.union(
    *(rank for part in ("id", "speaker", "duration", "audio") for rank in USUAL_NAMES[part])
)
_SEGLST_NAMES = frozenset({"sessionid", "words"})


def known_names(source: TableSource, cells: Iterable[Any]) -> int:
    """How many different column names, usual or given by the user, `cells` has; 0 if none names a transcript."""
    names = {bare_name(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
    given = {bare_name(name) for name in source.columns.names()}
    return len(names & (_ALL_NAMES | given)) if names & (_TRANSCRIPT_NAMES | given) else 0


def names_transcripts(source: TableSource, cell: Any) -> bool:
    return known_names(source, [cell]) > 0 and bare_name(cell) != bare_name(source.columns.id or "")


def has_seglst_names(source: TableSource, cells: Sequence[Any]) -> bool:
    """Beside "session_id", "words" holds the transcripts, unless another column does."""
    names = {bare_name(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
    return names >= _SEGLST_NAMES and not known_names(source, cells)


def names_ids(cell: str) -> bool:
    """Whether this looks like the heading of a column of ids, and not like one of them."""
    return bool(pick_column([cell], "id")) or bare_name(cell) in ("name", "utterance", "clip", "recording", "index")


def find_header(source: TableSource, rows: Sequence[Sequence[Any]]) -> tuple[int, int]:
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
