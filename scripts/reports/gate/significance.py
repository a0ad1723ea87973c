"""--fail-if-worse. It makes no test of its own: a system fails exactly where the printed verdict is against it."""

from collections.abc import Iterator, Mapping

from asrscore.metrics.analysis.blocks import count_of
from asrscore.metrics.results.comparison import Comparison
from asrscore.metrics.scoring.scored_rows import row_name
from asrscore.metrics.statistics.blocks import group_sums, rows_by_value
from asrscore.metrics.statistics.rates import RateCounts
from asrscore.normalizers.errors import warn
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.gate.figures import counts_of, listed
from asrscore.scripts.reports.layout import metric_label, one_line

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
        if count_of(scored.metadata, column) > 1:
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
