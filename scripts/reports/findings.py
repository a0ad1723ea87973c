"""Works out everything that a report shows about one set of rows, once for all forms of output."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from asrscore.metrics.alignment.edits import tally_of
from asrscore.metrics.alignment.units import reworded
from asrscore.metrics.analysis.confusions import Confusion, confusions
from asrscore.metrics.analysis.groups import Breakdown, breakdown, is_of_turns, with_intervals
from asrscore.metrics.analysis.oracle import oracle_rates
from asrscore.metrics.analysis.recording_turns import in_turns, rows_of_turns
from asrscore.metrics.analysis.row_selection import without_short_rows, worst_rows
from asrscore.metrics.analysis.step_effects import Explanation, explain
from asrscore.metrics.analysis.summary import english_band, leading_metric, row_noun, totals, word_accuracy
from asrscore.metrics.analysis.word_errors import Category, as_data, error_categories
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.measures.result import Result
from asrscore.metrics.progress import stage
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.statistics.blocks import intervals_of
from asrscore.metrics.statistics.estimators import StatisticCounts
from asrscore.metrics.statistics.intervals import Bootstrap, Interval
from asrscore.metrics.statistics.rates import RATES, Counts, RateCounts, level_of
from asrscore.scripts.reports.options import ReportOptions

# Categories come unasked up to this many words in rows with errors, which take some seconds to find in the raw texts.
QUICK_WORDS = 200_000
_MAIN_RATES = ("wer", "cer", "mer", "wil")


@dataclass(frozen=True)
class Findings:
    """One system's results on one set of rows. What was not asked for is empty or None."""

    scored: ScoredRows
    # The counts of each rate to show, with the leading rate first.
    counts: dict[str, RateCounts]
    intervals: dict[str, Interval] = field(default_factory=dict)
    # Why the intervals are absent, or not to be trusted.
    caveat: str | None = None
    measures: dict[str, Result] = field(default_factory=dict)
    # The keys of the measures' figures that only JSON shows.
    minor_figures: frozenset[str] = frozenset()
    breakdowns: list[Breakdown] = field(default_factory=list)
    categories: list[Category] | None = None
    # By level, then by kind of error.
    confusions: dict[str, dict[str, list[Confusion]]] = field(default_factory=dict)
    explanation: Explanation | None = None
    # The rows, with each recording cut into its speakers' turns.
    turns: ScoredRows | None = None
    # The positions in `turns` that have the most errors.
    worst: list[int] | None = None
    # For N-best lists, each rate with the best text of every list.
    oracle: Mapping[str, float] = field(default_factory=dict)
    # Further keys for JSON, such as how much of its split a benchmark covers.
    facts: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def rates(self) -> dict[str, float | None]:
        """Each rate's value, or None where there is nothing to count."""
        return {name: counts.known_value for name, counts in self.counts.items()}

    @property
    def shown_rates(self) -> dict[str, float | None]:
        return {name: value for name, value in self.rates.items() if name not in self.minor_figures}

    @property
    def statistics(self) -> list[str]:
        """The shown figures that are no ratios, such as latencies."""
        return [name for name in self.shown_rates if isinstance(self.counts[name], StatisticCounts)]

    @property
    def ranked_rates(self) -> list[str]:
        """The rates that stand beside the leading one in a ranking. Statistics would make it too wide to read."""
        return [name for name in self.shown_rates if name != self.lead and name not in self.statistics]

    @property
    def review_figures(self) -> dict[str, float]:
        """The counts of what a person should review, which stand beside the rates in a ranking."""
        results = (result for result in self.measures.values() if any(table.to_review for table in result.tables))
        return {key: value for result in results for key, value in result.figures.items()}

    @property
    def lead(self) -> str:
        return next(iter(self.counts))

    @property
    def level(self) -> str:
        return level_of(self.lead)

    @property
    def level_label(self) -> str:
        return reworded(self.level, self.scored.units)

    def rate_counts(self, name: str) -> RateCounts:
        """The counts of a measure's rate or of any basic rate, even one that is not shown."""
        return self.counts.get(name) or self.scored.rate_counts(name)

    def to_dict(self) -> dict[str, Any]:
        """`Scores.to_dict`, and a key for each thing that was asked for."""
        asked = {
            "intervals": self.interval_dicts(),
            "measures": self.measure_dicts(),
            "by": self.breakdown_dicts(),
            "confusions": {
                level: {kind: list(map(asdict, listed)) for kind, listed in kinds.items()}
                for level, kinds in self.confusions.items()
            },
            "normalization": self.explanation and asdict(self.explanation),
        }
        return {
            **totals(self.scored),
            **self.facts,
            **{f"oracle_{name}": rate for name, rate in self.oracle.items()},
            **self.measure_figures(),
            "leading_metric": self.lead,
            **self._interpretation(),
            **(as_data(self.categories) if self.categories else {}),
            **{key: value for key, value in asked.items() if value},
            **self._worst_dict(),
        }

    def measure_figures(self) -> dict[str, float | None]:
        return {key: value for result in self.measures.values() for key, value in result.known_values.items()}

    def measure_dicts(self) -> dict[str, dict[str, Any]]:
        return {name: result.to_dict() | result.known_values for name, result in self.measures.items()}

    def interval_dicts(self) -> dict[str, dict[str, Any]]:
        return {name: interval.to_dict() for name, interval in self.intervals.items()}

    def breakdown_dicts(self) -> dict[str, dict[str, Any]]:
        return {part.column: part.to_dict() for part in self.breakdowns}

    def _interpretation(self) -> dict[str, Any]:
        if not self.scored.has_words:
            return {}
        return {"accuracy": word_accuracy(self.scored), "english_band": english_band(self.scored)}

    def _worst_dict(self) -> dict[str, Any]:
        if self.turns is None or self.worst is None:
            return {}
        rows = rows_of_turns(self.scored)
        return {"worst": [{"row": rows[turn], **_turn_dict(self.turns, turn, self.level)} for turn in self.worst]}


