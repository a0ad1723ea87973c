"""Which model and which test set each row of an `asrscore benchmark --output` file is from."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.metrics.transcripts.file_names import recording_name
from asrscore.scripts.readers.options import ReadOptions
from asrscore.scripts.readers.source import Source

# Their sets need no language in their names.
_ENGLISH_BENCHMARKS = ("librispeech", "open-asr-leaderboard")


class Run(NamedTuple):
    model: str
    test_set: str
    language: str | None


def rows_by_run(path: str, corpus: Corpus, options: ReadOptions) -> dict[Run, list[int]]:
    """Positions by model and set. Empty unless a run wrote every row.

    A corpus keeps no nested value, so the file is read again for each line's "run".
    """
    if "split" not in corpus.metadata or not os.path.isfile(path):
        return {}
    lines = [line for line in Source.of(path, "pairs", options, "jsonl").data.split(b"\n") if line.strip()]
    try:
        entries = list(map(json.loads, lines))
        cells = list(map(_cell, entries if len(entries) == len(corpus) else _without_later_chunks(entries)))
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}
    rows: dict[Run, list[int]] = {}
    for row, cell in enumerate(cells):
        rows.setdefault(cell, []).append(row)
    return rows if len(cells) == len(corpus) else {}


def _without_later_chunks(entries: list[Any]) -> Iterator[Any]:
    """In the corpus, a recording's chunks are one row, in the place of the first."""
    recordings = set()
    for entry in entries:
        if "parent_id" not in entry:
            yield entry
        elif entry["parent_id"] not in recordings:
            recordings.add(entry["parent_id"])
            yield entry


def _cell(entry: Any) -> Run:
    run = entry["run"]
    source = recording_name(str(run["data"])) if run["benchmark"] == "custom" else run["benchmark"]
    language = None if source in _ENGLISH_BENCHMARKS else run.get("language")
    parts = source, run.get("config") or language, entry["split"]
    return Run(str(run["model"]), " ".join(str(part) for part in parts if part), language and str(language))
