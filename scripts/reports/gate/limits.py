"""--fail-above, --fail-below and --max-regression."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asrscore.metrics.analysis.groups import Breakdown
from asrscore.metrics.measures.catalog import directions
from asrscore.metrics.statistics.rates import RATES
from asrscore.normalizers.errors import InputError
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.gate.figures import counts_of, figures_of, listed
from asrscore.scripts.reports.gate_options import Limit
from asrscore.scripts.reports.layout import metric_label
from asrscore.scripts.reports.options import AnalysisOptions, ReportOptions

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
