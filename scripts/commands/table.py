"""Tabulate several systems on several test sets, with each one's mean.
Each file holds pairs, and has a path such as results/SYSTEM/SET.jsonl.

examples:
  asrscore table results/ --normalizer en
  asrscore table tiny=tiny.jsonl base=base.jsonl --normalizer en --markdown
  asrscore table results/ --languages-from-names --latex --html table.html

common flags:
  --normalizer NAME       ignore formatting, by a language's rules, such as en
  --languages-from-names  score each set in the language that its name holds
  --metric NAME           tabulate this rate, such as cer
  --markdown              print the table as Markdown
  --latex                 print the table as LaTeX
  --json                  print the table as JSON
  --html FILE             write the table as a page
"""

import argparse
from collections.abc import Sequence
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.progress import stage
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.normalizer import as_normalizer
from asrscore.scripts.benchmark.catalog import BENCHMARKS, partial_note
from asrscore.scripts.commands.input_flags import add_input_flags, add_language_flag, names_and_paths, read_options
from asrscore.scripts.commands.report_flags import check_output_flags
from asrscore.scripts.commands.scoring_flags import (
    add_measure_flags,
    add_scoring_flags,
    add_statistics_flags,
    analysis_options,
    scoring_options,
)
from asrscore.scripts.files import score_reading
from asrscore.scripts.reports.options import ReportOptions
from asrscore.scripts.reports.table.figures import tabulate
from asrscore.scripts.reports.table.output import show_table
from asrscore.scripts.reports.table.result_files import SET_SYSTEM, SYSTEM_SET, Cell, ResultFile, find_files, read_cells
from asrscore.scripts.reports.table.set_languages import language_in_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [NAME=]FILE_OR_FOLDER... [options]"
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE_OR_FOLDER",
        help="pairs, or one system's predictions with --references. The system and the set come from the first of "
        "these that applies: a name such as MODEL_system_DATASET_set.jsonl, as the Open ASR Leaderboard writes; the "
        "model and splits of an `asrscore benchmark --output` file; the path, as system/set.jsonl or set/system.jsonl. "
        "NAME=FILE or NAME=FOLDER names the system",
    )
    parser.add_argument(
        "--layout",
        choices=(SYSTEM_SET, SET_SYSTEM),
        help="what the names of a folder and of a file in it stand for (default: as the references show)",
    )
    add_input_flags(parser, predictions=False)
    add_scoring_flags(parser)
    add_language_flag(parser)
    parser.add_argument(
        "--languages-from-names",
        action="store_true",
        help="score each set in the language that its name holds (fr, fleurs_fr_fr); --normalizer is then for the "
        "sets whose names hold none",
    )
    group = parser.add_argument_group("output")
    styles = group.add_mutually_exclusive_group()
    for style, name in {"json": "JSON", "markdown": "Markdown", "latex": "LaTeX"}.items():
        styles.add_argument(f"--{style}", dest="style", action="store_const", const=style, help=f"print it as {name}")
    group.add_argument("--html", metavar="FILE", help="write it as a self-contained page")
    add_statistics_flags(parser)
    add_measure_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.languages_from_names and (arguments.language_column or arguments.signature):
        other = "--language-column" if arguments.language_column else "--signature"
        raise InputError(f"Both --languages-from-names and {other} choose the language. Leave one out.")
    if arguments.layout and arguments.references:
        raise InputError("With --references, each file or folder is a system on that one set. Leave out --layout.")
    stage("reading")
    given = list(zip(*names_and_paths(arguments.files), strict=True))
    passed_over: list[str] = []
    if arguments.references:  # A folder is then one system's transcripts, and is not searched for results.
        files = [ResultFile(path, name) for name, path in given]
    else:
        files, passed_over = find_files(given)
    arguments.files = [file.path for file in files]
    check_output_flags(arguments, ignoring="style")
    analysis = analysis_options(arguments)
    cells, notes = read_cells(files, arguments.references, read_options(arguments, analysis), arguments.layout)
    languages = _languages(cells, arguments) if arguments.languages_from_names else [None] * len(cells)
    scoring = _scoring_by_language(languages, arguments)
    scored = {
        (cell.system, cell.test_set): _scored(cell, scoring[language])
        for cell, language in zip(cells, languages, strict=True)
    }
    # Categories take time, and only JSON shows them.
    report = ReportOptions(analysis, categories=None if arguments.style == "json" else False)
    show_table(tabulate(scored, report, [*passed_over, *notes]), arguments.style, arguments.html)
    return 0


def _languages(cells: Sequence[Cell], arguments: argparse.Namespace) -> list[str | None]:
    """Returns each cell's language, or None where --normalizer applies."""
    recorded = {cell.test_set: cell.language for cell in cells if cell.language}
    sets = dict.fromkeys(cell.test_set for cell in cells)
    languages = {name: recorded.get(name) or language_in_name(name) for name in sets}
    without = [name for name, language in languages.items() if not language]
    if without and not arguments.normalizer:
        raise InputError(
            f"No language is in the name of these sets: {first_few(without)}. Rename each one's file or folder, as in "
            "calls_fr or calls_french, or add --normalizer LANGUAGE for the sets whose names hold none."
        )
    if arguments.normalizer and not without:
        raise InputError(
            f"Every set's name holds a language, so --normalizer {arguments.normalizer} would go unused. Leave it out."
        )
    return [languages[cell.test_set] for cell in cells]


def _scoring_by_language(
    languages: Sequence[str | None], arguments: argparse.Namespace
) -> dict[str | None, dict[str, Any]]:
    """Returns the options for each language as if it had been given as --normalizer, with all the other flags."""
    steps = {language: as_normalizer(language).steps for language in dict.fromkeys(languages) if language}
    known = {step for names in steps.values() for step in names}
    scoring: dict[str | None, dict[str, Any]] = {None: scoring_options(arguments)} if None in languages else {}
    for language, own_steps in steps.items():
        # A step to skip may be one that only other languages have. One that none has is refused.
        skip = [step for step in arguments.skip_step if step in own_steps or step not in known]
        flags = vars(arguments) | {"normalizer": language, "skip_step": skip}
        scoring[language] = scoring_options(argparse.Namespace(**flags))
    return scoring


def _scored(cell: Cell, scoring: dict[str, Any]) -> ScoredRows:
    """Scores a cell, and adds a note if it has fewer rows than the benchmark's split that it is named for."""
    scored = score_reading(cell.reading, scoring)
    benchmark, _, split = cell.test_set.partition(" ")
    whole = BENCHMARKS[benchmark].place(split).utterances if benchmark in BENCHMARKS else None
    if whole and len(scored) < whole:
        return scored.with_notes(partial_note(len(scored), whole))
    return scored
