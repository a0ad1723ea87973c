"""The sections that compare systems (ranking, changed utterances, suspect references), and the overview of splits."""

from collections.abc import Iterator, Mapping

from asrscore.metrics.analysis.ranking import Pair
from asrscore.metrics.analysis.suspects import CAUTION, Suspect
from asrscore.metrics.measures.catalog import scale_of
from asrscore.metrics.results.comparison import Comparison, units_of
from asrscore.metrics.scoring.positions import Place
from asrscore.metrics.scoring.scored_rows import row_name
from asrscore.metrics.statistics.blocks import rows_by_value
from asrscore.metrics.statistics.rates import RATES, Scale
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.charts import Bounds, Chart, Dot, axis_over
from asrscore.scripts.reports.html.parts import Cell, Link, Panel, Plot, Section, meaning, place, plural, short_name
from asrscore.scripts.reports.layout import interval_heading, number_text
from asrscore.scripts.reports.trade_off import CAUTION as BY_VALUES_ALONE
from asrscore.scripts.reports.trade_off import trade_off_of
from asrscore.scripts.reports.wording import estimate_text, recording_table

_SUSPECTS_TITLE = "Suspect references"
_MAX_SUSPECTS = 25


def ranking_section(comparison: Comparison, systems: Mapping[str, Findings]) -> Section:
    bounds = {
        own.name: (own.low, own.high) if comparison.blocks > 1 else (own.value, own.value) for own in comparison.ranking
    }
    top = max(high for _, high in bounds.values())
    others = next(iter(systems.values())).ranked_rates
    lines = [
        [
            Cell(f"{standing.rank}. {standing.name}"),
            _estimate(standing.value, *bounds[standing.name], top, scale_of(comparison.metric)),
            *(Cell(scale_of(name).text(systems[standing.name].rates[name]), numeric=True) for name in others),
            *(Cell(number_text(value), numeric=True) for value in systems[standing.name].review_figures.values()),
        ]
        for standing in comparison.ranking
    ]
    rates = [comparison.metric, *others, *next(iter(systems.values())).review_figures]
    units = units_of(comparison)
    lead, *rest = (short_name(rate, units) for rate in rates)
    header = ["system", lead + _with_interval(comparison), *rest]
    ranking = Panel("Ranking", header, lines, _legend(rates, units), wide=True)
    panels = [ranking, _verdicts(comparison), *_trade_off(systems, units), *_recordings(comparison, systems)]
    return Section("Ranking", panels)


def _estimate(value: float, low: float, high: float, top: float, scale: Scale) -> Cell:
    """A rate as a dot within its interval, or as a bar if the interval has no width. The axis ends at `top`."""
    if low == high:
        return Cell(scale.text(value), numeric=True, plot=Plot(place(value, top)))
    plot = Plot(place(value, top), (place(low, top), place(high, top)))
    return Cell(scale.text(value), scale.span(low, high), numeric=True, plot=plot)


def _with_interval(comparison: Comparison) -> str:
    return "" if comparison.blocks == 1 else f", with its {interval_heading(comparison.level)}"


def _legend(rates: list[str], units: str) -> str:
    """A line that says what each of these rates means."""
    return " ".join(f"{short_name(rate, units)}: {meaning(rate, units).line}" for rate in rates if meaning(rate).line)


def _verdicts(comparison: Comparison) -> Panel:
    reach = max(abs(value) for pair in comparison.pairs for value in (pair.difference, pair.low, pair.high)) or 1
    scale = scale_of(comparison.metric)
    lines = [
        [
            Cell(pair.verdict, f"{pair.a} minus {pair.b}"),
            _difference(pair, reach, scale)
            if comparison.blocks > 1
            else Cell(scale.gap(pair.difference), numeric=True),
            Cell(f"{pair.p_value:.3g}", numeric=True),
        ]
        for pair in comparison.pairs
    ]
    header = ["verdict", f"difference in {scale.steps}{_with_interval(comparison)}", "p-value"]
    corrected = f" The p-values are corrected for {len(lines)} pairs; the intervals are not." if len(lines) > 1 else ""
    note = "" if comparison.blocks == 1 else "The upright line is no difference."
    return Panel("Is the difference real?", header, lines, (note + corrected).strip(), wide=True)


def _difference(pair: Pair, reach: float, scale: Scale) -> Cell:
    middle, left, right = (place(value, reach, -reach) for value in (pair.difference, pair.low, pair.high))
    plot = Plot(middle, (left, right), rule=0.5)
    return Cell(scale.gap(pair.difference), f"{scale.gap(pair.low)} to {scale.gap(pair.high)}", numeric=True, plot=plot)


def _trade_off(systems: Mapping[str, Findings], units: str) -> Iterator[Panel]:
    if not (trade_off := trade_off_of(systems)):
        return
    keys = trade_off.latency, trade_off.rate
    dots, lines = [], []
    for name, others in trade_off.beaten_by.items():
        own = systems[name]
        x, y = (own.counts[key].value for key in keys)
        dots.append(Dot(x, y, name, _bounds(own, keys[0]), _bounds(own, keys[1]), is_filled=not others))
        figures = (Cell(value, interval, numeric=True) for value, interval in (estimate_text(own, key) for key in keys))
        lines.append([Cell(name), *figures, Cell(trade_off.verdict(name))])
    latency, rate = (short_name(key, units) for key in keys)
    across = axis_over(latency, [x for dot in dots for x in (dot.x, *(dot.across or ()))], scale_of(keys[0]))
    upward = axis_over(rate, [y for dot in dots for y in (dot.y, *(dot.upward or ()))], scale_of(keys[1]))
    note = f"Lower left is better. A filled dot marks a system that no other beats on both. {BY_VALUES_ALONE}"
    header = ["system", latency, rate, "standing"]
    yield Panel(f"{rate} against latency", header, lines, note, wide=True, chart=Chart(across, upward, dots))


