"""The list of all measures. The command, the reports and `compute_metrics` find a measure by its name here."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from asrscore.errors import InputError, unknown
from asrscore.metrics.measures.bleu import Translation
from asrscore.metrics.measures.confidence import WordConfidence
from asrscore.metrics.measures.cpwer import MinimumPermutation, TimeConstrained
from asrscore.metrics.measures.der import DiarizationErrors
from asrscore.metrics.measures.disfluency import Disfluencies
from asrscore.metrics.measures.entities import EntityErrors
from asrscore.metrics.measures.hallucination import Hallucinations
from asrscore.metrics.measures.keyword_wer import KeywordErrors
from asrscore.metrics.measures.measure import Measure
from asrscore.metrics.measures.punctuation import PunctuationErrors
from asrscore.metrics.measures.semdist import SemanticDistance
from asrscore.metrics.measures.severity import ErrorSeverity
from asrscore.metrics.measures.streaming import StreamingLatency
from asrscore.metrics.measures.tones import ToneErrors
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import RATES, SHARE, RateCounts, Scale

MEASURES: dict[str, type[Measure]] = {
    measure.name: measure
    for measure in (
        Translation,
        WordConfidence,
        MinimumPermutation,
        DiarizationErrors,
        Disfluencies,
        EntityErrors,
        Hallucinations,
        KeywordErrors,
        PunctuationErrors,
        SemanticDistance,
        ErrorSeverity,
        StreamingLatency,
        TimeConstrained,
        ToneErrors,
    )
}


def build_measures(names: str | Iterable[str], options: Mapping[str, Any]) -> list[Measure]:
    """Makes the measures among the names, and gives each its own options. An option that is None is left out."""
    chosen = [MEASURES[name] for name in metric_names(names) if name not in RATES]
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if not any(name in measure.defaults() for measure in chosen):
            owners = {option: owner for owner, measure in MEASURES.items() for option in measure.defaults()}
            if name not in owners:
                raise unknown("option", name, owners)
            raise InputError(f"The option {name} belongs to {owners[name]}, which is not among the metrics.")
    return [measure(**{name: given[name] for name in measure.defaults() if name in given}) for measure in chosen]


def metric_names(names: str | Iterable[str]) -> list[str]:
    """Checks names of basic rates and measures, and drops repeats. A measure's rate stands for that measure.

    >>> metric_names("wer, speaker_error_rate cpwer")
    ['wer', 'cpwer']
    """
    text = names if isinstance(names, str) else " ".join(map(str, names))
    listed = re.findall(r"[^\s,]+", text.lower().replace("-", "_"))
    owners = _measures_by_rate()
    listed = [owners.get(name, name) for name in listed]
    for name in listed:
        if name not in RATES and name not in MEASURES:
            raise unknown("metric", name, [*RATES, *MEASURES])
    return list(dict.fromkeys(listed))


def measure_of_rate(rate: str) -> str:
    """The name of the measure that has this ratio, such as "keyword_wer" for "keyword_recall"."""
    owners = _measures_by_rate()
    if rate not in owners:
        raise unknown("rate", rate, [*RATES, *owners])
    return owners[rate]


def _measures_by_rate() -> dict[str, str]:
    return {rate: name for name, measure in MEASURES.items() for rate in measure.rates}


def rate_counts(scored: ScoredRows, metric: str, options: Mapping[str, Any]) -> RateCounts:
    """Each row's counts for a basic rate or for a measure's rate. `options` are those of that measure."""
    if metric in RATES:
        if options:
            raise unknown(f"option for {metric}", next(iter(options)), ("block", "level", "resamples", "seed"))
        return scored.rate_counts(metric)
    (measure,) = build_measures(measure_of_rate(str(metric)), options)
    result = measure(scored)
    if result.ratios[metric].value is None:
        raise InputError(" ".join([f"These rows give no {metric}.", *result.notes]))
    return result.rate_counts()[metric]


def scale_of(metric: str) -> Scale:
    """How a basic rate or a measure's rate is written."""
    return next((own.meanings[metric].scale for own in MEASURES.values() if metric in own.meanings), SHARE)


def directions() -> dict[str, bool]:
    """For each figure that can judge a model, whether higher is better."""
    known = {name: rate.higher_is_better for name, rate in RATES.items()}
    for measure in MEASURES.values():
        known |= dict.fromkeys(measure.rates, False) | measure.higher_is_better
    return known
