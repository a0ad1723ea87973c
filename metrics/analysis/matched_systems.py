"""Long recordings cut into stretches of the reference, as a test over a few whole ones can find nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from asrscore.errors import InputError
from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.corpus.corpus import group_value
from asrscore.metrics.corpus.joining import are_distinct, match_ids
from asrscore.metrics.scoring.scored_rows import REFERENCE_CHECKSUMS, ScoredRows, function_notes, row_name
from asrscore.metrics.scoring.signature import differences, parse_signature
from asrscore.metrics.statistics.blocks import distinct_count, in_blocks, with_block
from asrscore.metrics.statistics.intervals import FEW_BLOCKS, Bootstrap
from asrscore.metrics.statistics.paired import Systems
from asrscore.metrics.statistics.rates import POOLED_RATES, Integers, RateCounts, level_of

# --- from metrics.analysis.systems.evidence: moved names


@dataclass(frozen=True)
class MatchedSet:
    """Several systems on one test set, with their rows in one order and their counts for one rate."""

    systems: Mapping[str, ScoredRows]
    by_row: Systems
    # As the user gave it.
    asked: Bootstrap

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return with_block(self.asked, *(scored.metadata for scored in self.systems.values()))

    @cached_property
    def holder(self) -> ScoredRows:
        """The system whose metadata have the blocks."""
        return system_with_blocks(self.systems, self.bootstrap.block)

    @cached_property
    def by_block(self) -> Systems:
        counts = in_blocks(list(self.by_row.values()), self.holder.metadata, self.bootstrap.block)
        return dict(zip(self.by_row, counts, strict=True))

    @cached_property
    def by_stretch(self) -> Systems:
        counts = in_stretches(list(self.systems.values()), list(self.by_row.values()))
        return dict(zip(self.by_row, counts, strict=True))

    @cached_property
    def recordings(self) -> int:
        """Rows are recordings, unless a column says of which one they are part."""
        return max(distinct_count(scored.metadata, "recording") for scored in self.systems.values()) or len(self.holder)

    @property
    def metric(self) -> str:
        return next(iter(self.by_row.values())).name

    @property
    def has_few_long_recordings(self) -> bool:
        return self.recordings < FEW_BLOCKS and self.recordings <= room(self.holder, self.metric)

    @property
    def has_turns_of_long_recordings(self) -> bool:
        """Such rows are not independent, since a system that is poor for one turn is often poor for the next."""
        return self.recordings < len(self.holder) and self.has_few_long_recordings


# --- from metrics.analysis.systems.matching: Lines up the rows of several systems' results, and refuses those that cannot be compared.

_OTHER_UNICODE_FORM = (
    "There they differ only in Unicode form (NFC and NFD), which changes the counts with this normalizer. "
    "Use 'basic' or a language as the normalizer, or save all the texts in one form"
)


def matched_systems(systems: Mapping[str, ScoredRows]) -> dict[str, ScoredRows]:
    """The systems with their rows in the first one's order."""
    (first_name, first), *others = systems.items()
    matched = {first_name: first}
    for name, scored in others:
        scored = _in_order_of(first, scored)
        if mismatch := _mismatch(first, scored):
            raise InputError(f"Cannot compare {first_name!r} and {name!r}: {mismatch}.")
        matched[name] = scored.with_notes(*function_notes([first, scored]))
    return matched


def system_with_blocks(systems: Mapping[str, ScoredRows], block: str | None) -> ScoredRows:
    """The first system that has the block's column. Any other that has it must group the rows alike."""
    holders = {name: scored for name, scored in systems.items() if block and scored.column_name(block)}
    if block is None or not holders:
        return next(iter(systems.values()))
    (first_name, first), *others = holders.items()
    for name, scored in others:
        for row, (own, other) in enumerate(zip(first.column(block), scored.column(block), strict=True)):
            if str(group_value(own)) != str(group_value(other)):
                raise InputError(
                    f"Cannot compare {first_name!r} and {name!r}: "
                    f"the {block} of {row_name(first, row)} is {own!r:.40} against {other!r:.40}."
                )
    return first


