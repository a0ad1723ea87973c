"""Long recordings on which two systems are equal, and their errors come in runs. For docs/statistics.md."""

import numpy as np

import asrscore
from asrscore.metrics.analysis.systems.stretches import in_long_stretches
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.paired import permutation_p_value
from asrscore.metrics.statistics.rates import RateCounts
from support import shared_pairs


def runs(random, words, mean_length):
    """The number of each word's run."""
    return np.cumsum(random.random(words) < 1 / mean_length)


def bursty(random, words, run):
    """Two systems' errors, word by word. Each has its own bad runs, a fifth of the audio, with 40% errors for 5%."""
    bad = [(random.random(words + 1) < 0.2)[runs(random, words, run)] for _ in range(2)]
    return [(random.random(words) < np.where(own, 0.4, 0.05)).astype(int) for own in bad]


def mixed(one, other):
    """Two real systems' errors on a passage, with a coin for each run to say which system is which."""

    def draw(random, words, run):
        passage = random.integers(len(one) - words + 1) + np.arange(words)
        swapped = (random.random(words + 1) < 0.5)[runs(random, words, run)]
        return [np.where(coin, one[passage], other[passage]) for coin in (swapped, ~swapped)]

    return draw


def errors_by_word(system, normalizer="en"):
    scored = rows_of(asrscore.score(**shared_pairs(f"earnings21/pairs-{system}.jsonl"), normalizer=normalizer))
    kinds = np.array([edit.kind for row in range(len(scored)) for edit in scored.edits(row)])
    in_reference = kinds != "insertion"
    return np.bincount(np.maximum(np.cumsum(in_reference) - 1, 0), kinds != "hit").astype(int)


def counts_by(errors, length):
    lines = errors.reshape(-1, length).sum(axis=1)
    rows = np.column_stack([lines, np.full_like(lines, length)])
    return RateCounts("wer", rows, by_stretch=rows)


def called_different(draw, words, run, trials, length=None):
    """The share of trials that pass the test, over the stretches of `compare` or over those of a fixed length."""
    random = np.random.default_rng(0)
    scored = rows_of(asrscore.score(references="a " * words, predictions="a"))
    passed = 0
    for trial in range(trials):
        counts = [counts_by(errors, length or 25) for errors in draw(random, words, run)]
        a, b = counts if length else in_long_stretches([scored, scored], counts)
        passed += permutation_p_value(a, b, Bootstrap(resamples=499, seed=trial)) < 0.05
    return passed / trials


if __name__ == "__main__":
    google, microsoft, kaldi = map(errors_by_word, ("google", "microsoft", "kaldi-librispeech"))
    draws = {"Bursts": bursty, "Close systems": mixed(google, microsoft), "Distant systems": mixed(google, kaldi)}
    for name, draw in draws.items():
        for words, run in ((25_000, 25), (25_000, 100), (25_000, 400), (25_000, 1500), (4000, 100), (1000, 100)):
            shares = (f"{called_different(draw, words, run, 1000, length):.1%}" for length in (25, 250, None))
            print(f"| {name} | {words:,} | {run:,} | {' | '.join(shares)} |", flush=True)
