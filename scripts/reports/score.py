"""The report of `asrscore score` and `asrscore benchmark`: the files to write, then the tables or JSON to print."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import groupby
from typing import Any

from asrscore.errors import warn
from asrscore.metrics.alignment.edits import Edit, tally_of
from asrscore.metrics.alignment.units import metric_label, reworded
from asrscore.metrics.analysis.groups import Breakdown, Group
from asrscore.metrics.analysis.recording_turns import in_turns
from asrscore.metrics.analysis.step_effects import Explanation
from asrscore.metrics.analysis.summary import row_noun
from asrscore.metrics.analysis.word_errors import Category
from asrscore.metrics.measures.catalog import scale_of
from asrscore.metrics.measures.result import ROW, Result
from asrscore.metrics.progress import stage
from asrscore.metrics.scoring.scored_rows import ScoredRows, concatenate, row_name
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.statistics.intervals import Interval
from asrscore.metrics.statistics.rates import Counts
from asrscore.scripts.reports import wording
from asrscore.scripts.reports.exports import write_errors, write_per_utterance
from asrscore.scripts.reports.findings import Findings, gather, speaker_and_times
from asrscore.scripts.reports.gate import exit_status, score_failures
from asrscore.scripts.reports.layout import (
    Block,
    Table,
    Verbatim,
    interval_heading,
    number_text,
    one_line,
    pad,
    percent,
    print_json,
    print_report,
    visible,
    width,
)
from asrscore.scripts.reports.options import ReportOptions

_COUNTS = ("length", "hits", "substitutions", "deletions", "insertions")
# How many of the rows that a step of normalization emptied are named. JSON has them all.
_NAMED_ROWS = 10
# An alignment is shown as three lines: the reference, the prediction, and a letter under each error.
_MARGINS = ("ref  ", "hyp  ", "     ")
_MARKS = {"substitution": "S", "deletion": "D", "insertion": "I"}
# ANSI codes for yellow, red and cyan.
_COLOURS = {"S": "33", "D": "31", "I": "36"}
# Hits that are kept on each side of an error, when a long run of them is left out.
_CONTEXT = {"words": 8, "characters": 24}


def show_results(
    splits: Mapping[str, ScoredRows], options: ReportOptions, facts: Mapping[str, Mapping[str, Any]] | None = None
) -> int:
    """Reports on one or more splits, and returns the exit status. `facts` has further JSON keys for each split.

    Several splits share one table, and JSON maps each name to its result. A lone split is shown without its name.
    """
    facts = facts or {}
    results = {
        name if len(splits) > 1 else "": gather(scored, options, facts.get(name)) for name, scored in splits.items()
    }
    failures = score_failures(results, options)
    stage("writing the report")
    _write_files(results, options)
    if options.style == "json":
        _print_as_json(results)
    else:
        _print_as_tables(results, markdown=options.style == "markdown")
    return exit_status(failures)


def _write_files(splits: Mapping[str, Findings], options: ReportOptions) -> None:
    if options.per_utterance:
        parts = [_with_split(findings.turns or in_turns(findings.scored), name) for name, findings in splits.items()]
        write_per_utterance(concatenate(parts), options.per_utterance)
    if options.errors:
        scored = {name: findings.scored for name, findings in splits.items()}
        write_errors(scored, "split", options.analysis.critical_words, options.errors)
    if options.html:
        from asrscore.scripts.reports.html.page import write_scores  # Jinja2 would slow every start.

        write_scores(splits, options.subject, options.html)


def _with_split(scored: ScoredRows, name: str) -> ScoredRows:
    return scored.with_metadata({"split": [name] * len(scored)} | scored.metadata) if name else scored


def _print_as_json(splits: Mapping[str, Findings]) -> None:
    # The tables show these in lines of their own.
    for _, hint in _hint(splits):
        warn(hint)
    for findings in splits.values():
        if findings.caveat:
            warn(findings.caveat)
    results = {name: findings.to_dict() for name, findings in splits.items()}
    print_json(results[""] if len(results) == 1 else results)


def _hint(splits: Mapping[str, Findings]) -> list[wording.Fact]:
    return wording.formatting_facts({name: findings.scored for name, findings in splits.items()})


def _print_as_tables(splits: Mapping[str, Findings], markdown: bool) -> None:
    wants_plain = markdown or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    colour = sys.stdout.isatty() and not wants_plain
    blocks: list[Block] = list(_summary(splits[""]) if len(splits) == 1 else _summary_of_splits(splits))
    for name, findings in splits.items():
        for block in _details(findings, colour):
            blocks.append(replace(block, title=f"{name}: {block.title}") if name and block.title else block)
    print_report(blocks, markdown)


def _summary(findings: Findings) -> Iterator[Table]:
    scored, units = findings.scored, findings.scored.units
    lines = [[metric_label(name, units), *_estimate(findings, name)] for name in findings.shown_rates]
    yield Table(["metric", "rate", *_interval_heading(findings)], lines, "<")
    facts = wording.score_facts(findings)
    yield Table((), [fact for fact in facts if fact[0] == wording.HINT])
    counts = [[reworded(level, units), *_counts(scored.total(level))] for level in LEVELS if scored.has_words]
    yield Table(["units", *_COUNTS], counts, "<")
    yield Table((), [fact for fact in facts if fact[0] != wording.HINT])


def _summary_of_splits(splits: Mapping[str, Findings]) -> Iterator[Table]:
    first = next(iter(splits.values()))
    names = list(first.shown_rates)
    heading = next(filter(None, map(_interval_heading, splits.values())), [])
    lines = []
    for split, findings in splits.items():
        lead, *others = (scale_of(name).text(findings.rates[name]) if name in findings.rates else "" for name in names)
        interval = [wording.estimate_text(findings, first.lead)[1]] if heading else []
        lines.append([split, f"{len(findings.scored):,}", lead, *interval, *others])
    lead, *others = (metric_label(name, first.scored.units) for name in names)
    yield Table(["split", f"{row_noun(first.scored)}s", lead, *heading, *others], lines, "<")
    yield Table((), _hint(splits))
    counts = [
        [split, *_counts(findings.scored.total(first.level))]
        for split, findings in splits.items()
        if findings.scored.has_words
    ]
    yield Table([first.level_label, *_COUNTS], counts, "<")

    owners: dict[wording.Fact, list[str]] = {}
    for split, findings in splits.items():
        for fact in wording.provenance(findings):
            owners.setdefault(fact, []).append(split)
    shared = [fact for fact, names in owners.items() if names == list(splits)]
    some = [(label, f"{', '.join(names)}: {text}") for (label, text), names in owners.items() if names != list(splits)]
    yield Table((), some + shared)


def _interval_heading(findings: Findings) -> list[str]:
    """The heading of the column of intervals, in a list that is empty if there is no such column."""
    return [interval_heading(interval.level) for interval in findings.intervals.values()][:1]


def _estimate(findings: Findings, name: str) -> list[str]:
    """A rate's cell, and its cell in the column of intervals if there is such a column."""
    value, interval = wording.estimate_text(findings, name)
    return [value, interval] if findings.intervals else [value]


