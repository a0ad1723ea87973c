"""The gate: the checks that make a command exit 1. Each check gives its failures as sentences.

--fail-above, --fail-below and --max-regression hold a figure to a limit. --fail-if-worse follows the verdict.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.alignment.units import metric_label
from asrscore.metrics.analysis.groups import Breakdown
from asrscore.metrics.measures.catalog import directions, scale_of
from asrscore.metrics.scoring.scored_rows import row_name
from asrscore.metrics.statistics.blocks import distinct_count, rows_by_value
from asrscore.metrics.statistics.estimators import StatisticCounts
from asrscore.metrics.statistics.rates import RATES, SHARE, RateCounts, group_sums
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.layout import one_line
from asrscore.scripts.reports.options import AnalysisOptions, Limit, ReportOptions

if TYPE_CHECKING:  # `score` starts sooner without the code that compares systems.
    from asrscore.metrics.results.comparison import Comparison

_CHECK_FAILED = 1
# A figure at its limit passes, though 0.08 - 0.03 is more than 0.05 in floating point.
_ROUNDING = 1e-12
# How many groups a failure names.
_NAMED_GROUPS = 10

# The positions of each group's rows, by its label.
_Groups = dict[str, list[int]]


def score_failures(splits: Mapping[str, Findings], options: ReportOptions) -> list[str]:
    return [
        f"{split}: {failure}" if split else failure
        for split, findings in splits.items()
        for failure in _broken_limits(findings, options)
    ]


def comparison_failures(comparison: Comparison, systems: Mapping[str, Findings], options: ReportOptions) -> list[str]:
    """The baseline is not held to the limits, because a poor baseline must not block the system that improves on it."""
    (_, baseline), *candidates = systems.items()
    failures = [
        f"{name}: {failure}" for name, findings in candidates for failure in _broken_limits(findings, options, baseline)
    ]
    if options.gate.if_worse:
        failures += _worse_systems(comparison, systems)
    return failures


def exit_status(failures: Sequence[str]) -> int:
    """Prints the failures to stderr, and returns the command's exit status."""
    sys.stdout.flush()  # In a log of both streams, the reasons then come last.
    for failure in failures:
        print(one_line(f"asrscore: {failure}"), file=sys.stderr)
    return _CHECK_FAILED if failures else 0


def _broken_limits(findings: Findings, options: ReportOptions, baseline: Findings | None = None) -> Iterator[str]:
    for limit in options.gate.limits:
        metric = limit.metric or findings.lead
        known = [*RATES, *findings.measure_figures()]
        if metric not in known:
            raise unknown("metric", metric, known)
        is_rate = metric in RATES or metric in findings.rates
        higher_is_better = findings.rate_counts(metric).higher_is_better if is_rate else directions().get(metric)
        limit.check_scale(metric, is_rate and scale_of(metric) == SHARE)
        limit.check_direction(metric, higher_is_better)
        check = _LimitCheck(
            limit,
            metric,
            findings,
            baseline if limit.flag == "--max-regression" else None,
            options.analysis,
            is_rate,
            is_floor=limit.flag == "--fail-below" or bool(higher_is_better),
        )
        yield from check.failures_of_all_rows()
        if options.gate.every_group:
            yield from check.failures_of_groups()


class _Outcome(NamedTuple):
    # How far the figure is past the limit. It is negative for one that is within it.
    excess: float
    # The figure as a failure quotes it, with the baseline's if there is one.
    text: str


