"""A result broken down by a column, or by bands of length or duration, with an interval for each group."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.units import reworded
from asrscore.metrics.analysis.recording_turns import has_own_speakers, has_turns, in_turns, rows_of_turns
from asrscore.metrics.analysis.summary import leading_metric
from asrscore.metrics.corpus.columns import bare_name, find_column
from asrscore.metrics.corpus.seconds import checked_durations, read_durations
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.statistics.blocks import (
    Columns,
    block_columns,
    in_blocks,
    intervals_of,
    rows_by_value,
    with_block,
)
from asrscore.metrics.statistics.intervals import Bootstrap, Interval, gap_bounds
from asrscore.metrics.statistics.rates import RATES, Counts, RateCounts, group_sums


@dataclass(frozen=True)
class Group:
    """The rows that share a value or a band, and their counts and rates."""

    label: str
    rows: list[int]
    words: Counts
    characters: Counts
    # Pooled within the group. None where there is nothing to count.
    rates: dict[str, float | None]
    # Whether its rows have no value in the column, or in one of several.
    is_missing: bool = False
    interval: Interval | None = None
    # In a breakdown by turns, the positions of the group's turns. `rows` then has the recordings that they are in.
    turns: list[int] | None = None

    @property
    def members(self) -> list[int]:
        """The positions of what the group counts: its turns, or else its rows."""
        return self.turns or self.rows

    def to_dict(self) -> dict[str, Any]:
        counts = {"words": self.words.to_dict(), "characters": self.characters.to_dict()}
        counts = counts if "wer" in self.rates else {}  # A diarization has no words.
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
    # Unlike in the score, every group weighs the same here, however small. Groups of missing values are left out.
    mean_over_groups: dict[str, float | None]
    # The turns, if they were grouped in place of whole rows. Only the basic rates are known for turns.
    turns: ScoredRows | None = field(default=None, compare=False)
    gap: Gap | None = None

    def lead(self, wanted: str) -> str:
        """The rate to show first: the wanted one, unless the groups are of turns and so lack it."""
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
    """A breakdown of whole rows, even if they have turns."""
    return _breakdown(scored, column, rows_by_group(scored, column), further)


def _breakdown(
    scored: ScoredRows, column: str, rows: dict[Any, list[int]], further: Sequence[RateCounts] = ()
) -> Breakdown:
    metrics = [*(scored.rate_counts(name) for name in RATES if scored.has_words), *further]
    rates = {metric.name: metric.known_rates(list(rows.values())) for metric in metrics}
    tallies = (scored.row_counts(level) if scored.has_words else np.zeros((len(scored), 4), int) for level in LEVELS)
    words, characters = (group_sums(own, list(rows.values())).tolist() for own in tallies)
    groups = []
    for n, (label, (value, members)) in enumerate(zip(_labels(list(rows)), rows.items(), strict=True)):
        own = {name: rates[name][n] for name in rates}
        is_missing = value is None or (isinstance(value, tuple) and None in value)
        groups.append(Group(label, members, Counts(*words[n]), Counts(*characters[n]), own, is_missing))
    known = [group for group in groups if not group.is_missing]
    means = {name: _mean([group.rates[name] for group in known]) for name in rates if known}
    return Breakdown(column, tuple(groups), means)


def _labels(values: list[Any]) -> list[str]:
    labels = list(map(_label, values))
    # The number 1 and the text "1" are two groups, and need two labels.
    return labels if len(set(labels)) == len(labels) else list(map(repr, values))


def _label(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_label, value))
    return "(missing)" if value is None else str(value)


def _mean(rates: Sequence[float | None]) -> float | None:
    known = [rate for rate in rates if rate is not None]
    return float(np.mean(known)) if known else None


# ---- Which rows form a group ----

# Where each band starts. One or two words stand apart: a single error there is a rate of 50% or more.
_LENGTH_BANDS = (0, 1, 3, 6, 11, 21, 41, 101)
_DURATION_BANDS = (0, 2, 5, 10, 20, 30, 60, 600)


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


def crossed_columns(column: str, existing: Collection[str] = ()) -> list[str]:
    """The columns that a name stands for. Commas separate them, unless a column has that very name.

    >>> crossed_columns("accent, gender"), crossed_columns("a,b", existing=["a,b"])
    (['accent', 'gender'], ['a,b'])
    """
    if not isinstance(column, str):
        return [column]
    known = [*existing, "length", "id"]
    names = [column] if find_column(known, column) else re.split(r"\s*,\s*", column)
    # Turns have these two, even where their rows do not.
    return [find_column(known, name) or find_column(("speaker", "recording"), name) or name for name in names]


def _rows_by_column(scored: ScoredRows, column: str) -> dict[Any, list[int]]:
    if column == "length" and column not in scored.metadata:
        return _length_bands(scored)
    if column == "id" and column not in scored.metadata:
        if not scored.ids:
            raise InputError("These rows have no ids to group by.")
        return rows_by_value(scored.ids, column)
    values = scored.column(column)
    if bare_name(column) == "duration":
        return _duration_bands(scored, column)
    return rows_by_value([None if isinstance(value, str) and not value.strip() else value for value in values], column)


def _length_bands(scored: ScoredRows) -> dict[Any, list[int]]:
    unspaced = all(scorer.normalizer.unspaced and scorer.units == "words" for scorer in scored.scorers.values())
    level = "characters" if unspaced else "words"
    middle = (f"{start}-{stop - 1}" for start, stop in pairwise(_LENGTH_BANDS[1:]))
    labels = [f"{band} {reworded(level, scored.units)}" for band in ("0", *middle, f"{_LENGTH_BANDS[-1]}+")]
    return _banded(scored.reference_lengths(level), _LENGTH_BANDS, labels)


def _duration_bands(scored: ScoredRows, column: str) -> dict[Any, list[int]]:
    """A band includes its lower end but not its upper. Values without digits, such as "short", are bands."""
    values = read_durations(scored.column(column))
    if all(value is None or (isinstance(value, str) and not any(map(str.isdigit, value))) for value in values):
        return rows_by_value(values, column)
    try:
        seconds = np.array(checked_durations(values, column), dtype=float)
    except InputError as error:
        place = f"{column}, id {scored.ids[error.row or 0]!r:.80}" if scored.ids else ""
        cure = "Leave an unknown duration empty. To group by each value, give the column another name."
        raise InputError(f"{error.cause} {cure}", row=error.row, column=column, place=place) from None
    labels = [*(f"{start}-{stop} s" for start, stop in pairwise(_DURATION_BANDS)), f"{_DURATION_BANDS[-1]}+ s"]
    return _banded(seconds, _DURATION_BANDS, labels)


def _banded(values: NDArray[Any], starts: Sequence[int], labels: Sequence[str]) -> dict[Any, list[int]]:
    """The rows of each band that has any, from short to long. Rows whose value is missing go under None."""
    places = np.where(values >= 0, np.searchsorted(starts, values, side="right") - 1, len(labels))
    bands = {label: np.flatnonzero(places == place).tolist() for place, label in enumerate([*labels, None])}
    return {label: rows for label, rows in bands.items() if rows}


# ---- Groups of turns ----

_ANONYMOUS = re.compile(r"(?:s|spk|speaker|guest|channel|ch)?[ _-]?(?:\d{1,2}|[a-z])", re.IGNORECASE)
"""A label that only tells the speakers of one recording apart.

