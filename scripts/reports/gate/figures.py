"""Any figure of a result by its key, for all the rows or for a group of them."""

from collections.abc import Sequence
from dataclasses import replace

from asrscore.metrics.statistics.rates import RATES, RateCounts
from asrscore.normalizers.errors import unknown
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.options import AnalysisOptions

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
