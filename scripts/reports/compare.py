"""The report of `asrscore compare`: the files to write, then the tables or JSON to print."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.units import metric_label
from asrscore.metrics.analysis.groups import Breakdown, breakdown, with_intervals
from asrscore.metrics.analysis.matched_systems import matched_systems
from asrscore.metrics.analysis.ranking import Pair
from asrscore.metrics.analysis.recording_turns import in_turns
from asrscore.metrics.analysis.row_selection import without_short_rows
from asrscore.metrics.analysis.summary import leading_metric, row_noun
from asrscore.metrics.analysis.word_errors import as_data, error_categories
from asrscore.metrics.corpus.columns import SYSTEM_COLUMN
from asrscore.metrics.measures.catalog import MEASURES, directions, scale_of
from asrscore.metrics.progress import stage
from asrscore.metrics.results.comparison import Comparison, compare_counts, units_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import Interval
from asrscore.metrics.statistics.rates import RATES
from asrscore.scripts.reports import wording
from asrscore.scripts.reports.exports import write_errors, write_per_utterance_of_systems, write_suspects
from asrscore.scripts.reports.findings import Findings, counts_of_rates, draw_intervals, wants_categories
from asrscore.scripts.reports.gate import comparison_failures, exit_status
from asrscore.scripts.reports.layout import (
    Table,
    interval_heading,
    number_text,
    print_json,
    print_report,
)
from asrscore.scripts.reports.options import AnalysisOptions, ReportOptions
from asrscore.scripts.reports.trade_off import CAUTION, trade_off_of

# How many of the rows that improved, and of those that worsened, are shown. JSON has more, and for every pair.
_CHANGES = 5
# A lead in another figure is not worth a word if it saves less than this share of the other system's errors.
_HAIR = 0.05


def show_comparison(systems: Mapping[str, ScoredRows], options: ReportOptions) -> int:
    """Reports on the systems, of which the first is the baseline, and returns the exit status."""
    analysis = options.analysis
    stage("scoring")
    systems = _matched(systems, analysis)
    lead = analysis.metric or leading_metric(next(iter(systems.values())))
    categorize = wants_categories(list(systems.values()), options.categories)
    results = {name: _gather(scored, lead, analysis, categorize) for name, scored in systems.items()}
    stage("testing the differences")
    comparison = compare_counts(
        {name: findings.scored for name, findings in results.items()},
        {name: findings.counts[lead] for name, findings in results.items()},
        analysis.resampling,
    )
    pairs = (replace(pair, verdict=pair.verdict + _reversal(pair, results, analysis)) for pair in comparison.pairs)
    comparison = replace(comparison, pairs=tuple(pairs))
    failures = comparison_failures(comparison, results, options)
    stage("writing the report")
    _write_files(comparison, results, options)
    if options.style == "json":
        for label, text in wording.comparison_facts(comparison):
            if label in (wording.HINT, "caution"):  # The tables show these in lines of their own.
                warn(text)
        print_json(_as_dict(comparison, results))
    else:
        print_report(_tables(comparison, results), markdown=options.style == "markdown")
    return exit_status(failures)


def _matched(systems: Mapping[str, ScoredRows], analysis: AnalysisOptions) -> dict[str, ScoredRows]:
    """The systems with the same rows in the same order. For --min-words, the baseline's lengths decide."""
    matched = matched_systems({name: analysis.with_columns(scored) for name, scored in systems.items()})
    if not analysis.min_words:
        return matched
    first = next(iter(matched.values()))
    return {name: without_short_rows(scored, analysis.min_words, first) for name, scored in matched.items()}


def _gather(scored: ScoredRows, lead: str, analysis: AnalysisOptions, categorize: bool) -> Findings:
    """One system's findings. Its groups need only the leading rate, whose interval comes with the comparison."""
    measures = analysis.measure_results(scored)
    scored = analysis.with_notes(scored, measures)
    stage("scoring")
    for name, measure in measures.items():
        if not measure.ratios:
            raise InputError(f"{name} is not made of counts, so it cannot be compared. asrscore score gives it.")
    counts = counts_of_rates(scored, lead, measures, ("wer", "cer"), analysis.rates)
    breakdowns = [breakdown(scored, column, [counts[lead]]) for column in analysis.by]
    stage("drawing intervals")
    breakdowns = [with_intervals(part, scored, counts[lead], analysis.resampling) for part in breakdowns]
    intervals, _ = draw_intervals(counts.values() if measures else (), scored, analysis.resampling)
    stage("finding categories")
    return Findings(
        scored,
        counts,
        intervals=intervals,
        measures=measures,
        minor_figures=analysis.minor_figures(measures),
        breakdowns=breakdowns,
        categories=error_categories(scored) if categorize else None,
    )