>>> [bool(_ANONYMOUS.fullmatch(label)) for label in ("0", "B", "SPEAKER_01", "doctor", "1272")]
[True, True, True, False, False]
"""


def is_of_turns(scored: ScoredRows, column: str) -> bool:
    """Whether grouping by this column needs the rows cut into turns, as the speakers of a recording do."""
    names = crossed_columns(column, scored.metadata)
    lacks_recording = "recording" in names and "recording" not in scored.metadata
    return (
        scored.has_words
        and has_turns(scored)
        and (lacks_recording or ("speaker" in names and not has_own_speakers(scored)))
    )


def turns_by_group(turns: ScoredRows, column: str) -> dict[Any, list[int]]:
    """The same as `rows_by_group`, for turns. The column "id" stands for the recording."""
    names = ["recording" if name == "id" else name for name in crossed_columns(column)]
    groups = rows_by_group(turns, ",".join(names))
    if "recording" not in names:
        for note in _shared_labels(turns):
            warn(note)
    return groups


def shared_label_notes(scored: ScoredRows, columns: Sequence[str]) -> list[str]:
    """A note if grouping by one of these columns pools speakers who may be different people."""
    pools = (column for column in columns if {"recording", "id"}.isdisjoint(crossed_columns(column)))
    return _shared_labels(scored) if any(is_of_turns(scored, column) for column in pools) else []


def _shared_labels(scored: ScoredRows) -> list[str]:
    """A note on the first label like "SPEAKER_01" that occurs in several recordings, if there is one."""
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


# ---- Intervals ----


def with_intervals(part: Breakdown, scored: ScoredRows, metric: RateCounts, asked: Bootstrap) -> Breakdown:
    """The breakdown with its gap, and with the interval that each group's rows would have on their own."""
    if part.turns:
        scored, metric = part.turns, part.turns.rate_counts(part.lead(metric.name))
    columns = scored.metadata
    groups = (replace(group, interval=_interval(group.members, metric, columns, asked)) for group in part.groups)
    return replace(part, groups=tuple(groups), gap=_gap(part.groups, metric, columns, asked))