def _counts(counts: Counts) -> list[str]:
    return [f"{number:,}" for number in (counts.reference_length, *counts.to_dict().values())]


def _details(findings: Findings, colour: bool) -> Iterator[Block]:
    """What was asked for beyond the summary."""
    yield from wording.review_blocks(findings)
    yield _category_table(findings.categories or [])
    for name, measure in findings.measures.items():
        yield from _measure_tables(name, measure, findings)
    for part in findings.breakdowns:
        yield _group_table(part, findings)
        if part.gap:
            yield Table((), [("gap", wording.gap_in_words(part.gap, findings.scored.units))])
    yield from _confusion_tables(findings)
    if findings.explanation:
        yield from _step_tables(findings.explanation, findings.scored)
    if findings.turns and findings.worst:
        yield from (_alignment(findings.turns, turn, findings.level, colour) for turn in findings.worst)


def _category_table(categories: Sequence[Category]) -> Table:
    lines = [
        [category.name, f"{category.errors:,}", percent(category.share), wording.examples_in_words([category])]
        for category in sorted(categories, key=lambda category: -category.errors)
        if category.errors
    ]
    return Table(["category", "errors", "share", "commonest"], lines, "<>><", wording.CATEGORY_TITLE)


def _measure_tables(name: str, measure: Result, findings: Findings) -> Iterator[Table]:
    figures = [[key, number_text(value)] for key, value in measure.figures.items() if key not in findings.minor_figures]
    yield Table(["figure", "value"], figures, "<", name)
    for table in (table for table in measure.tables if not table.to_review):
        shown = table.lines[: table.shown_lines]
        lines = [
            [wording.measure_cell(table, *cell, findings.scored) for cell in zip(table.columns, line, strict=True)]
            for line in shown
        ]
        align = "".join(
            "<" if column == ROW or any(isinstance(line[n], str) for line in shown) else ">"
            for n, column in enumerate(table.columns)
        )
        more = f" (first {len(shown)} of {len(table.lines):,}; --json has all)" if len(table.lines) > len(shown) else ""
        yield Table(table.columns, lines, align, table.title + more)


