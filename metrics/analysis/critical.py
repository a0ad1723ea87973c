"""Finds the critical errors of a row: those that change a negation, a yes or a no, an amount, or a listed term.

Each side's mentions of one kind are paired with the other side's that say the same in the same place. One that is left
over has changed, unless the words around it still say it.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.analysis.context import Context, same_nearby
from asrscore.metrics.analysis.mentions import Mention, Side
from asrscore.metrics.analysis.terms import Terms, term_finder
from asrscore.metrics.analysis.weights import lexicon_of, weights_of
from asrscore.metrics.scoring.positions import PlacedEdit, in_context, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.engine.spans import Span

# The mentions of the reference, and those of the prediction.
_Both = tuple[list[Mention], list[Mention]]
# Mentions that share edits, each with its side.
_Group = list[tuple[int, Mention]]


class Change(NamedTuple):
    """One critical error. An amount counts once, however many of its words are wrong."""

    kind: str
    # The edits that it spans, and those of them that are errors.
    edits: range
    errors: list[int]
    # The terms that changed, if that is its kind.
    terms: tuple[str, ...] = ()


def critical_rows(scored: ScoredRows, rows: Iterable[int], terms: Sequence[str]) -> Iterator["CriticalRow"]:
    """`terms` are the user's critical words."""
    by_scorer = {id(scorer): term_finder(scorer)(tuple(terms)) if terms else None for scorer in scored.scorers.values()}
    for row in rows:
        yield CriticalRow(scored, row, by_scorer[id(scored.scorer_of(row))], placed_edits(scored, row))


class CriticalRow:
    """A row's critical errors, and with them the weights of all its errors. `placed` is its word alignment."""

    def __init__(self, scored: ScoredRows, row: int, terms: Terms | None, placed: Sequence[PlacedEdit]) -> None:
        self._scored, self._row, self._terms = scored, row, terms
        self.placed = placed
        self.sides = Side(scored, row, 0, placed), Side(scored, row, 1, placed)
        self._context = Context(placed, self.sides)

    def with_all_deleted(self) -> "CriticalRow":
        """The same reference against an empty prediction."""
        deletions = [
            each._replace(edit=Edit("deletion", each.edit.reference, ""), prediction_span=None)
            for each in self.placed
            if each.edit.reference
        ]
        return CriticalRow(self._scored, self._row, self._terms, deletions)

    @cached_property
    def changes(self) -> list[Change]:
        """In order. Where an error fits several kinds, it has the first of negation, amount and term."""
        changes: list[Change] = []
        taken: set[int] = set()
        for kind in ("negation", "amount", "term"):
            found = [change for change in self.changes_of(kind) if not taken.issuperset(change.errors)]
            changes += [change._replace(errors=[at for at in change.errors if at not in taken]) for change in found]
            taken.update(at for change in found for at in change.errors)
        return sorted(changes, key=lambda change: change.edits.start)

    @cached_property
    def kinds(self) -> dict[int, str]:
        """The kind of each critical error, by the position of its edit."""
        return {at: change.kind for change in self.changes for at in change.errors}

    @cached_property
    def weights(self) -> list[int]:
        return weights_of([each.edit for each in self.placed], self.kinds, lexicon_of(self.sides[0].language))

    @property
    def spoken_terms(self) -> set[str]:
        """The listed terms that the reference has."""
        return {mention.value[0] for mention in self._term_mentions[0]}

    def spans(self, change: Change) -> tuple[Span, Span]:
        """Where it stands in each text as it was given. A side that has no word there has the empty span of the gap."""
        spans = []
        for side in self.sides:
            first, following = (bisect_left(side.positions, at) for at in (change.edits.start, change.edits.stop))
            gap = side.spans[first - 1][1] if first else 0
            spans.append((side.spans[first][0], side.spans[following - 1][1]) if first < following else (gap, gap))
        return spans[0], spans[1]

    def contexts(self, change: Change) -> list[str]:
        return [in_context(side.text, span) for side, span in zip(self.sides, self.spans(change), strict=True)]

    def changes_of(self, kind: str) -> Iterator[Change]:
        if not self._errors:
            return
        mentions = self._mentions(kind, 0), self._mentions(kind, 1)
        if kind == "negation":
            mentions = _with_affixed(self.sides[0]), _with_affixed(self.sides[1])
        left = mentions
        for are_together in (_overlap, self._share_a_run, self._context.are_simultaneous):
            left = _unpaired(left, are_together)
        groups = [group for group in _overlapping(left) if self._errors_in(_edits_of(group))]
        lost = {each for group in groups for each in group}
        standing = [_by_start(own for own in mentions[side] if (side, own) not in lost) for side in (0, 1)]
        # An answer that repeats a lost negation is no further change, so the negations come first.
        for group in sorted(groups, key=lambda group: all(own.is_answer for _, own in group)):
            nearby = [same_nearby(self.sides[side], own, standing[side]) for side, own in group]
            is_change = self._is_change(kind, group, nearby)
            if is_change:
                terms = tuple(dict.fromkeys(own.value[0] for _, own in group)) if kind == "term" else ()
                yield Change(kind, _edits_of(group), self._errors_in(_edits_of(group)), terms)
            # What is counted, or said again, in turn excuses its own repeats.
            if is_change or any(nearby):
                for side, own in group:
                    standing[side][own.start].append(own)

    def _mentions(self, kind: str, side: int) -> list[Mention]:
        if kind == "negation":
            return self.sides[side].polarities
        return self.sides[side].amounts if kind == "amount" else self._term_mentions[side]

    @cached_property
    def _term_mentions(self) -> list[list[Mention]]:
        edits = [each.edit for each in self.placed]
        found = self._terms.mentions(self._scored, self._row, edits) if self._terms else ([], [])
        return [
            [
                Mention((term,), min([start, *added]), max([end - 1, *added]) + 1)
                for term, start, end, _, added in mentions
            ]
            for mentions in found
        ]

    def _is_change(self, kind: str, group: _Group, nearby: Sequence[list[Mention]]) -> bool:
        reference, prediction = ([own for side, own in group if side == number] for number in (0, 1))
        if not reference or not prediction:
            lost = zip(group, nearby, strict=True)
            return not all(self._context.excuses(kind, self.sides[side], own, others) for (side, own), others in lost)
        shorter, longer = sorted(map(_values, (reference, prediction)), key=len)
        return shorter != (longer[: len(shorter)] if all(own.is_weak for _, own in group) else longer)

    @cached_property
    def _errors(self) -> list[int]:
        return [at for at, each in enumerate(self.placed) if each.edit.kind != "hit"]

    def _errors_in(self, edits: range) -> list[int]:
        return self._errors[bisect_left(self._errors, edits.start) : bisect_left(self._errors, edits.stop)]

    def _share_a_run(self, one: Mention, other: Mention) -> bool:
        """Whether only errors lie between them, as where "isn't any" became "is no"."""
        start, end = min(one.end, other.end), max(one.start, other.start)
        return bisect_left(self._errors, end) - bisect_left(self._errors, start) == end - start


