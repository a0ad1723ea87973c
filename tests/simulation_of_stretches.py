"""Long recordings on which two systems are equal, and their errors come in runs. For docs/statistics.md.

It measures the test over stretches and the plain gaps together. Each line gives the words, the mean length of a run,
and the false verdicts for five kinds of equal systems:

1. Bursts: each has bad runs of its own, a fifth of the audio, with 40% errors in place of 5%.
2. Close systems: real errors on four Earnings-21 calls, of Google mixed with Microsoft.
3. Distant systems: Google mixed with Kaldi trained on LibriSpeech.
4. Held-out systems: ESPnet mixed with Kaldi. Unlike the others, this pair was not used to set the test's constants.
5. Dropouts: each is wholly wrong in runs of its own, a tenth of the audio, and has 3% errors elsewhere.

The last lines give the test's power on systems that really differ.
"""

import numpy as np

import asrscore
from asrscore.metrics.analysis.matched_systems import MatchedSet
from asrscore.metrics.analysis.ranking import choose_test, is_plainly_worse
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.rates import RateCounts
from support import shared_pairs


def runs(random, words, mean_length):
    """The number of each word's run."""
    return np.cumsum(random.random(words) < 1 / mean_length)


def bursty(share=0.2, bad_rate=0.4, good_rate=0.05):
    """Two systems' errors, word by word. Each has its own bad runs, which take up a share of the audio."""

    def draw(random, words, run):
        bad = [(random.random(words + 1) < share)[runs(random, words, run)] for _ in range(2)]
        return [(random.random(words) < np.where(own, bad_rate, good_rate)).astype(int) for own in bad]

    return draw


def mixed(one, other, share=0.5):
    """Two real systems' errors on a passage, with a coin for each run to say which system is which."""

    def draw(random, words, run):
        passage = random.integers(len(one) - words + 1) + np.arange(words)
        swapped = (random.random(words + 1) < share)[runs(random, words, run)]
        return [np.where(coin, one[passage], other[passage]) for coin in (swapped, ~swapped)]

    return draw


def steady(*rates):
    return lambda random, words, run: [(random.random(words) < rate).astype(int) for rate in rates]


def errors_by_word(system, normalizer="en"):
    scored = rows_of(asrscore.score(**shared_pairs(f"earnings21/pairs-{system}.jsonl"), normalizer=normalizer))
    kinds = np.array([edit.kind for row in range(len(scored)) for edit in scored.edits(row)])
    in_reference = kinds != "insertion"
    return np.bincount(np.maximum(np.cumsum(in_reference) - 1, 0), kinds != "hit").astype(int)


def as_one_recording(errors):
    lines = errors.reshape(-1, 100).sum(axis=1)
    stretches = np.column_stack([lines, np.full_like(lines, 100)])
    return RateCounts("wer", stretches.sum(axis=0, keepdims=True), by_stretch=stretches)


def verdicts(draw, words, run, trials):
    """The shares of trials with a verdict against either system, and against the second, which fails the gate."""
    random = np.random.default_rng(0)
    rows = dict.fromkeys("ab", rows_of(asrscore.score(references="a " * words, predictions="a")))
    losers = []
    for _ in range(trials):
        counts = dict(zip("ab", map(as_one_recording, draw(random, words, run)), strict=True))
        matched = MatchedSet(rows, counts, Bootstrap())
        better, worse = sorted(counts, key=lambda name: counts[name].value)
        (p_value,) = choose_test([matched], 1).p_values([("a", "b")], matched.bootstrap)
        if p_value < 0.05 or is_plainly_worse([matched], worse, better):
            losers.append(worse)
    return len(losers) / trials, losers.count("b") / trials


if __name__ == "__main__":
    google, microsoft, kaldi = map(errors_by_word, ("google", "microsoft", "kaldi-librispeech"))
    espnet = errors_by_word("rev-espnet")
    equal = [bursty(), mixed(google, microsoft), mixed(google, kaldi), mixed(espnet, kaldi), bursty(0.1, 1, 0.03)]
    for words, run in [*((w, r) for w in (4000, 25_000) for r in (25, 100, 400)), (25_000, 1500), (1000, 100)]:
        shares = ("{:.1%} ({:.1%})".format(*verdicts(draw, words, run, 4000)) for draw in equal)
        print(f"| {words:,} | {run:,} | {' | '.join(shares)} |", flush=True)
    unequal = {"10% against 13%": steady(0.1, 0.13), "Google against Kaldi": mixed(google, kaldi, share=1)}
    for name, draw in unequal.items():
        print(name, *(f"{words:,} words: {verdicts(draw, words, 1, 4000)[1]:.1%}" for words in (1000, 4000, 25_000)))
