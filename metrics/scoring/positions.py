"""Where the words of an alignment stand in the texts as they were given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.corpus.timeline import are_spaces
from asrscore.metrics.scoring.alternations import ChosenText
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.spans import Span, TracedText

# Characters of the text as it was given, on each side of a place.
_CONTEXT = 40


class PlacedEdit(NamedTuple):
    """An edit, with its spans in the texts as they were given. The side that has no word has no span."""

    edit: Edit
    reference_span: Span | None
    prediction_span: Span | None
    # How far the alignment has come, with this edit, in the normalized reference and prediction.
    normalized_ends: tuple[int, int]


class Place(NamedTuple):
    """Where something stands in a row's texts as they were given. It may have a span on one side only."""

    row: int
    reference: Span | None = None
    prediction: Span | None = None
    # What a report says beside it.
    label: str = ""

    @classmethod
    def around(cls, places: Sequence["Place"]) -> "Place":
        """The place from the first of one row's places to the last."""
        reference = covering(place.reference for place in places)
        return cls(places[0].row, reference, covering(place.prediction for place in places))


def covering(spans: Iterable[Span | None]) -> Span | None:
    """The stretch from the first of the spans to the last.

    >>> covering([(4, 6), None, (9, 12)]), covering([None])
    ((4, 12), None)
    """
    edges = [edge for span in spans if span for edge in span]
    return (min(edges), max(edges)) if edges else None


def given_texts(scored: ScoredRows, row: int) -> tuple[ChosenText, ChosenText]:
    """The texts that a row's spans point into: with their markup and, of several references, the one that counts."""
    if scored.choices and (choice := scored.choices[row]):
        return choice.reference, choice.prediction
    return ChosenText(scored.texts.references[row]), ChosenText(scored.texts.predictions[row])


def in_context(text: str, place: Span) -> str:
    """The place in brackets, with the words around it.

    >>> in_context("open the gate", (5, 8)), in_context("open gate", (4, 4))
    ('open [the] gate', 'open[] gate')
    """
    start, end = place
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if len(before) < start:
        before = "…" + before.split(maxsplit=1)[-1] if before.strip() else "…"
    if end + len(after) < len(text):
        after = after.rsplit(maxsplit=1)[0] + "…" if after.strip() else "…"
    # A long form that many errors share must not be written out for each.
    inside = text[start:end] if end - start <= 2 * _CONTEXT else f"{text[start : start + _CONTEXT]}…"
    return f"{before}[{inside}]{after}"


def placed_edits(scored: ScoredRows, row: int, level: str = "words") -> list[PlacedEdit]:
    """Returns the row's readable alignment, with the spans of each edit. A space between characters has no span."""
    return scored.remembered(row, f"places of {level}", lambda: list(_place(scored, row, level)))


def places_of_edits(scored: ScoredRows, row: int) -> list[Place]:
    """The place of each of `scored.edits(row)`. Those are the readable alignment's words, perhaps paired otherwise."""
    readable = placed_edits(scored, row)
    references = (own.reference_span for own in readable if own.edit.reference)
    predictions = (own.prediction_span for own in readable if own.edit.prediction)
    return places_in_turn(row, scored.edits(row), references, predictions)


def places_in_turn(
    row: int, edits: Iterable[Edit], references: Iterator[Span | None], predictions: Iterator[Span | None]
) -> list[Place]:
    """Each edit's place, given the spans of each side's units in order."""
    return [
        Place(row, next(references) if edit.reference else None, next(predictions) if edit.prediction else None)
        for edit in edits
    ]


def _place(scored: ScoredRows, row: int, level: str) -> Iterator[PlacedEdit]:
    reference, unforgiven = scored.scorer_of(row).normalizer.trace(*map(_traced, given_texts(scored, row)))
    # What follows the normalizer's own steps, such as a user's function, is not run again but compared.
    reference = reference.rewritten(scored.texts.normalized_references[row])
    prediction = unforgiven.rewritten(scored.texts.normalized_predictions[row])
    edits = scored.readable_edits(row, level)
    has_markup = level == "words" and scored.markup_edits(row)
    in_texts = map(_with_forgiven_word, edits) if has_markup else edits
    _, reference_units, prediction_units = zip(*in_texts, strict=True) if edits else ((), (), ())
    in_prediction = prediction.locate(prediction_units)
    if has_markup:
        # Beside a forgiven word that looks like it, a predicted word could be given its neighbour's span.
        own = [edit.prediction for edit in edits]
        spans = unforgiven.rewritten(" ".join(filter(None, own))).locate(own)
        in_prediction = ((span, end) for (span, _), (_, end) in zip(spans, in_prediction, strict=True))
    places = zip(edits, reference.locate(reference_units), in_prediction, strict=True)
    for edit, (reference_span, reference_end), (prediction_span, prediction_end) in places:
        yield PlacedEdit(
            edit,
            reference_span if edit.reference else None,
            prediction_span if edit.prediction else None,
            (reference_end, prediction_end),
        )


def traced_to(
    texts: Sequence[str], trace: Callable[[TracedText, TracedText], Sequence[TracedText]], scored: ScoredRows, row: int
) -> list[TracedText]:
    """What other steps than the scorer's made of a row's two texts, with spans. `trace` runs those steps."""
    traced = trace(*map(_traced, given_texts(scored, row)))
    return [side.rewritten(text) for side, text in zip(traced, texts, strict=True)]


def _with_forgiven_word(edit: Edit) -> Edit:
    """A word that sclite's markup forgives is on one side of its edit, but stands in both normalized texts."""
    word = edit.reference or edit.prediction
    return Edit("hit", word, word) if edit.kind == "hit" else edit


class PlacedUnits(NamedTuple):
    """A text's words as they are scored, with a start and an end for each."""

    units: Sequence[str]
    spans: NDArray[np.int64]


def placed_units(scorer: Scorer, reference: str, prediction: str) -> list[PlacedUnits]:
    """Normalizes two texts that are not a row, such as one speaker's speech on each side, and places their words."""
    if not scorer.normalizer.steps and scorer.units == "words" and not scorer.delete_hyphens:
        return [_as_written(reference), _as_written(prediction)]
    traced = list(scorer.normalizer.trace(TracedText.of(reference), TracedText.of(prediction)))
    if scorer.normalizer.add or scorer.delete_hyphens or scorer.units == "phones":
        normalized = scorer.normalize([reference], [prediction])
        traced = [side.rewritten(text) for side, (text,) in zip(traced, normalized, strict=True)]
    placed = []
    for side in traced:
        units = scorer.splitter("words")(side.text)
        spans = np.array([span for span, _ in side.locate(units)], np.int64)
        placed.append(PlacedUnits(units, spans.reshape(-1, 2)))
    return placed


def _as_written(text: str) -> PlacedUnits:
    edges = np.flatnonzero(np.diff(are_spaces(f" {text} ")))
    return PlacedUnits(text.split(), edges.astype(np.int64).reshape(-1, 2))


def _traced(chosen: ChosenText) -> TracedText:
    whole = TracedText.of(chosen.given)
    return whole if chosen.words is None else whole.excerpts(chosen.words)
