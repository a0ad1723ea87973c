"""A pair's result in words. Where the test, the interval and the size of the gap disagree, it says what each shows."""

from dataclasses import dataclass

from asrscore.metrics.analysis.systems.evidence import STRETCHES, PairedTest
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.paired import can_tell_apart


@dataclass(frozen=True)
class Outcome:
    """What was found of one pair."""

    # None for a single block.
    bounds: tuple[float, float] | None
    passes: bool
    uncorrected_p_value: float
    is_plain: bool
    # How many pairs the test is corrected for.
    pairs: int


def verdict_of(names: tuple[str, str], leader: str, outcome: Outcome, test: PairedTest, bootstrap: Bootstrap) -> str:
    """`leader` is the one of `names` with the better value."""
    a, b = names
    other = b if leader == a else a
    low, high = outcome.bounds or (0, 0)
    excludes_zero = low > 0 or high < 0
    if outcome.passes and test.this_audio_only:
        return f"{leader} is better than {other} on this audio, which says nothing of new speakers"
    if outcome.passes:
        return f"{leader} is better than {other}" + ("" if excludes_zero else ", though the interval reaches 0")
    shortage = _shortage(names, test, outcome.pairs, bootstrap)
    cause = f": {shortage}" if shortage else ""
    if outcome.is_plain:
        return f"{other} is plainly worse than {leader} on this audio, though the test cannot prove it{cause}"
    scope = " on this audio" if test.units == STRETCHES else ""
    if not excludes_zero:
        return f"No clear difference between {a} and {b}{scope}{cause}"
    if shortage:
        reason = shortage
    elif outcome.uncorrected_p_value < 1 - bootstrap.level:
        reason = "only the test is corrected for the number of pairs"
    else:
        reason = f"the gap varies too much among the {test.units}"
    return f"{leader} looks better than {other}{scope}, but it is not proven: the interval excludes 0, yet {reason}"


def _shortage(names: tuple[str, str], test: PairedTest, pairs: int, bootstrap: Bootstrap) -> str | None:
    """Why no gap, however wide, could have passed the test."""
    blocks = f"{len(test):,} {test.units}"
    if len(test) == 1:
        return f"one {'block' if bootstrap.block else 'utterance'} is too little data for any gap to pass the test"
    if not can_tell_apart(len(test), pairs, bootstrap):
        # As many blocks as resamples never limit the p-value, so then only the resamples can.
        enough_resamples = can_tell_apart(bootstrap.resamples, pairs, bootstrap)
        scarce = blocks if enough_resamples else f"{bootstrap.resamples:,} resamples"
        return f"{scarce} are too little data for any gap to pass the test"
    of_a, of_b = (test.counts[name].rows for name in names)
    differing = int((of_a != of_b).any(axis=1).sum())
    if differing and not can_tell_apart(differing, 1, bootstrap):
        return f"they differ in only {differing:,} of {blocks}, too few for any gap to pass the test"
    return None