@dataclass(frozen=True)
class _LimitCheck:
    """One limit on one system. An outcome of None means that the metric has nothing to count in those rows."""

    limit: Limit
    metric: str
    findings: Findings
    # If there is a baseline, the limit is on the change from it.
    baseline: Findings | None
    analysis: AnalysisOptions
    # False for a plain count, or a figure on a scale of its own such as BLEU.
    is_rate: bool
    # Whether the figure fails by being too low.
    is_floor: bool

    @property
    def _label(self) -> str:
        return metric_label(self.metric, self.findings.scored.units)

    def failures_of_all_rows(self) -> Iterator[str]:
        (outcome,) = self._outcomes([list(range(len(self.findings.scored)))])
        if outcome is None:
            yield f"{self._label} has nothing to count in these rows, so {self.limit.flag} cannot be met."
        elif outcome.excess == math.inf:
            yield f"{self._label} is not a finite number, so {self.limit.flag} cannot be met."
        elif outcome.excess > _ROUNDING:
            yield f"{self._label} {outcome.text} is {self._breach()}."

    def failures_of_groups(self) -> Iterator[str]:
        for part in self.findings.breakdowns:
            outcomes = zip(part.groups, self._outcomes_of_groups(part), strict=True)
            broken = [(group.label, outcome) for group, outcome in outcomes if outcome and outcome.excess > _ROUNDING]
            if broken:
                broken.sort(key=lambda item: -item[1].excess)
                names = _listed([f"{label} ({outcome.text})" for label, outcome in broken])
                share = f"{len(broken):,} of {len(part.groups):,} groups of {part.column}"
                yield f"{self._label} is {self._breach()} in {share}: {names}."

    def _outcomes_of_groups(self, part: Breakdown) -> list[_Outcome | None]:
        """Groups of whole rows are counted from their rows. Groups of turns have only the basic rates."""
        earlier = self.baseline and self.baseline.breakdowns[self.findings.breakdowns.index(part)]
        if not (part.turns or (earlier and earlier.turns)):
            return self._outcomes([group.rows for group in part.groups])
        if self.metric not in RATES:
            raise InputError(
                f"--every-group cannot check {self.metric} by {part.column}: it is counted for whole recordings, "
                "not for turns. Group by id, or check it in a run without --every-group."
            )
        if not earlier:
            return [self._against_limit(group.rates[self.metric]) for group in part.groups]
        before = {group.label: group.rates[self.metric] for group in earlier.groups}
        return [self._against_baseline(before.get(group.label), group.rates[self.metric]) for group in part.groups]

    def _outcomes(self, groups: Sequence[list[int]]) -> list[_Outcome | None]:
        values = self._figures(self.findings, groups)
        if self.baseline is None:
            return list(map(self._against_limit, values))
        before = self._figures(self.baseline, groups)
        return [self._against_baseline(old, new) for old, new in zip(before, values, strict=True)]

    def _figures(self, findings: Findings, groups: Sequence[list[int]]) -> list[float | None]:
        """The figure of each group of rows. A rate's counts add up, but any other figure is measured again."""
        metric, scored = self.metric, findings.scored
        if self.is_rate:
            parts = map(findings.rate_counts(metric).select, groups)
            return [part.value if metric in RATES else part.known_value for part in parts]
        request = next(each for each in self.analysis.measures if metric in findings.measures[each.name].values)
        whole = findings.measures[request.name]
        results = (whole if len(rows) == len(scored) else request.result(scored.select(rows)) for rows in groups)
        return [result.values.get(metric) for result in results]

    def _against_limit(self, value: float | None) -> _Outcome | None:
        return None if value is None else _Outcome(self._excess(value, self.limit.value), self._text(value))

    def _against_baseline(self, old: float | None, new: float | None) -> _Outcome | None:
        if old is None and new is None:
            return None
        if (old is None or new is None) and isinstance(self.findings.counts.get(self.metric), StatisticCounts):
            return None  # A latency that is not known is not 0.
        old, new = old or 0.0, new or 0.0  # One system may have something to count where the other has nothing.
        return _Outcome(self._excess(new, old) - self.limit.value, f"{self._text(new)} against {self._text(old)}")

    def _excess(self, value: float, bound: float) -> float:
        """NaN compares false with everything and so would pass. It counts as infinitely far past the bound."""
        excess = bound - value if self.is_floor else value - bound
        return excess if math.isfinite(excess) else math.inf

    def _breach(self) -> str:
        limit = self._text(self.limit.value)
        if self.baseline:
            return f"worse than the baseline's by more than {limit.replace('%', ' points')}"
        return f"{'below' if self.is_floor else 'above'} the limit of {limit}"

    def _text(self, value: float) -> str:
        if not self.is_rate:
            return f"{value:.6g}"
        return replace(scale_of(self.metric), decimals=4).text(value)


def _worse_systems(comparison: Comparison, systems: Mapping[str, Findings]) -> Iterator[str]:
    """--fail-if-worse makes no test of its own: a system fails exactly where the printed verdict is against it."""
    first, baseline = next(iter(systems.items()))
    for pair in (pair for pair in comparison.pairs if pair.a == first):
        candidate = systems[pair.b]
        old, new = baseline.counts[comparison.metric], candidate.counts[comparison.metric]
        figures = f"{metric_label(old.name, baseline.scored.units)} {_against(old.name, new.value, old.value)}"
        if pair.better == first:
            reason = f"with p = {pair.p_value:.2g} by the test over {comparison.tested_over}"
        elif pair.plainly_worse == pair.b:
            reason = "a loss too plain to need a test"
        else:
            if new.error_share > old.error_share:
                cure = "Add --max-regression to limit such a loss too."
                warn(one_line(f"--fail-if-worse passes {pair.b}, since {figures} could be chance. {cure}"))
            continue
        yield f"{pair.b} is worse than {first}: {figures}, {reason}."
        for name, groups in _groupings(baseline, candidate, comparison.block).items():
            if worst := _groups_that_lost_most(old, new, groups):
                yield f"{pair.b} lost most in these {name}: {_listed(worst)}."


def _groupings(baseline: Findings, candidate: Findings, block: str | None) -> dict[str, _Groups]:
    """The ways to say where a loss lies: by block or speaker and by each --by column, or else row by row."""
    groupings: dict[str, _Groups] = {}
    column = block or "speaker"
    for scored in (baseline.scored, candidate.scored):
        if distinct_count(scored.metadata, column) > 1:
            groups = rows_by_value(scored.column(column), column)
            groupings[f"groups of {column}"] = {str(value): rows for value, rows in groups.items()}
    for part in (part for part in candidate.breakdowns if not part.turns):
        groupings[f"groups of {part.column}"] = {group.label: group.rows for group in part.groups}
    return groupings or {"rows": {row_name(candidate.scored, row): [row] for row in range(len(candidate.scored))}}


def _groups_that_lost_most(old: RateCounts, new: RateCounts, groups: _Groups) -> list[str]:
    """The groups that worsened at least half as much as the whole, in order of what each costs the whole."""
    worse = -1 if old.higher_is_better else 1
    members = list(groups.values())
    before, after = group_sums(old.rows, members), group_sums(new.rows, members)
    costs = worse * old.of(old.rows.sum(axis=0) - before + after)
    figures = zip(costs, groups, old.known_rates(members), new.known_rates(members), strict=True)
    least = abs(new.value - old.value) / 2
    return [
        f"{label} ({_against(old.name, now, was)})"
        for _, label, was, now in sorted(figures, key=lambda group: -group[0])
        if worse * ((now or 0) - (was or 0)) >= least
    ]


def _against(metric: str, new: float | None, old: float | None) -> str:
    return f"{scale_of(metric).text(new)} against {scale_of(metric).text(old)}"


def _listed(groups: Sequence[str]) -> str:
    more = len(groups) - _NAMED_GROUPS
    return ", ".join(groups[:_NAMED_GROUPS]) + (f" and {more:,} more" if more > 0 else "")
