"""One alignment in the short form that units.js reads: its edits, and their places in the texts and in time."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any

import numpy as np

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.analysis.category_rules import categories_of
from asrscore.metrics.analysis.recording_turns import turns_of_words
from asrscore.metrics.analysis.word_errors import CATEGORIES
from asrscore.metrics.corpus.timeline import Timeline, Turn, times_of
from asrscore.metrics.corpus.transcript import Transcript
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.engine.spans import Span
from asrscore.scripts.reports.html.parts import clipped
from asrscore.scripts.reports.layout import printable

# In characters. That is over three hours of speech.
_MAX_TEXT = 200_000
# Characters of the edits as written here. That is over three hours of speech.
_MAX_ALIGNMENT = 400_000
_ERROR_OVERHEAD = len('["S","",""],')
_GAPS = {"words": " ", "characters": ""}
_NUMBERS = {name: number for number, name in enumerate([*CATEGORIES, ""])}


def transcripts(scored: ScoredRows, row: int) -> tuple[Transcript, Transcript]:
    """The reference and the prediction that a row's spans point into."""
    given = scored.corpus.row(row)
    reference, prediction = (text.given for text in given_texts(scored, row))
    return Transcript(reference, given.reference.segments), Transcript(prediction, given.prediction.segments)


def alignment(
    scored: ScoredRows, row: int, level: str, passages: Sequence[Turn], is_categorized: bool
) -> dict[str, Any]:
    """Returns a row's alignment for the page. Keys with an empty value are left out."""
    reference, prediction = transcripts(scored, row)
    whole = placed_edits(scored, row, level)
    kept = list(_within_bound(whole))
    units = kept if level == "words" else [point for unit in kept for point in _code_points(unit)]
    gap = _GAPS[level]
    errors = sum(unit.edit.kind != "hit" for unit in kept)
    categories = _categories(scored, row, level, whole) if is_categorized else []
    optional = {
        "cut": len(whole) - len(kept),
        "referenceSpans": _spans(((unit.edit.reference, unit.reference_span) for unit in units), reference.text, gap),
        "predictionSpans": _spans(
            ((unit.edit.prediction, unit.prediction_span) for unit in units), prediction.text, gap
        ),
        "categories": [_NUMBERS[name] for name in categories[:errors]],
        "breaks": _breaks(units, passages, prediction),
        "times": _steps(_unit_times(units, reference, prediction)),
        "hasWordTimes": _has_word_times(max(reference, prediction, key=_fineness)),
    }
    return {"edits": _edits([unit.edit for unit in units], gap), **{key: own for key, own in optional.items() if own}}


def _is_plain(edit: Edit) -> bool:
    is_one_unit = edit.reference == " " or " " not in edit.reference
    return edit.kind == "hit" and edit.reference == edit.prediction and is_one_unit


def _within_bound(units: Iterable[PlacedEdit]) -> Iterator[PlacedEdit]:
    room = _MAX_ALIGNMENT
    for unit in units:
        room -= len(unit.edit.reference) + (1 if _is_plain(unit.edit) else len(unit.edit.prediction) + _ERROR_OVERHEAD)
        if room < 0:
            return
        yield unit


def _code_points(unit: PlacedEdit) -> list[PlacedEdit]:
    """The script splits a run of hits by code point, and a grapheme may have several."""
    text = printable(unit.edit.reference)
    if len(text) == 1 or not _is_plain(unit.edit):
        return [unit]
    return [unit._replace(edit=Edit("hit", point, point)) for point in text]


def _edits(edits: Sequence[Edit], gap: str) -> list[Any]:
    """A run of plain hits is one text. Any other edit is its initial and its two sides."""
    written: list[Any] = []
    for is_plain, run in groupby(edits, _is_plain):
        if is_plain:
            written.append(printable(gap.join(edit.reference for edit in run)))
        else:
            written += [[edit.kind[0].upper(), printable(edit.reference), printable(edit.prediction)] for edit in run]
    return written


def _spans(units: Iterable[tuple[str, Span | None]], text: str, gap: str) -> list[int]:
    """Most units stand a gap after the last, at their own length. Each of the others has three numbers: how many
    units on from the last such it is, how far after the last unit it starts, and its length.

    >>> _spans([("so", (0, 2)), ("it", (4, 6)), ("is", (7, 9))], "So, it is", " ")
    [1, 2, 2]
    """
    offset = script_offsets(text)
    numbers: list[int] = []
    last, end = 0, -len(gap)
    for position, (unit, span) in enumerate(units):
        if not unit:
            continue
        usual = end + len(gap), end + len(gap) + _script_length(unit)
        start, stop = (offset(span[0]), offset(span[1])) if span else usual
        if (start, stop) != usual:
            numbers += [position - last, start - end, stop - start]
            last = position
        end = stop
    return numbers


