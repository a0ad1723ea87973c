"""A result broken down by a column."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from asrscore.metrics.analysis import bands
from asrscore.metrics.analysis.headline import leading_metric
from asrscore.metrics.analysis.recordings.turns import has_own_speakers, has_turns, in_turns, rows_of_turns
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.statistics.blocks import group_sums, rows_by_value
from asrscore.metrics.statistics.counts import Counts
from asrscore.metrics.statistics.intervals import Interval
from asrscore.metrics.statistics.rates import RATES, RateCounts
from asrscore.metrics.transcripts.column_names import bare_name, find_column
from asrscore.normalizers.errors import InputError, warn

_ANONYMOUS = re.compile(r"(?:s|spk|speaker|guest|channel|ch)?[ _-]?(?:\d{1,2}|[a-z])", re.IGNORECASE)
"""A label that only tells the speakers of one recording apart.

>>> [bool(_ANONYMOUS.fullmatch(label)) for label in ("0", "B", "SPEAKER_01", "doctor", "1272")]
[True, True, True, False, False]
"""


@dataclass(frozen=True)
class Group:
    label: str
    rows: list[int]
    words: Counts
    characters: Counts
    # Pooled within the group. None where there is nothing to count.
    rates: dict[str, float | None]
    # Whether its rows have no value in the column, or in one of several.
    is_missing: bool = False
    interval: Interval | None = None
    # In a breakdown by turns, the positions of those that it counts. `rows` then has their recordings.
    turns: list[int] | None = None

    @property
    def members(self) -> list[int]:
        return self.turns or self.rows

    def to_dict(self) -> dict[str, Any]:
        counts = {"words": self.words.to_dict(), "characters": self.characters.to_dict()}
        intervals = {"intervals": {self.interval.metric: self.interval.to_dict()}} if self.interval else {}
        return {**self.rates, "utterances": len(self.members), **counts, **intervals}


@dataclass(frozen=True)
class Gap:
    """The worst group's rate minus the pooled rate of the other groups."""

    group: str
    metric: str
    difference: float
    # None if either side is a single row.
    low: float | None
    high: float | None
    level: float
    # The column whose values were resampled, if not single rows.
    block: str | None = None
    # Whether the speakers were too few to be resampled.
    this_audio_only: bool = False


@dataclass(frozen=True)
class Breakdown:
    column: str
    groups: tuple[Group, ...]
    # Every group weighs the same here, however small, but for the missing ones. It is not the score.
    mean_over_groups: dict[str, float | None]
    # What was grouped, if not whole rows. Only the basic rates are known for turns.
    turns: ScoredRows | None = field(default=None, compare=False)
    gap: Gap | None = None

    def lead(self, wanted: str) -> str:
        """The rate to show first."""
        return leading_metric(self.turns) if self.turns and wanted not in RATES else wanted

    def to_dict(self) -> dict[str, Any]:
        groups = {group.label: group.to_dict() for group in self.groups}
        return {"groups": groups, "mean_over_groups": self.mean_over_groups, "gap": self.gap and asdict(self.gap)}


def breakdown(
    scored: ScoredRows, column: str, further: Sequence[RateCounts] = (), turns: ScoredRows | None = None
) -> Breakdown:
    """The basic rates and any further ones, for each value of a column or each band of length or duration.

    A caller that has the rows' `turns` saves cutting them again.
    """
    if not is_of_turns(scored, column):
        return row_breakdown(scored, column, further)
    turns = turns or in_turns(scored)
    part = _breakdown(turns, column, turns_by_group(turns, column))
    rows = rows_of_turns(scored)
    groups = (replace(group, rows=sorted({rows[n] for n in group.rows}), turns=group.rows) for group in part.groups)
    return replace(part, groups=tuple(groups), turns=turns)


def row_breakdown(scored: ScoredRows, column: str, further: Sequence[RateCounts] = ()) -> Breakdown:
    """Of whole rows, whatever turns they have."""
    return _breakdown(scored, column, rows_by_group(scored, column), further)


def is_of_turns(scored: ScoredRows, column: str) -> bool:
    """Whether it takes the turns to tell the groups of this column."""
    names = crossed_columns(column, scored.metadata)
    lacks_recording = "recording" in names and "recording" not in scored.metadata
    return has_turns(scored) and (lacks_recording or ("speaker" in names and not has_own_speakers(scored)))


def turns_by_group(turns: ScoredRows, column: str) -> dict[Any, list[int]]:
    """As `rows_by_group`, where "id" is that of the recording."""
    names = ["recording" if name == "id" else name for name in crossed_columns(column)]
    groups = rows_by_group(turns, ",".join(names))
    if "recording" not in names:
        for note in _shared_labels(turns):
            warn(note)
    return groups


