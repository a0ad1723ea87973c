"""Error rate against latency, in a comparison of live recognizers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.analysis.summary import leading_metric
from asrscore.metrics.measures.catalog import MEASURES, scale_of
from asrscore.metrics.statistics.rates import SECONDS
from asrscore.scripts.reports.findings import Findings

CAUTION = "The standing goes by the values alone. To test a gap in either, name it with --metric."


@dataclass(frozen=True)
class TradeOff:
    # The keys of the two figures.
    rate: str
    latency: str
    # For each system from the quickest on, the others that are no worse in either figure and better in one.
    beaten_by: dict[str, list[str]]

    def verdict(self, system: str) -> str:
        others = self.beaten_by[system]
        return f"beaten on both by {', '.join(others)}" if others else "no other beats it on both"

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "unbeaten": [name for name, others in self.beaten_by.items() if not others]}


def trade_off_of(systems: Mapping[str, Findings]) -> TradeOff | None:
    """By the latency that leads, or else the first that all the systems have. None if there is none."""
    first = next(iter(systems.values()))
    latencies = [first.lead] if scale_of(first.lead) == SECONDS else []
    latencies += [latency for name in first.measures for latency in MEASURES[name].latencies]
    known = (key for key in latencies if all(findings.rates[key] is not None for findings in systems.values()))
    if (latency := next(known, None)) is None:
        return None
    rate = leading_metric(first.scored)
    points = {name: (own.counts[latency].value, own.counts[rate].value) for name, own in systems.items()}

    def beats(one: str, other: str) -> bool:
        return points[one] != points[other] and all(a <= b for a, b in zip(points[one], points[other], strict=True))

    quickest_first = sorted(points, key=points.__getitem__)
    return TradeOff(rate, latency, {name: [one for one in points if beats(one, name)] for name in quickest_first})
