"""The flags that say what to print and write."""

import argparse
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from asrscore.errors import InputError, unknown
from asrscore.metrics.measures.catalog import MEASURES, directions
from asrscore.metrics.readers.reading import utt2spk_beside
from asrscore.metrics.statistics.rates import RATES
from asrscore.scripts.commands.scoring_flags import (
    add_measure_flags,
    add_statistics_flags,
    analysis_options,
    count,
    measure_requests,
)
from asrscore.scripts.reports.exports import writer_for
from asrscore.scripts.reports.findings import QUICK_WORDS
from asrscore.scripts.reports.options import Gate, Limit, ReportOptions
from asrscore.scripts.writing import check_outputs

# --- from scripts.commands.gate_flags: The flags that make a command exit 1.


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


# --- from scripts.commands.result_flags: The flags that say what to print and write.

# The arguments, in any command, that name a file to write, and those whose value is never a path.
_TABLES = ("per_utterance", "errors", "suspect_references")
_OUTPUTS = (*_TABLES, "html", "output")
_WORDS = (
    "format",
    "reference_format",
    "prediction_format",
    "missing",
    "encoding",
    "reference_encoding",
    "prediction_encoding",
    "normalizer",
    "align",
    "units",
)


def add_result_flags(parser: argparse.ArgumentParser) -> None:
    group = add_output_flags(parser)
    group.add_argument("--errors", metavar="FILE", help="write each word error with its place, in the same formats")
    group.add_argument("--show-errors", type=count, metavar="N", help="show the alignments of the N worst rows")
    group.add_argument("--confusions", type=count, metavar="N", help="show the N most frequent errors of each kind")
    group.add_argument("--explain", action="store_true", help="show what each step of normalization did to the errors")
    add_gate_flags(parser)
    add_statistics_flags(parser).add_argument("--no-interval", action="store_true", help="leave the intervals out")
    add_measure_flags(parser)


def add_output_flags(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Those that scoring and comparing share."""
    group = parser.add_argument_group("output")
    styles = group.add_mutually_exclusive_group()
    styles.add_argument("--json", action="store_true", help="print the result as JSON, and nothing else")
    styles.add_argument("--markdown", action="store_true", help="print the tables as Markdown")
    group.add_argument(
        "--categories",
        action=argparse.BooleanOptionalAction,
        help=f"sort the word errors into categories (default: up to {QUICK_WORDS:,} words in rows with errors)",
    )
    group.add_argument("--html", metavar="FILE", help="write a self-contained report, with charts and alignments")
    group.add_argument("--per-utterance", metavar="FILE", help="write each row's counts: .csv, .tsv, .jsonl, .parquet")
    return group


def report_options(
    arguments: argparse.Namespace, sources: Sequence[str | None], splits: Sequence[str]
) -> ReportOptions:
    """`sources` name what is scored. All that can be refused before any work is refused here."""
    check_table_names(arguments)
    # A page is sent to others, so it names no folder of this machine.
    names = [os.path.basename(source.rstrip("/")) for source in sources if source and source != "-"]
    report = ReportOptions(
        analysis_options(arguments),
        style=chosen_style(arguments),
        subject=" · ".join(filter(None, [*names, ", ".join(splits)])) or "Scores",
        html=arguments.html,
        per_utterance=arguments.per_utterance,
        errors=arguments.errors,
        show_errors=arguments.show_errors,
        confusions=arguments.confusions,
        explain=arguments.explain,
        categories=arguments.categories,
        intervals=not arguments.no_interval,
    )
    return with_gate(report, arguments)


def check_table_names(arguments: argparse.Namespace) -> None:
    for name in _TABLES:
        if path := getattr(arguments, name, None):
            writer_for(path, f"--{name.replace('_', '-')}")


def chosen_style(arguments: argparse.Namespace) -> Literal["table", "markdown", "json"]:
    if arguments.json:
        return "json"
    return "markdown" if arguments.markdown else "table"


def check_output_flags(arguments: argparse.Namespace, ignoring: str = "") -> None:
    """Any other argument that names an existing file is taken for an input, so no new flag can be forgotten here."""
    given = {name: value for name, value in vars(arguments).items() if value and name != ignoring}
    outputs = {f"--{name.replace('_', '-')}": given[name] for name in _OUTPUTS if name in given}
    inputs: list[str] = []
    for name, value in given.items():
        if name not in (*_OUTPUTS, *_WORDS):
            values = value if isinstance(value, list) else [value]
            inputs += [text for text in values if isinstance(text, str)]
    if "references" in given:
        inputs += filter(None, [utt2spk_beside(given["references"])])
    check_outputs(outputs, inputs)