def gather(scored: ScoredRows, options: ReportOptions, facts: Mapping[str, Any] | None = None) -> Findings:
    """Works out what the options ask for. `facts` are further keys for JSON."""
    analysis = options.analysis
    stage("scoring")
    scored = analysis.with_columns(scored)
    if analysis.min_words:
        scored = without_short_rows(scored, analysis.min_words)
    lead = analysis.metric or leading_metric(scored)
    level = level_of(lead)
    measures = analysis.measure_results(scored)
    scored = analysis.with_notes(scored, measures)
    stage("scoring")
    counts = counts_of_rates(scored, lead, measures, _MAIN_RATES, analysis.rates)

    needs_turns = options.show_errors or options.per_utterance or any(is_of_turns(scored, name) for name in analysis.by)
    turns = in_turns(scored) if needs_turns else None
    further = [counts[name] for result in measures.values() for name in result.ratios]
    breakdowns = [breakdown(scored, column, further, turns) for column in analysis.by]
    intervals: dict[str, Interval] = {}
    caveat = None
    if options.intervals:
        stage("drawing intervals")
        intervals, caveat = draw_intervals(counts.values(), scored, analysis.resampling)
        breakdowns = [with_intervals(part, scored, counts[lead], analysis.resampling) for part in breakdowns]
    stage("finding categories")
    categories = error_categories(scored) if wants_categories([scored], options.categories) else None
    stage("analysing errors")
    return Findings(
        scored,
        counts,
        intervals=intervals,
        caveat=caveat,
        measures=measures,
        minor_figures=analysis.minor_figures(measures),
        breakdowns=breakdowns,
        categories=categories,
        confusions={unit: confusions(scored, unit, options.confusions) for unit in LEVELS if options.confusions},
        explanation=explain(scored, level) if options.explain else None,
        turns=turns,
        worst=worst_rows(turns, level, options.show_errors) if turns and options.show_errors else None,
        oracle=oracle_rates(scored),
        facts=facts or {},
    )


def counts_of_rates(
    scored: ScoredRows, lead: str, measures: Mapping[str, Result], usual: Sequence[str] = (), asked: Sequence[str] = ()
) -> dict[str, RateCounts]:
    """The counts of the leading rate, then of the basic rates, then of the measures' rates.

    Rows without words do without the usual basic rates if there is a measure, and refuse any that was asked for.
    """
    names = [lead, *(usual if scored.has_words or not measures else ()), *asked]
    counts = {name: scored.rate_counts(name) for name in dict.fromkeys(names) if name in RATES}
    for result in measures.values():
        counts |= result.rate_counts()
    return {lead: counts[lead]} | counts


def draw_intervals(
    counts: Iterable[RateCounts], scored: ScoredRows, resampling: Bootstrap
) -> tuple[dict[str, Interval], str | None]:
    """The interval of each rate that has something to count, and why they are absent or not to be trusted."""
    resampling = replace(resampling, row_noun=row_noun(scored))
    drawn = intervals_of([rate for rate in counts if rate.known_value is not None], scored.metadata, resampling)
    caveat = next((interval.caveat for interval in drawn if interval.blocks > 1 or interval.block), None)
    # The bounds from a single block say nothing.
    return {interval.metric: interval for interval in drawn if interval.blocks > 1}, caveat


def wants_categories(systems: Sequence[ScoredRows], asked: bool | None) -> bool:
    """Unless a flag decides, errors are categorized if that is quick and the texts have words to categorize."""
    if asked is not None:
        return asked
    if not all(scored.kept_texts for scored in systems) or any(map(_has_clauses_for_words, systems)):
        return False
    if any(scored.units == "phones" for scored in systems):
        return False
    words = sum(int(scored.row_counts()[scored.row_errors() > 0].sum()) for scored in systems)
    return words <= QUICK_WORDS


def _has_clauses_for_words(scored: ScoredRows) -> bool:
    """Whether a script without spaces was split at spaces, so that each "word" is a whole clause."""
    sample = scored.texts.references[:20]
    return all(scorer.units == "words" for scorer in scored.scorers.values()) and looks_unspaced(sample)


def speaker_and_times(turns: ScoredRows, turn: int) -> dict[str, Any]:
    """A turn's speaker, start and end. Empty for a row that was not cut into turns."""
    if not (turns.alignments and turns.alignments[turn]):
        return {}
    return {name: turns.metadata[name][turn] for name in ("speaker", "start", "end")}


def _turn_dict(turns: ScoredRows, turn: int, level: str) -> dict[str, Any]:
    alignment = turns.readable_edits(turn, level)
    return {
        "id": row_name(turns, turn),
        **speaker_and_times(turns, turn),
        "reference": turns.texts.references[turn],
        "prediction": turns.texts.predictions[turn],
        **Counts(*tally_of(alignment)).to_dict(),
        "alignment": [edit._asdict() for edit in alignment],
    }
