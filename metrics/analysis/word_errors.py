"""Lists a result's word errors, each with its place, category and severity, and sums them up by category."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from asrscore.metrics.alignment.edits import Edit, error_runs, sides_of
from asrscore.metrics.analysis.category_rules import categories_of, respaced_phrases
from asrscore.metrics.analysis.confusions import Confusion
from asrscore.metrics.analysis.recording_turns import turns_of_words
from asrscore.metrics.corpus.corpus import is_missing
from asrscore.metrics.corpus.timeline import Moment, Timeline, turns_of
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import ratio
from asrscore.normalizers.engine.spans import Span

# An error gets the first that fits.
CATEGORIES = {
    "number": "A number, an amount, a date or a time.",
    "name": "A name, as capitals show it.",
    "spacing": "The same letters, split into other words.",
    "diacritic": "Only an accent or a tone mark differs.",
    "repetition": "A repeated or cut-off word, or a filler.",
    "ending": "The same stem with another ending.",
    "function_word": "An article, a pronoun, a preposition or the like.",
    "similar": "Another word that is spelled much alike.",
    "other": "None of these.",
}
_EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class WordError:
    """One substitution, deletion or insertion, as `Scores.errors` lists them.

    Attributes:
        row: The row's position, from 0.
        kind: "substitution", "deletion" or "insertion".
        reference: The reference's word as it was scored. Empty for an insertion.
        prediction: The prediction's word as it was scored. Empty for a deletion.
        reference_span: (start, end) in the reference as it was given, or None for an insertion. The words that were
            read from one written form, such as "$5", share its span.
        prediction_span: The same in the prediction, or None for a deletion.
        speaker: Whose turn it is in the reference. None if that is unknown.
        time: Seconds into the recording at which the word starts, or else its segment. None if that is unknown.
        category: The first that fits of "number", "name", "spacing", "diacritic", "repetition", "ending",
            "function_word", "similar" and "other", by rules on the text.
        weight: How much it matters, from 0 to 1, by the rules of the measure `severity`.
        critical: "negation", "amount" or "term" if it changes one of those, and otherwise None.
    """

    row: int
    kind: str
    reference: str
    prediction: str
    reference_span: Span | None
    prediction_span: Span | None
    speaker: str | None = None
    time: float | None = None
    category: str | None = None
    weight: float | None = None
    critical: str | None = None


# An error with its place on both sides. On a side that has no word, that is the empty span of the gap.
ErrorInPlace = tuple[WordError, tuple[Span, Span]]


def word_errors(scored: ScoredRows, critical_words: Sequence[str] = ()) -> Iterator[ErrorInPlace]:
    # Imported here, so that plain scores load neither these rules nor word frequencies.
    from asrscore.metrics.analysis.critical import critical_rows
    from asrscore.metrics.analysis.weights import FULL_WEIGHT

    rows = _rows_with_errors(scored)
    for row, critical in zip(rows, critical_rows(scored.in_words(), rows, critical_words), strict=True):
        placed = placed_edits(scored, row)
        weights, kinds = [0] * len(placed), dict[int, str]()
        for at, holder in _holders(critical.placed, placed):
            weights[holder] += critical.weights[at]
            if at in critical.kinds:
                kinds.setdefault(holder, critical.kinds[at])
        positions = (at for at, each in enumerate(placed) if each.edit.kind != "hit")
        categories = categories_of(scored, row, placed)
        for (error, place), at, category in zip(errors_in_place(scored, row), positions, categories, strict=True):
            weight = min(weights[at] / FULL_WEIGHT, 1.0)
            yield replace(error, category=category, weight=weight, critical=kinds.get(at)), place


def _holders(small: Sequence[PlacedEdit], placed: Sequence[PlacedEdit]) -> Iterator[tuple[int, int]]:
    """Each error of `small`, with the edit of `placed` that holds it.

    Severity counts characters in a script without spaces, where a word error is a whole phrase.
    """
    if small == placed:
        yield from ((at, at) for at in range(len(placed)))
        return
    ends = [[each.normalized_ends[side] for each in placed] for side in (0, 1)]
    for at, each in enumerate(small):
        if each.edit.kind != "hit":
            side = 0 if each.edit.reference else 1
            yield at, min(bisect_left(ends[side], each.normalized_ends[side]), len(placed) - 1)


def _rows_with_errors(scored: ScoredRows) -> list[int]:
    scored.texts  # noqa: B018 - refuses scores that kept none, even if they have no errors
    rows: list[int] = np.flatnonzero(scored.row_errors()).tolist()
    return rows


def errors_in_place(scored: ScoredRows, row: int) -> Iterator[ErrorInPlace]:
    """A row's errors with their speakers and times, but with no category and no severity."""
    reference, prediction = given_texts(scored, row)
    given = scored.corpus.row(row)
    reference_timeline = Timeline(reference.given, given.reference.segments)
    prediction_timeline = Timeline(prediction.given, given.prediction.segments)
    row_speaker = given.metadata.get("speaker")
    row_speaker = None if is_missing(row_speaker) or row_speaker == "" else str(row_speaker)
    placed = placed_edits(scored, row)
    turns = turns_of(given.reference)
    owners = turns_of_words(placed, turns, prediction_timeline)

    # The latest word on each side stands in where an error has none.
    last_reference = last_prediction = (0, 0)
    for (edit, reference_span, prediction_span, _), turn in zip(placed, owners, strict=True):
        last_reference = reference_span or last_reference
        last_prediction = prediction_span or last_prediction
        if edit.kind == "hit":
            continue
        in_reference = reference_timeline.at(last_reference[0])
        in_prediction = prediction_timeline.at(last_prediction[0])
        time = _time(in_prediction, in_reference) if edit.kind == "insertion" else _time(in_reference, in_prediction)
        error = WordError(row, *edit, reference_span, prediction_span, turns[turn].speaker or row_speaker, time)
        yield error, (reference_span or _after(last_reference), prediction_span or _after(last_prediction))


