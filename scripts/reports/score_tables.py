"""The tables of `asrscore score` and `asrscore benchmark`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import groupby
from typing import Any

from asrscore.metrics.alignment.edits import Edit, tally_of
from asrscore.metrics.analysis.groups import Breakdown, Gap, Group
from asrscore.metrics.analysis.step_effects import Explanation
from asrscore.metrics.analysis.summary import english_band, is_accented, leading_metric, totals, word_accuracy
from asrscore.metrics.analysis.word_errors import Category
from asrscore.metrics.measures import result
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.statistics.intervals import Interval
from asrscore.metrics.statistics.rates import Counts
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.layout import (
    Block,
    Table,
    Verbatim,
    interval_heading,
    metric_label,
    one_line,
    pad,
    percent,
    points,
    span,
    visible,
    width,
)

# --- from scripts.reports.aligned: An alignment as lines of text, with the two sides lined up and each error marked by its letter.

_MARGINS = ("ref  ", "hyp  ", "     ")
_MARKS = {"substitution": "S", "deletion": "D", "insertion": "I"}
_COLOURS = {"S": "33", "D": "31", "I": "36"}
# Hits that are kept on each side of an error, when a long run of them is left out.
_CONTEXT = {"words": 8, "characters": 24}


def aligned_lines(alignment: Sequence[Edit], level: str, columns: int, colour: bool) -> Iterator[str]:
    """Three lines for each stretch that fits in `columns`."""
    gap = " " if level == "words" else ""
    stretch: list[list[str]] = []
    used = 0
    for edit in _shortened(alignment, _CONTEXT[level]):
        cells, size = _column(edit, colour)
        if stretch and len(_MARGINS[0]) + used + size > columns:
            yield from _lines(stretch, gap)
            stretch, used = [], 0
        stretch.append(cells)
        used += size + len(gap)
    yield from _lines(stretch, gap)


def _shortened(alignment: Sequence[Edit], context: int) -> Iterator[Edit]:
    for kind, edits in groupby(alignment, lambda edit: edit.kind):
        run = list(edits)
        if kind == "hit" and len(run) > 3 * context:
            left_out = f"[{len(run) - 2 * context:,} hits]"
            run[context:-context] = [Edit("hit", left_out, left_out)]
        yield from run


def _column(edit: Edit, colour: bool) -> tuple[list[str], int]:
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


# --- from scripts.reports.categories: The tables of error categories.
_TITLE = "Word errors by category"
_EXAMPLES = 3
_EXAMPLE_LETTERS = 20


def category_table(categories: Sequence[Category]) -> Table:
    lines = [
        [category.name, f"{category.errors:,}", percent(category.share), _examples([category])]
        for category in sorted(categories, key=lambda category: -category.errors)
        if category.errors
    ]
    return Table(["category", "errors", "share", "commonest"], lines, "<>><", _TITLE)


def compared_categories(systems: Mapping[str, Sequence[Category]]) -> Table:
    lines = [
        [same[0].name, *(f"{own.errors:,} ({own.share:.0%})" for own in same), _examples(same)]
        for same in zip(*systems.values(), strict=True)
        if any(own.errors for own in same)
    ]
    return Table(["category", *systems, "commonest"], lines, f"<{'>' * len(systems)}<", _TITLE)


def _examples(categories: Sequence[Category]) -> str:
    counts = Counter[tuple[str, str]]()
    for category in categories:
        counts.update({(example.reference, example.prediction): example.count for example in category.examples})
    return ", ".join(_example(*words) for words, _ in counts.most_common(_EXAMPLES))


def _example(reference: str, prediction: str) -> str:
    """
    >>> _example("leur", "leurs"), _example("the", ""), _example("", "a")
    ('leur > leurs', '[-the]', '[+a]')
    """
    reference, prediction = map(_shortened_categories, (reference, prediction))
    if reference and prediction:
        return f"{reference} > {prediction}"
    return f"[-{reference}]" if reference else f"[+{prediction}]"


def _shortened_categories(word: str) -> str:
    return word if len(word) <= _EXAMPLE_LETTERS else f"{word[:_EXAMPLE_LETTERS]}..."


# --- from scripts.reports.score_tables: The tables of `asrscore score` and `asrscore benchmark`.

# Of the rows that a step emptied. JSON has them all.
_MAX_LINES = 10
_COUNTS = ("length", "hits", "substitutions", "deletions", "insertions")


def summary(found: Findings) -> Iterator[Block]:
    scored = found.scored
    rates = found.shown_rates
    lines = [[metric_label(name), percent(value), *_interval(found, name)] for name, value in rates.items()]
    yield Table(["metric", "rate", *_interval_heading(found)], lines, "<>>"[: len(lines[0])])
    counts = [["words", *_counts(scored.words)], ["characters", *_counts(scored.characters)]]
    yield Table(["units", *_COUNTS], counts, "<>>>>>")
    yield Table((), facts(found))


def facts(found: Findings) -> list[tuple[str, str]]:
    """How to read the score, and how it was computed."""
    return [*_reading(found.scored), *_provenance(found)]


def split_summary(splits: Mapping[str, Findings]) -> Iterator[Block]:
    first = next(iter(splits.values()))
    names = list(first.shown_rates)
    heading = next(filter(None, map(_interval_heading, splits.values())), [])
    lines = []
    for split, found in splits.items():
        lead, *others = (percent(found.rates[name]) if name in found.rates else "" for name in names)
        interval = (_interval(found, first.lead) or [""])[: len(heading)]
        lines.append([split, f"{len(found.scored):,}", lead, *interval, *others])
    header = ["split", "utterances", metric_label(first.lead), *heading, *map(metric_label, names[1:])]
    yield Table(header, lines, "<".ljust(len(header), ">"))
    counts = [[split, *_counts(getattr(found.scored, first.level))] for split, found in splits.items()]
    yield Table([first.level, *_COUNTS], counts, "<>>>>>")

    owners: dict[tuple[str, str], list[str]] = {}
    for split, found in splits.items():
        for statement in _provenance(found):
            owners.setdefault(statement, []).append(split)
    own = [(label, f"{', '.join(names)}: {text}") for (label, text), names in owners.items() if names != list(splits)]
    yield Table((), own + [statement for statement, names in owners.items() if names == list(splits)])


def details(found: Findings, columns: int, colour: bool, split: str | None = None) -> Iterator[Block]:
    """What was asked for beyond the summary."""
    blocks = [
        category_table(found.categories or []),
        *(table for name, measure in found.measures.items() for table in _measure(name, measure, found)),
        *(table for part in found.breakdowns for table in (_groups(part, found), _gap(part))),
        *_confusions(found),
        *(_steps(found.explanation, found.scored) if found.explanation else ()),
        *(_worst(found, row, columns, colour) for row in found.worst or ()),
    ]
    return (replace(block, title=f"{split}: {block.title}") if split and block.title else block for block in blocks)


def _interval_heading(found: Findings) -> list[str]:
    return [interval_heading(interval.level) for interval in found.intervals.values()][:1]


def _interval(found: Findings, name: str) -> list[str]:
    interval = found.intervals.get(name)
    return [span(interval.low, interval.high) if interval else ""] if found.intervals else []


def _counts(counts: Counts) -> list[str]:
    return [f"{number:,}" for number in (counts.reference_length, *counts.to_dict().values())]


def _reading(scored: ScoredRows) -> Iterator[tuple[str, str]]:
    figures = totals(scored)
    yield "utterances", f"{len(scored):,}, of which {percent(figures['ser'])} have a word error (SER)"
    accuracies = {"CER": 1 - figures["cer"] if leading_metric(scored) == "cer" else None, "WER": word_accuracy(scored)}
    # With more errors than words, or no words, there is no share of them that was right.
    shown = [f"{percent(own)} (1 - {rate})" for rate, own in accuracies.items() if own is not None and own >= 0]
    if shown:
        yield "accuracy", ", ".join(shown)
    if band := english_band(scored):
        yield "quality", f"{band}, by the usual bands for an English WER"
    if figures["diacritic_errors"] or is_accented(scored):
        share, errors = percent(figures["diacritic_error_share"]), figures["diacritic_errors"]
        yield "diacritics", f"{share} of word errors ({errors:,}) are only tone marks or diacritics"


def _provenance(found: Findings) -> Iterator[tuple[str, str]]:
    if found.oracle:
        rates = " and ".join(f"{metric_label(name)} {percent(rate)}" for name, rate in found.oracle.items())
        yield "oracle", f"{rates}, with the best text of each row's list"
    for note in found.scored.notes:
        yield "note", note
    if found.intervals:
        yield "interval", next(iter(found.intervals.values())).method
    if found.caveat:
        yield "caution", found.caveat
    yield from group_cautions(found.breakdowns)
    if found.minor:
        yield "more", f"--all-figures or --json gives {len(found.minor)} more figures of the measures"
    yield "signature", found.scored.signature
    for name, measure in found.measures.items():
        yield name, measure.signature


def group_cautions(parts: Sequence[Breakdown]) -> Iterator[tuple[str, str]]:
    if few := sum(bool(group.interval and group.interval.caveat) for part in parts for group in part.groups):
        yield "caution", f"The intervals of {few:,} groups rest on few speakers or rows, and may not hold for others."


def _measure(name: str, measure: result.Result, found: Findings) -> Iterator[Table]:
    scored = found.scored
    figures = [[key, number_text(value)] for key, value in measure.figures.items() if key not in found.minor]
    if figures:
        yield Table(["figure", "value"], figures, "<>", name)
    for table in measure.tables:
        shown = table.lines[: table.shown_lines]
        lines = [
            [measure_cell(table, *cell, scored) for cell in zip(table.columns, line, strict=True)] for line in shown
        ]
        texts = [
            c == result.ROW or any(isinstance(line[n], str) for line in shown) for n, c in enumerate(table.columns)
        ]
        more = f" (first {len(shown)} of {len(table.lines):,}; --json has all)" if len(table.lines) > len(shown) else ""
        yield Table(table.columns, lines, "".join("<" if text else ">" for text in texts), table.title + more)


def measure_cell(table: result.Table, column: str, value: str | float, scored: ScoredRows) -> str:
    if isinstance(value, str):
        return value
    if column == result.ROW:
        return row_name(scored, int(value))
    return percent(value) if column in table.fractions else number_text(value)


def number_text(value: float) -> str:
    return f"{value:,.4f}" if isinstance(value, float) else f"{value:,}"


def _groups(part: Breakdown, found: Findings) -> Table:
    heading = next(([interval_heading(group.interval.level)] for group in part.groups if group.interval), [])
    first = part.lead(found.lead)
    names = [name for name in dict.fromkeys([first, *found.shown_rates]) if name in part.groups[0].rates]

    def rates(values: Mapping[str, float | None], interval: Interval | None) -> list[str]:
        lead, *others = (percent(values[name]) if values else "" for name in names)
        bounds = [span(interval.low, interval.high) if interval else ""] if heading else []
        return [lead, *bounds, *others]

    def sizes(rows: Sized, counted: Group | ScoredRows) -> list[str]:
        return [f"{len(rows):,}", f"{getattr(counted, found.level).reference_length:,}"]

    lines = [[group.label, *sizes(group.members, group), *rates(group.rates, group.interval)] for group in part.groups]
    pooled = rates(found.rates, found.intervals.get(first))
    lines.append(["all, pooled", *sizes(part.turns or found.scored, found.scored), *pooled])
    lines.append(["mean over groups", "", "", *rates(part.mean_over_groups, None)])
    lead, *others = map(metric_label, names)
    header = [part.column, "turns" if part.turns else "utterances", found.level, lead, *heading, *others]
    return Table(header, lines, "<".ljust(len(header), ">"), f"By {part.column}")


def _gap(part: Breakdown) -> Table:
    return Table((), [("gap", gap_in_words(part.gap))] if part.gap else [])


def gap_in_words(gap: Gap) -> str:
    difference = f"{gap.group} is worst, {points(gap.difference)} points of {metric_label(gap.metric)} from the rest"
    if gap.low is None or gap.high is None:
        return f"{difference}, on too little data for an interval"
    drawn = {None: "utterances", "speaker": "speakers"}.get(gap.block, f"blocks of {gap.block}")
    scope = "for these speakers only" if gap.this_audio_only else f"over {drawn}"
    bounds = f"{interval_heading(gap.level)} {points(gap.low)} to {points(gap.high)}"
    reading = ", so it could be chance" if gap.low <= 0 <= gap.high else ""
    return f"{difference} ({bounds}, {scope}){reading}"


def _confusions(found: Findings) -> Iterator[Table]:
    for level, kinds in found.confusions.items():
        lines = [
            [
                kind.removesuffix("s"),
                f"{confusion.count:,}",
                visible(confusion.reference),
                visible(confusion.prediction),
            ]
            for kind, listed in kinds.items()
            for confusion in listed
        ]
        yield Table(["error", "count", "reference", "prediction"], lines, "<><<", f"Most frequent errors in {level}")


def _steps(explanation: Explanation, scored: ScoredRows) -> Iterator[Table]:
    lines = [["(as given)", "", "", f"{explanation.errors_before:,}"]]
    lines += [[s.step, f"{s.removed:,}", f"{s.created:,}", f"{s.errors_after:,}"] for s in explanation.steps]
    title = f"Errors in {explanation.level} after each step of normalization"
    yield Table(["step", "removed", "created", "errors"], lines, "<>>>", title)
    emptied = [
        [step.step, side, f"{len(rows):,}", _some_names(scored, rows)]
        for step in explanation.steps
        for side, rows in (("references", step.emptied_references), ("predictions", step.emptied_predictions))
        if rows
    ]
    yield Table(["step", "side", "count", "rows"], emptied, "<<><", "Rows that normalization emptied")


def _some_names(scored: ScoredRows, rows: Sequence[int]) -> str:
    names = [row_name(scored, row) for row in rows[:_MAX_LINES]]
    return ", ".join(names) + (", ... (--json has all)" if len(rows) > len(names) else "")


def _place(turn: Mapping[str, Any]) -> str:
    """
    >>> _place({"speaker": "ann", "start": 3725.4}), _place({})
    (' (speaker ann, 1:02:05)', '')
    """
    known = [f"speaker {turn['speaker']}"] if turn.get("speaker") else []
    if turn.get("start") is not None:
        minutes, seconds = divmod(max(int(turn["start"]), 0), 60)
        known.append(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
    return f" ({', '.join(known)})" if known else ""


def _worst(found: Findings, row: int, columns: int, colour: bool) -> Verbatim:
    alignment = found.turns.readable_edits(row, found.level)
    counts = Counts(*tally_of(alignment))
    errors = f"{counts.errors:,} error{'' if counts.errors == 1 else 's'}"
    name = one_line(row_name(found.turns, row) + _place(found.place_of(row)))
    title = f"{name}: {errors} in {counts.reference_length:,} {found.level}"
    return Verbatim(title, [line for line in aligned_lines(alignment, found.level, columns, colour) if line])
