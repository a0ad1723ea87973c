"""Reads the sides together, since one side's ids can show what the other's lines begin with."""

from collections.abc import Collection, Sequence

from asrscore.scripts.readers.contents import Contents, read
from asrscore.scripts.readers.detection import AmbiguousFormatError
from asrscore.scripts.readers.lines import read_by_known_ids
from asrscore.scripts.readers.source import Source


def read_sides(sources: Sequence[Source], known_ids: Collection[str | None] = ()) -> list[Contents]:
    attempts = list(map(_attempt, sources))
    ids = {*known_ids, *(id_ for side in attempts if isinstance(side, Contents) and side.has_ids for id_ in side.ids)}
    names = {id_ for id_ in ids if id_}
    return [_settled(source, attempt, names) for source, attempt in zip(sources, attempts, strict=True)]


def _attempt(source: Source) -> Contents | AmbiguousFormatError:
    try:
        return read(source)
    except AmbiguousFormatError as doubt:
        if source.is_folder:
            raise
        return doubt


def _settled(source: Source, attempt: Contents | AmbiguousFormatError, ids: Collection[str]) -> Contents:
    is_in_doubt = not isinstance(attempt, Contents) or (attempt.is_in("text") and not attempt.has_ids)
    if ids and is_in_doubt and not source.format and (rows := read_by_known_ids(source, ids)):
        note = f"{source.name}: Its lines begin with the other side's ids, and were joined by them."
        return Contents(source.name, source.side, rows, ((source, "kaldi"),), (note,))
    if isinstance(attempt, Contents):
        return attempt
    raise attempt
