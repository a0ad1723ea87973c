"""Recognizes what --json prints, which people keep as a baseline though it has no transcripts."""

from typing import Any

from asrscore.scripts.readers.source import Source


def refuse_own_result(source: Source, value: Any) -> None:
    if _holds_result(value, depth=4):
        raise source.error(
            "it is a result of asrscore --json, which has totals but no transcripts. Keep the system's predictions "
            "instead: the file that was scored, or the rows that score --per-utterance baseline.jsonl writes."
        )


def _holds_result(value: Any, depth: int) -> bool:
    """A result may stand under the names of splits, systems and sets. The first member tells."""
    if not isinstance(value, dict) or not value:
        return False
    if {"format_version", "signature"} <= value.keys() and value.keys() & {"utterances", "ranking"}:
        return True
    inner = next((value[key] for key in ("systems", "sets") if key in value), next(iter(value.values())))
    return depth > 0 and _holds_result(inner, depth - 1)
