"""Errors on money, percentages, dates, times, quantities, other numbers and names, with no list to write."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from asrscore.metrics.corpus.language import language_of
from asrscore.metrics.corpus.timeline import offsets_of
from asrscore.metrics.corpus.transcript import Tags
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import ROW, Ratio, Result, Table, excerpt
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.spans import Span
from asrscore.normalizers.entities.detection import NAME, NUMBER_KINDS, Entity, find_entities, without_overlaps

# --- from metrics.measures.entities.sources: Where a row's entities come from: the reference's own tags, or else detection.


def tags_of(scored: ScoredRows, row: int) -> Tags | None:
    """With their places in the whole reference. None unless all of it is tagged."""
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


def chosen_entities(text: str, detected: list[Entity], tags: Tags | None) -> list[Entity]:
    if tags is None:
        return detected
    names = [] if tags.cover_names else [entity for entity in detected if entity.kind == NAME]
    return without_overlaps(text, [*tags.entities, *names])


def source_notes(scored: ScoredRows) -> Iterator[str]:
    from asrscore.normalizers.entities.names import capitalizes_nouns, has_case  # As in `find_entities`.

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


# --- from metrics.measures.entities.mentions: What became of each entity of a reference.

# For each edit, the position of an entity.
_Owners = list[int | None]


class Mention(NamedTuple):
    kind: str
    # A tagged date such as "today" is no amount.
    is_amount: bool
    words: int
    errors: int
    # As they were written.
    reference: str
    prediction: str


def mentions_of(scored: ScoredRows, row: int) -> Iterator[Mention]:
    """In the order of the reference. An entity of which the normalizer leaves no word is none."""
    reference, prediction = (text.given for text in given_texts(scored, row))
    language = language_of(scored.scorer_of(row).normalizer)
    detected = find_entities(reference, language)
    entities = chosen_entities(reference, detected, tags_of(scored, row))
    if not entities:
        return
    edits = list(placed_edits(scored, row))
    owners = _overlapped(entities, [edit.reference_span for edit in edits])
    _add_inner_insertions(owners, edits)
    if any(edit.edit.kind != "hit" for edit in edits):
        predicted = _amounts(find_entities(prediction, language))
        _add_rest_of_amounts(owners, edits, entities, _overlapped(predicted, [edit.prediction_span for edit in edits]))
    numbers = _overlapped(_amounts(detected), [(start, end) for start, end, _ in entities])
    for position, own in _by_owner(owners, edits).items():
        entity = entities[position]
        words = [edit.reference_span for edit in own if _overlaps(edit.reference_span, entity)]
        said = _covering(reference, [(entity.start, entity.end), *words])
        heard = _covering(prediction, [edit.prediction_span for edit in own])
        errors = sum(edit.edit.kind != "hit" for edit in own)
        is_amount = entity.kind != NAME and numbers[position] is not None
        yield Mention(entity.kind, is_amount, len(words), errors, said, heard)


def _covering(text: str, spans: Sequence[Span | None]) -> str:
    edges = [edge for span in spans if span for edge in span]
    return text[min(edges) : max(edges)] if edges else ""


def _amounts(entities: list[Entity]) -> list[Entity]:
    return [entity for entity in entities if entity.kind != NAME]


def _overlaps(span: Span | None, entity: Entity) -> bool:
    return span is not None and span[0] < entity.end and entity.start < span[1]


def _overlapped(entities: list[Entity], spans: Sequence[Span | None]) -> _Owners:
    """For each span, the first entity that it overlaps."""
    starts, ends = [entity.start for entity in entities], [entity.end for entity in entities]

    def first(start: int, end: int) -> int | None:
        position = bisect_right(ends, start)
        return position if position < bisect_left(starts, end) else None

    return [first(*span) if span else None for span in spans]


def _add_inner_insertions(owners: _Owners, edits: list[PlacedEdit]) -> None:
    previous = 0
    for at, edit in enumerate(edits):
        if edit.reference_span:
            if owners[at] == owners[previous]:
                owners[previous:at] = [owners[at]] * (at - previous)
            previous = at


def _add_rest_of_amounts(owners: _Owners, edits: list[PlacedEdit], entities: list[Entity], predicted: _Owners) -> None:
    """An error beside an amount is its own, if the prediction makes one amount of the two: "20" became "20 million"."""
    heard_as = {
        amount: owner
        for amount, owner in zip(predicted, owners, strict=True)
        if amount is not None and owner is not None and entities[owner].kind != NAME
    }
    for at, amount in enumerate(predicted):
        if owners[at] is None and amount is not None and edits[at].edit.kind != "hit":
            owners[at] = heard_as.get(amount)


def _by_owner(owners: _Owners, edits: list[PlacedEdit]) -> dict[int, list[PlacedEdit]]:
    grouped = defaultdict(list)
    for owner, edit in zip(owners, edits, strict=True):
        if owner is not None:
            grouped[owner].append(edit)
    return grouped


# --- from metrics.measures.entities.measure: Errors on money, percentages, dates, times, quantities, other numbers and names, with no list to write.

# Each kind's name in keys and tables.
_CLASSES = {kind: "other_number" if kind == "number" else kind for kind in (*NUMBER_KINDS, NAME)}
_IN_WORDS = {name: f"{name.replace('_', ' ')}s" for name in _CLASSES.values()} | {
    "money": "money",
    "percent": "percentages",
    "quantity": "quantities",
}
_Rows = list[list[Mention]]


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
            for name, what in _IN_WORDS.items()
        },
        **{
            f"{name}_words": Meaning(f"Words in {what}", "The reference words that its rate rests on.")
            for name, what in _IN_WORDS.items()
        },
    }

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        rows = [list(mentions_of(scored, row)) for row in range(len(scored))]
        amounts = _only(rows, lambda mention: mention.is_amount)
        classes = {name: _of_kind(rows, kind) for kind, name in _CLASSES.items()}
        ratios = {"amount_accuracy": _share_right(amounts)}
        ratios |= {f"{name}_wer": _error_rate(own) for name, own in classes.items()}
        figures = {"amounts": sum(map(len, amounts)), "names": sum(map(len, classes[NAME]))}
        figures |= {f"{name}_words": int(ratios[f"{name}_wer"].denominators.sum()) for name in classes}
        tables = [
            _class_table(classes),
            _wrong_table("Wrong numbers", _only(rows, lambda mention: mention.kind != NAME)),
            _wrong_table("Wrong names", classes[NAME]),
        ]
        notes = [*source_notes(scored), *_empty_notes(ratios)]
        return Result(self.signature(scored.scorers), ratios, figures, tables, notes=notes)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1}


def _only(rows: _Rows, counts: Callable[[Mention], bool]) -> _Rows:
    return [list(filter(counts, mentions)) for mentions in rows]


def _of_kind(rows: _Rows, kind: str) -> _Rows:
    return _only(rows, lambda mention: mention.kind == kind)


def _error_rate(rows: _Rows) -> Ratio:
    errors = [sum(mention.errors for mention in mentions) for mentions in rows]
    words = [sum(mention.words for mention in mentions) for mentions in rows]
    return Ratio(np.array(errors, np.int64), np.array(words, np.int64))


def _share_right(rows: _Rows) -> Ratio:
    right = [sum(not mention.errors for mention in mentions) for mentions in rows]
    return Ratio(np.array(right, np.int64), np.array(list(map(len, rows)), np.int64), higher_is_better=True)


def _class_table(classes: dict[str, _Rows]) -> Table:
    lines = [
        (name.replace("_", " "), sum(map(len, rows)), _share_right(rows).value, _error_rate(rows).value)
        for name, rows in classes.items()
        if any(rows)
    ]
    columns = ("class", "occurrences", "wholly right", "word error rate")
    return Table("Numbers and names", columns, lines, fractions=columns[2:])


def _wrong_table(title: str, rows: _Rows) -> Table:
    """By class, money first, and then in the order of the rows."""
    wrong = [(row, mention) for row, mentions in enumerate(rows) for mention in mentions if mention.errors]
    lines = [
        (row, name.replace("_", " "), excerpt(mention.reference.split()), excerpt(mention.prediction.split()))
        for kind, name in _CLASSES.items()
        for row, mention in wrong
        if mention.kind == kind
    ]
    return Table(title, (ROW, "class", "reference", "prediction"), lines)


def _empty_notes(ratios: dict[str, Ratio]) -> Iterator[str]:
    if empty := [name for name, own in ratios.items() if not own.denominators.any()]:
        yield f"The references have nothing to count for {', '.join(empty)}, so those rates say nothing."
