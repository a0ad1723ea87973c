"""Error rates on the money, percentages, dates, times, quantities, other numbers and names of the references.

The entities come from the reference's own tags where it has them, and are otherwise detected. Each edit of the row's
alignment is then given to the entity that it falls in.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from asrscore.metrics.corpus.language import language_of
from asrscore.metrics.corpus.timeline import offsets_of
from asrscore.metrics.corpus.transcript import Tags
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import ROW, Line, LinePlaces, Ratio, Result, Table, excerpt, one_for_each_line
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import Place, PlacedEdit, covering, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.spans import Span
from asrscore.normalizers.entities.detection import NAME, NUMBER_KINDS, Entity, find_entities, without_overlaps

# Each kind's name in keys and tables.
_CLASSES = {kind: "other_number" if kind == "number" else kind for kind in (*NUMBER_KINDS, NAME)}
_PLURALS = {name: f"{name.replace('_', ' ')}s" for name in _CLASSES.values()} | {
    "money": "money",
    "percent": "percentages",
    "quantity": "quantities",
}

_MentionsByRow = list[list["_Mention"]]
# For each edit, the position of the entity that it belongs to, if any.
_Owners = list[int | None]


@dataclass(frozen=True, eq=False)
class EntityErrors(Measure):
    name = "entities"
    rates = ("amount_accuracy", *(f"{name}_wer" for name in _CLASSES.values()))
    headline = ("amount_accuracy", "name_wer")
    higher_is_better: ClassVar = {"amount_accuracy": True}
    title = "Numbers and names"
    meanings: ClassVar = {
        "amount_accuracy": Meaning("Amounts wholly right", "The share of amounts that have no error."),
        "amounts": Meaning("Amounts", "How many the references have, of all classes but names."),
        "names": Meaning("Names", "How many the references have."),
        **{
            f"{name}_wer": Meaning(f"Error rate on {what}", f"Errors per reference word in {what}.")
            for name, what in _PLURALS.items()
        },
        **{
            f"{name}_words": Meaning(f"Words in {what}", "The reference words that its rate rests on.")
            for name, what in _PLURALS.items()
        },
    }

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        rows = [list(_mentions(scored, row)) for row in range(len(scored))]
        amounts = [[mention for mention in mentions if mention.is_amount] for mentions in rows]
        classes = {name: _of_kinds(rows, kind) for kind, name in _CLASSES.items()}
        ratios = {"amount_accuracy": _share_right(amounts)}
        ratios |= {f"{name}_wer": _error_rate(own) for name, own in classes.items()}
        figures = {"amounts": sum(map(len, amounts)), "names": sum(map(len, classes[NAME]))}
        figures |= {f"{name}_words": int(ratios[f"{name}_wer"].denominators.sum()) for name in classes}
        tables = [
            _class_table(classes),
            _wrong_table("Wrong numbers", _of_kinds(rows, *NUMBER_KINDS)),
            _wrong_table("Wrong names", classes[NAME]),
        ]
        notes = list(_source_notes(scored))
        if empty := [name for name, own in ratios.items() if not own.denominators.any()]:
            notes.append(f"The references have nothing to count for {', '.join(empty)}, so those rates say nothing.")
        return Result(self.signature(scored.scorers), ratios, figures, tables, notes=notes)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 2}


class _Mention(NamedTuple):
    """An entity of a reference, and what the prediction made of it."""

    kind: str
    # Whether it holds a number. A tagged date such as "today" does not.
    is_amount: bool
    words: int
    errors: int
    # Both texts as they were written.
    texts: tuple[str, str]
    place: Place


def _mentions(scored: ScoredRows, row: int) -> Iterator[_Mention]:
    """The entities of a row's reference, in order. One of which the normalizer leaves no word is skipped."""
    reference, prediction = (text.given for text in given_texts(scored, row))
    language = language_of(scored.scorer_of(row).normalizer)
    entities = detected = find_entities(reference, language)
    if tags := tags_of(scored, row):
        names = [] if tags.cover_names else [entity for entity in detected if entity.kind == NAME]
        entities = without_overlaps(reference, [*tags.entities, *names])
    if not entities:
        return

    edits = list(placed_edits(scored, row))
    owners = _overlapped(entities, [edit.reference_span for edit in edits])
    _add_inner_insertions(owners, edits)
    if any(edit.edit.kind != "hit" for edit in edits):
        predicted = _amounts(find_entities(prediction, language))
        _add_rest_of_amounts(owners, edits, entities, _overlapped(predicted, [edit.prediction_span for edit in edits]))
    edits_by_entity = defaultdict(list)
    for owner, edit in zip(owners, edits, strict=True):
        if owner is not None:
            edits_by_entity[owner].append(edit)

    numbers = _overlapped(_amounts(detected), [(start, end) for start, end, _ in entities])
    for position, own in edits_by_entity.items():
        entity = entities[position]
        words = [edit.reference_span for edit in own if _overlaps(edit.reference_span, entity)]
        in_prediction = covering(edit.prediction_span for edit in own)
        place = Place(row, covering([(entity.start, entity.end), *words]), in_prediction)
        yield _Mention(
            entity.kind,
            is_amount=entity.kind != NAME and numbers[position] is not None,
            words=len(words),
            errors=sum(edit.edit.kind != "hit" for edit in own),
            texts=(_within(reference, place.reference), _within(prediction, place.prediction)),
            place=place,
        )