def _with_affixed(side: Side) -> list[Mention]:
    return sorted([*side.polarities, *side.negated_by_affix()], key=lambda mention: mention.start)


def _by_start(mentions: Iterable[Mention]) -> dict[int, list[Mention]]:
    by_start = defaultdict(list)
    for mention in mentions:
        by_start[mention.start].append(mention)
    return by_start


def _edits_of(group: _Group) -> range:
    return range(min(own.start for _, own in group), max(own.end for _, own in group))


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end


def _unpaired(mentions: _Both, are_together: Callable[[Mention, Mention], bool]) -> _Both:
    """Pairs the two sides' mentions of equal value, in order, and returns the rest."""
    queues: dict[tuple[str, ...], tuple[deque[Mention], deque[Mention]]] = defaultdict(lambda: (deque(), deque()))
    for side, own in enumerate(mentions):
        for mention in own:
            queues[mention.value][side].append(mention)
    paired: tuple[set[Mention], set[Mention]] = set(), set()
    for reference, prediction in queues.values():
        while reference and prediction:
            if are_together(reference[0], prediction[0]):
                paired[0].add(reference.popleft())
                paired[1].add(prediction.popleft())
            else:
                (reference if reference[0].end < prediction[0].end else prediction).popleft()
    return [own for own in mentions[0] if own not in paired[0]], [own for own in mentions[1] if own not in paired[1]]


def _overlapping(changed: Sequence[list[Mention]]) -> Iterator[_Group]:
    group: _Group = []
    end = 0
    for side, mention in sorted(((n, own) for n in (0, 1) for own in changed[n]), key=lambda each: each[1].start):
        if group and mention.start >= end:
            yield group
            group = []
        group.append((side, mention))
        end = max(end, mention.end)
    if group:
        yield group


def _values(mentions: list[Mention]) -> list[str]:
    return [part for mention in mentions for part in mention.value]
