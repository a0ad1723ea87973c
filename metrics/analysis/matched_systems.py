"""Several systems' results on the same references: their rows lined up, and their counts by row, block and stretch.

A stretch is a part of a long recording's reference. A test runs over stretches where the recordings are too few for a
test over whole ones to find anything.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from asrscore.errors import InputError
from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.analysis.summary import row_noun
from asrscore.metrics.corpus.corpus import group_value
from asrscore.metrics.corpus.joining import are_distinct, match_ids
from asrscore.metrics.scoring.scored_rows import (
    REFERENCE_CHECKSUMS,
    ScoredRows,
    applied_in_any,
    function_notes,
    row_name,
)
from asrscore.metrics.scoring.signature import differences, parse_signature
from asrscore.metrics.statistics.blocks import distinct_count, in_blocks, with_block
from asrscore.metrics.statistics.intervals import FEW_BLOCKS, Bootstrap
from asrscore.metrics.statistics.paired import Systems
from asrscore.metrics.statistics.rates import POOLED_RATES, Integers, RateCounts, level_of


def matched_systems(systems: Mapping[str, ScoredRows]) -> dict[str, ScoredRows]:
    """The systems with their rows in the first one's order. Those that cannot be compared are refused."""
    (first_name, first), *others = alike_in_words(systems).items()
    matched = {first_name: first}
    for name, scored in others:
        scored = _in_order_of(first, scored)
        if mismatch := _mismatch(first, scored):
            raise InputError(f"Cannot compare {first_name!r} and {name!r}: {mismatch}.")
        matched[name] = scored.with_notes(*function_notes([first, scored]))
    # A rule that is written for one system's output has applied, though the others never need it.
    applied = applied_in_any(matched.values())
    return {name: replace(scored, applied_replacements=applied) for name, scored in matched.items()}


def alike_in_words(systems: Mapping[str, ScoredRows]) -> Mapping[str, ScoredRows]:
    """If one system says only who spoke when, that is all that any of them is judged by."""
    if all(scored.has_words for scored in systems.values()):
        return systems
    return {name: ScoredRows(scored.corpus, scored.scorers, None) for name, scored in systems.items()}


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
    """Why two results cannot be compared, in words. It is empty if they can."""
    if mismatch := differences(parse_signature(first.signature), parse_signature(other.signature)):
        return f"their signatures differ: {mismatch}"
    if len(first) != len(other):
        return f"their references differ: {len(first):,} rows against {len(other):,}"
    if rows := np.flatnonzero(first.array(REFERENCE_CHECKSUMS) != other.array(REFERENCE_CHECKSUMS)).tolist():
        where = f"{len(rows):,} of {len(first):,} rows, first at {row_name(first, rows[0])}"
        return f"their references differ in {where}{_how_references_differ(first, other, rows[0])}"
    for row, (own, others) in enumerate(zip(first.corpus.languages or (), other.corpus.languages or (), strict=True)):
        if own != others:
            return f"the language of {row_name(first, row)} is {own} against {others}"
    return ""


def _how_references_differ(first: ScoredRows, other: ScoredRows, row: int) -> str:
    """The end of the message about a row whose references differ. It is empty if there is nothing to show."""
    if not (first.kept_texts and other.kept_texts):
        return ""
    if group_value(first.corpus.references[row]) == group_value(other.corpus.references[row]):
        return (
            ". There they differ only in Unicode form (NFC and NFD), which changes the counts with this normalizer. "
            "Use 'basic' or a language as the normalizer, or save all the texts in one form"
        )
    quoted, other_quoted = (f"{scored.texts.references[row]!r:.80}" for scored in (first, other))
    return f": {quoted} against {other_quoted}" if quoted != other_quoted else ""


