"""Where the words of an alignment stand in the texts as they were given."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.corpus.timeline import are_spaces
from asrscore.metrics.scoring.alternations import ChosenText
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.spans import Span, TracedText

# In characters. Placing a recording takes seconds, and turns, categories and the report each need it.
_LONG_ROW = 2000


class PlacedEdit(NamedTuple):
    """The side that has no word has no span."""

    edit: Edit
    reference_span: Span | None
    prediction_span: Span | None
    # How far the alignment has come, with this edit, in the normalized reference and prediction.
    normalized_ends: tuple[int, int]


def given_texts(scored: ScoredRows, row: int) -> tuple[ChosenText, ChosenText]:
    """The texts that a row's spans point into: with their markup and, of several references, the one that counts."""
    if scored.choices and (choice := scored.choices[row]):
        return choice.reference, choice.prediction
    return ChosenText(scored.texts.references[row]), ChosenText(scored.texts.predictions[row])


def placed_edits(scored: ScoredRows, row: int, level: str = "words") -> list[PlacedEdit]:
    """The row's readable alignment. A space between characters has no span."""
    given = given_texts(scored, row)
    if len(given[0].given) < _LONG_ROW or (scored.alignments and scored.alignments[row]):
        return list(_place(scored, row, level))
    language = scored.corpus.languages[row] if scored.corpus.languages else None
    key = given, language, scored.scorer_of(row).units, level
    if key not in scored.placed:
        scored.placed[key] = list(_place(scored, row, level))
    return scored.placed[key]


def _place(scored: ScoredRows, row: int, level: str) -> Iterator[PlacedEdit]:
    reference, prediction = scored.scorer_of(row).normalizer.trace(*map(_traced, given_texts(scored, row)))
    # What follows the normalizer's own steps, such as a user's function, is not run again but compared.
    reference_cursor = _Cursor(reference.rewritten(scored.texts.normalized_references[row]))
    prediction_cursor = _Cursor(prediction.rewritten(scored.texts.normalized_predictions[row]))
    follows_markup = level == "words" and bool(scored.markup_edits(row))
    for edit in scored.readable_edits(row, level):
        reference_words, prediction_words = edit.reference, edit.prediction
        if follows_markup and edit.kind == "hit":  # A word that the marks forgive stands in both normalized texts.
            reference_words = prediction_words = edit.reference or edit.prediction
        reference_span = reference_cursor.pass_over(reference_words)
        prediction_span = prediction_cursor.pass_over(prediction_words)
        spans = reference_span if edit.reference else None, prediction_span if edit.prediction else None
        yield PlacedEdit(edit, *spans, (reference_cursor.offset, prediction_cursor.offset))


class PlacedUnits(NamedTuple):
    """A text's words as they are scored, with a start and an end for each."""

    units: Sequence[str]
    spans: NDArray[np.int64]


def placed_units(scorer: Scorer, reference: str, prediction: str) -> list[PlacedUnits]:
    """Normalizes a pair that is no row."""
    if not scorer.normalizer.steps and scorer.units == "words" and not scorer.delete_hyphens:
        return [_as_written(reference), _as_written(prediction)]
    traced = list(scorer.normalizer.trace(TracedText.of(reference), TracedText.of(prediction)))
    if scorer.normalizer.add or scorer.delete_hyphens:
        normalized = scorer.normalize([reference], [prediction])
        traced = [side.rewritten(text) for side, (text,) in zip(traced, normalized, strict=True)]
    placed = []
    for side in traced:
        units = scorer.splitter("words")(side.text)
        spans = np.array(list(map(_Cursor(side).pass_over, units)), np.int64)
        placed.append(PlacedUnits(units, spans.reshape(-1, 2)))
    return placed


def _as_written(text: str) -> PlacedUnits:
    edges = np.flatnonzero(np.diff(are_spaces(f" {text} ")))
    return PlacedUnits(text.split(), edges.astype(np.int64).reshape(-1, 2))


def _traced(chosen: ChosenText) -> TracedText:
    whole = TracedText.of(chosen.given)
    return whole if chosen.words is None else whole.excerpts(chosen.words)


class _Cursor:
    """Walks through a normalized text, unit by unit."""

    def __init__(self, traced: TracedText) -> None:
        self._traced = traced
        self.offset = 0

    def pass_over(self, units: str) -> Span | None:
        """The span of the next unit or, for a compound, of the next few."""
        starts = []
        for unit in filter(None, units.split(" ")):
            starts.append(self._traced.text.index(unit, self.offset))
            self.offset = starts[-1] + len(unit)
        return self._traced.span(starts[0], self.offset) if starts else None
