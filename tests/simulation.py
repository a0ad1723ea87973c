"""Test sets of known true WER, to check intervals and tests against. Run it for the figures in docs/statistics.md."""

import warnings

import numpy as np

import asrscore
from asrscore.metrics.analysis.groups import breakdown, with_intervals
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.statistics.blocks import rows_by_value
from asrscore.metrics.statistics.intervals import Bootstrap, interval_of
from asrscore.metrics.statistics.paired import difference_bounds, permutation_p_values
from asrscore.metrics.statistics.rates import RateCounts, group_sums

TRUE_WER = 0.10


def two_equal_systems(random, speakers):
    """Each row's speaker, and each system's (errors, words). Speakers differ in how much they say and how clearly.

    Each system also finds some speakers harder than the other does, so neither is better on the whole.
    """
    speaker = np.repeat(np.arange(speakers), random.integers(5, 100, speakers))
    words = random.integers(3, 40, len(speaker))
    difficulty = random.gamma(6, TRUE_WER / 6, speakers)
    rates = (np.minimum(difficulty * random.gamma(25, 1 / 25, speakers), 1) for _ in range(2))
    return speaker.tolist(), [np.column_stack([random.binomial(words, rate[speaker]), words]) for rate in rates]


def simulate(trials, speakers=40, by_speaker=True, resamples=1000):
    """The shares of 95% intervals that hold the true rate and the true difference, and of false verdicts."""
    random = np.random.default_rng(0)
    covered = gap_covered = different = 0
    for trial in range(trials):
        speaker, systems = two_equal_systems(random, speakers)
        groups = rows_by_value(speaker, "speaker")
        a, b = (RateCounts("wer", group_sums(rows, list(groups.values())) if by_speaker else rows) for rows in systems)
        bootstrap = Bootstrap(resamples=resamples, seed=trial)
        interval = interval_of(a, bootstrap)
        covered += interval.low <= TRUE_WER <= interval.high
        pair = {"a": a, "b": b}, [("a", "b")], bootstrap
        ((low, high),) = difference_bounds(*pair)
        gap_covered += low <= 0 <= high
        different += permutation_p_values(*pair)[0] < 0.05
    return covered / trials, gap_covered / trials, different / trials


def scored(counts, **metadata):
    """Texts with each row's (errors, words)."""
    references, predictions = zip(*(("a " * n, "x " * e + "a " * (n - e)) for e, n in counts), strict=True)
    return asrscore.score(references=list(references), predictions=list(predictions), metadata=metadata)


def false_alarms(trials, rows, words):
    """How often one of two equal systems fails the gate. Each gets one row in a hundred wholly wrong."""
    random = np.random.default_rng(0)
    alarms = 0
    for _ in range(trials):
        rates = np.where(random.random((2, rows)) < 0.01, 1, random.beta(1, 19, (2, rows)))
        old, new = (scored((errors, words) for errors in own) for own in random.binomial(words, rates))
        (pair,) = asrscore.compare({"old": old, "new": new}, resamples=1000).pairs
        alarms += pair.better == "old" or pair.plainly_worse == "new"
    return alarms / trials


def false_gaps(trials, groups, speakers=24):
    """How often the worst of some equal groups has an interval that excludes 0."""
    random = np.random.default_rng(0)
    found = 0
    for _ in range(trials):
        speaker, (counts, _) = two_equal_systems(random, speakers)
        rows = rows_of(scored(counts.tolist(), speaker=speaker, group=[own % groups for own in speaker]))
        part = with_intervals(
            breakdown(rows, "group"), rows, rows.rate_counts("wer"), Bootstrap("auto", resamples=1000)
        )
        found += part.gap.low > 0
    return found / trials


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for rows, words in ((5, 1), (5, 10), (30, 10), (200, 1), (200, 10)):
        print(f"{rows} rows of {words} words: {false_alarms(2000, rows, words):.1%} false alarms")
    for groups in (2, 4, 8):
        print(f"{groups} equal groups: {false_gaps(1000, groups):.1%} of gaps exclude 0")
    for speakers, by_speaker, trials in [*((n, True, 4000) for n in (5, 10, 20, 40)), (40, False, 200)]:
        covered, gap_covered, different = simulate(trials, speakers, by_speaker)
        print(
            f"{speakers} speakers, by {'speaker' if by_speaker else 'utterance'}, {trials} trials: "
            f"{covered:.1%} of intervals hold the true rate, {gap_covered:.1%} the true difference; "
            f"{different:.1%} of equal pairs are called different"
        )
