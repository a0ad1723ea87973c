"""Lines up the rows of several systems' results, and refuses those that cannot be compared."""

from collections.abc import Mapping

import numpy as np

from asrscore.metrics.scoring.merging import function_notes
from asrscore.metrics.scoring.scored_rows import REFERENCE_CHECKSUMS, ScoredRows, row_name
from asrscore.metrics.scoring.signature import differences, parse
from asrscore.metrics.statistics.blocks import group_value
from asrscore.metrics.transcripts.joining import are_distinct, match_ids
from asrscore.normalizers.errors import InputError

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
    if mismatch := differences(parse(first.signature), parse(other.signature)):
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
