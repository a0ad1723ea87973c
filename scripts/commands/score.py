"""Score predictions against references.

examples:
  asrscore score pairs.jsonl --normalizer en
  asrscore score --references text --predictions hyp.txt --normalizer fr --show-errors 5
  asrscore score pairs.csv --normalizer en --by speaker --by length --confusions 10
  asrscore score pairs.jsonl --normalizer en --json --fail-above 5%
  asrscore score --dataset ID --split test --predictions hyp.jsonl --normalizer en
"""

import argparse

from asrscore.scripts.commands.dataset_flags import add_dataset_flags, dataset_options
from asrscore.scripts.commands.input_flags import add_input_flags, add_language_flag, read_options
from asrscore.scripts.commands.result_flags import add_result_flags, check_output_flags, report_options
from asrscore.scripts.commands.scoring_flags import add_scoring_flags, scoring_options
from asrscore.scripts.dataset import score_against_file, score_columns
from asrscore.scripts.files import score_reading
from asrscore.scripts.progress import stage
from asrscore.scripts.readers.corpora import read_system
from asrscore.scripts.reports.results import show_results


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
