"""What several reports say in the same words: those of `score` and `compare`, as text and as a page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from asrscore.metrics.alignment.units import metric_label, reworded
from asrscore.metrics.analysis.confusions import Confusion
from asrscore.metrics.analysis.groups import Breakdown, Gap
from asrscore.metrics.analysis.summary import english_band, is_accented, leading_metric, row_noun, totals, word_accuracy
from asrscore.metrics.analysis.word_errors import Category
from asrscore.metrics.measures import result
from asrscore.metrics.measures.catalog import scale_of
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.scoring.formatting import formatting_in
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.layout import Table, interval_heading, number_text, percent

if TYPE_CHECKING:  # `score` starts sooner without the code that compares systems.
    from asrscore.metrics.results.comparison import Comparison

# A label and a statement, as in ("utterances", "2,620").
Fact = tuple[str, str]

# The label of the line on formatting, which a text report puts right below the rates.
HINT = "hint"
CATEGORY_TITLE = "Word errors by category"
# A category shows this many examples, with each word cut to this many letters.
_EXAMPLES = 3
EXAMPLE_LETTERS = 20


def score_facts(findings: Findings) -> list[Fact]:
    """The lines below a score: how to read it, and how it was computed."""
    scored = findings.scored
    interpretation = ((label, reworded(text, scored.units)) for label, text in _interpretation(scored))
    return [*formatting_facts({"": scored}), *interpretation, *provenance(findings)]


def formatting_facts(results: Mapping[str, ScoredRows], are_ranked: bool = False) -> list[Fact]:
    """A line on how much of the errors is formatting, if the results need a normalizer and the user named none."""
    found = sorted(
        (formatting, name)
        for name, scored in results.items()
        if not scored.scorer_of(0).has_chosen_normalizer and (formatting := formatting_in(scored))
    )
    if not found:
        return []
    most, name = found[-1]
    errors = f"{most.level.removesuffix('s')} errors" + (f" of {name}" if len(results) > 1 else "")
    text = f"About {most.share:.0%} of the {errors} are formatting: case, punctuation, tags, or digits against words."
    if len(found) > 1:
        least, name = found[0]
        text += f" So are {least.share:.0%} of those of {name}."
    if are_ranked:
        text += " This can decide the ranking."
    return [(HINT, f"{text} To leave formatting out, add --normalizer with your language, as in --normalizer en.")]


def _interpretation(scored: ScoredRows) -> Iterator[Fact]:
    if not scored.has_words:
        yield "recordings", f"{len(scored):,}, without words"
        return
    figures = totals(scored)
    yield f"{row_noun(scored)}s", f"{len(scored):,}, of which {percent(figures['ser'])} have a word error (SER)"
    accuracies = {"CER": 1 - figures["cer"] if leading_metric(scored) == "cer" else None, "WER": word_accuracy(scored)}
    # With more errors than words, or no words, there is no share of them that was right.
    shown = [f"{percent(share)} (1 - {rate})" for rate, share in accuracies.items() if share is not None and share >= 0]
    if shown:
        yield "accuracy", ", ".join(shown)
    if band := english_band(scored):
        yield "quality", f"{band}, by the usual bands for an English WER"
    if figures["diacritic_errors"] or is_accented(scored):
        share, errors = percent(figures["diacritic_error_share"]), figures["diacritic_errors"]
        yield "diacritics", f"{share} of word errors ({errors:,}) are only tone marks or diacritics"


def provenance(findings: Findings) -> Iterator[Fact]:
    """How a score was computed: its notes, cautions and signatures."""
    if findings.oracle:
        units = findings.scored.units
        rates = " and ".join(f"{metric_label(name, units)} {percent(rate)}" for name, rate in findings.oracle.items())
        yield "oracle", f"{rates}, with the best text of each row's list"
    for note in findings.scored.notes:
        yield "note", note
    if findings.intervals:
        interval = next(iter(findings.intervals.values()))
        yield "interval", _interval_in_words(interval.block, interval.blocks, findings.scored)
    if findings.caveat:
        yield "caution", findings.caveat
    yield from group_cautions(findings.breakdowns)
    if findings.minor_figures:
        yield "more", f"--all-figures or --json gives {len(findings.minor_figures)} more figures of the measures"
    yield "signature", findings.scored.signature
    for name, measure in findings.measures.items():
        yield name, measure.signature


def comparison_facts(comparison: Comparison) -> Iterator[Fact]:
    """The lines below a comparison. A note that only some systems have starts with their names."""
    systems = comparison.systems
    first = rows_of(next(iter(systems.values())))
    yield from formatting_facts({name: rows_of(scores) for name, scores in systems.items()}, are_ranked=True)
    yield f"{row_noun(first)}s", f"{len(first):,}"
    for note in dict.fromkeys(note for scores in systems.values() for note in scores.notes):
        owners = [name for name, scores in systems.items() if note in scores.notes]
        yield "note", note if len(owners) == len(systems) else f"{', '.join(owners)}: {note}"
    if comparison.blocks > 1:
        yield "interval", _interval_in_words(comparison.block, comparison.blocks, first)
    tested = "short parts of the audio" if comparison.tested_over == "stretches" else f"the {comparison.tested_over}"
    chance = f"how often equally good systems would differ this much by chance, judged over {tested}"
    yield "p-value", f"{chance}. Below {1 - comparison.level:g}, one counts as better."
    if comparison.caveat:
        yield "caution", comparison.caveat
    yield "signature", comparison.signature


def _interval_in_words(block: str | None, blocks: int, scored: ScoredRows) -> str:
    drawn = Bootstrap(block, row_noun=row_noun(scored)).drawn
    return f"the likely range on more speech of this kind, judged by how the {blocks:,} {drawn} vary"


def estimate_text(findings: Findings, name: str) -> tuple[str, str]:
    """A rate, and its interval if it has one."""
    scale, interval = scale_of(name), findings.intervals.get(name)
    return scale.text(findings.rates.get(name)), scale.span(interval.low, interval.high) if interval else ""


def group_cautions(parts: Sequence[Breakdown]) -> Iterator[Fact]:
    if few := sum(bool(group.interval and group.interval.caveat) for part in parts for group in part.groups):
        yield "caution", f"In {few:,} of the groups, the speakers or rows are so few that others may score differently."


def gap_in_words(gap: Gap, units: str) -> str:
    """A sentence on how far the worst group of a breakdown is from the rest, and how sure that is."""
    metric, scale = metric_label(gap.metric, units), scale_of(gap.metric)
    difference = f"{gap.group} is worst, {scale.gap(gap.difference)} {scale.steps} of {metric} from the rest"
    if gap.low is None or gap.high is None:
        return f"{difference}, on too little data for an interval"
    drawn = Bootstrap(gap.block, row_noun="row").drawn
    scope = "for these speakers only" if gap.this_audio_only else f"over {drawn}"
    bounds = f"{interval_heading(gap.level)} {scale.gap(gap.low)} to {scale.gap(gap.high)}"
    reading = ", so it could be chance" if gap.low <= 0 <= gap.high else ""
    return f"{difference} ({bounds}, {scope}){reading}"


def recording_table(comparison: Comparison, units: str) -> Table:
    """Each system's rate on each recording. It has no lines for a single recording, which the ranking shows already."""
    recordings, column = comparison.recordings, comparison.block or "recording"
    scale = scale_of(comparison.metric)
    lines = [[recording.id, *map(scale.text, recording.values.values())] for recording in recordings]
    lines.append(["won", *(f"{wins} of {len(recordings)}" for wins in comparison.wins.values())])
    title = f"{metric_label(comparison.metric, units)} of each {column}"
    return Table([column, *comparison.systems], lines if len(recordings) > 1 else [], "<", title)