def _reversal(pair: Pair, systems: Mapping[str, Findings], analysis: AnalysisOptions) -> str:
    """What follows a verdict: where the other figures that were asked for favour a system that the verdict does not."""
    ranked = sorted((pair.a, pair.b), key=lambda name: systems[name].counts[systems[name].lead].error_share)
    has_leader = pair.better is not None or pair.plainly_worse is not None or pair.low > 0 or pair.high < 0
    sentences = []
    for name, other in [ranked[::-1]] if has_leader else [ranked[::-1], ranked]:
        if leads := list(_leads(systems[name], systems[other], analysis)):
            sentences.append(f"{name} is ahead {' and '.join(leads)}")
    return f". But {', while '.join(sentences)}" if sentences else ""


def _leads(own: Findings, other: Findings, analysis: AnalysisOptions) -> Iterator[str]:
    """The figures, apart from the leading one, in which a system is ahead by more than a hair."""
    usual = [leading_metric(own.scored)] if own.scored.has_words else []
    headlines = [key for name, result in own.measures.items() for key in MEASURES[name].headline or result.values]
    figures, others = (findings.measure_figures() | findings.rates for findings in (own, other))
    higher_is_better = directions()
    for key in dict.fromkeys([*usual, *analysis.rates, *headlines]):
        value, against = figures.get(key), others.get(key)
        if key == own.lead or value is None or against is None or key not in higher_is_better:
            continue
        errors, other_errors = (1 - figure if higher_is_better[key] else figure for figure in (value, against))
        if other_errors - errors > _HAIR * abs(other_errors):
            text = scale_of(key).text if key in own.rates else number_text
            yield f"in {metric_label(key, own.scored.units)} ({text(value)} against {text(against)})"


def _write_files(comparison: Comparison, systems: Mapping[str, Findings], options: ReportOptions) -> None:
    if options.per_utterance:
        turns = {name: in_turns(findings.scored) for name, findings in systems.items()}
        write_per_utterance_of_systems(turns, options.per_utterance)
    if options.errors:
        scored = {name: findings.scored for name, findings in systems.items()}
        write_errors(scored, SYSTEM_COLUMN, options.analysis.critical_words, options.errors)
    if options.suspect_references:
        write_suspects(comparison.suspect_references(), options.suspect_references)
    if options.html:
        from asrscore.scripts.reports.html.page import write_comparison  # Jinja2 would slow every start.

        write_comparison(comparison, systems, options.html)


def _as_dict(comparison: Comparison, systems: Mapping[str, Findings]) -> dict[str, Any]:
    """`Comparison.to_dict`, with each system's further findings."""
    result = comparison.to_dict()
    for name, findings in systems.items():
        figures = result["systems"][name]
        figures |= findings.rates
        if findings.measures:
            figures |= findings.measure_figures()
            figures["measures"] = findings.measure_dicts()
            figures["intervals"] = findings.interval_dicts()
        if findings.categories:
            figures |= as_data(findings.categories)
        if findings.breakdowns:
            figures["by"] = findings.breakdown_dicts()
    if trade_off := trade_off_of(systems):
        result["trade_off"] = trade_off.to_dict()
    return result


def _tables(comparison: Comparison, systems: Mapping[str, Findings]) -> Iterator[Table]:
    baseline_name, baseline = next(iter(systems.items()))
    units = units_of(comparison)
    facts = list(wording.comparison_facts(comparison))
    yield _ranking_table(comparison, systems)
    yield Table((), [fact for fact in facts if fact[0] == wording.HINT])
    for pair in comparison.pairs:
        yield _verdict_table(pair, comparison)
    yield _statistics_table(comparison, systems)
    yield from _trade_off_tables(systems, units)
    yield wording.recording_table(comparison, units)
    for name, findings in systems.items():
        yield from wording.review_blocks(findings, name)
    yield _category_table(systems)
    for parts in zip(*(findings.breakdowns for findings in systems.values()), strict=True):
        by_system = dict(zip(systems, parts, strict=True))
        yield _group_table(by_system, comparison.metric, units)
        gaps = [(name, wording.gap_in_words(part.gap, units)) for name, part in by_system.items() if part.gap]
        yield Table((), gaps)
    for pair in comparison.pairs:
        if pair.a == baseline_name:
            yield _change_table(pair, baseline)
    signatures = [(name, measure.signature) for name, measure in baseline.measures.items()]
    below = [fact for fact in facts if fact[0] != wording.HINT]
    yield Table((), [*wording.group_cautions(baseline.breakdowns), *below, *signatures])


