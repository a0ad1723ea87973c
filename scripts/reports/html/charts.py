"""Where the errors are: by kind, group, length and utterance. Each system has a column."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from asrscore.metrics.analysis.groups import Group, crossed_columns, row_breakdown
from asrscore.metrics.analysis.spread import rows_by_error, rows_by_rate
from asrscore.metrics.statistics.rates import RateCounts, level_of
from asrscore.metrics.transcripts.column_names import bare_name
from asrscore.metrics.transcripts.seconds import read_durations
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.names import short_name
from asrscore.scripts.reports.html.parts import MAX_LINES, Cell, Link, Panel, Plot, Section, of_system, place, plural
from asrscore.scripts.reports.layout import percent
from asrscore.scripts.reports.score_tables import gap_in_words

_BANDED = ("length", "duration")
# A column that nobody asked for is charted if it has few values. So many such columns at most.
_FEW_VALUES = 20
_MAX_COLUMNS = 8


def error_section(systems: Mapping[str, Findings], rate: str) -> Section:
    """`rate` is "wer" or "cer": the one whose units the page shows."""
    panels = [_kinds(systems, level_of(rate)), _spread(systems, rate), *_groups(systems)]
    return Section(
        "Errors", panels, "Choose an underlined name or figure to see its places, and a column's heading to sort."
    )


def _kinds(systems: Mapping[str, Findings], level: str) -> Panel:
    counts = {name: getattr(found.scored, level).to_dict() for name, found in systems.items()}
    rows = {name: rows_by_error(found.scored, level) for name, found in systems.items()}
    return Panel(
        "Error types",
        ["type", *(name or level for name in systems)],
        list(_counted_lines("Error type", counts, rows, are_kinds=True)),
        f"Substitutions are wrong {level}, deletions missing and insertions extra.",
        wide=len(systems) > 2,
    )


def _spread(systems: Mapping[str, Findings], rate: str) -> Panel:
    rows = {name: rows_by_rate(found.scored, rate) for name, found in systems.items()}
    counts = {name: {band: len(members) for band, members in bands.items()} for name, bands in rows.items()}
    return Panel(
        "Spread per utterance",
        [short_name(rate), *(name or "utterances" for name in systems)],
        list(_counted_lines(f"{short_name(rate)} of the utterance", counts, rows)),
        wide=len(systems) > 2,
    )


def _counted_lines(
    topic: str,
    counts: Mapping[str, Mapping[str, int]],
    rows: Mapping[str, Mapping[str, list[int]]],
    are_kinds: bool = False,
) -> Iterator[list[Cell]]:
    labels = next(iter(rows.values()))
    top = max(own[label] for own in counts.values() for label in labels)
    for label in labels:
        kind = label if are_kinds else ""
        anywhere = sorted({row for own in rows.values() for row in own[label]})
        shared = Link(topic, label, anywhere, kind=kind) if anywhere else None
        line = [Cell(label, link=shared)]
        for name, own in counts.items():
            is_own = name and own[label]
            link = Link(of_system(topic, name), label, rows[name][label], kind=kind, system=name) if is_own else None
            line.append(Cell(f"{own[label]:,}", numeric=True, link=link, plot=Plot(place(own[label], top))))
        yield line


def _groups(systems: Mapping[str, Findings]) -> Iterator[Panel]:
    first = next(iter(systems.values()))
    asked = [part.column for part in first.breakdowns]
    usual = [name for name, values in first.scored.metadata.items() if _is_grouping(name, values)][:_MAX_COLUMNS]
    usual = [name for name in usual if name not in map(first.scored.column_name, asked)]
    without_lead = {part.column for part in first.breakdowns if part.lead(first.lead) != first.lead}
    for column in dict.fromkeys([*asked, "length", *usual]):
        if column in without_lead:
            continue
        panel = _group_chart(systems, column)
        if column in asked or len(panel.lines) > 1:
            yield panel


def _is_grouping(name: str, values: list[Any]) -> bool:
    if name == "audio" or not all(isinstance(value, str | int | float | None) for value in values):
        return False
    if bare_name(name) == "duration" and str in map(type, read_durations(values)):  # Only --by may fail on these.
        return False
    return name in ("speaker", "duration") or len(set(values)) <= min(_FEW_VALUES, len(values) // 2)


def _group_chart(systems: Mapping[str, Findings], column: str) -> Panel:
    metrics = {name: _leading(found) for name, found in systems.items()}
    groups = {name: _groups_of(found, column, metrics[name]) for name, found in systems.items()}
    lead, worst_first = next((own.name, 1 if own.higher_is_better else -1) for own in metrics.values())
    # With alternative references, a row's length, and so the bands, can differ by system.
    members = {label: group for own in groups.values() for label, group in own.items()}
    labels = list(members)

    def rates_of(label: str) -> list[float]:
        rates = (own[label].rates[lead] for own in groups.values() if label in own)
        return [rate for rate in rates if rate is not None]

    if bare_name(column) not in _BANDED:
        labels.sort(key=lambda label: min((worst_first * rate for rate in rates_of(label)), default=math.inf))
    shown = labels[:MAX_LINES]
    turns = next((part.turns for found in systems.values() for part in found.breakdowns if part.column == column), None)
    pooled = {name: own.value for name, own in metrics.items()}
    top = max([*(rate for label in shown for rate in rates_of(label)), *pooled.values()])

    def bar(name: str, label: str) -> Cell:
        if label not in groups[name]:
            return Cell("")
        value = groups[name][label].rates[lead]
        plot = None if value is None else Plot(place(value, top), rule=place(pooled[name], top))
        return Cell(percent(value), numeric=True, plot=plot)

    def speaker(group: Group) -> str:
        is_of_speakers = turns and group.turns and "speaker" in crossed_columns(column)
        return str(turns.metadata["speaker"][group.members[0]] or "") if turns and is_of_speakers else ""

    lines = [
        [
            Cell(label, link=Link(column, label, members[label].rows, speaker=speaker(members[label]))),
            Cell(f"{len(members[label].members):,}", numeric=True),
            *(bar(name, label) for name in systems),
        ]
        for label in shown
    ]
    note = f"{plural(len(labels), 'group')}. The upright line is the rate of all utterances."
    if len(shown) < len(labels):
        note += f" Only the worst {len(shown)} are shown."
    for name, found in systems.items():
        gaps = (part.gap for part in found.breakdowns if part.column == column and part.gap)
        note += "".join(f" {of_system('Gap', name)}{',' if name else ':'} {gap_in_words(gap)}." for gap in gaps)
    header = [column, "turns" if turns else "utterances", *(name or short_name(lead) for name in systems)]
    return Panel(f"{short_name(lead)} by {column}", header, lines, note, wide=len(systems) > 1)


def _leading(found: Findings) -> RateCounts:
    further = {name: counts for result in found.measures.values() for name, counts in result.rate_counts().items()}
    return further.get(found.lead) or found.scored.rate_counts(found.lead)


def _groups_of(found: Findings, column: str, metric: RateCounts) -> dict[str, Group]:
    asked = next((part for part in found.breakdowns if part.column == column), None)
    return {group.label: group for group in (asked or row_breakdown(found.scored, column, [metric])).groups}
