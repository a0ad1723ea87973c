"""The flags that say what to print and write, and those of the gate, which make a command exit 1."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, Literal

from asrscore.errors import InputError, unknown
from asrscore.metrics.measures.catalog import MEASURES, directions, scale_of
from asrscore.metrics.readers.reading import utt2spk_beside
from asrscore.metrics.statistics.rates import RATES, SHARE
from asrscore.scripts.commands.scoring_flags import (
    add_measure_flags,
    add_statistics_flags,
    analysis_options,
    measure_requests,
    whole_number,
)
from asrscore.scripts.reports.exports import writer_for
from asrscore.scripts.reports.findings import QUICK_WORDS
from asrscore.scripts.reports.options import Gate, Limit, ReportOptions
from asrscore.scripts.writing import check_outputs

# The arguments, of any command, that name a file to write.
_TABLES = ("per_utterance", "errors", "suspect_references")
_OUTPUTS = (*_TABLES, "html", "output")
# The arguments whose value is not taken for an input, even if a file of that name exists.
_NEVER_PATHS = (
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
    """Adds all the flags for the report on one system, which `score` and `benchmark` share."""
    group = add_output_flags(parser)
    group.add_argument("--show-errors", type=whole_number, metavar="N", help="show the alignments of the N worst rows")
    group.add_argument(
        "--confusions", type=whole_number, metavar="N", help="show the N most frequent errors of each kind"
    )
    group.add_argument("--explain", action="store_true", help="show what each step of normalization did to the errors")
    add_gate_flags(parser)
    add_statistics_flags(parser).add_argument("--no-interval", action="store_true", help="leave the intervals out")
    add_measure_flags(parser)


def add_output_flags(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Adds the output flags that `compare` has too."""
    group = parser.add_argument_group("output")
    styles = group.add_mutually_exclusive_group()
    styles.add_argument("--json", action="store_true", help="print the result as JSON, and nothing else")
    styles.add_argument("--markdown", action="store_true", help="print the tables as Markdown")
    group.add_argument(
        "--categories",
        action=argparse.BooleanOptionalAction,
        help=f"sort the word errors into categories (default: if the rows with errors have at most "
        f"{QUICK_WORDS:,} words)",
    )
    group.add_argument("--html", metavar="FILE", help="write a self-contained report, with charts and alignments")
    group.add_argument(
        "--per-utterance", metavar="FILE", help="write each row's counts, as .csv, .tsv, .jsonl or .parquet"
    )
    group.add_argument(
        "--errors",
        metavar="FILE",
        help="write each word error, the critical ones first, as .csv, .tsv, .jsonl or .parquet",
    )
    return group


def report_options(
    arguments: argparse.Namespace, sources: Sequence[str | None], splits: Sequence[str]
) -> ReportOptions:
    """Reads the flags of `add_result_flags`, and refuses bad ones before any work is done.

    `sources` and `splits` name what is scored, for the title of the HTML page.
    """
    check_table_names(arguments)
    # A page is sent to others, so its title leaves out the user's folders.
    names = [Path(source).name for source in sources if source and source != "-"]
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


def chosen_style(arguments: argparse.Namespace) -> Literal["table", "markdown", "json"]:
    if arguments.json:
        return "json"
    return "markdown" if arguments.markdown else "table"


def check_table_names(arguments: argparse.Namespace) -> None:
    """Refuses a table whose file name ends in no format that can be written."""
    for name in _TABLES:
        if path := getattr(arguments, name, None):
            writer_for(path, f"--{name.replace('_', '-')}")


def check_output_flags(arguments: argparse.Namespace, ignoring: str = "") -> None:
    """Refuses outputs that would overwrite an input, or each other. `ignoring` names an argument to leave out.

    Every other argument that names an existing file counts as an input, so that a new flag cannot be forgotten here.
    """
    given = {name: value for name, value in vars(arguments).items() if value and name != ignoring}
    outputs = {f"--{name.replace('_', '-')}": given[name] for name in _OUTPUTS if name in given}
    inputs: list[str] = []
    for name, value in given.items():
        if name not in (*_OUTPUTS, *_NEVER_PATHS):
            values = value if isinstance(value, list) else [value]
            inputs += [text for text in values if isinstance(text, str)]
    if "references" in given:
        inputs += filter(None, [utt2spk_beside(given["references"])])
    check_outputs(outputs, inputs)


def add_gate_flags(parser: argparse.ArgumentParser, has_baseline: bool = False) -> None:
    group = parser.add_argument_group("failing a build", "A RATE without a METRIC is a limit on the leading metric.")
    limits = {
        "--fail-above": "exit 1 if a figure is above this, as in 5%% or cer=0.02",
        "--fail-below": "exit 1 if a figure is below this, as in keyword_recall=90%%",
    }
    if has_baseline:
        group.add_argument(
            "--fail-if-worse", action="store_true", help="exit 1 if a system is clearly worse than the first"
        )
        limits["--max-regression"] = "exit 1 if a system trails the first by more, where 0.5%% is half a point"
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


def _limit(flag: Any, text: str) -> Limit:
    name, equals, number = (part.strip() for part in text.rpartition("="))
    is_percentage = number.endswith("%")
    try:  # Decimal keeps 7% equal to 0.07.
        value = float(Decimal(number.removesuffix("%")).scaleb(-2 if is_percentage else 0))
    except ArithmeticError:
        value = math.nan
    if not 0 <= value < math.inf or (equals and not name):
        examples = "a rate such as 0.05, 5% or cer=2%, or seconds as in time_to_final_p95=0.8"
        raise argparse.ArgumentTypeError(f"expected {examples}, not {text!r}")
    return Limit(flag, value, name.lower().replace("-", "_") or None, is_percentage)


def with_gate(report: ReportOptions, arguments: argparse.Namespace) -> ReportOptions:
    """Adds the gate to the report. A metric that a limit names is computed and shown, as if --metrics named it."""
    gate = Gate(tuple(arguments.limits or ()), arguments.every_group, getattr(arguments, "fail_if_worse", False))
    analysis = report.analysis
    if gate.every_group and not (analysis.by and gate.limits):
        raise InputError("--every-group needs --by COLUMN, and a limit such as --fail-above 20%.")
    named = [limit.metric for limit in gate.limits if limit.metric]
    measure_of = {key: name for name, each in MEASURES.items() for key in (*each.rates, *each.higher_is_better)}
    measures = [request.name for request in analysis.measures]
    if further := [measure_of[key] for key in named if key in measure_of and measure_of[key] not in measures]:
        analysis = replace(analysis, measures=measure_requests(arguments, [*measures, *further]))
    rates = [*analysis.rates, *(name for name in named if name in RATES)]
    analysis = replace(analysis, rates=tuple(dict.fromkeys(rates)))
    for limit in gate.limits:
        _check_limit(limit, limit.metric or analysis.metric or "wer", bool(analysis.measures))
    return replace(report, analysis=analysis, gate=gate)


def _check_limit(limit: Limit, metric: str, has_measures: bool) -> None:
    """Refuses a bad limit now, and not after hours of transcription.

    An unknown metric passes if measures are asked for, since the names of their counts show only in their results.
    """
    known = directions()
    if metric in known:
        limit.check_direction(metric, known[metric])
    elif not has_measures:
        raise unknown("metric", metric, known)
    if metric in RATES or any(metric in measure.rates for measure in MEASURES.values()):
        limit.check_scale(metric, is_share=scale_of(metric) == SHARE)
