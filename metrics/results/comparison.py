"""`asrscore.compare`: several systems on the same references, ranked and tested pair by pair."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib import import_module
from typing import Any

from asrscore.errors import InputError, warn
from asrscore.metrics.analysis.matched_systems import MatchedSet, matched_systems
from asrscore.metrics.analysis.ranking import (
    STRETCHES,
    Pair,
    PairedTest,
    RecordingRates,
    Standing,
    choose_test,
    judge_pairs,
    rank,
    rates_by_recording,
)
from asrscore.metrics.analysis.summary import RESULT_FORMAT, check_rankable, leading_metric
from asrscore.metrics.analysis.suspects import Suspect, suspects
from asrscore.metrics.measures.catalog import rate_counts
from asrscore.metrics.results import display
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.blocks import AUTO
from asrscore.metrics.statistics.intervals import FEW_BLOCKS, LEVEL, RESAMPLES, Bootstrap, with_known_bounds
from asrscore.metrics.statistics.rates import RATES, RateCounts


@dataclass(frozen=True)
class Comparison:
    """What `asrscore.compare` returns. `systems` holds each one's Scores, with their rows in one order."""

    metric: str
    ranking: tuple[Standing, ...]
    pairs: tuple[Pair, ...]
    level: float
    block: str | None
    method: str
    signature: str
    systems: Mapping[str, Scores] = field(repr=False, compare=False)
    # Each system's rate on each recording. It is empty unless the recordings are few and long.
    recordings: tuple[RecordingRates, ...] = field(default=(), repr=False, hash=False)
    # How many blocks were resampled. The bounds from a single one say nothing.
    blocks: int = field(default=0, repr=False)
    # What the test ran over, such as "utterances", and what limits the meaning of the intervals.
    tested_over: str = field(default="", repr=False)
    caveat: str | None = field(default=None, repr=False)

    @property
    def wins(self) -> dict[str, int]:
        """On how many of `recordings` each system beat all the others. Empty if `recordings` is."""
        winners = [recording.winner for recording in self.recordings]
        return {name: winners.count(name) for name in self.systems if winners}

    def suspect_references(self) -> list[Suspect]:
        """The places where systems agree against the reference, likeliest to be the reference's mistake first.

        Shared errors can also be shared mistakes: listen before you correct a reference.

        >>> old = asrscore.score(references="open the red gate", predictions="open a green gate")
        >>> new = asrscore.score(references="open the red gate", predictions="open the green gate")
        >>> (suspect,) = compare({"old": old, "new": new}).suspect_references()
        >>> suspect.context, suspect.correction, suspect.agreeing
        ('open the [red] gate', 'green', 2)
        """
        return suspects({name: rows_of(scores) for name, scores in self.systems.items()})

    def _repr_html_(self) -> str:
        return display.rendered("comparison", self, units_of(self))

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "format_version": RESULT_FORMAT,
            "metric": self.metric,
            "ranking": [with_known_bounds(asdict(standing)) for standing in self.ranking],
            "pairs": [
                with_known_bounds(vars(pair))
                | {name: list(map(asdict, getattr(pair, name))) for name in ("improved", "worsened")}
                for pair in self.pairs
            ],
            "recordings": list(map(asdict, self.recordings)),
            "wins": self.wins,
            "level": self.level,
            "block": self.block,
            "blocks": self.blocks,
            "method": self.method,
            "caveat": self.caveat,
            "signature": self.signature,
            "systems": {name: scores.to_dict() for name, scores in self.systems.items()},
        }

    def to_pandas(self) -> Any:
        """A DataFrame of the ranking."""
        return import_module("pandas").DataFrame(map(asdict, self.ranking))


def units_of(comparison: Comparison) -> str:
    """What takes the place of words, which is the same in all its systems."""
    return rows_of(next(iter(comparison.systems.values()))).units


