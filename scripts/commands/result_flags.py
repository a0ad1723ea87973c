"""The flags that say what to print and write."""

import argparse
import os
from collections.abc import Sequence
from typing import Literal

from asrscore.scripts.commands.gate_flags import add_gate_flags, with_gate
from asrscore.scripts.commands.measure_flags import add_measure_flags
from asrscore.scripts.commands.statistics_flags import add_statistics_flags, analysis_options, count
from asrscore.scripts.overwriting import check_outputs
from asrscore.scripts.readers.corpora import utt2spk_beside
from asrscore.scripts.reports.categories import QUICK_WORDS
from asrscore.scripts.reports.options import ReportOptions
from asrscore.scripts.reports.table_files import writer_for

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
