"""Finds a query for JSON of an unknown shape. It is tried on the file, and the user sees what it finds."""

import contextlib
import json
import re
import shlex
import warnings
from dataclasses import replace

from asrscore.errors import InputError
from asrscore.metrics.corpus.columns import Columns
from asrscore.metrics.corpus.transcript import Row, Side
from asrscore.metrics.readers.json_names import PARTS, START, words_in
from asrscore.metrics.readers.json_rows import Placed
from asrscore.metrics.readers.queries.fields import (
    are_growing,
    are_words,
    have_own_spaces,
    id_field,
    likelihood,
    speaker_field,
    time_field,
    time_fields,
)
from asrscore.metrics.readers.queries.rows import queried_rows
from asrscore.metrics.readers.queries.survey import Level, Path, Text, texts_in, words_in_path
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.vendors.services import read_result

# A file often has its speech several times over. A field with this share of the fullest one's is another copy.
_SAME_SPEECH = 0.8
_MOST_COPIES = 20
_SIDES: dict[Side, set[str]] = {
    "reference": {"reference", "ref", "truth", "gold", "human", "target", "expected", "annotation"},
    "prediction": {"prediction", "pred", "predicted", "hypothesis", "hyp", "asr", "stt", "output", "recognized"},
}


def advice(source: Source, values: list[Placed]) -> str | None:
    """A sentence with the flags to paste. None if no query is found that works."""
    whole = values[0][1] if len(values) == 1 else [value for _, value in values]
    top = Level()
    top.add(whole, 1, 0)
    texts = [(text, size) for text in texts_in(top) if (size := likelihood(text))]
    sides: list[Side] = list(_SIDES) if source.role == "pairs" else [source.side]
    # Two texts may be copies of one side, so a name must show which side one of them is.
    if len(sides) > 1 and not any(_names_side(text, side) for text, _ in texts for side in sides):
        return None
    chosen = {side: _best(texts, side) for side in sides}
    trial = replace(source, columns=Columns(id=source.columns.id), notes=[], bad_times=[])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        queries = {side: query for side, text in chosen.items() if text and (query := _query(trial, text))}
        rows = _tried(replace(trial, queries=queries), values) if len(queries) == len(sides) else []
        other = _other_reading(trial, chosen[source.side], values) if rows and len(sides) == 1 else ""
    if not (row := next((row for row in rows if row.transcript(source.side).text.strip()), None)):
        return None
    shown = " and ".join(f"the {side} {_opening(row.transcript(side).text)!r}" for side in sides)
    replaced = [f"--{side}-column" for side in sides if getattr(source.columns, side)]
    instead = f", in place of {' and '.join(replaced)}" if replaced else ""
    flags = " ".join(f"--{side}-query {_quoted(query)}" for side, query in queries.items())
    return f"If it holds {shown}, say{instead}: {flags}{other}"


def _other_reading(source: Source, text: Text | None, values: list[Placed]) -> str:
    """Timed items with ids may be rows or one recording's segments. The wrong one of these fails when it is joined."""
    if not text or len(text.route) < 2 or not id_field(source, text.inner, text.route[0][1]):
        return ""
    query = _speech(text) if time_field(text.route[1][0], START) else None
    if not query or not _tried(replace(source, queries={source.side: query}), values):
        return ""
    return f" (or, if its items are the segments of one recording: --{source.side}-query {_quoted(query)})"


def _tried(source: Source, values: list[Placed]) -> list[Row]:
    try:
        rows = queried_rows(source, values)
    except InputError:
        return []
    ids = [row.id for row in rows]
    return rows if not any(ids) or len(set(ids) - {None}) == len(ids) else []


def _opening(text: str) -> str:
    words = " ".join(text[:200].split())
    return words if len(words) <= 60 else f"{words[:60]}..."


def _quoted(query: str) -> str:
    """Double quotes are easier to read around a query's own single ones, and Windows takes them too."""
    return shlex.quote(query) if re.search(r'["$`\\%]|!(?! )', query) else f'"{query}"'


def _best(texts: list[tuple[Text, float]], side: Side) -> Text | None:
    """Of the copies of the speech, the one with speakers and times, and then the one in the largest pieces."""
    (other,) = _SIDES.keys() - {side}
    texts = [(text, size) for text, size in texts if _names_side(text, side) or not _names_side(text, other)]
    texts = [(text, size) for text, size in texts if _names_side(text, side)] or texts
    most = max((size for _, size in texts), default=0)
    copies = [(text, size) for text, size in texts if size >= _SAME_SPEECH * most][:_MOST_COPIES]

    def merit(text: Text, size: float) -> tuple[bool, bool, int, float]:
        has_speakers = any(speaker_field(level) for level, _ in text.route[1:])
        has_times = any(time_field(level, START) for level, _ in text.route[1:])
        return has_speakers, has_times, -len(text.values), size

    return max(copies, key=lambda copy: merit(*copy))[0] if copies else None


def _names_side(text: Text, side: Side) -> bool:
    return bool(_SIDES[side].intersection(words_in_path(text.steps)))


