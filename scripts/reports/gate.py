"""Runs the gate's checks, and turns their failures into an exit status."""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.analysis.groups import Breakdown
from asrscore.metrics.measures.catalog import directions
from asrscore.metrics.results.comparison import Comparison
from asrscore.metrics.scoring.scored_rows import row_name
from asrscore.metrics.statistics.blocks import distinct_count, group_sums, rows_by_value
from asrscore.metrics.statistics.rates import RATES, RateCounts
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.layout import metric_label, one_line
from asrscore.scripts.reports.options import AnalysisOptions, Limit, ReportOptions

# --- from scripts.reports.gate.figures: Any figure of a result by its key, for all the rows or for a group of them.

_NAMED_GROUPS = 10


def counts_of(found: Findings, metric: str) -> RateCounts | None:
    """None for a figure that is not a rate, such as BLEU."""
    if metric in RATES:
        return found.scored.rate_counts(metric)
    owners = {key: result for result in found.measures.values() for key in result.values}
    if metric not in owners:
        raise unknown("metric", metric, [*RATES, *owners])
    return owners[metric].rate_counts().get(metric)


def figures_of(
    found: Findings, metric: str, groups: Sequence[list[int]], analysis: AnalysisOptions
) -> list[float | None]:
    """The figure of each group of rows. None where a measure has nothing to count, as with no keyword spoken."""
    if counts := counts_of(found, metric):
        parts = (replace(counts, rows=counts.rows[rows]) for rows in groups)
        return [part.value if metric in RATES else part.known_value for part in parts]
    request = next(request for request in analysis.measures if metric in found.measures[request.name].values)
    whole = found.measures[request.name]
    results = (
        whole if len(rows) == len(found.scored) else request.result(found.scored.select(rows)) for rows in groups
    )
    return [result.values.get(metric) for result in results]


def listed(groups: Sequence[str]) -> str:
    more = len(groups) - _NAMED_GROUPS
    return ", ".join(groups[:_NAMED_GROUPS]) + (f" and {more:,} more" if more > 0 else "")


# --- from scripts.reports.gate.limits: --fail-above, --fail-below and --max-regression.

# A figure at its limit passes, though 0.08 - 0.03 is more than 0.05 in floating point.
_ROUNDING = 1e-12


def broken_limits(found: Findings, options: ReportOptions, baseline: Findings | None = None) -> Iterator[str]:
    for limit in options.gate.limits:
        metric = limit.metric or found.lead
        counts = counts_of(found, metric)
        higher_is_better = counts.higher_is_better if counts else directions().get(metric)
        limit.check_scale(metric, is_rate=counts is not None)
        limit.check_direction(metric, higher_is_better)
        check = _Check(
            limit,
            metric,
            found,
            baseline if limit.flag == "--max-regression" else None,
            options.analysis,
            is_floor=limit.flag == "--fail-below" or bool(higher_is_better),
            form=".4%" if counts else ".6g",
        )
        yield from check.of_all_rows()
        if options.gate.every_group:
            yield from check.of_groups()


@dataclass(frozen=True)
class _Check:
    limit: Limit
    metric: str
    found: Findings
    # With one, the limit is on the change from it.
    baseline: Findings | None
    analysis: AnalysisOptions
    is_floor: bool
    # How its figures are written.
    form: str

    def of_all_rows(self) -> Iterator[str]:
        (outcome,) = self._outcomes([list(range(len(self.found.scored)))])
        label = metric_label(self.metric)
        if outcome is None:
            yield f"{label} has nothing to count in these rows, so {self.limit.flag} cannot be met."
        elif outcome[0] == math.inf:
            yield f"{label} is not a finite number, so {self.limit.flag} cannot be met."
        elif outcome[0] > _ROUNDING:
            yield f"{label} {outcome[1]} is {self._breach()}."

    def of_groups(self) -> Iterator[str]:
        for part in self.found.breakdowns:
            outcomes = zip(part.groups, self._outcomes_of(part), strict=True)
            broken = [(own[0], f"{group.label} ({own[1]})") for group, own in outcomes if own and own[0] > _ROUNDING]
            if broken:
                names = listed([name for _, name in sorted(broken, key=lambda group: -group[0])])
                share = f"{len(broken):,} of {len(part.groups):,} groups of {part.column}"
                yield f"{metric_label(self.metric)} is {self._breach()} in {share}: {names}."

    def _outcomes_of(self, part: Breakdown) -> list[tuple[float, str] | None]:
        earlier = self.baseline and self.baseline.breakdowns[self.found.breakdowns.index(part)]
        if not (part.turns or (earlier and earlier.turns)):
            return self._outcomes([group.rows for group in part.groups])
        if self.metric not in RATES:
            raise InputError(
                f"--every-group cannot check {self.metric} by {part.column}: it is counted for whole recordings, "
                "not for turns. Group by id, or check it in a run without --every-group."
            )
        if not earlier:
            return [self._level(group.rates[self.metric]) for group in part.groups]
        before = {group.label: group.rates[self.metric] for group in earlier.groups}
        return [self._change(before.get(group.label), group.rates[self.metric]) for group in part.groups]

    def _outcomes(self, groups: Sequence[list[int]]) -> list[tuple[float, str] | None]:
        """For each group, how far it is past the limit, and its figures in words."""
        values = figures_of(self.found, self.metric, groups, self.analysis)
        if self.baseline is None:
            return list(map(self._level, values))
        before = figures_of(self.baseline, self.metric, groups, self.analysis)
        return [self._change(old, new) for old, new in zip(before, values, strict=True)]

    def _level(self, value: float | None) -> tuple[float, str] | None:
        return None if value is None else (self._excess(value, self.limit.value), f"{value:{self.form}}")

    def _change(self, old: float | None, new: float | None) -> tuple[float, str] | None:
        if old is None and new is None:
            return None
        old, new = old or 0.0, new or 0.0  # As the report has them. A system may count what the other does not.
        return self._excess(new, old) - self.limit.value, f"{new:{self.form}} against {old:{self.form}}"

    def _excess(self, value: float, bound: float) -> float:
        """NaN compares false with everything, so it would pass."""
        excess = bound - value if self.is_floor else value - bound
        return excess if math.isfinite(excess) else math.inf

    def _breach(self) -> str:
        limit = f"{self.limit.value:{self.form}}"
        if self.baseline:
            return f"worse than the baseline's by more than {limit.replace('%', ' points')}"
        return f"{'below' if self.is_floor else 'above'} the limit of {limit}"


