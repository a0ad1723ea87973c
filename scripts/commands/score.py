"""Score predictions against references.

examples:
  asrscore score pairs.jsonl --normalizer en
  asrscore score --references text --predictions hyp.txt --normalizer fr --show-errors 5
  asrscore score pairs.csv --normalizer en --by speaker --by length --confusions 10
  asrscore score pairs.jsonl --normalizer en --json --fail-above 5%
  asrscore score --dataset ID --split test --predictions hyp.jsonl --normalizer en
"""

import argparse

from asrscore.errors import InputError
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.reading import read_system
from asrscore.scripts.commands.input_flags import add_input_flags, add_language_flag, read_options, split_names
from asrscore.scripts.commands.report_flags import add_result_flags, check_output_flags, report_options
from asrscore.scripts.commands.scoring_flags import add_scoring_flags, scoring_options
from asrscore.scripts.dataset import DatasetOptions, score_against_file, score_columns
from asrscore.scripts.files import score_reading
from asrscore.scripts.reports.score import show_results

# --- from scripts.commands.dataset_flags: `asrscore score --dataset ID`: references, and perhaps predictions, from a Hugging Face data set.


def add_dataset_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("data sets", "Predictions are a column, or --predictions FILE joined by id.")
    group.add_argument("--dataset", metavar="ID", help="a Hub id or a local repository, which is streamed")
    group.add_argument("--config", metavar="NAME", help="of a data set that has several")
    group.add_argument("--split", nargs="+", action="extend", metavar="NAME", help="one or more (default: all)")
    group.add_argument("--revision", metavar="REV", help="a branch, tag or commit on the Hub")
    group.add_argument("--num-proc", type=int, metavar="N", help="processes that normalize and align")
    group.add_argument(
        "--keep-texts", action="store_const", const=True, help="for reports on a split with over 50 MB of text"
    )


def dataset_options(arguments: argparse.Namespace) -> DatasetOptions | None:
    if not arguments.dataset:
        for flag in ("config", "split", "revision", "num_proc", "keep_texts"):
            if getattr(arguments, flag):
                raise InputError(f"--{flag.replace('_', '-')} goes with --dataset.")
        return None
    if arguments.references or arguments.pairs:
        raise InputError("--dataset gives the references, so it goes with neither --references nor a file of pairs.")
    return DatasetOptions(
        arguments.dataset,
        config=arguments.config,
        splits=split_names(arguments.split) or None,
        revision=arguments.revision,
        num_proc=arguments.num_proc,
        keep_texts=arguments.keep_texts,
    )


# --- from scripts.commands.score: Score predictions against references.
#
# examples:
#   asrscore score pairs.jsonl --normalizer en
#   asrscore score --references text --predictions hyp.txt --normalizer fr --show-errors 5
#   asrscore score pairs.csv --normalizer en --by speaker --by length --confusions 10
#   asrscore score pairs.jsonl --normalizer en --json --fail-above 5%
#   asrscore score --dataset ID --split test --predictions hyp.jsonl --normalizer en


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (PAIRS | --references FILE --predictions FILE | --dataset ID) [options]"
    parser.add_argument("pairs", nargs="?", metavar="PAIRS", help="a file with both sides in each row")
    add_input_flags(parser)
    add_scoring_flags(parser)
    add_language_flag(parser)
    add_result_flags(parser)
    add_dataset_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    stage("reading")
    check_output_flags(arguments)
    sources = arguments.pairs, arguments.predictions, arguments.dataset
    report = report_options(arguments, sources, arguments.split or ())
    scoring = scoring_options(arguments)
    reading = read_options(arguments, report.analysis)
    dataset = dataset_options(arguments)

    if dataset is None:
        files = read_system(arguments.pairs, arguments.references, arguments.predictions, reading)
        splits = {"": score_reading(files, scoring)}
    elif arguments.predictions:
        splits = score_against_file(dataset, arguments.predictions, reading, report.analysis.needed_columns(), scoring)
    else:
        splits = score_columns(dataset, reading, report.analysis.needed_columns(), scoring)
    return show_results(splits, report)
