"""Recognizes outputs of ours that people keep as a baseline, though they cannot be scored."""

from collections.abc import Sequence
from typing import Any

from asrscore.metrics.transcripts.column_names import OWN_COLUMN, SYSTEM_COLUMN
from asrscore.metrics.transcripts.table_source import Cells
from asrscore.normalizers.errors import first_few
from asrscore.scripts.readers.source import Source


def refuse_own_result(source: Source, value: Any) -> None:
    if _holds_result(value, depth=4):
        raise source.error(
            "it is a result of asrscore --json, which has totals but no transcripts. Keep the system's predictions "
            "instead: the file that was scored, or the rows that score --per-utterance baseline.jsonl writes."
        )


def refuse_several_systems(source: Source, names: Sequence[str], lines: Sequence[tuple[str, Cells]]) -> None:
    """A comparison's file begins with the column. In that of a score it would be the user's, and come last."""
    if OWN_COLUMN not in names or names[0] != SYSTEM_COLUMN:
        return
    systems = list(dict.fromkeys(str(cells.get(SYSTEM_COLUMN)) for _, cells in lines))
    if len(systems) > 1:
        raise source.error(
            f"it has the rows of {len(systems)} systems ({first_few(systems)}), as compare --per-utterance writes "
            f"them. Keep the lines of one {SYSTEM_COLUMN!r} only, or write its own file with score --per-utterance."
        )


def _holds_result(value: Any, depth: int) -> bool:
    """A result may stand under the names of splits, systems and sets. The first member tells."""
    if not isinstance(value, dict) or not value:
        return False
    if {"format_version", "signature"} <= value.keys() and value.keys() & {"utterances", "ranking"}:
        return True
    inner = next((value[key] for key in ("systems", "sets") if key in value), next(iter(value.values())))
    return depth > 0 and _holds_result(inner, depth - 1)
