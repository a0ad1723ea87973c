"""The files with a line for each row, error or suspect reference, as CSV, TSV, JSON Lines or Parquet."""

import csv
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from asrscore.errors import InputError
from asrscore.metrics.analysis.summary import row_columns
from asrscore.metrics.analysis.suspects import CAUTION, Suspect
from asrscore.metrics.analysis.word_errors import WordError, word_errors
from asrscore.metrics.corpus.columns import SYSTEM_COLUMN
from asrscore.metrics.readers.tables.layout import FORMULA
from asrscore.metrics.scoring.positions import given_texts, in_context
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.scripts.writing import whole_file

_Columns = dict[str, list[Any]]


def write_per_utterance(scored: ScoredRows, path: str | Path) -> None:
    """Writes each row's texts, counts and rates. `asrscore score` can read the file again."""
    _write(_row_columns(scored), path, "--per-utterance")


def write_per_utterance_of_systems(systems: Mapping[str, ScoredRows], path: str | Path) -> None:
    """Writes one system's rows after another's. A column that only some systems have is empty for the others."""
    tables = [_with_system(_row_columns(scored), name) for name, scored in systems.items()]
    columns: _Columns = {name: [] for table in tables for name in table}
    for table in tables:
        for name, column in columns.items():
            column += table.get(name) or [None] * len(table["id"])
    _write(columns, path, "--per-utterance")


def _row_columns(scored: ScoredRows) -> _Columns:
    scored.texts  # noqa: B018 - refuses scores that kept none, since the file could not be scored again
    return {name: list(map(_finite, values)) for name, values in row_columns(scored).items()}


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _with_system(columns: _Columns, system: str) -> _Columns:
    """Puts the system's name in a first column. A column of metadata that has the same name gets a prefix."""
    table = {SYSTEM_COLUMN: [system] * len(columns["id"])}
    for name, column in columns.items():
        while name in table:
            name = f"input_{name}"
        table[name] = column
    return table


def write_errors(parts: Mapping[str, ScoredRows], column: str, critical_words: Sequence[str], path: str | Path) -> None:
    """Writes each word error with the fields of `Scores.errors`, its row's id, and the text around it.

    The critical errors come first. Where there are several parts, `column` names each error's.
    """
    own_fields = [field.name for field in fields(WordError)]
    lines = []
    for part, scored in parts.items():
        for error, places in word_errors(scored, critical_words):
            texts = given_texts(scored, error.row)
            contexts = (in_context(text.given, place) for text, place in zip(texts, places, strict=True))
            id_ = scored.ids[error.row] if scored.ids else error.row
            lines.append(
                (error.critical is None, [part, id_, *(getattr(error, name) for name in own_fields), *contexts])
            )
    lines.sort(key=lambda line: line[0])
    names = (column, "id", *own_fields, "reference_context", "prediction_context")
    columns = {name: [values[number] for _, values in lines] for number, name in enumerate(names)}
    if len(parts) == 1:
        del columns[column]
    _write(columns, path, "--errors")


def write_suspects(suspects: Sequence[Suspect], path: str | Path) -> None:
    """Writes each suspect reference with the caution, which whoever is sent the file would otherwise not see."""
    columns = {field.name: [getattr(suspect, field.name) for suspect in suspects] for field in fields(Suspect)}
    _write(columns | {"caution": [CAUTION] * len(suspects)}, path, "--suspect-references")


def writer_for(path: str | Path, flag: str) -> Callable[[_Columns, Path], None]:
    """The function that writes the format which the path's ending names."""
    writer = _WRITERS.get(Path(path).suffix.lower())
    if writer is None:
        raise InputError(f"{flag} {path}: the name must end in one of {', '.join(_WRITERS)}.")
    return writer


def _write(columns: _Columns, path: str | Path, flag: str) -> None:
    write = writer_for(path, flag)
    with whole_file(path, flag) as draft:
        write(columns, draft)


def _write_json_lines(columns: _Columns, path: Path) -> None:
    with _open(path) as file:
        for row in zip(*columns.values(), strict=True):
            file.write(_as_json(dict(zip(columns, row, strict=True))) + "\n")


def _write_delimited(separator: str, columns: _Columns, path: Path) -> None:
    with _open(path) as file:
        # All text is quoted, so that a spreadsheet set to another separator cannot cut a formula out of it.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_cell, columns))
        writer.writerows(map(_cell, row) for row in zip(*columns.values(), strict=True))


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, int | float | None):
        return value
    text = _as_text(value).replace("\0", "\\x00")
    return f"'{text}" if FORMULA.match(text) else text


def _write_parquet(columns: _Columns, path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    def array(values: list[Any]) -> Any:
        try:
            return pyarrow.array(values)
        except (pyarrow.ArrowException, UnicodeError, OverflowError):  # Mixed types, or a lone surrogate.
            return pyarrow.array([None if value is None else _as_text(value) for value in values])

    with path.open("wb") as file:
        parquet.write_table(pyarrow.table({_as_text(name): array(values) for name, values in columns.items()}), file)


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _as_text(value: Any) -> str:
    """Any value as text that UTF-8 can hold: a lone surrogate is escaped."""
    return (value if isinstance(value, str) else _as_json(value)).encode(errors="backslashreplace").decode()


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


_WRITERS: dict[str, Callable[[_Columns, Path], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
