"""All that the flags ask to know about one set of rows, gathered once for every form of output."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from asrscore.metrics.alignment.edits import tally_of
from asrscore.metrics.analysis.confusions import Confusion, confusions
from asrscore.metrics.analysis.groups import Breakdown, breakdown, is_of_turns, with_intervals
from asrscore.metrics.analysis.oracle import oracle_rates
from asrscore.metrics.analysis.recording_turns import in_turns, rows_of_turns
from asrscore.metrics.analysis.row_selection import without_short_rows, worst_rows
from asrscore.metrics.analysis.step_effects import Explanation, explain
from asrscore.metrics.analysis.summary import english_band, leading_metric, totals, word_accuracy
from asrscore.metrics.analysis.word_errors import Category, as_data, error_categories
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.measures.result import Result
from asrscore.metrics.progress import stage
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.statistics.blocks import intervals_of
from asrscore.metrics.statistics.intervals import Interval
from asrscore.metrics.statistics.rates import RATES, Counts, level_of
from asrscore.scripts.reports.options import ReportOptions

# --- from scripts.reports.categories: moved names

# Placing so many words in their raw texts takes some seconds.
QUICK_WORDS = 200_000


def wants_categories(systems: Sequence[ScoredRows], asked: bool | None) -> bool:
    if asked is not None:
        return asked
    if not all(scored.kept_texts for scored in systems) or any(map(_has_clauses_for_words, systems)):
        return False
    words = sum(int(scored.row_counts()[scored.row_errors() > 0].sum()) for scored in systems)
    return words <= QUICK_WORDS


def _has_clauses_for_words(scored: ScoredRows) -> bool:
    sample = scored.texts.references[:20]
    return all(scorer.units == "words" for scorer in scored.scorers.values()) and looks_unspaced(sample)


# --- from scripts.reports.findings: All that the flags ask to know about one set of rows, gathered once for every form of output.

MAIN_RATES = ("wer", "cer", "mer", "wil")


@dataclass(frozen=True)
class Findings:
    scored: ScoredRows
    # The rates to show, the leading one first. None where there is nothing to count.
    rates: dict[str, float | None]
    intervals: dict[str, Interval] = field(default_factory=dict)
    measures: dict[str, Result] = field(default_factory=dict)
    breakdowns: list[Breakdown] = field(default_factory=list)
    # By level, then by kind of error.
    confusions: dict[str, dict[str, list[Confusion]]] = field(default_factory=dict)
    explanation: Explanation | None = None
    # Positions among the turns.
    worst: list[int] | None = None
    # Why the intervals are not to be trusted, or are absent.
    caveat: str | None = None
    # Further keys for JSON, such as how much of its split a benchmark covers.
    facts: Mapping[str, Any] = field(default_factory=dict)
    # The measures' keys that only JSON has.
    minor: frozenset[str] = frozenset()
    # The rows in turns, if anything that was asked for needs them.
    kept_turns: ScoredRows | None = None
    categories: list[Category] | None = None
    # Of N-best lists, by the rate's name.
    oracle: Mapping[str, float] = field(default_factory=dict)

    @property
    def turns(self) -> ScoredRows:
        return self.kept_turns or in_turns(self.scored)

    @property
    def shown_rates(self) -> dict[str, float | None]:
        return {name: value for name, value in self.rates.items() if name not in self.minor}

    @property
    def lead(self) -> str:
        return next(iter(self.rates))

    @property
    def level(self) -> str:
        return level_of(self.lead)

    def to_dict(self) -> dict[str, Any]:
        """`Scores.to_dict`, and a key for each thing that was asked for."""
        asked = {
            "intervals": {name: interval.to_dict() for name, interval in self.intervals.items()},
            "measures": self.measure_dicts(),
            "by": {part.column: part.to_dict() for part in self.breakdowns},
            "confusions": {
                level: {kind: list(map(asdict, found)) for kind, found in kinds.items()}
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
            "accuracy": word_accuracy(self.scored),
            "english_band": english_band(self.scored),
            **(as_data(self.categories) if self.categories else {}),
            **{key: value for key, value in asked.items() if value},
            **({} if self.worst is None else {"worst": self._worst(self.worst)}),
        }

    def measure_figures(self) -> dict[str, float | None]:
        return {key: value for result in self.measures.values() for key, value in result.known_values.items()}

    def measure_dicts(self) -> dict[str, dict[str, Any]]:
        return {name: result.to_dict() | result.known_values for name, result in self.measures.items()}

    def _worst(self, turns: list[int]) -> list[dict[str, Any]]:
        rows = rows_of_turns(self.scored)
        return [{"row": rows[turn], **self._turn(turn)} for turn in turns]

    def place_of(self, turn: int) -> dict[str, Any]:
        """Who speaks and when, as far as is known. Nothing for a whole row."""
        turns = self.turns
        if not (turns.alignments and turns.alignments[turn]):
            return {}
        return {name: turns.metadata[name][turn] for name in ("speaker", "start", "end")}

    def _turn(self, turn: int) -> dict[str, Any]:
        turns = self.turns
        alignment = turns.readable_edits(turn, self.level)
        return {
            "id": row_name(turns, turn),
            **self.place_of(turn),
            "reference": turns.texts.references[turn],
            "prediction": turns.texts.predictions[turn],
            **Counts(*tally_of(alignment)).to_dict(),
            "alignment": [edit._asdict() for edit in alignment],
        }


def gather(scored: ScoredRows, options: ReportOptions, facts: Mapping[str, Any] | None = None) -> Findings:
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
    basic = {name: scored.rate_counts(name) for name in (*MAIN_RATES, lead, *analysis.rates) if name in RATES}
    further = {name: counts for result in measures.values() for name, counts in result.rate_counts().items()}
    metrics = basic | further
    metrics = {lead: metrics[lead]} | metrics

    needs_turns = options.show_errors or options.per_utterance or any(is_of_turns(scored, name) for name in analysis.by)
    turns = in_turns(scored) if needs_turns else None
    breakdowns = [breakdown(scored, column, list(further.values()), turns) for column in analysis.by]
    intervals: dict[str, Interval] = {}
    caveat = None
    if options.intervals:
        stage("drawing intervals")
        counted = [metric for metric in metrics.values() if metric.known_value is not None]
        found = intervals_of(counted, scored.metadata, analysis.resampling)
        # Redrawing one block gives an interval of no width: false certainty.
        intervals = {interval.metric: interval for interval in found if interval.blocks > 1}
        caveat = next((interval.caveat for interval in found if interval.blocks > 1 or interval.block), None)
        breakdowns = [with_intervals(part, scored, metrics[lead], analysis.resampling) for part in breakdowns]
    stage("finding categories")
    categories = error_categories(scored) if wants_categories([scored], options.categories) else None
    stage("analysing errors")
    return Findings(
        scored,
        rates={name: metric.known_value for name, metric in metrics.items()},
        intervals=intervals,
        measures=measures,
        breakdowns=breakdowns,
        confusions={unit: confusions(scored, unit, options.confusions) for unit in LEVELS if options.confusions},
        explanation=explain(scored, level) if options.explain else None,
        worst=worst_rows(turns, level, options.show_errors) if turns and options.show_errors else None,
        caveat=caveat,
        facts=facts or {},
        minor=analysis.minor_figures(measures),
        kept_turns=turns,
        categories=categories,
        oracle=oracle_rates(scored),
    )
