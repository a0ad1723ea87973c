"""Parses JSON and JSON Lines. `json_reading.py` finds the transcripts in what is parsed."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from asrscore.metrics.corpus.joining import any_ids_match, describe_duplicates
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.json_names import is_plain
from asrscore.metrics.readers.source import Source

_NOT_SPACE = re.compile(r"\S")
_PYTHON_REPR = re.compile(r"[\[{(][\[{(\s]*'")
"""
>>> [bool(_PYTHON_REPR.match(text)) for text in ("[{'text': 'a'}]", '{"text": a}')]
[True, False]
"""


def read_json(source: Source) -> list[Row]:
    # It imports the types of every service, which a command that reads no JSON should not wait for.
    from asrscore.metrics.readers.json_reading import rows_or_advice

    return rows_or_advice(source, json_values(source))


def refuse_fields_as_ids(source: Source, rows: list[Row], other_ids: Iterable[str | None]) -> None:
    """An object's keys that are plain words are ids only if the other side has them too."""
    if source.queries or not all(row.id and is_plain(row.id) for row in rows):
        return
    ids = [str(row.id) for row in rows]
    if any_ids_match(list(set(filter(None, other_ids))), ids):
        return
    from asrscore.metrics.readers.json_reading import unknown_shape

    values = list(islice(json_values(source), 2))
    if len(values) == 1 and isinstance(values[0][1], dict) and list(values[0][1]) == ids:
        raise unknown_shape(source, values)


def json_values(source: Source) -> Iterator[tuple[str, Any]]:
    """Each value after its place. A file named .json may hold many, since manifests are often named so."""
    text, decoder = source.text, json.JSONDecoder(object_pairs_hook=_without_duplicates)
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start, place = found.start(), f"line {line}"
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if _PYTHON_REPR.match(text, start):
                raise source.error(
                    "it is not JSON, but a value as Python prints it, with single quotes. Save the value with "
                    "json.dump(), or convert this text with json.dumps(ast.literal_eval(text)).",
                    place,
                ) from None
            raise source.error(
                f"broken JSON ({error.msg}: line {error.lineno}, column {error.colno}).", place
            ) from None
        except RecursionError:
            raise source.error("the JSON is nested too deeply to be transcripts.", place) from None
        except ValueError as error:
            raise source.error(str(error), place) from None
        yield place, value


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a key that comes twice, where `json` itself would silently keep the last."""
    members = {sys.intern(key): value for key, value in pairs}  # Rows then share their column names.
    if len(members) < len(pairs):
        raise ValueError(describe_duplicates((key for key, _ in pairs), "ids or keys"))
    return members