# --- from scripts.reports.gate.significance: --fail-if-worse. It makes no test of its own: a system fails exactly where the printed verdict is against it.

Groups = dict[str, list[int]]


def worse_systems(comparison: Comparison, systems: Mapping[str, Findings]) -> Iterator[str]:
    first, baseline = next(iter(systems.items()))
    for pair in (pair for pair in comparison.pairs if pair.a == first):
        found = systems[pair.b]
        old, new = counts_of(baseline, comparison.metric), counts_of(found, comparison.metric)
        assert old and new  # noqa: PT018 - only rates are compared
        figures = f"{metric_label(old.name)} {new.value:.2%} against {old.value:.2%}"
        if pair.better == first:
            reason = f"with p = {pair.p_value:.2g} by the test over {comparison.tested_over}"
        elif pair.plainly_worse == pair.b:
            reason = "a loss too plain to need a test"
        else:
            if _sign(old) * (new.value - old.value) > 0:
                cure = "Add --max-regression to limit such a loss too."
                warn(one_line(f"--fail-if-worse passes {pair.b}, since {figures} could be chance. {cure}"))
            continue
        yield f"{pair.b} is worse than {first}: {figures}, {reason}."
        for column, groups in _groupings(baseline, found, comparison.block).items():
            if broken := _broken(old, new, groups):
                yield f"{pair.b} lost most in these {column}: {listed(broken)}."


def _sign(counts: RateCounts) -> int:
    """Of a change for the worse."""
    return -1 if counts.higher_is_better else 1


def _groupings(baseline: Findings, found: Findings, block: str | None) -> dict[str, Groups]:
    """The blocks and the breakdowns, or else the rows themselves."""
    groupings: dict[str, Groups] = {}
    for scored in (baseline.scored, found.scored):
        column = block or "speaker"
        if distinct_count(scored.metadata, column) > 1:
            groups = rows_by_value(scored.column(column), column)
            groupings[f"groups of {column}"] = {str(value): rows for value, rows in groups.items()}
    for part in (part for part in found.breakdowns if not part.turns):
        groupings[f"groups of {part.column}"] = {group.label: group.rows for group in part.groups}
    return groupings or {"rows": {row_name(found.scored, row): [row] for row in range(len(found.scored))}}


def _broken(old: RateCounts, new: RateCounts, groups: Groups) -> list[str]:
    """Those that worsened at least half as much as the whole, in order of what each costs the whole."""
    before, after = group_sums(old.rows, groups), group_sums(new.rows, groups)
    costs = _sign(old) * old.of(old.rows.sum(axis=0) - before + after)
    ranked = sorted(zip(costs, groups, old.of(before), new.of(after), strict=True), key=lambda group: -group[0])
    least = abs(new.value - old.value) / 2
    return [
        f"{label} ({now:.2%} against {was:.2%})" for _, label, was, now in ranked if _sign(old) * (now - was) >= least
    ]


# --- from scripts.reports.gate.status: Runs the gate's checks, and turns their failures into an exit status.

CHECK_FAILED = 1


def score_failures(splits: Mapping[str, Findings], options: ReportOptions) -> list[str]:
    return [
        f"{split}: {failure}" if split else failure
        for split, found in splits.items()
        for failure in broken_limits(found, options)
    ]


def comparison_failures(comparison: Comparison, systems: Mapping[str, Findings], options: ReportOptions) -> list[str]:
    """The baseline is not held to the limits: a poor one must not block the system that mends it."""
    (_, baseline), *candidates = systems.items()
    failures = [
        f"{name}: {failure}" for name, found in candidates for failure in broken_limits(found, options, baseline)
    ]
    if options.gate.if_worse:
        failures += worse_systems(comparison, systems)
    return failures


def exit_status(failures: Sequence[str]) -> int:
    sys.stdout.flush()  # In a log of both streams, the reasons then come last.
    for failure in failures:
        print(one_line(f"asrscore: {failure}"), file=sys.stderr)
    return CHECK_FAILED if failures else 0