def compare(
    systems: Mapping[str, Scores],
    metric: str | None = None,
    *,
    block: str | None = AUTO,
    level: float = LEVEL,
    resamples: int = RESAMPLES,
    seed: int = 0,
    **options: Any,
) -> Comparison:
    """Rank two or more systems, and test each pair.

    A few long recordings are tested over stretches of their references, and each pair is then `this_audio_only`.

    >>> references = ["open the gate"] * 30
    >>> old = asrscore.score(references=references, predictions=["open a gate"] * 30)
    >>> new = asrscore.score(references=references, predictions=references)
    >>> compare({"old": old, "new": new}).pairs[0].verdict
    'new is better than old in WER'

    Args:
        systems: Each system's Scores by name, with the same references and signature.
        metric: Any rate or latency, such as "wer", "cer" or "keyword_recall". Default: WER, or CER in
            a language that is better judged by it.
        block: A metadata column whose rows are resampled together, or None for each row alone. Default: the speaker
            or the recording, if there are six or more.
        level: Of the intervals. A pair differs if its corrected p-value is below 1 - level.
        resamples: How many times the rows are redrawn.
        seed: Of the random draws.
        options: Those of the metric's measure, such as `keywords`.
    """
    bootstrap = Bootstrap(block, level, resamples, seed)
    if not isinstance(systems, Mapping) or len(systems) < 2:
        raise InputError('compare needs two or more systems by name, such as {"old": scores, "new": scores}.')
    for name, scores in systems.items():
        if not isinstance(scores, Scores):
            raise InputError(f"System {name!r} is a {type(scores).__name__}, not the Scores of asrscore.score.")
    matched = matched_systems({name: rows_of(scores) for name, scores in systems.items()})
    metric = metric or leading_metric(next(iter(matched.values())))
    metrics = {name: rate_counts(scored, metric, options) for name, scored in matched.items()}
    comparison = compare_counts(matched, metrics, bootstrap)
    if comparison.caveat:
        warn(comparison.caveat)
    return comparison


def compare_counts(
    systems: Mapping[str, ScoredRows], metrics: Mapping[str, RateCounts], asked: Bootstrap
) -> Comparison:
    """Compare matched systems, given each one's counts for the metric."""
    check_rankable(next(iter(systems.values())))
    matched = MatchedSet(systems, metrics, asked)
    empty = [name for name, counts in metrics.items() if counts.known_value is None]
    if empty and matched.metric not in RATES:
        cause = f"{matched.metric} has nothing to count for {empty[0]!r}, so compare by another metric."
        raise InputError(" ".join([cause, *systems[empty[0]].notes]))
    bootstrap = matched.bootstrap
    blocks = matched.blocks
    test = choose_test([matched], math.comb(len(systems), 2))
    lists_recordings = blocks < FEW_BLOCKS and (test.units == STRETCHES or matched.has_few_long_recordings)
    return Comparison(
        metric=matched.metric,
        ranking=rank(matched),
        pairs=judge_pairs(matched, test),
        level=bootstrap.level,
        block=bootstrap.block,
        method=_method(blocks, test, bootstrap),
        signature=matched.block_source.signature,
        systems={name: Scores(scored) for name, scored in systems.items()},
        blocks=blocks,
        recordings=rates_by_recording(matched) if lists_recordings else (),
        tested_over=test.units,
        caveat=_caveat(blocks, test, bootstrap),
    )


def _method(blocks: int, test: PairedTest, bootstrap: Bootstrap) -> str:
    interval = bootstrap.method(blocks)
    if blocks == 1:
        interval = f"no interval from one {'block' if bootstrap.block else 'row'}"
    name = "t-test that allows for serial correlation" if test.units == STRETCHES else "permutation test"
    return f"{interval}; paired {name} over {len(test):,} {test.units}, with Holm's correction"


def _caveat(blocks: int, test: PairedTest, bootstrap: Bootstrap) -> str | None:
    if test.units == STRETCHES and blocks < FEW_BLOCKS:
        return (
            f"Too few {bootstrap.drawn} ({blocks}) for reliable intervals. "
            "The verdicts hold for this audio only, and other recordings may rank the systems differently."
        )
    return bootstrap.caveat(blocks)
