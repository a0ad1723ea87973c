"""The section of each further measure. No measure is known here by name: everything comes from its `Result`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.measures.catalog import MEASURES
from asrscore.metrics.measures.result import ROW, Result, Table
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import SHARE
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.charts import Chart, Dot, axis_over
from asrscore.scripts.reports.html.parts import (
    MAX_LINES,
    Cell,
    Link,
    Panel,
    Section,
    in_words,
    meaning,
    of_system,
    plural,
)
from asrscore.scripts.reports.layout import interval_heading, number_text
from asrscore.scripts.reports.wording import estimate_text, measure_cell

# A line of a measure's table, by column.
_Line = Mapping[str, Any]

# The columns that hold a term which the page can search for.
_TERMS = ("term", "word", "mark")
# The columns that count a term's errors, and the side on which each finds them.
_WRONG_IN = {"missed": "reference", "false alarms": "prediction"}
_MAX_SPELLINGS = 2000
_MAX_LINES_TO_REVIEW = 2000


def measure_section(systems: Mapping[str, Findings], measure: str) -> Section:
    results = {name: findings.measures[measure] for name, findings in systems.items()}
    first = next(iter(results.values()))
    lines = [
        [
            Cell(meaning(key).title, meaning(key).line),
            *(_figure(systems[name], result, key) for name, result in results.items()),
        ]
        for key in dict.fromkeys(key for result in results.values() for key in result.values)
    ]
    intervals = (
        own for findings in systems.values() for own in findings.intervals.values() if own.metric in first.ratios
    )
    value = next((f"value, with its {interval_heading(own.level)}" for own in intervals), "value")
    figures = Panel("Figures", ["figure", *(name or value for name in systems)], lines, first.signature, wide=True)
    tables = (
        _table(table, result, name, systems[name].scored)
        for name, result in results.items()
        for table in result.tables
        if not table.to_review
    )
    return Section(MEASURES[measure].title or in_words(measure).capitalize(), [figures, *tables])


def review_sections(systems: Mapping[str, Findings]) -> list[Section]:
    """A section for each table that a person should review, with a panel for each system."""
    panels: dict[str, list[Panel]] = {}
    for name, findings in systems.items():
        for result in findings.measures.values():
            for table in (table for table in result.tables if table.to_review):
                panels.setdefault(table.title, []).append(_table(table, result, name, findings.scored))
    return [Section(title, own, "Choose an utterance to see the place in it.") for title, own in panels.items()]


def _figure(findings: Findings, result: Result, key: str) -> Cell:
    if key not in result.ratios:
        return Cell(number_text(result.figures[key]) if key in result.figures else "", numeric=True)
    value, interval = estimate_text(findings, key)
    return Cell(value, interval, numeric=True)


def _table(table: Table, result: Result, system: str, scored: ScoredRows) -> Panel:
    title = of_system(table.title, system)
    everywhere = Link(title, "", range(len(scored)), system=system)

    most = _MAX_LINES_TO_REVIEW if table.to_review else MAX_LINES
    shown = [dict(zip(table.columns, line, strict=True)) for line in table.lines[:most]]
    columns = [column for column in table.columns if not shown or any(line[column] is not None for line in shown)]

    def cells(number: int, line: _Line) -> Iterator[Cell]:
        links = _links(line, everywhere, result, scored) if scored.kept_texts and ROW not in line else {}
        for column in columns:
            value = line[column]
            text = measure_cell(table, column, value, scored)
            if column == ROW and table.spans:
                yield Cell(text, link=Link(title, text, [value], span=table.spans[number], system=system))
            elif column == ROW:
                phrase = str(line.get("reference") or line.get("prediction") or line.get("phrase") or "")
                yield Cell(text, link=Link(title, text, [value], phrase=phrase))
            else:
                yield Cell(text, numeric=isinstance(value, int | float), link=links.get(column))

    lines = [list(cells(number, line)) for number, line in enumerate(shown)]
    cut = len(lines) < len(table.lines)
    note = (
        f"The first {len(lines)} of {plural(len(table.lines), 'line')}. asrscore score --json has all." if cut else ""
    )
    header = ["utterance" if column == ROW else in_words(column) for column in columns]
    if table.plotted:
        return Panel(title, header, lines, "On the dashed line the two are equal.", chart=_chart(shown, *table.plotted))
    return Panel(title, header, lines, note, wide=bool(lines) and (ROW in table.columns or len(header) > 4))


def _chart(lines: Sequence[_Line], x: str, y: str) -> Chart:
    dots = [Dot(line[x], line[y]) for line in lines if line[x] is not None and line[y] is not None]
    return Chart(axis_over(in_words(x), [1], SHARE), axis_over(in_words(y), [1], SHARE), dots, has_diagonal=True)


def _links(line: _Line, everywhere: Link, result: Result, scored: ScoredRows) -> dict[str, Link]:
    """The links of a line that names no row, by column. The page's script searches for the places."""
    if column := next((name for name in _TERMS if name in line), None):
        term = str(line[column])
        link = replace(everywhere, label=term, spellings=_spellings(term, scored))
        wrong = {name: side for name, side in _WRONG_IN.items() if line.get(name)}
        errors = {name: replace(link, label=f"{term}, {name}", wrong_in=side) for name, side in wrong.items()}
        return {column: link, **errors}
    if "reference" in line and "prediction" in line:
        pair = str(line["reference"]), str(line["prediction"])
        return {"reference": replace(everywhere, label=" / ".join(pair), written=pair)}
    if wrong_lines := [own for own in _lines_of_class(result, line.get("class")) if own["reference"]]:
        rows = sorted({int(own[ROW]) for own in wrong_lines})
        texts = sorted({str(own["reference"]) for own in wrong_lines}, key=lambda text: (-len(text), text))
        link = replace(everywhere, label=f"{line['class']}, with errors", rows=rows)
        return {"class": replace(link, spellings=texts[:_MAX_SPELLINGS], wrong_in="reference", is_exact=True)}
    return {}


def _spellings(term: str, scored: ScoredRows) -> list[str]:
    """The term as it was given, and as each language's normalizer writes it."""
    normalized = (scorer.normalize([term], [term])[0][0] for scorer in scored.scorers.values())
    return list(filter(None, dict.fromkeys([term, *normalized])))


def _lines_of_class(result: Result, name: object) -> Iterator[_Line]:
    """The lines on one class of entity, such as money, in those of the measure's tables that name rows."""
    for table in result.tables:
        if {ROW, "class", "reference"} <= set(table.columns):
            lines = (dict(zip(table.columns, line, strict=True)) for line in table.lines)
            yield from (line for line in lines if line["class"] == name)
