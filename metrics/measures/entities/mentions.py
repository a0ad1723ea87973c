"""What became of each entity of a reference."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrscore.metrics.measures.entities.sources import chosen_entities, tags_of
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.language import language_of
from asrscore.normalizers.entities import NAME, Entity, find_entities
from asrscore.normalizers.tracing import Span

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
