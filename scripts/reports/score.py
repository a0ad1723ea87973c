"""Prints and writes the results of a scoring command, and gives its exit status."""

import os
import shutil
import sys
from collections.abc import Mapping
from typing import Any

from asrscore.errors import warn
from asrscore.metrics.progress import stage
from asrscore.metrics.scoring.scored_rows import ScoredRows, concatenate
from asrscore.scripts.reports import score_tables
from asrscore.scripts.reports.exports import write_errors, write_per_utterance
from asrscore.scripts.reports.findings import Findings, gather
from asrscore.scripts.reports.gate import exit_status, score_failures
from asrscore.scripts.reports.layout import Block, print_json, render
from asrscore.scripts.reports.options import ReportOptions


def show_results(
    splits: Mapping[str, ScoredRows], options: ReportOptions, facts: Mapping[str, Mapping[str, Any]] | None = None
) -> int:
    """Several splits share one table, and JSON maps each name to its result. `facts` are further keys of each."""
    if len(splits) == 1:  # A lone split goes without its name.
        ((name, scored),) = splits.items()
        each = {"": gather(scored, options, (facts or {}).get(name))}
    else:
        each = {name: gather(scored, options, (facts or {}).get(name)) for name, scored in splits.items()}
    failures = score_failures(each, options)
    stage("writing the report")
    _write_files(each, options)
    if options.style == "json":
        _print_as_json(each)
    else:
        summary = score_tables.summary(each[""]) if len(each) == 1 else score_tables.split_summary(each)
        details = (block for name, found in each.items() for block in _details(found, options, name))
        stage(None)
        print(render([*summary, *details], markdown=options.style == "markdown"))
    return exit_status(failures)


def _print_as_json(splits: Mapping[str, Findings]) -> None:
    for found in splits.values():
        if found.caveat:  # A table has a line for it.
            warn(found.caveat)
    results = {name: found.to_dict() for name, found in splits.items()}
    print_json(results[""] if len(results) == 1 else results)


def _write_files(splits: Mapping[str, Findings], options: ReportOptions) -> None:
    if options.per_utterance:
        parts = [_with_split(found.turns, name) for name, found in splits.items()]
        write_per_utterance(concatenate(parts), options.per_utterance)
    if options.errors:
        write_errors({name: found.scored for name, found in splits.items()}, options.errors)
    if options.html:
        from asrscore.scripts.reports.html.page import write_scores  # Jinja2 would slow every start.

        write_scores(splits, options.subject, options.html)


def _details(found: Findings, options: ReportOptions, split: str) -> list[Block]:
    wants_plain = options.style == "markdown" or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    columns = shutil.get_terminal_size(fallback=(100, 24)).columns
    return list(score_tables.details(found, columns, sys.stdout.isatty() and not wants_plain, split or None))


def _with_split(scored: ScoredRows, name: str) -> ScoredRows:
    return scored.with_metadata({"split": [name] * len(scored)} | scored.metadata) if name else scored
