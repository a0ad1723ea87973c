"""The best system of a column, and those that a paired test does not find worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from asrscore.metrics.analysis.groups import in_blocks
from asrscore.metrics.analysis.systems.matching import matched_systems, system_with_blocks
from asrscore.metrics.analysis.systems.stretches import in_long_stretches
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.means import mean_counts
from asrscore.metrics.statistics.paired import can_tell_apart, holm, permutation_p_value
from asrscore.metrics.statistics.rates import RATES, RateCounts
from asrscore.normalizers.errors import InputError
from asrscore.scripts.reports.options import AnalysisOptions

_ON_UTTERANCES = "Speakers are too few to test by, so the marks rest on utterances."
_ON_STRETCHES = (
    "Recordings or speakers are too few to test by, so the marks rest on stretches of the reference. "
    "They hold for this audio and say nothing of new speakers."
)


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
    badness = {name: -rate.value if rate.higher_is_better else rate.value for name, rate in rates.items()}
    best = [name for name in systems if badness[name] == min(badness.values())]
    alpha = 1 - analysis.resampling.level
    # The level that the smallest p-value must pass under Holm's correction.
    strictest = replace(analysis.resampling, level=1 - alpha / (len(systems) - 1))
    notes = []
    untested = {}
    p_values = {}
    this_audio_only = False
    for name in (name for name in systems if name != best[0]):
        try:
            pairs = [
                matched_systems({best[0]: a, name: b}) for a, b in zip(systems[best[0]], systems[name], strict=True)
            ]
            (a, b), caveat = _counts_to_test(pairs, metrics, analysis, strictest)
        except InputError as error:
            untested[name] = f"{error} So {name} is not tested against the best."
            continue
        if caveat:
            notes.append(caveat)
            this_audio_only = True
        if not can_tell_apart(len(a.rows), 2, strictest):
            notes.append("With so few rows, blocks or resamples, no system can be found clearly worse.")
        p_values[name] = permutation_p_value(a, b, analysis.resampling)
    corrected = zip(p_values, holm(list(p_values.values())), strict=True)
    close = [name for name, p_value in corrected if p_value >= alpha and name not in best]
    return Marks(best, close, list(dict.fromkeys(notes)), this_audio_only, untested)


def _counts_to_test(
    pairs: Sequence[Mapping[str, ScoredRows]], metrics: Sequence[str], analysis: AnalysisOptions, bootstrap: Bootstrap
) -> tuple[list[RateCounts], str | None]:
    """By block, utterance or stretch, whichever first lets a gap pass the test; and what a reader must know of it."""
    for counts, caveat in _ever_finer(pairs, metrics, analysis):
        if can_tell_apart(len(counts[0].rows), 2, bootstrap):
            return counts, caveat
    return _paired_counts(pairs, metrics, analysis), None


def _ever_finer(
    pairs: Sequence[Mapping[str, ScoredRows]], metrics: Sequence[str], analysis: AnalysisOptions
) -> Iterator[tuple[list[RateCounts], str | None]]:
    yield _paired_counts(pairs, metrics, analysis), None
    if not analysis.resampling.block:
        yield _paired_counts(pairs, metrics, analysis, by_block=False), _ON_UTTERANCES
    sets = [
        in_long_stretches(list(pair.values()), [counts_of(scored, metric, analysis) for scored in pair.values()])
        for pair, metric in zip(pairs, metrics, strict=True)
    ]
    yield [mean_counts(of_system) for of_system in zip(*sets, strict=True)], _ON_STRETCHES


def _paired_counts(
    pairs: Sequence[Mapping[str, ScoredRows]], metrics: Sequence[str], analysis: AnalysisOptions, by_block: bool = True
) -> list[RateCounts]:
    """The mean over the sets of each of two systems, with the same blocks in the same order."""
    sets = []
    for pair, metric in zip(pairs, metrics, strict=True):
        block = analysis.bootstrap(*pair.values()).block if by_block else None
        holder = system_with_blocks(pair, block)
        sets.append([in_blocks(holder, counts_of(scored, metric, analysis), block) for scored in pair.values()])
    return [mean_counts(of_system) for of_system in zip(*sets, strict=True)]
