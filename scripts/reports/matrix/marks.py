"""The best system of a column, and those that a paired test does not find worse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from asrscore.metrics.analysis.systems.evidence import MatchedSet, choose_test, is_plainly_worse
from asrscore.metrics.analysis.systems.matching import matched_systems
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.means import mean_counts
from asrscore.metrics.statistics.paired import can_tell_apart, holm
from asrscore.metrics.statistics.rates import RATES, RateCounts
from asrscore.normalizers.errors import InputError
from asrscore.scripts.reports.options import AnalysisOptions

_THIS_AUDIO_ONLY = "With so few speakers or recordings, the marks hold for this audio and say nothing of new speakers."
_TOO_LITTLE_DATA = "With so few rows, blocks or resamples, no gap can pass the test."


@dataclass(frozen=True)
class Marks:
    best: list[str] = field(default_factory=list)
    not_clearly_worse: list[str] = field(default_factory=list)
    # On the whole column.
    notes: list[str] = field(default_factory=list)
    this_audio_only: bool = False
    # The systems that could not be tested against the best, each with the reason.
    untested: dict[str, str] = field(default_factory=dict)


def counts_of(scored: ScoredRows, metric: str, analysis: AnalysisOptions) -> RateCounts:
    if metric in RATES:
        return scored.rate_counts(metric)
    results = analysis.measure_results(scored).values()
    return next(counts for result in results for name, counts in result.rate_counts().items() if name == metric)


def mark_column(
    systems: Mapping[str, Sequence[ScoredRows]], metrics: Sequence[str], analysis: AnalysisOptions
) -> Marks:
    """Each system has its rows of one set, or for the column of means, of every set. Each set has its metric."""
    if len(systems) < 2:
        return Marks()
    rates = {
        name: mean_counts([counts_of(scored, metric, analysis) for scored, metric in zip(sets, metrics, strict=True)])
        for name, sets in systems.items()
    }
    least = min(rate.error_share for rate in rates.values())
    best = [name for name, rate in rates.items() if rate.error_share == least]
    bootstrap, others = analysis.resampling, len(systems) - 1
    notes = []
    untested = {}
    p_values = {}
    compared = {}
    for name in (name for name in systems if name != best[0]):
        try:
            sets = [
                _matched({best[0]: a, name: b}, metric, analysis)
                for a, b, metric in zip(systems[best[0]], systems[name], metrics, strict=True)
            ]
            test = choose_test(sets, others)
        except InputError as error:
            untested[name] = f"{error} So {name} is not tested against the best."
            continue
        if not can_tell_apart(len(test), others, bootstrap):
            notes.append(_TOO_LITTLE_DATA)
        elif test.this_audio_only:
            notes.append(_THIS_AUDIO_ONLY)
        compared[name] = sets
        (p_values[name],) = test.p_values([(best[0], name)], bootstrap)
    corrected = zip(p_values, holm(list(p_values.values())), strict=True)
    unproven = [name for name, p_value in corrected if p_value >= 1 - bootstrap.level and name not in best]
    close = [name for name in unproven if not is_plainly_worse(compared[name], name, best[0])]
    return Marks(best, close, list(dict.fromkeys(notes)), _THIS_AUDIO_ONLY in notes, untested)


def _matched(pair: Mapping[str, ScoredRows], metric: str, analysis: AnalysisOptions) -> MatchedSet:
    pair = matched_systems(pair)
    counts = {name: counts_of(scored, metric, analysis) for name, scored in pair.items()}
    return MatchedSet(pair, counts, analysis.resampling)
