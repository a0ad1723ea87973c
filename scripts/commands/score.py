"""Score predictions against references. PAIRS is a file with both in each row.

examples:
  asrscore score pairs.jsonl --normalizer en
  asrscore score ref.srt hyp.json --normalizer fr --html report.html
  asrscore score pairs.csv --normalizer en --by speaker --show-errors 5
  asrscore score --dataset ID --split test --normalizer en

common flags:
  --normalizer NAME   ignore formatting, by the rules of a language such as en
  --show-errors N     show the N worst rows, word by word
  --by COLUMN         break the score down by speaker, length or any column
  --metrics NAME ...  add measures, such as cpwer, entities or punctuation
  --html FILE         write a report to open in a browser
  --json              print the result as JSON
  --fail-above RATE   exit 1 if the rate is above this, such as 0.05
"""

import argparse
from collections.abc import Sequence
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.reading import read_system
from asrscore.metrics.readers.source import ReadOptions
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.scripts.commands.input_flags import add_input_flags, add_language_flag, read_options, split_names
from asrscore.scripts.commands.report_flags import add_result_flags, check_output_flags, report_options
from asrscore.scripts.commands.scoring_flags import add_scoring_flags, scoring_options
from asrscore.scripts.files import score_reading
from asrscore.scripts.reports.score import show_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (PAIRS | REFERENCES PREDICTIONS | --dataset ID) [options]"
    first = parser.add_argument("pairs", metavar="PAIRS", help="a file with both sides in each row")
    second = parser.add_argument(
        "second_file", metavar="REFERENCES PREDICTIONS", help="a file or a folder for each side"
    )
    first.required = second.required = False  # With nargs="?", argparse would miss a second file that follows a flag.
    add_input_flags(parser)
    add_scoring_flags(parser)
    add_language_flag(parser)
    add_result_flags(parser)
    _add_dataset_flags(parser)


def _add_dataset_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("data sets", "Predictions are a column, or --predictions FILE joined by id.")
    group.add_argument("--dataset", metavar="ID", help="stream the rows from this Hub id or local repository")
    group.add_argument("--config", metavar="NAME", help="the config to read, if the data set has several")
    group.add_argument("--split", nargs="+", action="extend", metavar="NAME", help="the splits to score (default: all)")
    group.add_argument("--revision", metavar="REV", help="the data set's branch, tag or commit on the Hub")
    group.add_argument("--num-proc", type=int, metavar="N", help="how many processes normalize and align (default: 1)")
    group.add_argument(
        "--keep-texts",
        action="store_const",
        const=True,
        help="keep a split's texts even if they are over 50 MB, for alignments and reports",
    )


def run(arguments: argparse.Namespace) -> int:
    stage("reading")
    _take_two_files(arguments)
    check_output_flags(arguments)
    sources = arguments.pairs, arguments.predictions, arguments.dataset
    report = report_options(arguments, sources, arguments.split or ())
    scoring = scoring_options(arguments)
    reading = read_options(arguments, report.analysis)
    if arguments.dataset:
        splits = _score_dataset(arguments, reading, report.analysis.needed_columns(), scoring)
    else:
        splits = {"": _score_files(arguments, reading, scoring)}
    return show_results(splits, report)


def _take_two_files(arguments: argparse.Namespace) -> None:
    if arguments.second_file is None:
        return
    if arguments.references or arguments.predictions:
        raise InputError("Give the two files either by themselves or after --references and --predictions.")
    arguments.references, arguments.predictions = arguments.pairs, arguments.second_file
    arguments.pairs = None


def _score_files(arguments: argparse.Namespace, reading: ReadOptions, scoring: dict[str, Any]) -> ScoredRows:
    for flag in ("config", "split", "revision", "num_proc", "keep_texts"):
        if getattr(arguments, flag):
            raise InputError(f"--{flag.replace('_', '-')} goes with --dataset.")
    return score_reading(read_system(arguments.pairs, arguments.references, arguments.predictions, reading), scoring)


def _score_dataset(
    arguments: argparse.Namespace, reading: ReadOptions, columns: Sequence[str], scoring: dict[str, Any]
) -> dict[str, ScoredRows]:
    """Scores each split of a Hugging Face data set. `columns` are the further ones that the report needs."""
    # Imported here so that scoring files starts without it.
    from asrscore.scripts.dataset import DatasetOptions, score_against_file, score_columns

    if arguments.references or arguments.pairs:
        raise InputError("--dataset gives the references, so it goes with neither --references nor a file of pairs.")
    dataset = DatasetOptions(
        arguments.dataset,
        config=arguments.config,
        splits=split_names(arguments.split) or None,
        revision=arguments.revision,
        num_proc=arguments.num_proc,
        keep_texts=arguments.keep_texts,
    )
    if arguments.predictions:
        return score_against_file(dataset, arguments.predictions, reading, columns, scoring)
    return score_columns(dataset, reading, columns, scoring)