def _ranking_table(comparison: Comparison, systems: Mapping[str, Findings]) -> Table:
    metric = comparison.metric
    baseline = next(iter(systems.values()))
    others = baseline.ranked_rates
    heading = [interval_heading(comparison.level)] if comparison.blocks > 1 else []
    lines = []
    for standing in comparison.ranking:
        lead, *rest = (scale_of(name).text(systems[standing.name].rates[name]) for name in (metric, *others))
        interval = [scale_of(metric).span(standing.low, standing.high)] if heading else []
        figures = map(number_text, systems[standing.name].review_figures.values())
        lines.append([str(standing.rank), standing.name, lead, *interval, *rest, *figures])
    lead, *rest = (metric_label(name, units_of(comparison)) for name in (metric, *others))
    return Table(["rank", "system", lead, *heading, *rest, *baseline.review_figures], lines, "><")


def _statistics_table(comparison: Comparison, systems: Mapping[str, Findings]) -> Table:
    ranked = {standing.name: systems[standing.name] for standing in comparison.ranking}
    lines = [
        [
            metric_label(name, units_of(comparison)),
            *(_estimate(name, own.rates.get(name), own.intervals.get(name)) for own in ranked.values()),
        ]
        for name in next(iter(ranked.values())).statistics
    ]
    heading = f"figure ({interval_heading(comparison.level)})" if comparison.blocks > 1 else "figure"
    return Table([heading, *ranked], lines, "<")


def _trade_off_tables(systems: Mapping[str, Findings], units: str) -> Iterator[Table]:
    if not (trade_off := trade_off_of(systems)):
        return
    keys = trade_off.rate, trade_off.latency
    rate, latency = (metric_label(key, units) for key in keys)
    lines = [
        [name, *(scale_of(key).text(systems[name].rates[key]) for key in keys), trade_off.verdict(name)]
        for name in trade_off.beaten_by
    ]
    yield Table(["system", rate, latency, "standing"], lines, "<>><", f"{rate} against latency. {CAUTION}")


def _verdict_table(pair: Pair, comparison: Comparison) -> Table:
    metric = metric_label(comparison.metric, units_of(comparison))
    scale = scale_of(comparison.metric)
    lines = [["difference", f"{scale.gap(pair.difference)} {scale.steps} of {metric}, {pair.a} minus {pair.b}"]]
    if comparison.blocks > 1:
        lines.append([interval_heading(comparison.level), f"{scale.gap(pair.low)} to {scale.gap(pair.high)}"])
    corrected = f", corrected for {len(comparison.pairs)} pairs" if len(comparison.pairs) > 1 else ""
    lines.append(["p-value", f"{pair.p_value:.3g}{corrected}"])
    return Table((), lines, title=pair.verdict)


def _category_table(systems: Mapping[str, Findings]) -> Table:
    lines = []
    for category in zip(*(findings.categories or [] for findings in systems.values()), strict=True):
        if any(of_system.errors for of_system in category):
            counts = (f"{of_system.errors:,} ({of_system.share:.0%})" for of_system in category)
            lines.append([category[0].name, *counts, wording.examples_in_words(category)])
    return Table(["category", *systems, "commonest"], lines, f"<{'>' * len(systems)}<", wording.CATEGORY_TITLE)


def _group_table(parts: Mapping[str, Breakdown], metric: str, units: str) -> Table:
    first = next(iter(parts.values()))
    metric = first.lead(metric)
    columns = [
        {group.label: _estimate(metric, group.rates[metric], group.interval) for group in part.groups}
        for part in parts.values()
    ]
    labels = dict.fromkeys(label for column in columns for label in column)
    lines = [[label, *(column.get(label, "") for column in columns)] for label in labels]
    means = [part.mean_over_groups for part in parts.values()]
    lines.append(["mean over groups", *(scale_of(metric).text(mean[metric]) if mean else "" for mean in means)])
    return Table([first.column, *parts], lines, "<", f"{metric_label(metric, units)} by {first.column}")


def _estimate(metric: str, value: float | None, interval: Interval | None) -> str:
    scale = scale_of(metric)
    return scale.text(value) + (f" ({scale.span(interval.low, interval.high)})" if interval else "")


def _change_table(pair: Pair, baseline: Findings) -> Table:
    lines = [
        [direction, change.id, number_text(change.a), number_text(change.b)]
        for direction, changes in (("improved", pair.improved), ("worsened", pair.worsened))
        for change in changes[:_CHANGES]
    ]
    metric = baseline.lead
    if metric in RATES:
        counted = f"errors in {baseline.level_label}"
    else:
        counted = metric if metric in baseline.statistics else f"the count behind {metric}"
    title = f"Largest changes from {pair.a} to {pair.b} ({counted})"
    return Table(["change", row_noun(baseline.scored), "from", "to"], lines, "<<>>", title)
