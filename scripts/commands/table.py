"""Tabulate several systems on several test sets, with each one's mean.

Each file holds pairs. Its system and set come from the first of these that applies:
  a name such as MODEL_system_DATASET_set.jsonl, as the Open ASR Leaderboard writes
  the model and the splits of an `asrscore benchmark --output` file
  the path, as system/set.jsonl
NAME=FILE or NAME=FOLDER names the system.

examples:
  asrscore table results/ --normalizer en
  asrscore table tiny=tiny.jsonl base=base.jsonl --normalizer en --markdown
  asrscore table results/ --normalizer en --latex --html table.html
"""

import argparse

from asrscore.scripts.commands.input_flags import add_input_flags, add_language_flag, read_options
from asrscore.scripts.commands.measure_flags import add_measure_flags
from asrscore.scripts.commands.result_flags import check_output_flags
from asrscore.scripts.commands.scoring_flags import add_scoring_flags, scoring_options
from asrscore.scripts.commands.statistics_flags import add_statistics_flags, analysis_options
from asrscore.scripts.commands.system_names import names_and_paths
from asrscore.scripts.files import score_reading
from asrscore.scripts.progress import stage
from asrscore.scripts.readers.cells import read_cells
from asrscore.scripts.readers.result_files import ResultFile, find_files
from asrscore.scripts.reports.matrix.figures import tabulate
from asrscore.scripts.reports.matrix.output import show_matrix
from asrscore.scripts.reports.options import ReportOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [NAME=]FILE_OR_FOLDER... [options]"
    parser.add_argument(
        "files", nargs="+", metavar="FILE_OR_FOLDER", help="pairs, or one system's predictions with --references"
    )
    add_input_flags(parser, predictions=False)
    add_scoring_flags(parser)
    add_language_flag(parser)
    group = parser.add_argument_group("output")
    styles = group.add_mutually_exclusive_group()
    for style, name in {"json": "JSON", "markdown": "Markdown", "latex": "LaTeX"}.items():
        styles.add_argument(f"--{style}", dest="style", action="store_const", const=style, help=f"print it as {name}")
    group.add_argument("--html", metavar="FILE", help="write it as a self-contained page")
    add_statistics_flags(parser)
    add_measure_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    stage("reading")
    given = list(zip(*names_and_paths(arguments.files), strict=True))
    # With --references, a folder is one system's transcripts.
    files, passed_over = ([ResultFile(p, name) for name, p in given], []) if arguments.references else find_files(given)
    arguments.files = [file.path for file in files]
    check_output_flags(arguments, ignoring="style")
    analysis, scoring = analysis_options(arguments), scoring_options(arguments)
    cells, notes = read_cells(files, arguments.references, read_options(arguments))
    scored = {(cell.system, cell.test_set): score_reading(cell.reading, scoring) for cell in cells}
    # Categories take time, and only JSON shows them.
    report = ReportOptions(analysis, categories=None if arguments.style == "json" else False)
    show_matrix(tabulate(scored, report, [*passed_over, *notes]), arguments.style, arguments.html)
    return 0