def _time(own: Moment, opposite: Moment) -> float | None:
    """A word's own time is best, and a word's time on the other side is closer than the start of a segment."""
    times = own.word_start, opposite.word_start, own.segment_start, opposite.segment_start
    return next((time for time in times if time is not None), None)


def _after(span: Span) -> Span:
    return span[1], span[1]


@dataclass(frozen=True)
class Category:
    name: str
    errors: int
    # Of all word errors.
    share: float
    examples: list[Confusion]
    rows: tuple[int, ...]


def error_categories(scored: ScoredRows) -> list[Category]:
    """Every category, in the order of CATEGORIES."""
    places: dict[str, dict[tuple[str, str], list[int]]] = {name: defaultdict(list) for name in CATEGORIES}
    errors: Counter[str] = Counter()
    for row in _rows_with_errors(scored):
        placed = placed_edits(scored, row)
        categories = categories_of(scored, row, placed)
        errors.update(categories)
        for category, (reference, prediction) in _changes([each.edit for each in placed], categories):
            places[category][" ".join(reference), " ".join(prediction)].append(row)
    return [_category(name, places[name], errors[name], scored.words.errors) for name in CATEGORIES]


def _changes(edits: list[Edit], categories: list[str]) -> Iterator[tuple[str, tuple[list[str], list[str]]]]:
    """The category and the words of each change. That is one error, or all those of a split or a join."""
    remaining = iter(categories)
    for run in error_runs(edits):
        respaced = respaced_phrases(run)
        own = [(next(remaining), at) for at in run]
        changes = [(category, respaced[at] if category == "spacing" else (at,)) for category, at in own]
        for category, places in dict.fromkeys(changes):
            yield category, sides_of([run[at] for at in places])


def as_data(categories: list[Category]) -> dict[str, Any]:
    """The keys of a JSON result."""
    return {
        "error_categories": {category.name: category.errors for category in categories},
        "error_category_shares": {category.name: category.share for category in categories},
        "error_category_examples": {
            category.name: [
                {"reference": example.reference, "prediction": example.prediction, "count": example.count}
                for example in category.examples
            ]
            for category in categories
        },
    }


def _category(name: str, places: dict[tuple[str, str], list[int]], errors: int, all_errors: int) -> Category:
    commonest = sorted(places, key=lambda words: -len(places[words]))[:_EXAMPLES]
    examples = [Confusion(*words, len(places[words]), tuple(dict.fromkeys(places[words]))) for words in commonest]
    rows = tuple(sorted({row for own in places.values() for row in own}))
    return Category(name, errors, float(ratio(errors, all_errors)), examples, rows)
