"""Rank two or more systems, and test whether they really differ.
Each file holds pairs, or only predictions if you give --references.

examples:
  asrscore compare old.jsonl new.jsonl --normalizer en
  asrscore compare a.txt b.txt c.txt --references ref.txt --normalizer en
  asrscore compare old=run1.jsonl new=run2.jsonl --normalizer en --fail-if-worse

common flags:
  --references FILE  read what was said from this file or folder
  --normalizer NAME  ignore formatting, by the rules of a language such as en
  --metric NAME      rank by this rate, such as cer or cpwer
  --by COLUMN        break the scores down by speaker, length or any column
  --html FILE        write a report to open in a browser
  --json             print the result as JSON
  --fail-if-worse    exit 1 if a system is clearly worse than the first
"""

import argparse
from collections.abc import Iterable, Sequence

from asrscore.errors import InputError
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.reading import read_systems
from asrscore.scripts.commands.input_flags import add_input_flags, add_language_flag, names_and_paths, read_options
from asrscore.scripts.commands.report_flags import (
    add_gate_flags,
    add_output_flags,
    check_output_flags,
    check_table_names,
    chosen_style,
    with_gate,
)
from asrscore.scripts.commands.scoring_flags import (
    add_measure_flags,
    add_scoring_flags,
    add_statistics_flags,
    analysis_options,
    scoring_options,
)
from asrscore.scripts.files import score_reading
from asrscore.scripts.reports.compare import show_comparison
from asrscore.scripts.reports.options import ReportOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s A B [C ...] [--references FILE] [options]"
    parser.add_argument(
        "systems", nargs="+", metavar="FILE", help="pairs, or predictions with --references; NAME=FILE names the system"
    )
    add_input_flags(parser, predictions=False)
    add_scoring_flags(parser)
    add_language_flag(parser)
    add_output_flags(parser).add_argument(
        "--suspect-references",
        metavar="FILE",
        help="write the places where the systems agree against the reference, which may be wrong there, "
        "as .csv, .tsv, .jsonl or .parquet",
    )
    add_gate_flags(parser, has_baseline=True)
    add_statistics_flags(parser)
    add_measure_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if len(arguments.systems) < 2:
        raise InputError("Give two or more files to compare.")
    names, arguments.systems = names_and_paths(arguments.systems)
    stage("reading")
    check_output_flags(arguments)
    check_table_names(arguments)
    report = ReportOptions(
        analysis_options(arguments),
        chosen_style(arguments),
        html=arguments.html,
        per_utterance=arguments.per_utterance,
        errors=arguments.errors,
        suspect_references=arguments.suspect_references,
        categories=arguments.categories,
    )
    report = with_gate(report, arguments)
    scoring = scoring_options(arguments)
    options = read_options(arguments, report.analysis)
    readings = read_systems(arguments.systems, arguments.references, options)
    systems = zip(_system_names(names, readings), readings.values(), strict=True)
    return show_comparison({name: score_reading(reading, scoring) for name, reading in systems}, report)


def _system_names(given: Sequence[str | None], defaults: Iterable[str]) -> list[str]:
    """A system that was not named with NAME=FILE is named after its file."""
    names = [name or default for name, default in zip(given, defaults, strict=True)]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"Two systems are named {repeated!r}. Give each its own name, as NAME=FILE.")
    return names