def _bounds(findings: Findings, key: str) -> Bounds | None:
    interval = findings.intervals.get(key)
    return (interval.low, interval.high) if interval else None


def _recordings(comparison: Comparison, systems: Mapping[str, Findings]) -> Iterator[Panel]:
    """The rates on each recording. The best system comes first, where a narrow screen still shows it."""
    table = recording_table(comparison, units_of(comparison))
    if not table.lines:
        return
    ranked = [standing.name for standing in comparison.ranking]
    rows = _rows_by_recording(comparison.block, systems)
    column = table.header[0]
    if not next(iter(systems.values())).scored.has_words:  # The page has no utterances to lead to.
        rows = {}

    def cells(label: str, *texts: str, link: Link | None = None) -> list[Cell]:
        by_system = dict(zip(comparison.systems, texts, strict=True))
        return [Cell(label, link=link), *(Cell(by_system[name], numeric=True) for name in ranked)]

    *recordings, wins = table.lines
    lines = [
        cells(*line, link=Link(column, line[0], rows[line[0]]) if line[0] in rows else None) for line in recordings
    ]
    title = f"{short_name(comparison.metric, units_of(comparison))} of each {column}"
    yield Panel(title, [column, *ranked], lines, wide=True, total=cells(*wins))


def _rows_by_recording(block: str | None, systems: Mapping[str, Findings]) -> dict[str, list[int]]:
    scored = next(iter(systems.values())).scored
    names = scored.metadata[block] if block else [row_name(scored, row) for row in range(len(scored))]
    return {str(name): rows for name, rows in rows_by_value(names, block or "id").items()}


def change_section(comparison: Comparison) -> Section:
    baseline = next(iter(comparison.systems))
    panels = [panel for pair in comparison.pairs if pair.a == baseline for panel in _changes(pair)]
    counted = "errors" if comparison.metric in RATES else f"count behind “{meaning(comparison.metric).title}”"
    return Section("Changes", panels, f"The utterances whose {counted} changed most from the first system, {baseline}.")


def _changes(pair: Pair) -> Iterator[Panel]:
    for title, changes in ((f"Improved in {pair.b}", pair.improved), (f"Worsened in {pair.b}", pair.worsened)):
        lines = [
            [
                Cell(change.id, link=Link(title, change.id, [change.row])),
                *(Cell(number_text(count), numeric=True) for count in (change.a, change.b)),
            ]
            for change in changes
        ]
        yield Panel(title, ["utterance", "from", "to"], lines)


def suspect_section(comparison: Comparison) -> Section:
    suspects = comparison.suspect_references()
    lines = [_suspect_line(suspect, len(comparison.systems)) for suspect in suspects[:_MAX_SUSPECTS]]
    header = ["utterance", "reference", "likely correction", "systems agreeing"]
    note = ""
    if len(lines) < len(suspects):
        places = plural(len(suspects), "place")
        note = f"The first {len(lines)} of {places}. asrscore compare --suspect-references writes all."
    intro = f"Where systems agree against the reference, it may be wrong. {CAUTION}"
    return Section(_SUSPECTS_TITLE, [Panel("Likeliest first", header, lines, note, wide=True)], intro)


def _suspect_line(suspect: Suspect, systems: int) -> list[Cell]:
    name = str(suspect.id)
    link = Link.to_places(_SUSPECTS_TITLE, name, [Place(suspect.row, suspect.reference_span)])
    return [
        Cell(name, _who_and_when(suspect), link=link),
        Cell(suspect.context),
        Cell(suspect.correction, "" if suspect.correction else "leave out"),
        Cell(f"{suspect.agreeing} of {systems}", numeric=True),
    ]


def _who_and_when(suspect: Suspect) -> str:
    clock = None if suspect.time is None else "{}:{:02}".format(*divmod(int(suspect.time), 60))
    speaker = suspect.speaker and f"speaker {suspect.speaker}"
    return ", ".join(filter(None, [speaker, clock]))


def split_overview(splits: Mapping[str, Findings]) -> Panel:
    first = next(iter(splits.values()))
    lead, *others = (name for name in first.rates if name in RATES or name == first.lead)
    intervals = {split: findings.intervals[lead] for split, findings in splits.items() if lead in findings.intervals}
    top = max(
        [*(findings.rates[lead] or 0.0 for findings in splits.values()), *(own.high for own in intervals.values())]
    )

    scale = scale_of(lead)

    def estimate(split: str, value: float | None) -> Cell:
        if value is None:
            return Cell(scale.text(value), numeric=True)
        if own := intervals.get(split):
            return _estimate(value, own.low, own.high, top, scale)
        return _estimate(value, value, value, top, scale)

    lines = [
        [
            Cell(split),
            Cell(f"{len(findings.scored):,}", numeric=True),
            estimate(split, findings.rates[lead]),
            *(Cell(scale_of(name).text(findings.rates[name]), numeric=True) for name in others),
        ]
        for split, findings in splits.items()
    ]
    level = next((f", with its {interval_heading(own.level)}" for own in intervals.values()), "")
    name, *names = (short_name(rate, first.scored.units) for rate in (lead, *others))
    header = ["split", "utterances", name + level, *names]
    return Panel("All splits", header, lines, wide=True)
