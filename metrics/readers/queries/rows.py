"""Makes rows of what --reference-query and --prediction-query find: a text, segments, or what a file may hold."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asrscore.errors import first_few
from asrscore.metrics.corpus.columns import NO_IDS, pick_column
from asrscore.metrics.corpus.joining import match_ids, paired
from asrscore.metrics.corpus.seconds import seconds_in
from asrscore.metrics.corpus.transcript import Row, Transcript, to_seglst
from asrscore.metrics.readers.json_names import are_running_numbers, is_timed
from asrscore.metrics.readers.json_rows import Placed, UnknownShapeError, outline, rows_by_id, rows_in_json
from asrscore.metrics.readers.json_types import MILLISECONDS, JsonObject, first_given, label, probability, value_at
from asrscore.metrics.readers.queries.search import Found, Origin, query_error, search
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import names_transcripts
from asrscore.metrics.readers.tables.time_units import SLOWEST_WORD, pace
from asrscore.metrics.readers.vendors.passages import Passage, Word, space_between, transcript_of

_TIME_KEYS = frozenset(name + unit for name in ("start", "end", "duration") for unit in ("", "_ms"))
_SEGMENT_KEYS = _TIME_KEYS | {"text", "speaker", "confidence"}
_CLOSING_MARKS = ".,;:!?…。，、；：！？،؟।"


def queried_rows(source: Source, values: list[Placed]) -> list[Row]:
    if source.role == "pairs":
        return _pairs(source, values)
    if source.side not in source.queries:
        return rows_in_json(source, values)
    if not values:
        raise source.error("it is empty, as a failed request leaves it.")
    found = search(source, values)
    try:
        return _rows(source, found)
    except UnknownShapeError:
        shown = found[0] if isinstance(found, list) else found
        raise query_error(
            source, f"finds no transcript, but {outline(shown)}. Name the field with the speech, as in {{text: NAME}}."
        ) from None


def _pairs(source: Source, values: list[Placed]) -> list[Row]:
    """Each side is found by itself. One without a query is read from its column."""
    references = queried_rows(replace(source, role="references"), values)
    predictions = queried_rows(replace(source, role="predictions"), values)
    if len(references) != len(predictions):
        raise source.error(f"{len(references):,} references were found in it, but {len(predictions):,} predictions.")
    ids, other_ids = [row.id for row in references], [row.id for row in predictions]
    if ids != other_ids and all(ids) and all(other_ids):
        partners = match_ids(ids, other_ids).partners
        if absent := [id_ for id_, partner in zip(ids, partners, strict=True) if partner is None]:
            raise source.error(f"no prediction was found in it for {first_few(absent)}.")
        predictions = [predictions[partner] for partner in partners if partner is not None]
    rows = list(map(paired, references, predictions))
    # Equal texts from two fields are two objects, unless they are as short as one character.
    are_one = [row.reference.text is row.prediction.text for row in rows if len(row.reference.text) > 1]
    if are_one and all(are_one):
        raise source.error("both sides were read from one field. Give --reference-query and --prediction-query.")
    return rows


def _rows(source: Source, found: Any) -> list[Row]:
    if isinstance(found, str) or found == []:
        return [whole_file_row(source, Transcript(found or ""))]
    if isinstance(found, Found) and found.origins[0].key is not None:
        cells = {str(one.key): _cell(source, value, one.place) for one, value in zip(found.origins, found, strict=True)}
        return rows_by_id(source, cells)
    if _are_segments(found) and source.columns.id != NO_IDS:
        return [whole_file_row(source, _transcript(source, found))]
    if isinstance(found, dict):
        if source.queries[source.side].strip() == "@" and all(isinstance(text, str) for text in found.values()):
            return rows_by_id(source, found)
        if "text" not in found and found.keys() <= _SEGMENT_KEYS:
            raise UnknownShapeError
        return rows_in_json(source, [("", _cell(source, found, ""))])
    if not isinstance(found, list) or not isinstance(found[0], str | list | dict):
        raise UnknownShapeError
    origins = found.origins if isinstance(found, Found) else [Origin(f"item {n + 1}", None) for n in range(len(found))]
    items = [_cell(source, value, origin.place) for origin, value in zip(origins, found, strict=True)]
    if isinstance(found, Found) and (found.is_per_line or _are_rows(source, origins)):
        items = [_with_fields_of(source, origin.item, item) for origin, item in zip(origins, items, strict=True)]
    placed = [(origin.place, item) for origin, item in zip(origins, items, strict=True)]
    return rows_in_json(source, placed if len(placed) > 1 else [("", items)])


def _cell(source: Source, value: Any, place: str) -> Any:
    """What was found for one row, with any segments in it as a table's cell holds them."""
    if isinstance(value, dict) and "text" in value:
        if value["text"] is None:
            raise query_error(source, "finds no text here. To score it as silence, write not_null(NAME, '').", place)
        return value | {"text": _cell(source, value["text"], place)}
    if _are_segments(value):
        transcript = _transcript(source, value, place)
        return to_seglst(transcript.segments) or transcript.text
    if isinstance(value, list) and len(value) > 1 and isinstance(value[0], str):
        raise query_error(
            source,
            "finds several texts for one row. If they are its parts, write join(' ', TEXTS). "
            f"If they are alternatives, write {{{'nbest' if source.side == 'prediction' else 'references'}: TEXTS}}.",
            place,
        )
    return [] if value == [] else value


