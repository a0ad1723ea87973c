"""Runs the gate's checks, and turns their failures into an exit status."""

import sys
from collections.abc import Mapping, Sequence

from asrscore.metrics.results.comparison import Comparison
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.gate.limits import broken_limits
from asrscore.scripts.reports.gate.significance import worse_systems
from asrscore.scripts.reports.layout import one_line
from asrscore.scripts.reports.options import ReportOptions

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