def shared_label_notes(scored: ScoredRows, columns: Sequence[str]) -> list[str]:
    """Of grouping by these columns, if that pools speakers who may be different people."""
    pools = (column for column in columns if {"recording", "id"}.isdisjoint(crossed_columns(column)))
    return _shared_labels(scored) if any(is_of_turns(scored, column) for column in pools) else []


def _shared_labels(scored: ScoredRows) -> list[str]:
    names = scored.metadata.get("recording") or range(len(scored))
    recordings: dict[str, set[str]] = {}
    for name, both in zip(names, scored.corpus.segments or (), strict=False):
        for segment in both[0] if both else ():
            recordings.setdefault(segment.speaker or "", set()).add(str(name))
    return [
        f"The speaker {label!r} of {len(own):,} recordings is counted as one. "
        'If such labels mean other people in each, group by "recording,speaker".'
        for label, own in recordings.items()
        if len(own) > 1 and _ANONYMOUS.fullmatch(label)
    ][:1]


def _breakdown(
    scored: ScoredRows, column: str, rows: dict[Any, list[int]], further: Sequence[RateCounts] = ()
) -> Breakdown:
    metrics = [*(scored.rate_counts(name) for name in RATES), *further]
    rates = {metric.name: metric.known_rates(group_sums(metric.rows, rows)) for metric in metrics}
    words, characters = (group_sums(scored.row_counts(level), rows).tolist() for level in LEVELS)
    groups = []
    for n, (label, (value, members)) in enumerate(zip(_labels(list(rows)), rows.items(), strict=True)):
        own = {name: rates[name][n] for name in rates}
        is_missing = value is None or (isinstance(value, tuple) and None in value)
        groups.append(Group(label, members, Counts(*words[n]), Counts(*characters[n]), own, is_missing))
    known = [group for group in groups if not group.is_missing]
    means = {name: _mean([group.rates[name] for group in known]) for name in rates if known}
    return Breakdown(column, tuple(groups), means)


def _mean(rates: Sequence[float | None]) -> float | None:
    known = [rate for rate in rates if rate is not None]
    return float(np.mean(known)) if known else None


def crossed_columns(column: str, existing: Collection[str] = ()) -> list[str]:
    """The columns that a name stands for.

    >>> crossed_columns("accent, gender"), crossed_columns("a,b", existing=["a,b"])
    (['accent', 'gender'], ['a,b'])
    """
    if not isinstance(column, str):
        return [column]
    known = [*existing, "length", "id"]
    names = [column] if find_column(known, column) else re.split(r"\s*,\s*", column)
    # Turns have these two, even where their rows do not.
    return [find_column(known, name) or find_column(("speaker", "recording"), name) or name for name in names]


def rows_by_group(scored: ScoredRows, column: str) -> dict[Any, list[int]]:
    """The rows of each group: values in order of first appearance, bands from short to long.

    Several columns give a group for each tuple of their values. An empty value is None.
    """
    first, *others = (_rows_by_column(scored, name) for name in crossed_columns(column, scored.metadata))
    if not others:
        return first
    groups = {(value,): rows for value, rows in first.items()}
    for other in others:
        value_of = {row: value for value, rows in other.items() for row in rows}
        finer: dict[Any, list[int]] = {}
        for values, rows in groups.items():
            for row in rows:
                finer.setdefault((*values, value_of[row]), []).append(row)
        groups = finer
    return groups


def _rows_by_column(scored: ScoredRows, column: str) -> dict[Any, list[int]]:
    if column == "length" and column not in scored.metadata:
        unspaced = all(scorer.normalizer.unspaced and scorer.units == "words" for scorer in scored.scorers.values())
        level = "characters" if unspaced else "words"
        return bands.by_length(scored.reference_lengths(level), level)
    if column == "id" and column not in scored.metadata:
        if not scored.ids:
            raise InputError("These rows have no ids to group by.")
        return rows_by_value(scored.ids, column)
    values = scored.column(column)
    if bare_name(column) == "duration":
        return bands.by_duration(scored, column)
    return rows_by_value([None if isinstance(value, str) and not value.strip() else value for value in values], column)


def _label(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_label, value))
    return "(missing)" if value is None else str(value)


def _labels(values: list[Any]) -> list[str]:
    labels = list(map(_label, values))
    # The number 1 and the text "1" are two groups, and need two labels.
    return labels if len(set(labels)) == len(labels) else list(map(repr, values))
