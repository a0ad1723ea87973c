"""The section of each further measure. No measure is known here by name: everything comes from its `Result`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.measures.catalog import MEASURES
from asrscore.metrics.measures.conversations import UNNAMED, recordings_of
from asrscore.metrics.measures.result import RECORDING, ROW, SPEAKER, LinePlaces, Result, Table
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

_MAX_LINES_TO_REVIEW = 2000


def measure_section(systems: Mapping[str, Findings], measure: str) -> Section:
    results = {name: findings.measures[measure] for name, findings in systems.items()}
    first = next(iter(results.values()))
    lines = [
        [
            Cell(meaning(key).title, meaning(key).line),
            *(_figure(systems[name], result, key, name) for name, result in results.items()),
        ]
        for key in dict.fromkeys(key for result in results.values() for key in result.values)
    ]
    intervals = (
        own for findings in systems.values() for own in findings.intervals.values() if own.metric in first.ratios
    )
    value = next((f"value, with its {interval_heading(own.level)}" for own in intervals), "value")
    figures = Panel("Figures", ["figure", *(name or value for name in systems)], lines, first.signature, wide=True)
    tables = (
        _table(table, name, systems[name].scored)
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
                panels.setdefault(table.title, []).append(_table(table, name, findings.scored))
    return [Section(title, own, "Choose an utterance to see the place in it.") for title, own in panels.items()]


def _figure(findings: Findings, result: Result, key: str, system: str) -> Cell:
    if key not in result.ratios:
        return Cell(number_text(result.figures[key]) if key in result.figures else "", numeric=True)
    value, interval = estimate_text(findings, key)
    marked = next((table for table in result.tables if table.marks == key and table.lines), None)
    return Cell(value, interval, numeric=True, link=_link_to_all(marked, system) if marked else None)


def _link_to_all(table: Table, system: str) -> Link:
    places = [place for line in _places(table) for own in line.values() for place in own]
    return replace(Link.to_places(of_system(table.title, system), "all", places, system), is_marked=True)


def _places(table: Table) -> Iterable[LinePlaces]:
    return table.places() if table.places else [{}] * len(table.lines)


def _table(table: Table, system: str, scored: ScoredRows) -> Panel:
    title = of_system(table.title, system)
    most = _MAX_LINES_TO_REVIEW if table.to_review else MAX_LINES
    shown = [dict(zip(table.columns, line, strict=True)) for line in table.lines[:most]]
    columns = [column for column in table.columns if not shown or any(line[column] is not None for line in shown)]
    of_speakers = _speaker_links(scored) if SPEAKER in columns and RECORDING in columns else {}

    def cells(line: _Line, places: LinePlaces) -> list[Cell]:
        texts = {column: measure_cell(table, column, line[column], scored) for column in columns}
        if of_speakers:
            own = of_speakers.get((line[RECORDING], line[SPEAKER]))
            links = {SPEAKER: own} if own else {}
        else:
            links = _links(title, line, texts, places, system)
        numbers = {column for column in columns if column != ROW and isinstance(line[column], int | float)}
        return [Cell(texts[column], numeric=column in numbers, link=links.get(column)) for column in columns]

    lines = list(map(cells, shown, _places(table)))
    cut = len(lines) < len(table.lines)
    note = (
        f"The first {len(lines)} of {plural(len(table.lines), 'line')}. asrscore score --json has all." if cut else ""
    )
    header = ["utterance" if column == ROW else in_words(column) for column in columns]
    if table.plotted:
        return Panel(title, header, lines, "On the dashed line the two are equal.", chart=_chart(shown, *table.plotted))
    return Panel(title, header, lines, note, wide=bool(lines) and (ROW in table.columns or len(header) > 4))


def _links(title: str, line: _Line, texts: Mapping[str, str], places: LinePlaces, system: str) -> dict[str, Link]:
    """A line's links by column. Its first cell leads where its first count does, or else to the row that it names."""
    first = next(iter(texts))
    name = " / ".join(value for value in line.values() if isinstance(value, str))
    links = {
        column: Link.to_places(title, texts[ROW] if column == ROW else f"{name}, {column}", own, system)
        for column, own in places.items()
        if own
    }
    if links:
        return {first: next(iter(links.values())), **links}
    return {ROW: Link(title, texts[ROW], [line[ROW]])} if ROW in line else {}


def _speaker_links(scored: ScoredRows) -> dict[tuple[str, str], Link]:
    """The link to each speaker's turns, by recording and speaker."""
    links = {}
    for recording in recordings_of(scored) if scored.has_words else ():
        for speaker, positions in recording.reference.speakers.items():
            rows = sorted({recording.reference.rows[position] for position in positions})
            if speaker != UNNAMED:
                links[recording.name, speaker] = Link("Turns", f"{recording.name}, {speaker}", rows, speaker=speaker)
    return links


def _chart(lines: Sequence[_Line], x: str, y: str) -> Chart:
    dots = [Dot(line[x], line[y]) for line in lines if line[x] is not None and line[y] is not None]
    return Chart(axis_over(in_words(x), [1], SHARE), axis_over(in_words(y), [1], SHARE), dots, has_diagonal=True)
