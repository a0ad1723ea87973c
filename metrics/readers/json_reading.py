"""Reads parsed JSON by the user's query or by its shape. A refusal offers a query, where one works."""

from collections.abc import Iterable
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.json_checks import refuse_text_unlike_segments, with_times_in_seconds
from asrscore.metrics.readers.json_names import are_ids, words_in
from asrscore.metrics.readers.json_rows import Placed, UnknownShapeError, outline, rows_in_json
from asrscore.metrics.readers.json_types import decoded
from asrscore.metrics.readers.queries.advice import advice
from asrscore.metrics.readers.queries.rows import queried_rows
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.logs import find_log
from asrscore.metrics.readers.vendors.failures import refuse_failure, refuse_pointer
from asrscore.metrics.readers.vendors.services import messages_in, service_of_log


def rows_or_advice(source: Source, parsed: Iterable[Placed]) -> list[Row]:
    values = [(place, decoded(value)) for place, value in parsed]
    try:
        return queried_rows(source, values) if source.queries else _checked_rows(source, values)
    except UnknownShapeError:
        raise unknown_shape(source, values) from None
    except InputError as error:
        # If the first row was read, the shape is known and a later row is at fault.
        is_later_row = error.row and len(_items(values)) > 1
        if is_later_row or not _may_be_advised(source, values) or not (cure := advice(source, values)):
            raise
        raise InputError(f"{error.cause} {cure}", row=error.row, place=error.place) from None


def _checked_rows(source: Source, values: list[Placed]) -> list[Row]:
    rows = rows_in_json(source, values)
    if source.role == "pairs":
        return rows
    refuse_text_unlike_segments(source, [item for _, item in _items(values)], rows)
    return [with_times_in_seconds(source, row) for row in rows]


def unknown_shape(source: Source, values: list[Placed]) -> InputError:
    items = _items(values)
    for place, item in items:
        if isinstance(item, dict):
            refuse_failure(source, item, place)
            refuse_pointer(source, item, place)
    more = " and more" if len(items) > 1 else ""
    holds = f"It holds {outline(items[0][1])}{more}."
    cure = advice(source, values) if _may_be_advised(source, values) else None
    if source.role == "pairs":
        cure = cure or (
            "Name the fields with --reference-query and --prediction-query. "
            "If it holds one side only, give it as --references or --predictions."
        )
        return source.error(f"it has no fields with the usual names of a reference and a prediction. {holds} {cure}")
    whole = values[0][1]
    is_flat = len(values) == 1 and isinstance(whole, dict) and all(isinstance(text, str) for text in whole.values())
    if is_flat and len(whole) > 1 and (cure or are_ids(whole)) and _may_be_advised(source, values):
        holds += f" If these keys are ids, use --{source.side}-query @."
    cure = cure or f"No transcript was found in it. If it has one, give its path with --{source.side}-query."
    return source.error(f"it is no result of a known service, and has no rows with usual names. {holds} {cure}")


def _items(values: list[Placed]) -> list[Placed]:
    if len(values) != 1:
        return values
    value = values[0][1]
    return (
        [(f"item {n}", item) for n, item in enumerate(value, 1)] if value and isinstance(value, list) else [("", value)]
    )


def _may_be_advised(source: Source, values: list[Placed]) -> bool:
    """A query would score a saved error's message as speech, or mix up a log's partial results or its streams."""
    objects = [(place, item) for place, item in _items(values) if isinstance(item, dict)]
    try:
        for _, item in objects:
            refuse_failure(source, item)
            refuse_pointer(source, item)
        log = find_log(source, list({name: None for _, item in objects for name in item}), objects)
        is_plain_log = log is not None and bool(log.arrival or (log.id and not log.is_row_for_row))
        is_log = is_plain_log or service_of_log(source, messages_in(objects)) is not None
    except InputError:
        return False
    return not is_log and not any(_is_bad_status(*member) for _, item in objects for member in item.items())


def _is_bad_status(name: str, value: Any) -> bool:
    """
    >>> _is_bad_status("statusCode", 502), _is_bad_status("success", False), _is_bad_status("code", 0)
    (True, True, False)
    """
    if value is False:
        return name.lower() in ("ok", "success")
    return isinstance(value, int) and 400 <= value < 600 and words_in(name)[-1] in ("status", "code")