@dataclass(frozen=True)
class MatchedSet:
    """Several systems on one test set, with their rows in one order and their counts for one rate."""

    systems: Mapping[str, ScoredRows]
    by_row: Systems
    # The bootstrap as the user gave it, before its block is settled.
    asked: Bootstrap

    @cached_property
    def bootstrap(self) -> Bootstrap:
        asked = replace(self.asked, row_noun=row_noun(next(iter(self.systems.values()))))
        return with_block(asked, *(scored.metadata for scored in self.systems.values()))

    @cached_property
    def block_source(self) -> ScoredRows:
        """The system whose metadata have the blocks, or else the first."""
        return _system_with_blocks(self.systems, self.bootstrap.block)

    @cached_property
    def by_block(self) -> Systems:
        counts = in_blocks(list(self.by_row.values()), self.block_source.metadata, self.bootstrap.block)
        return dict(zip(self.by_row, counts, strict=True))

    @cached_property
    def by_stretch(self) -> Systems:
        counts = in_stretches(list(self.systems.values()), list(self.by_row.values()))
        return dict(zip(self.by_row, counts, strict=True))

    @cached_property
    def recordings(self) -> int:
        """How many recordings there are. Each row is one, unless a column says which one it is part of."""
        return max(distinct_count(scored.metadata, "recording") for scored in self.systems.values()) or len(
            self.block_source
        )

    @property
    def blocks(self) -> int:
        return len(next(iter(self.by_block.values())).rows)

    @property
    def metric(self) -> str:
        return next(iter(self.by_row.values())).name

    @property
    def stretches(self) -> int:
        """How many stretches the references would fill."""
        if not self.block_source.has_words:
            return len(next(iter(self.by_stretch.values())).rows)
        level = level_of(self.metric)
        return self.block_source.total(level).reference_length // _STRETCH[level]

    @property
    def has_few_long_recordings(self) -> bool:
        return self.recordings < FEW_BLOCKS and self.recordings <= self.stretches

    @property
    def has_turns_of_long_recordings(self) -> bool:
        """Whether the rows are parts of a few long recordings.

        Such rows are not independent, since a system that is poor for one turn is often poor for the next.
        """
        return self.recordings < len(self.block_source) and self.has_few_long_recordings


def _system_with_blocks(systems: Mapping[str, ScoredRows], block: str | None) -> ScoredRows:
    """The first system that has the block's column. Any other that has it must group the rows alike."""
    sources = {name: scored for name, scored in systems.items() if block and scored.column_name(block)}
    if block is None or not sources:
        return next(iter(systems.values()))
    (first_name, first), *others = sources.items()
    for name, scored in others:
        for row, (own, other) in enumerate(zip(first.column(block), scored.column(block), strict=True)):
            if str(group_value(own)) != str(group_value(other)):
                raise InputError(
                    f"Cannot compare {first_name!r} and {name!r}: "
                    f"the {block} of {row_name(first, row)} is {own!r:.40} against {other!r:.40}."
                )
    return first


# ---- Stretches ----

# The length of a stretch: about forty seconds of speech.
_STRETCH = {"words": 100, "characters": 500}
# With more and shorter stretches, the correlation of neighbours would not show trouble that lasts for minutes.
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
    return [rate.counts(_stretch_tallies(scored, rate.level, parts)) for scored in systems]


def _stretch_tallies(scored: ScoredRows, level: str, parts: Integers) -> Integers:
    """A line of counts for each stretch, in the order of the rows. `parts` says how many each row has."""
    tallies, ends = np.repeat(scored.row_counts(level), parts, axis=0), np.cumsum(parts)
    for row in np.flatnonzero(parts > 1).tolist():
        tallies[ends[row] - parts[row] : ends[row]] = _cut(scored.edits(row, level), int(parts[row]))
    return tallies


def _cut(edits: list[Edit], parts: int) -> list[Tally]:
    """The counts of equal shares of the reference, whose length differs between systems if it has alternatives."""
    length = sum(edit.kind != "insertion" for edit in edits)
    stretches: list[list[Edit]] = [[] for _ in range(parts)]
    position = 0
    for edit in edits:
        stretches[min(position * parts // max(length, 1), parts - 1)].append(edit)
        position += edit.kind != "insertion"
    return list(map(tally_of, stretches))


def join_stretches(stretches: RateCounts, filled: int) -> RateCounts:
    """Join neighbouring stretches that are too many or too short to test over. The references fill so many."""
    lines = len(stretches.rows)
    count = min(max(filled, 1), _MOST_STRETCHES, lines)
    return replace(stretches, rows=np.add.reduceat(stretches.rows, np.arange(count) * lines // count))