def tags_of(scored: ScoredRows, row: int) -> Tags | None:
    """The reference's own tags, with spans in its whole text. None unless every segment of it is tagged."""
    both = scored.corpus.segments[row] if scored.corpus.segments else None
    segments = both[0] if both else ()
    parts = [segment.tags for segment in segments if segment.tags]
    if not parts or len(parts) < len(segments):
        return None
    offsets = offsets_of(scored.corpus.row(row).reference.text, segments)
    entities = (
        Entity(offset + start, offset + end, kind)
        for offset, part in zip(offsets, parts, strict=True)
        for start, end, kind in part.entities
    )
    return Tags(tuple(entities), all(part.cover_names for part in parts))


def _overlapped(entities: list[Entity], spans: Sequence[Span | None]) -> _Owners:
    """For each span, the position of the first entity that it overlaps."""
    starts, ends = [entity.start for entity in entities], [entity.end for entity in entities]

    def first(start: int, end: int) -> int | None:
        position = bisect_right(ends, start)
        return position if position < bisect_left(starts, end) else None

    return [first(*span) if span else None for span in spans]


def _add_inner_insertions(owners: _Owners, edits: list[PlacedEdit]) -> None:
    """Gives an entity the words that were inserted between its own."""
    previous = 0
    for at, edit in enumerate(edits):
        if edit.reference_span:
            if owners[at] == owners[previous]:
                owners[previous:at] = [owners[at]] * (at - previous)
            previous = at


def _amounts(entities: list[Entity]) -> list[Entity]:
    return [entity for entity in entities if entity.kind != NAME]


def _add_rest_of_amounts(owners: _Owners, edits: list[PlacedEdit], entities: list[Entity], predicted: _Owners) -> None:
    """Gives an amount the errors beside it that the prediction makes part of it, as where "20" became "20 million"."""
    owner_of_amount = {
        amount: owner
        for amount, owner in zip(predicted, owners, strict=True)
        if amount is not None and owner is not None and entities[owner].kind != NAME
    }
    for at, amount in enumerate(predicted):
        if owners[at] is None and amount is not None and edits[at].edit.kind != "hit":
            owners[at] = owner_of_amount.get(amount)


def _overlaps(span: Span | None, entity: Entity) -> bool:
    return span is not None and span[0] < entity.end and entity.start < span[1]


def _within(text: str, span: Span | None) -> str:
    return text[slice(*span)] if span else ""


def _of_kinds(rows: _MentionsByRow, *kinds: str) -> _MentionsByRow:
    return [[mention for mention in mentions if mention.kind in kinds] for mentions in rows]


def _share_right(rows: _MentionsByRow) -> Ratio:
    right = [sum(not mention.errors for mention in mentions) for mentions in rows]
    return Ratio(np.array(right, np.int64), np.array(list(map(len, rows)), np.int64), higher_is_better=True)


def _error_rate(rows: _MentionsByRow) -> Ratio:
    errors = [sum(mention.errors for mention in mentions) for mentions in rows]
    words = [sum(mention.words for mention in mentions) for mentions in rows]
    return Ratio(np.array(errors, np.int64), np.array(words, np.int64))


def _class_table(classes: dict[str, _MentionsByRow]) -> Table:
    present = {name.replace("_", " "): rows for name, rows in classes.items() if any(rows)}
    lines = [
        (name, sum(map(len, rows)), _share_right(rows).value, _error_rate(rows).value) for name, rows in present.items()
    ]
    columns = ("class", "occurrences", "wholly right", "word error rate")
    return Table("Numbers and names", columns, lines, columns[2:], places=lambda: map(_places, present.values()))


def _places(rows: _MentionsByRow) -> LinePlaces:
    mentions = [mention for own in rows for mention in own]
    wrong = [mention.place for mention in mentions if mention.errors]
    return {"occurrences": [mention.place for mention in mentions], "word error rate": wrong}


def _wrong_table(title: str, rows: _MentionsByRow) -> Table:
    """The entities with errors, by class with money first, and then in the order of the rows."""
    wrong = [mention for mentions in rows for mention in mentions if mention.errors]
    wrong.sort(key=lambda mention: list(_CLASSES).index(mention.kind))
    lines: list[Line] = [
        (own.place.row, _CLASSES[own.kind].replace("_", " "), *(excerpt(text.split()) for text in own.texts))
        for own in wrong
    ]
    columns = (ROW, "class", "reference", "prediction")
    return Table(title, columns, lines, places=lambda: one_for_each_line(mention.place for mention in wrong))


def _source_notes(scored: ScoredRows) -> Iterator[str]:
    """Says how the entities were found, and which could not be."""
    from asrscore.normalizers.entities.names import capitalizes_nouns, has_case  # Slow to import.

    tags = [tags_of(scored, row) for row in range(len(scored))]
    by_capitals = [row for row, own in enumerate(tags) if not (own and own.cover_names)]
    languages = {language_of(scored.scorer_of(row).normalizer) for row, own in enumerate(tags) if not own}
    texts = [text for row in by_capitals if (text := scored.texts.references[row].strip())]
    counts = {
        "Numbers and names are those that the reference's own tags mark, in {}.": len(tags) - len(by_capitals),
        "Numbers are those that the reference's own tags mark, in {}. Those tags have no names, "
        "so capitals tell them.": sum(bool(tags[row]) for row in by_capitals),
        "Capitals show no names in {}, whose references have no case.": sum(not has_case(text) for text in texts),
    }
    for note, count in counts.items():
        if count:
            yield note.format(f"{count:,} of {len(scored):,} rows")
    if any(language is None or language.numbers is None for language in languages):
        yield (
            "Without a language's number words, only numbers in digits are found, and their units are not. "
            "Name the language as the normalizer."
        )
    if any(map(capitalizes_nouns, languages)):
        yield "Every noun has a capital here, so a single word is a name only if it is an acronym or follows a title."