def _group_table(part: Breakdown, findings: Findings) -> Table:
    heading = next(([interval_heading(group.interval.level)] for group in part.groups if group.interval), [])
    first = part.lead(findings.lead)
    names = [name for name in dict.fromkeys([first, *findings.shown_rates]) if name in part.groups[0].rates]
    levels = [findings.level] if findings.scored.has_words else []

    def rates(values: Mapping[str, float | None], interval: Interval | None) -> list[str]:
        lead, *others = (scale_of(name).text(values[name]) if values else "" for name in names)
        bounds = [scale_of(first).span(interval.low, interval.high) if interval else ""] if heading else []
        return [lead, *bounds, *others]

    def sizes(rows: Sized, counted: Group | ScoredRows) -> list[str]:
        return [f"{len(rows):,}", *(f"{getattr(counted, level).reference_length:,}" for level in levels)]

    lines = [[group.label, *sizes(group.members, group), *rates(group.rates, group.interval)] for group in part.groups]
    pooled = rates(findings.rates, findings.intervals.get(first))
    lines.append(["all, pooled", *sizes(part.turns or findings.scored, findings.scored), *pooled])
    lines.append(["mean over groups", "", *[""] * len(levels), *rates(part.mean_over_groups, None)])
    lead, *others = (metric_label(name, findings.scored.units) for name in names)
    members = "turns" if part.turns else f"{row_noun(findings.scored)}s"
    header = [part.column, members, *[findings.level_label] * len(levels), lead, *heading, *others]
    return Table(header, lines, "<", f"By {part.column}")


def _confusion_tables(findings: Findings) -> Iterator[Table]:
    for level, kinds in findings.confusions.items():
        lines = [
            [kind.removesuffix("s"), f"{error.count:,}", visible(error.reference), visible(error.prediction)]
            for kind, errors in kinds.items()
            for error in errors
        ]
        title = reworded(f"Most frequent errors in {level}", findings.scored.units)
        yield Table(["error", "count", "reference", "prediction"], lines, "<><<", title)


def _step_tables(explanation: Explanation, scored: ScoredRows) -> Iterator[Table]:
    lines = [["(as given)", "", "", f"{explanation.errors_before:,}"]]
    lines += [[s.step, f"{s.removed:,}", f"{s.created:,}", f"{s.errors_after:,}"] for s in explanation.steps]
    title = reworded(f"Errors in {explanation.level} after each step of normalization", scored.units)
    yield Table(["step", "removed", "created", "errors"], lines, "<", title)
    emptied = [
        [step.step, side, f"{len(rows):,}", _some_names(scored, rows)]
        for step in explanation.steps
        for side, rows in (("references", step.emptied_references), ("predictions", step.emptied_predictions))
        if rows
    ]
    yield Table(["step", "side", "count", "rows"], emptied, "<<><", "Rows that normalization emptied")


def _some_names(scored: ScoredRows, rows: Sequence[int]) -> str:
    names = [row_name(scored, row) for row in rows[:_NAMED_ROWS]]
    return ", ".join(names) + (", ... (--json has all)" if len(rows) > len(names) else "")


def _alignment(turns: ScoredRows, turn: int, level: str, colour: bool) -> Verbatim:
    alignment = turns.readable_edits(turn, level)
    counts = Counts(*tally_of(alignment))
    errors = f"{counts.errors:,} error{'' if counts.errors == 1 else 's'}"
    known = speaker_and_times(turns, turn)
    name = one_line(row_name(turns, turn) + wording.who_and_when(known.get("speaker"), known.get("start")))
    title = f"{name}: {errors} in {counts.reference_length:,} {reworded(level, turns.units)}"
    return Verbatim(title, [line for line in _aligned_lines(alignment, level, colour) if line])


def _aligned_lines(alignment: Sequence[Edit], level: str, colour: bool) -> Iterator[str]:
    """Three lines for each stretch of the alignment that fits the terminal's width."""
    room = shutil.get_terminal_size(fallback=(100, 24)).columns - len(_MARGINS[0])
    gap = " " if level == "words" else ""
    stretch: list[list[str]] = []
    used = 0
    for edit in _without_long_runs(alignment, _CONTEXT[level]):
        cells, size = _column(edit, colour)
        if stretch and used + size > room:
            yield from _lines(stretch, gap)
            stretch, used = [], 0
        stretch.append(cells)
        used += size + len(gap)
    yield from _lines(stretch, gap)


def _without_long_runs(alignment: Sequence[Edit], context: int) -> Iterator[Edit]:
    """The middle of each long run of hits is replaced by their number."""
    for kind, edits in groupby(alignment, lambda edit: edit.kind):
        run = list(edits)
        if kind == "hit" and len(run) > 3 * context:
            left_out = f"[{len(run) - 2 * context:,} hits]"
            run[context:-context] = [Edit("hit", left_out, left_out)]
        yield from run


def _column(edit: Edit, colour: bool) -> tuple[list[str], int]:
    """An edit's cell in each of the three lines, and their width. Stars stand for the side that has no unit."""
    mark = _MARKS.get(edit.kind, "")
    sides = [visible(unit) if mark else one_line(unit) for unit in (edit.reference, edit.prediction)]
    size = max(map(width, sides))
    cells = [pad(side or "*" * size * bool(mark), size) for side in sides] + [pad(mark, size)]
    if colour and mark:
        cells = [f"\x1b[{_COLOURS[mark]}m{cell}\x1b[0m" for cell in cells]
    return cells, size


def _lines(stretch: list[list[str]], gap: str) -> Iterator[str]:
    for margin, cells in zip(_MARGINS, zip(*stretch, strict=True), strict=True):
        yield (margin + gap.join(cells)).rstrip()
