"""Divides a file of streamed messages into the recordings that the user has named in them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.json_types import label
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.vendors.arrivals import Received
from asrscore.metrics.readers.vendors.services import read_log, service_of_log


def read_logs(source: Source, messages: list[Received]) -> list[Row] | None:
    """A row for each recording that the messages name, or else one for them all. None if they are no stream's."""
    shapes = list(dict.fromkeys((*message, *added) for _, message, added in messages if message))
    if not shapes:
        return None
    column = id_column(source, [key for key in shapes[0] if all(key in shape for shape in shapes)])
    # Some messages are known by having no other fields. The rows of a table, which all have the same, keep their ids.
    bare = [_without(own, column) for own in messages] if column and len(set(map(frozenset, shapes))) > 1 else []
    if not (service := service_of_log(source, bare)):
        bare, service = messages, service_of_log(source, messages)
    if service is None:
        return None
    return rows_by_recording(bare, recording_names(messages, column), partial(read_log, source, service))


def recording_names(messages: list[Received], column: str | None) -> list[str | None]:
    return [label((message | added).get(column or "")) for _, message, added in messages]


def rows_by_recording(
    messages: list[Received], names: list[str | None], read: Callable[[list[Received]], Row]
) -> list[Row]:
    if any(name is None and own.message for name, own in zip(names, messages, strict=True)):
        return [read(messages)]
    logs: dict[str | None, list[Received]] = {}
    # A line that has only the start of the audio goes with the next message, or at the end of the file with the last.
    waiting: list[Received] = []
    for name, own in zip(names, messages, strict=True):
        waiting.append(own)
        if name is not None:
            latest = logs.setdefault(name, [])
            latest += waiting
            waiting = []
    latest += waiting
    return [replace(read(log), id=name, is_whole_file=False) for name, log in logs.items()]


def id_column(source: Source, keys: Collection[str]) -> str | None:
    """The key that names an object's recording. It is never Azure's "Id", which names only the request."""
    if source.columns.id in keys:
        return source.columns.id
    return pick_column([key for key in keys if key != "Id"], "id")


def _without(own: Received, column: str) -> Received:
    return own._replace(message={key: value for key, value in own.message.items() if key != column})
