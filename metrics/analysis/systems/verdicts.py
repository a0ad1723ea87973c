"""A pair's result in words. Where the test and the interval disagree, it says what each shows, and why."""

from dataclasses import dataclass

from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.paired import can_tell_apart


@dataclass(frozen=True)
class Evidence:
    """What the interval and the test of one pair found, and what they had to go on."""

    # None for a single block.
    bounds: tuple[float, float] | None
    passes: bool
    uncorrected_p_value: float
    blocks: int
    # The blocks in which the two systems' counts differ. The test learns nothing from the others.
    differing: int
    systems: int
    # Whether the test's blocks are stretches of the reference. The interval's never are.
    over_stretches: bool


def verdict_of(names: tuple[str, str], leader: str, evidence: Evidence, bootstrap: Bootstrap) -> str:
    """`leader` is the one of `names` with the better value."""
    a, b = names
    other = b if leader == a else a
    low, high = evidence.bounds or (0, 0)
    excludes_zero = low > 0 or high < 0
    if evidence.passes and evidence.over_stretches:
        return f"{leader} is better than {other} on this audio, which says nothing of new speakers"
    if evidence.passes:
        return f"{leader} is better than {other}" + ("" if excludes_zero else ", though the interval reaches 0")
    drawn = "stretches" if evidence.over_stretches else bootstrap.drawn
    scope = " on this audio" if evidence.over_stretches else ""
    shortage = _shortage(evidence, drawn, bootstrap)
    if not excludes_zero:
        return f"No clear difference between {a} and {b}{scope}" + (f": {shortage}" if shortage else "")
    if shortage:
        reason = shortage
    elif evidence.uncorrected_p_value < 1 - bootstrap.level:
        reason = "only the test is corrected for the number of pairs"
    else:
        reason = f"swapping the systems' {drawn} at random gives such a gap too often"
    return f"{leader} looks better than {other}{scope}, but it is not proven: the interval excludes 0, yet {reason}"


def _shortage(evidence: Evidence, drawn: str, bootstrap: Bootstrap) -> str | None:
    """Why no gap, however wide, could have passed the test."""
    blocks = f"{evidence.blocks:,} {drawn}"
    if evidence.blocks == 1:
        return f"one {'block' if bootstrap.block else 'utterance'} is too little data for any gap to pass the test"
    if not can_tell_apart(evidence.blocks, evidence.systems, bootstrap):
        # As many blocks as resamples never limit the p-value, so then only the resamples can.
        enough_resamples = can_tell_apart(bootstrap.resamples, evidence.systems, bootstrap)
        scarce = blocks if enough_resamples else f"{bootstrap.resamples:,} resamples"
        return f"{scarce} are too little data for any gap to pass the test"
    if evidence.differing and not can_tell_apart(evidence.differing, 2, bootstrap):
        return f"they differ in only {evidence.differing:,} of {blocks}, too few for any gap to pass the test"
    return None