def _interval(rows: Sequence[int], metric: RateCounts, columns: Columns, asked: Bootstrap) -> Interval | None:
    """The interval of some rows. Those of a single block are resampled one by one, and a single row gets none."""
    own = metric.select(rows)
    if len(rows) < 2 or own.known_value is None:
        return None
    (interval,) = intervals_of([own], block_columns(asked, columns, rows), asked)
    return interval if interval.blocks > 1 else intervals_of([own], {}, replace(asked, block=None))[0]


def _gap(groups: Sequence[Group], metric: RateCounts, columns: Columns, asked: Bootstrap) -> Gap | None:
    """The gap between the worst group and the rest. Groups without a value or a reference are on neither side."""
    sizes = metric.sizes
    known = [group for group in groups if not group.is_missing and sizes[group.members].any()]
    known = [group for group in known if group.rates[metric.name] is not None]
    if len(known) < 2:
        return None
    choose = min if metric.higher_is_better else max
    worst = choose(known, key=lambda group: group.rates[metric.name] or 0.0)
    rest = [row for group in known if group is not worst for row in group.members]
    of_worst, of_rest = (metric.select(rows).value for rows in (worst.members, rest))
    gap = Gap(worst.label, metric.name, of_worst - of_rest, None, None, asked.level)

    # Any group may come last by chance, so the groups share the risk of a false gap, which lies in one tail.
    level = 1 - 2 * (1 - asked.level) / len(known)
    # A gap is a claim about a group's speakers, so it takes the blocks of the whole even where a side has only two.
    bootstrap = replace(with_block(asked, columns), level=level)
    sides = worst.members, rest
    one, other = (_interval(rows, metric, columns, bootstrap) for rows in sides)
    if one and other and one.block != other.block:  # One side is a single speaker, so both go by rows.
        one, other = (_interval(rows, metric, columns, replace(bootstrap, block=None)) for rows in sides)
    if not (one and other):
        return gap
    low, high = gap_bounds(one, other, _correlation(sides, metric, columns, one.block))
    this_audio_only = one.block is None and bool(bootstrap.block or bootstrap.only_for)
    return replace(gap, low=low, high=high, block=one.block, this_audio_only=this_audio_only)


def _correlation(sides: Sequence[Sequence[int]], metric: RateCounts, columns: Columns, block: str | None) -> float:
    """The correlation of the two sides' rates, by the jackknife.

    It is 0 unless the sides share speakers, as clean and noisy audio do.
    """
    if block is None:
        return 0.0
    alone = [replace(metric, rows=metric.rows * np.isin(range(len(metric.rows)), rows)[:, None]) for rows in sides]
    one, other = (side.left_out() - side.value for side in in_blocks(alone, columns, block))
    spread = float(np.linalg.norm(one) * np.linalg.norm(other))
    return float(one @ other) / spread if spread else 0.0
