"""One alignment in the short form that units.js reads: its edits, and their places in the texts and in time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.analysis.recordings.projection import turns_of_words
from asrscore.metrics.analysis.word_errors.categories import CATEGORIES
from asrscore.metrics.analysis.word_errors.category_rules import categorize
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.timeline import Timeline
from asrscore.metrics.transcripts.transcript import Transcript
from asrscore.metrics.transcripts.turns import Turn
from asrscore.normalizers.tracing import Span
from asrscore.scripts.reports.html.texts import script_length, script_offsets
from asrscore.scripts.reports.html.times import unit_times
from asrscore.scripts.reports.plain import printable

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
    """It has only the keys that say something."""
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
        "times": _steps(unit_times(units, reference, prediction)),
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
        usual = end + len(gap), end + len(gap) + script_length(unit)
        start, stop = (offset(span[0]), offset(span[1])) if span else usual
        if (start, stop) != usual:
            numbers += [position - last, start - end, stop - start]
            last = position
        end = stop
    return numbers


def _categories(scored: ScoredRows, row: int, level: str, units: Sequence[PlacedEdit]) -> list[str]:
    """Of each error in turn. A wrong character has that of the wrong word that it stands in, if any."""
    errors = [unit for unit in units if unit.edit.kind != "hit"]
    if not errors:
        return []
    words = units if level == "words" else placed_edits(scored, row)
    reference, prediction = transcripts(scored, row)
    categories = list(categorize(words, reference.text, prediction.text, scored.scorer_of(row).normalizer))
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