def _in_order_of(first: ScoredRows, other: ScoredRows) -> ScoredRows:
    """Rows are matched by id where both have the same distinct ids, and otherwise by position."""
    if not first.ids or not other.ids or first.ids == other.ids:
        return other
    if not all(are_distinct(list(map(str, ids))) for ids in (first.ids, other.ids)):
        return other
    match = match_ids(first.ids, other.ids)
    rows = [row for row in match.partners if row is not None]
    if len(rows) == len(first) == len(other):
        return other.select(rows).with_notes(*match.notes)
    return other


def _mismatch(first: ScoredRows, other: ScoredRows) -> str:
    if mismatch := differences(parse_signature(first.signature), parse_signature(other.signature)):
        return f"their signatures differ: {mismatch}"
    if len(first) != len(other):
        return f"their references differ: {len(first):,} rows against {len(other):,}"
    if rows := np.flatnonzero(first.array(REFERENCE_CHECKSUMS) != other.array(REFERENCE_CHECKSUMS)).tolist():
        quoted = [f"{scored.texts.references[rows[0]]!r:.80}" for scored in (first, other) if scored.kept_texts]
        shown = f": {' against '.join(quoted)}" if len(set(quoted)) == 2 else ""
        if len(quoted) == 2 and len({group_value(own.corpus.references[rows[0]]) for own in (first, other)}) == 1:
            shown = f". {_OTHER_UNICODE_FORM}"
        where = f"{len(rows):,} of {len(first):,} rows, first at {row_name(first, rows[0])}"
        return f"their references differ in {where}{shown}"
    for row, (own, others) in enumerate(zip(first.corpus.languages or (), other.corpus.languages or (), strict=True)):
        if own != others:
            return f"the language of {row_name(first, row)} is {own} against {others}"
    return ""


# --- from metrics.analysis.systems.stretches: Long recordings cut into stretches of the reference, as a test over a few whole ones can find nothing.

# About forty seconds of speech.
_STRETCH = {"words": 100, "characters": 500}
# With more and shorter ones, the correlation of neighbours would not show trouble that lasts for minutes.
_MOST_STRETCHES = 40


def in_stretches(systems: Sequence[ScoredRows], metrics: Sequence[RateCounts]) -> list[RateCounts]:
    """Matched systems' counts, with their long rows cut at the same places. Rows that cannot be cut stay whole."""
    stretches = [metric.by_stretch for metric in metrics if metric.by_stretch is not None]
    if len(stretches) == len(metrics):
        return [replace(metric, rows=own) for metric, own in zip(metrics, stretches, strict=True)]
    rate = POOLED_RATES.get(metrics[0].name)
    if not rate or not all(scored.kept_texts for scored in systems):
        return list(metrics)
    parts = np.maximum(systems[0].reference_lengths(rate.level) // _STRETCH[rate.level], 1)
    return [rate.counts(_tallies(scored, rate.level, parts)) for scored in systems]


def joined(stretches: RateCounts, scored: ScoredRows) -> RateCounts:
    """Neighbours joined, where they are too many or too short to test over. `scored` has the references."""
    lines = len(stretches.rows)
    count = min(max(room(scored, stretches.name), 1), _MOST_STRETCHES, lines)
    return replace(stretches, rows=np.add.reduceat(stretches.rows, np.arange(count) * lines // count))


def room(scored: ScoredRows, metric: str) -> int:
    """How many stretches the references would fill."""
    level = level_of(metric)
    return scored.total(level).reference_length // _STRETCH[level]


def _tallies(scored: ScoredRows, level: str, parts: Integers) -> Integers:
    """In the order of the rows."""
    tallies, ends = np.repeat(scored.row_counts(level), parts, axis=0), np.cumsum(parts)
    for row in np.flatnonzero(parts > 1).tolist():
        tallies[ends[row] - parts[row] : ends[row]] = _cut(scored.edits(row, level), int(parts[row]))
    return tallies


def _cut(edits: list[Edit], parts: int) -> list[Tally]:
    """By share of the reference, whose length may differ between systems if it has alternatives."""
    length = sum(edit.kind != "insertion" for edit in edits)
    stretches: list[list[Edit]] = [[] for _ in range(parts)]
    position = 0
    for edit in edits:
        stretches[min(position * parts // max(length, 1), parts - 1)].append(edit)
        position += edit.kind != "insertion"
    return list(map(tally_of, stretches))
