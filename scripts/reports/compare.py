"""Prints and writes a comparison of systems, and gives the command's exit status."""

from collections.abc import Mapping

from asrscore.errors import InputError, warn
from asrscore.metrics.analysis.groups import breakdown, with_intervals
from asrscore.metrics.analysis.matched_systems import matched_systems
from asrscore.metrics.analysis.recording_turns import in_turns
from asrscore.metrics.analysis.row_selection import without_short_rows
from asrscore.metrics.analysis.summary import leading_metric
from asrscore.metrics.analysis.word_errors import as_data, error_categories
from asrscore.metrics.measures.result import Result
from asrscore.metrics.progress import stage
from asrscore.metrics.results.comparison import Comparison, compare_counts
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import RATES, RateCounts
from asrscore.scripts.reports.comparison_tables import comparison_tables
from asrscore.scripts.reports.exports import write_per_utterance_of_systems, write_suspects
from asrscore.scripts.reports.findings import Findings, wants_categories
from asrscore.scripts.reports.gate import comparison_failures, exit_status
from asrscore.scripts.reports.layout import print_json, render
from asrscore.scripts.reports.options import AnalysisOptions, ReportOptions


def show_comparison(systems: Mapping[str, ScoredRows], options: ReportOptions) -> int:
    analysis = options.analysis
    stage("scoring")
    systems = _matched(systems, analysis)
    lead = analysis.metric or leading_metric(next(iter(systems.values())))
    found = {}
    leading = {}
    is_categorized = wants_categories(list(systems.values()), options.categories)
    for name, scored in systems.items():
        measures = analysis.measure_results(scored)
        scored = systems[name] = analysis.with_notes(scored, measures)
        stage("scoring")
        metrics = _metrics(scored, measures, lead, analysis)
        leading[name] = metrics[lead]
        parts = [breakdown(scored, column, [metrics[lead]]) for column in analysis.by]
        stage("drawing intervals")
        parts = [with_intervals(part, scored, metrics[lead], analysis.resampling) for part in parts]
        stage("finding categories")
        found[name] = Findings(
            scored,
            rates={rate: metric.known_value for rate, metric in ({lead: metrics[lead]} | metrics).items()},
            measures=measures,
            breakdowns=parts,
            minor=analysis.minor_figures(measures),
            categories=error_categories(scored) if is_categorized else None,
        )
    stage("testing the differences")
    comparison = compare_counts(systems, leading, analysis.resampling)
    failures = comparison_failures(comparison, found, options)
    stage("writing the report")
    _write_files(comparison, found, options)
    if options.style == "json":
        if comparison.caveat:  # A table has a line for it.
            warn(comparison.caveat)
        result = comparison.to_dict()
        for name, figures in result["systems"].items():
            figures |= found[name].rates
            if found[name].measures:
                figures |= found[name].measure_figures()
                figures["measures"] = found[name].measure_dicts()
            if categories := found[name].categories:
                figures |= as_data(categories)
            if analysis.by:
                figures["by"] = {part.column: part.to_dict() for part in found[name].breakdowns}
        print_json(result)
    else:
        stage(None)
        print(render(comparison_tables(comparison, found), markdown=options.style == "markdown"))
    return exit_status(failures)


def _write_files(comparison: Comparison, found: Mapping[str, Findings], options: ReportOptions) -> None:
    if options.per_utterance:
        turns = {name: in_turns(own.scored) for name, own in found.items()}
        write_per_utterance_of_systems(turns, options.per_utterance)
    if options.suspect_references:
        write_suspects(comparison.suspect_references(), options.suspect_references)
    if options.html:
        from asrscore.scripts.reports.html.page import write_comparison  # Jinja2 would slow every start.

        write_comparison(comparison, found, options.html)


def _matched(systems: Mapping[str, ScoredRows], analysis: AnalysisOptions) -> dict[str, ScoredRows]:
    matched = matched_systems({name: analysis.with_columns(scored) for name, scored in systems.items()})
    if not analysis.min_words:
        return matched
    first = next(iter(matched.values()))
    return {name: without_short_rows(scored, analysis.min_words, first) for name, scored in matched.items()}


def _metrics(
    scored: ScoredRows, measures: dict[str, Result], lead: str, analysis: AnalysisOptions
) -> dict[str, RateCounts]:
    """The rates to show beside the leading one."""
    metrics = {name: scored.rate_counts(name) for name in (lead, "wer", "cer", *analysis.rates) if name in RATES}
    for name, measure in measures.items():
        if not measure.ratios:
            raise InputError(f"{name} is not made of counts, so it cannot be compared. asrscore score gives it.")
        metrics |= measure.rate_counts()
    return metrics