def _are_rows(source: Source, origins: list[Origin]) -> bool:
    """Whether the items have ids, without which they would be paired in order. Segments are numbered too."""
    first = origins[0].item
    if not isinstance(first, dict) or not (name := _id_field(source, first)):
        return False
    are_segments = is_timed(first) and are_running_numbers(value_at(origin.item, name) for origin in origins)
    return name == source.columns.id or not are_segments


def _id_field(source: Source, item: JsonObject) -> str | None:
    return source.columns.id if source.columns.id in item else pick_column(item, "id")


def _with_fields_of(source: Source, origin: Any, found: Any) -> Any:
    """A text keeps its row's other plain fields. An object that has no id gets the row's."""
    if not isinstance(origin, dict) or found is origin:
        return found
    if isinstance(found, dict):
        name = _id_field(source, origin)
        return found | {name: origin[name]} if name and not _id_field(source, found) else found
    fields = {
        name: cell
        for name, cell in origin.items()
        if cell is not found and not isinstance(cell, list | dict) and not names_transcripts(source, name)
    }
    return fields | {getattr(source.columns, source.side) or source.side: found}


def _are_segments(value: Any) -> bool:
    """Whether these are objects with a text and a speaker or times, and with no other field, such as an id.

    A text with only a confidence may as well be a row, or an alternative.
    """
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(item, dict) and {"text"} < item.keys() - {"confidence"} <= _SEGMENT_KEYS for item in value)


def _transcript(source: Source, segments: list[JsonObject], place: str = "") -> Transcript:
    for key in sorted(segments[0].keys() - {"text"}):
        if not place and len(segments) > 1 and all(segment.get(key) is None for segment in segments):
            source.warn(f"the query finds no {key!r} in any segment.")
    turns = [_passages(source, segment, None, f"{place} segment {n}".strip()) for n, segment in enumerate(segments, 1)]
    turns = list(filter(None, turns))
    if len({turn[0].speaker for turn in turns}) == len(turns):  # Each holds all that one speaker said.
        turns = [[passage] for turn in turns for passage in turn]
    if all(turn[0].start is not None and math.isfinite(turn[0].start) for turn in turns):
        turns.sort(key=lambda turn: turn[0].start or 0)
    passages = [passage for turn in turns for passage in turn]
    _refuse_milliseconds(source, passages, place)
    return transcript_of(source, _joined(passages), place)


def _passages(source: Source, segment: JsonObject, speaker: str | None, place: str) -> list[Passage]:
    """A segment's text may itself be segments or words, which then have its speaker."""
    text, named = segment["text"], segment.get("speaker")
    if isinstance(named, list | dict):
        raise query_error(source, f"finds {outline(named)} in place of a speaker's name.", place)
    speaker = first_given(label(f"{named:g}" if isinstance(named, float) else named), speaker)
    if text == [] or _are_segments(text):
        return [passage for part in text for passage in _passages(source, part, speaker, place)]
    if not isinstance(text, str):
        cure = "To leave such segments out, filter the list, as in [?NAME]."
        raise query_error(source, f"finds {outline(text)} in place of a text. {cure}", place)
    start, end, duration = (_seconds(segment, name) for name in ("start", "end", "duration"))
    if end is None and start is not None and duration is not None:
        end = round(start + duration, 7)
    return [Passage(text.strip(), start, end, speaker, _words(text, segment.get("confidence")))] if text.strip() else []


def _words(text: str, confidence: Any) -> list[Word]:
    """`confidence` has a number for each word. One number for several words says nothing of any of them."""
    words, values = text.split(), confidence if isinstance(confidence, list) else [confidence]
    if confidence is None or len(values) != len(words):
        return []
    return [Word(word, confidence=probability(value)) for word, value in zip(words, values, strict=True)]


def _seconds(segment: JsonObject, name: str) -> float | None:
    for key, per_second in ((name, 1), (f"{name}_ms", MILLISECONDS)):
        if segment.get(key) not in (None, ""):
            seconds = seconds_in(segment[key]) / per_second
            return None if seconds < 0 else seconds
    return None


def _refuse_milliseconds(source: Source, passages: Sequence[Passage], place: str) -> None:
    if len(passages) > 1 and pace((one.text, one.start, one.end) for one in passages) > SLOWEST_WORD:
        cause = "finds times that cannot be seconds. Name milliseconds start_ms and end_ms, and leave other units out."
        raise query_error(source, cause, place)


def _joined(passages: list[Passage]) -> list[Passage]:
    """No space comes before a mark that is listed as a word, nor between words of a script that has none."""
    joined: list[Passage] = []
    for passage in passages:
        if joined and not passage.text.strip(_CLOSING_MARKS):
            joined[-1] = replace(joined[-1], text=joined[-1].text + passage.text)
        else:
            joined.append(replace(passage, continues=bool(joined) and not space_between(joined[-1].text, passage.text)))
    return joined
