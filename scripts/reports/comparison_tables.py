"""The tables of `asrscore compare`."""

from collections.abc import Iterator, Mapping

from asrscore.metrics.analysis.groups import Breakdown, Group
from asrscore.metrics.analysis.ranking import Pair
from asrscore.metrics.results.comparison import Comparison
from asrscore.metrics.statistics.rates import RATES, level_of
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.layout import Table, interval_heading, metric_label, percent, points, span
from asrscore.scripts.reports.score_tables import compared_categories, gap_in_words, group_cautions

# Of the rows that improved and that worsened. JSON has more, for every pair.
_CHANGES = 5


def comparison_tables(comparison: Comparison, systems: Mapping[str, Findings]) -> Iterator[Table]:
    rates = {name: found.shown_rates for name, found in systems.items()}
    metric, baseline = comparison.metric, next(iter(comparison.systems))
    others = [name for name in rates[baseline] if name != metric]
    intervals = {s.name: [span(s.low, s.high)] for s in comparison.ranking if comparison.blocks > 1}
    heading = [interval_heading(comparison.level)] if intervals else []
    header = ["rank", "system", metric_label(metric), *heading, *map(metric_label, others)]
    lines = [
        [
            str(s.rank),
            s.name,
            percent(rates[s.name][metric]),
            *intervals.get(s.name, []),
            *(percent(rates[s.name][n]) for n in others),
        ]
        for s in comparison.ranking
    ]
    yield Table(header, lines, "><".ljust(len(header), ">"))
    for pair in comparison.pairs:
        yield _pair(pair, comparison)
    yield recording_table(comparison)
    yield compared_categories({name: found.categories or [] for name, found in systems.items()})
    for parts in zip(*(found.breakdowns for found in systems.values()), strict=True):
        by_system = dict(zip(systems, parts, strict=True))
        yield _groups(by_system, metric)
        yield Table((), [(name, gap_in_words(part.gap)) for name, part in by_system.items() if part.gap])
    for pair in comparison.pairs:
        if pair.a == baseline:
            yield _changes(pair, metric)
    signatures = [(name, own.signature) for name, own in systems[baseline].measures.items()]
    yield Table((), [*group_cautions(systems[baseline].breakdowns), *provenance(comparison), *signatures])


def _pair(pair: Pair, comparison: Comparison) -> Table:
    metric = metric_label(comparison.metric)
    lines = [["difference", f"{points(pair.difference)} points of {metric}, {pair.a} minus {pair.b}"]]
    if comparison.blocks > 1:
        lines.append([interval_heading(comparison.level), f"{points(pair.low)} to {points(pair.high)}"])
    corrected = f", corrected for {len(comparison.pairs)} pairs" if len(comparison.pairs) > 1 else ""
    lines.append(["p-value", f"{pair.p_value:.3g}{corrected}"])
    return Table((), lines, title=pair.verdict)


def recording_table(comparison: Comparison) -> Table:
    """It has no lines for a single recording, which the ranking shows already."""
    recordings, column = comparison.recordings, comparison.block or "recording"
    lines = [[recording.id, *map(percent, recording.values.values())] for recording in recordings]
    lines.append(["won", *(f"{wins} of {len(recordings)}" for wins in comparison.wins.values())])
    align = "<" + ">" * len(comparison.systems)
    title = f"{metric_label(comparison.metric)} of each {column}"
    return Table([column, *comparison.systems], lines if len(recordings) > 1 else [], align, title)


def _groups(parts: Mapping[str, Breakdown], metric: str) -> Table:
    first = next(iter(parts.values()))
    metric = first.lead(metric)
    values = [{group.label: _estimate(group, metric) for group in part.groups} for part in parts.values()]
    labels = dict.fromkeys(label for own in values for label in own)
    lines = [[label, *(own.get(label, "") for own in values)] for label in labels]
    means = [part.mean_over_groups for part in parts.values()]
    lines.append(["mean over groups", *(percent(mean[metric]) if mean else "" for mean in means)])
    return Table([first.column, *parts], lines, "<" + ">" * len(parts), f"{metric_label(metric)} by {first.column}")


def _estimate(group: Group, metric: str) -> str:
    interval = f" ({span(group.interval.low, group.interval.high)})" if group.interval else ""
    return percent(group.rates[metric]) + interval


def _changes(pair: Pair, metric: str) -> Table:
    lines = [
        [direction, change.id, f"{change.a:,}", f"{change.b:,}"]
        for direction, changes in (("improved", pair.improved), ("worsened", pair.worsened))
        for change in changes[:_CHANGES]
    ]
    counted = f"errors in {level_of(metric)}" if metric in RATES else f"the count behind {metric}"
    title = f"Largest changes from {pair.a} to {pair.b} ({counted})"
    return Table(["change", "utterance", "from", "to"], lines, "<<>>", title)


def provenance(comparison: Comparison) -> Iterator[tuple[str, str]]:
    systems = comparison.systems
    yield "utterances", f"{len(next(iter(systems.values()))):,}"
    for note in dict.fromkeys(note for scores in systems.values() for note in scores.notes):
        owners = [name for name, scores in systems.items() if note in scores.notes]
        yield "note", note if len(owners) == len(systems) else f"{', '.join(owners)}: {note}"
    yield "method", comparison.method
    if comparison.caveat:
        yield "caution", comparison.caveat
    yield "signature", comparison.signature