def _categories(scored: ScoredRows, row: int, level: str, units: Sequence[PlacedEdit]) -> list[str]:
    """The category of each error. A wrong character has that of the wrong word that it stands in, if any."""
    errors = [unit for unit in units if unit.edit.kind != "hit"]
    if not errors:
        return []
    words = units if level == "words" else placed_edits(scored, row)
    categories = categories_of(scored, row, words)
    if level == "words":
        return categories
    wrong = zip((word for word in words if word.edit.kind != "hit"), categories, strict=True)
    covering = {place: category for word, category in wrong for place in _places(word)}
    return [next((covering[place] for place in _places(unit) if place in covering), "") for unit in errors]


def _places(unit: PlacedEdit) -> Iterator[tuple[int, int]]:
    """The side and the offset of each of its raw characters."""
    spans = unit.reference_span, unit.prediction_span
    return ((side, offset) for side, span in enumerate(spans) if span for offset in range(*span))


def _breaks(units: Sequence[PlacedEdit], passages: Sequence[Turn], prediction: Transcript) -> list[int]:
    """The first unit of each passage after the first."""
    if len(passages) == 1:
        return []
    owners = turns_of_words(units, passages, Timeline(prediction.text, prediction.segments))
    return [bisect_left(owners, passage) for passage in range(1, len(passages))]


def _steps(times: Sequence[float]) -> list[int]:
    """Hundredths of a second since the unit before."""
    return [later - earlier for earlier, later in pairwise([0, *(round(100 * time) for time in times)])]


def _unit_times(placed: Sequence[PlacedEdit], reference: Transcript, prediction: Transcript) -> list[float]:
    """When each unit is spoken, in seconds, by the side that is timed more finely. Empty if neither is timed.

    A unit that this side lacks takes the time of the one before.
    """
    if _fineness(reference) >= _fineness(prediction):
        starts = _starts(reference, [unit.reference_span for unit in placed])
    else:
        starts = _starts(prediction, [unit.prediction_span for unit in placed])
    if not starts:
        return []
    latest = next(iter(starts.values()))
    return [latest := starts.get(position, latest) for position in range(len(placed))]


def _fineness(transcript: Transcript) -> tuple[bool, bool]:
    segments = transcript.segments
    return any(segment.words for segment in segments), any(segment.start is not None for segment in segments)


def _has_word_times(transcript: Transcript) -> bool:
    return bool(transcript.segments) and all(segment.words for segment in transcript.segments if segment.text)


def _starts(transcript: Transcript, spans: Sequence[Span | None]) -> dict[int, float]:
    text, segments = transcript.text, transcript.segments
    if not any(_fineness(transcript)):
        return {}
    known = {position: span for position, span in enumerate(spans) if span}
    if all(segment.start is not None and segment.end is not None for segment in segments if segment.text):
        starts = times_of(text, segments, np.array(list(known.values()), np.int64))[0].tolist()
    else:
        timeline = Timeline(text, segments)
        starts = [timeline.at(start).start for start, _ in known.values()]
    timed = zip(known, starts, strict=True)
    return {position: start for position, start in timed if start is not None and math.isfinite(start)}


def label(value: object) -> str:
    """A user's value as the page shows it: cut short, and with control characters spelled out."""
    return printable(clipped(value))


def raw(text: str) -> str:
    """Like `label`, for a whole transcript."""
    rest = f" [{len(text) - _MAX_TEXT:,} more characters are left out]" if len(text) > _MAX_TEXT else ""
    return printable(text[:_MAX_TEXT]) + rest


def _script_length(text: str) -> int:
    """The length of a text as the page's script counts it, which is in UTF-16."""
    return len(text) if text.isascii() and text.isprintable() else len(printable(text).encode("utf-16-le")) // 2


def script_offsets(text: str) -> Callable[[int], int]:
    r"""From an offset in the text to the same place in `raw(text)`.

    >>> list(map(script_offsets("a😀\x1bb"), range(5)))
    [0, 1, 3, 7, 8]
    """
    kept = text[:_MAX_TEXT]
    offsets = range(len(kept) + 1) if _script_length(kept) == len(kept) else [0, *accumulate(map(_script_length, kept))]
    return lambda offset: offsets[min(offset, len(kept))]