def review_blocks(findings: Findings, system: str = "") -> Iterator[Table]:
    """The first lines of each table that a person should review, with the two texts under each other."""
    for table in (table for measure in findings.measures.values() for table in measure.tables if table.to_review):
        lines = []
        for line in table.lines[: table.shown_lines]:
            cells = dict(zip(table.columns, line, strict=True))
            name = measure_cell(table, result.ROW, cells[result.ROW], findings.scored)
            lines.append([str(cells["kind"]), name + who_and_when(cells["speaker"], cells[result.TIME])])
            lines += [[f"  {side}", " ".join(str(cells[side]).split())] for side in ("reference", "prediction")]
        title = f"{table.title} of {system}" if system else table.title
        if len(table.lines) > table.shown_lines:
            title += f" (first {table.shown_lines} of {len(table.lines):,}; --errors FILE and --html FILE have all)"
        yield Table((), lines, title=title)


def who_and_when(speaker: object, seconds: Any) -> str:
    """
    >>> who_and_when("ann", 3725.4), who_and_when(None, None)
    (' (speaker ann, 1:02:05)', '')
    """
    known = [f"speaker {speaker}"] if speaker else []
    if seconds is not None:
        known.append(_clock(seconds))
    return f" ({', '.join(known)})" if known else ""


def _clock(time: float) -> str:
    minutes, seconds = divmod(max(int(time), 0), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def measure_cell(table: result.Table, column: str, value: str | float | None, scored: ScoredRows) -> str:
    """The text of one value in a measure's table of details."""
    if value is None or isinstance(value, str):
        return value or ""
    if column == result.TIME:
        return _clock(value)
    if column == result.ROW:
        return row_name(scored, int(value))
    return percent(value) if column in table.fractions else number_text(value)


def commonest_examples(category: Iterable[Category]) -> list[list[Confusion]]:
    """The commonest errors of one category, given for one or more systems. Each comes with every system's count."""
    by_words: dict[tuple[str, str], list[Confusion]] = {}
    for of_system in category:
        for example in of_system.examples:
            by_words.setdefault((example.reference, example.prediction), []).append(example)
    return sorted(by_words.values(), key=lambda same: -sum(example.count for example in same))[:_EXAMPLES]


def examples_in_words(category: Iterable[Category]) -> str:
    """The commonest errors of one category, for a cell of a text report."""
    return ", ".join(_example(first.reference, first.prediction) for first, *_ in commonest_examples(category))


def _example(reference: str, prediction: str) -> str:
    """
    >>> _example("leur", "leurs"), _example("the", ""), _example("", "a")
    ('leur > leurs', '[-the]', '[+a]')
    """
    reference, prediction = map(_shortened, (reference, prediction))
    if reference and prediction:
        return f"{reference} > {prediction}"
    return f"[-{reference}]" if reference else f"[+{prediction}]"


def _shortened(word: str) -> str:
    return word if len(word) <= EXAMPLE_LETTERS else f"{word[:EXAMPLE_LETTERS]}..."
