"""The flags that make a command exit 1."""

import argparse
import math
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from asrscore.metrics.measures.catalog import MEASURES, directions
from asrscore.metrics.statistics.rates import RATES
from asrscore.normalizers.errors import InputError, unknown
from asrscore.scripts.commands.measure_flags import measure_requests
from asrscore.scripts.reports.gate_options import Gate, Limit
from asrscore.scripts.reports.options import ReportOptions


def add_gate_flags(parser: argparse.ArgumentParser, has_baseline: bool = False) -> None:
    group = parser.add_argument_group("gate", "Exit 1 if any check fails. A bare RATE is the leading metric's.")
    limits = {
        "--fail-above": "the most that passes, as in 5%% or cer=0.02",
        "--fail-below": "the least that passes, as in keyword_recall=90%%",
    }
    if has_baseline:
        group.add_argument("--fail-if-worse", action="store_true", help="a system is clearly worse than the first")
        limits["--max-regression"] = "how much worse than the first a system may be: 0.5%% is half a point"
    for flag, meaning in limits.items():
        group.add_argument(
            flag,
            dest="limits",
            action="append",
            type=partial(_limit, flag),
            metavar="[METRIC=]RATE",
            help=f"{meaning}; may be repeated",
        )
    group.add_argument("--every-group", action="store_true", help="hold each group of --by to the limits too")


def with_gate(report: ReportOptions, arguments: argparse.Namespace) -> ReportOptions:
    """A figure that a limit names is worked out and shown, as if --metrics had asked for it."""
    gate = Gate(tuple(arguments.limits or ()), arguments.every_group, getattr(arguments, "fail_if_worse", False))
    analysis = report.analysis
    if gate.every_group and not (analysis.by and gate.limits):
        raise InputError("--every-group needs --by COLUMN, and a limit such as --fail-above 20%.")
    named = [limit.metric for limit in gate.limits if limit.metric]
    owners = {key: name for name, measure in MEASURES.items() for key in (*measure.rates, *measure.higher_is_better)}
    measures = [request.name for request in analysis.measures]
    if further := [owners[key] for key in named if key in owners and owners[key] not in measures]:
        analysis = replace(analysis, measures=measure_requests(arguments, [*measures, *further]))
    analysis = replace(analysis, rates=tuple(dict.fromkeys([*analysis.rates, *filter(RATES.__contains__, named)])))
    for limit in gate.limits:
        _check_early(limit, limit.metric or analysis.metric or "wer", bool(analysis.measures))
    return replace(report, analysis=analysis, gate=gate)


def _check_early(limit: Limit, metric: str, has_measures: bool) -> None:
    """What can be refused before hours of transcription. A measure's plain counts are known only from its result."""
    known = directions()
    if metric in known:
        limit.check_direction(metric, known[metric])
    elif not has_measures:
        raise unknown("metric", metric, known)
    if metric in RATES or any(metric in measure.rates for measure in MEASURES.values()):
        limit.check_scale(metric, is_rate=True)


def _limit(flag: Any, text: str) -> Limit:
    name, equals, number = (part.strip() for part in text.rpartition("="))
    is_percentage = number.endswith("%")
    try:  # Decimal keeps 7% equal to 0.07.
        value = float(Decimal(number.removesuffix("%")).scaleb(-2 if is_percentage else 0))
    except ArithmeticError:
        value = math.nan
    if not 0 <= value < math.inf or (equals and not name):
        raise argparse.ArgumentTypeError(f"expected a rate such as 0.05, 5% or cer=2%, not {text!r}")
    return Limit(flag, value, name.lower().replace("-", "_") or None, is_percentage)