def _query(source: Source, text: Text) -> str | None:
    (_, path), *below = text.route
    if result := _known_result(source, text):
        return result
    if not below:
        return _written(path)
    level, inner = below[0][0], text.inner
    if level.is_map:
        is_plain = len(below) == 1 and (not below[0][1] or below[0][1] == ("text",))
        return _written(path) if is_plain else f"{_written(path)}.*.{{text: {_speech(inner)}}}".removeprefix("@.")
    if id_path := id_field(source, inner, path):
        fields = f"id: {_written(id_path)}"
        if result := _known_result(source, inner):
            return f"{_each(path)}.merge({result}, {{{fields}}})"
        if speaker := speaker_field(level):
            fields += f", speaker: {_written(speaker)}"
        return f"{_each(path)}.{{{fields}, text: {_speech(inner)}}}"
    if are_growing(inner.values) and not _final_filter(inner):
        return None
    is_one_recording = len(below) > 1 or PARTS.intersection(words_in_path(text.steps[:-1])) or are_words(text)
    if segments := _segments(text):
        return segments
    return _joined(text) if is_one_recording or _final_filter(inner) else _list(text, may_filter=False)


def _known_result(source: Source, text: Text) -> str | None:
    """The path of a known service's result that holds the text, unless the service's reader would lose speakers."""
    level, path = text.route[0]
    for prefix in (path[:length] for length in range(1, len(path) + 1)):
        with contextlib.suppress(InputError):
            row = read_result(source, level.first_objects[prefix]) if prefix in level.first_objects else None
            if row and (row.transcript(source.side).segments or (len(text.route) == 1 and prefix != path[:-1])):
                return _written(prefix)
    return None


def _speech(text: Text) -> str:
    """An expression for all the speech in one item of the text's first level."""
    return _segments(text) or _joined(text)


def _joined(text: Text) -> str:
    if len(text.route) == 1:
        return _written(text.route[0][1])
    return f"join('{'' if have_own_spaces(text) else ' '}', {_list(text)})"


def _list(text: Text, depth: int | None = None, may_filter: bool = True) -> str:
    """An expression for the items at this depth, or without one for the texts."""
    query = ""
    for number, (level, path) in enumerate(text.route[1:][:depth], 1):
        query += _steps(text.route[number - 1][1])
        condition = _final_filter(Text(text.route[number:]))
        if may_filter and path and len(level.column(path)) < len(level.items):
            condition = " && ".join(filter(None, [condition, _written(path)]))
        if level.is_map:
            query += ".*"
        elif condition or (path and isinstance(path[0], int)):
            # These keep apart the lists of several items, which [] makes one. But [] would also undo a record.
            query += "[] | " if number > 1 else ""
            query += f"[?{condition}]" if condition else "[*]"
        else:
            query += "[]"
    return (query + (_steps(text.route[-1][1]) if depth is None else "")).removeprefix(".")


def _segments(text: Text) -> str | None:
    """An expression for the first of the lists that has speakers or times. None if there is no such list."""
    for depth, (level, _) in enumerate(text.route[1:], 1):
        inner = Text(text.route[depth:])
        speaker, times = speaker_field(level), time_fields(inner)
        is_piece = len(inner.route) == 1 and have_own_spaces(text)
        if is_piece or not (speaker or times) or (not speaker and any(speaker_field(one) for one, _ in inner.route)):
            continue
        has_inner_speakers = any(speaker_field(one) for one, _ in inner.route[1:])
        speech = _joined(inner) if times and not has_inner_speakers else _speech(inner)
        fields = {**({"speaker": speaker} if speaker else {}), **times}
        named = ", ".join(f"{name}: {_written(path)}" for name, path in fields.items())
        return f"{_list(text, depth)}.{{text: {speech}, {named}}}"
    return None


def _final_filter(text: Text) -> str | None:
    """The condition that the final results of a stream meet, and the parts of an answer that are no thoughts."""
    level = text.route[0][0]
    grows = are_growing(text.values)
    # A kind comes first, since Wit.ai marks both a transcription and its understanding as final.
    for path in sorted(level.paths(), key=lambda path: path != ("type",)):
        name, values = words_in_path(path[-1:]), dict.fromkeys(level.column(path))
        if values and all(isinstance(value, bool) for value in values):
            if "final" in name or (grows and "end" in name):
                return _written(path)
            if {"partial", "interim", "thought"}.intersection(name):
                return f"! ({_written(path)})"  # With the space, a shell leaves the mark alone.
        elif grows and path != text.route[0][1]:
            kinds = (value for value in values if isinstance(value, str) and re.fullmatch(r"[\w.-]+", value))
            if kind := next((kind for kind in kinds if {"final", "end", "recognized"} & set(words_in(kind))), None):
                return f"{_written(path)} == '{kind}'"
    return None


def _each(path: Path) -> str:
    return f"{_steps(path)}[]".removeprefix(".")


def _written(path: Path) -> str:
    """
    >>> _written(("job", "said-by", 0)), _written(())
    ('job."said-by"[0]', '@')
    """
    steps = _steps(path)
    return steps[1:] if steps.startswith(".") else f"@{steps}"


def _steps(path: Path) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{_key(step)}" for step in path)


def _key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else json.dumps(key, ensure_ascii=not key.isprintable())
