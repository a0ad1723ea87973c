"""`asrscore.compare`: several systems on the same references, ranked and tested pair by pair."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib import import_module
from typing import Any

from asrscore.metrics.analysis.groups import in_blocks
from asrscore.metrics.analysis.summary import RESULT_FORMAT
from asrscore.metrics.analysis.systems.contests import Contest, contests
from asrscore.metrics.analysis.systems.matching import matched_systems, system_with_blocks
from asrscore.metrics.analysis.systems.ranking import Pair, Standing, System, judge_pairs, rank, stretches_to_test
from asrscore.metrics.analysis.systems.stretches import has_long_rows
from asrscore.metrics.analysis.word_errors.suspects import Suspect, suspects
from asrscore.metrics.measures.catalog import rate_counts
from asrscore.metrics.results import display
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.statistics.blocks import rows_by_block
from asrscore.metrics.statistics.intervals import FEW_BLOCKS, LEVEL, RESAMPLES, Bootstrap
from asrscore.metrics.statistics.rates import RateCounts
from asrscore.normalizers.errors import InputError, warn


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
    # Empty unless the recordings are few and long.
    recordings: tuple[Contest, ...] = field(default=(), repr=False, hash=False)
    # How many were resampled. The bounds from a single one have no width, and mean nothing.
    blocks: int = field(default=0, repr=False)

    @property
    def wins(self) -> dict[str, int]:
        """On how many of `recordings` each system beat all the others. Empty if they are."""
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
        return display.rendered("comparison", self)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "format_version": RESULT_FORMAT,
            "metric": self.metric,
            "ranking": list(map(asdict, self.ranking)),
            "pairs": [
                vars(pair) | {name: list(map(asdict, getattr(pair, name))) for name in ("improved", "worsened")}
                for pair in self.pairs
            ],
            "recordings": list(map(asdict, self.recordings)),
            "wins": self.wins,
            "level": self.level,
            "block": self.block,
            "blocks": self.blocks,
            "method": self.method,
            "signature": self.signature,
            "systems": {name: scores.to_dict() for name, scores in self.systems.items()},
        }

    def to_pandas(self) -> Any:
        """A DataFrame of the ranking."""
        return import_module("pandas").DataFrame(map(asdict, self.ranking))


def compare(
    systems: Mapping[str, Scores],
    metric: str = "wer",
    *,
    block: str | None = None,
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
    'new is better than old'

    Args:
        systems: Each system's Scores by name, with the same references and signature.
        metric: Any rate made of counts, such as "wer", "cer" or "keyword_recall".
        block: A metadata column, such as "speaker", whose rows are resampled together.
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
    metrics = {name: rate_counts(scored, metric, options) for name, scored in matched.items()}
    return compare_counts(matched, metrics, bootstrap)


def compare_counts(
    matched: Mapping[str, ScoredRows], metrics: Mapping[str, RateCounts], bootstrap: Bootstrap
) -> Comparison:
    """Compare matched systems, given each one's counts for the metric."""
    holder = system_with_blocks(matched, bootstrap.block)
    systems = {
        name: System(scored, metrics[name], in_blocks(holder, metrics[name], bootstrap.block))
        for name, scored in matched.items()
    }
    blocks = next(iter(systems.values())).by_block
    stretches = stretches_to_test(systems, bootstrap)
    if stretches:
        drawn = bootstrap.drawn if bootstrap.block else "recordings"
        warn(f"Too few {drawn} to trust an interval, or to test over. The verdicts hold for this audio only.")
    elif caveat := bootstrap.caveat(len(blocks.rows)):
        warn(caveat)
    few_and_long = len(holder) < FEW_BLOCKS and has_long_rows(holder, blocks.name)
    return Comparison(
        metric=blocks.name,
        ranking=rank(systems, bootstrap),
        pairs=judge_pairs(systems, stretches, bootstrap, holder),
        level=bootstrap.level,
        block=bootstrap.block,
        method=_method(len(blocks.rows), stretches, bootstrap),
        signature=holder.signature,
        systems={name: Scores(scored) for name, scored in matched.items()},
        blocks=len(blocks.rows),
        recordings=_recordings(systems, holder, bootstrap.block) if stretches or few_and_long else (),
    )


def _method(blocks: int, stretches: Mapping[str, RateCounts], bootstrap: Bootstrap) -> str:
    interval = bootstrap.method(blocks)
    if blocks == 1:
        drawn = "block" if bootstrap.block else "row"
        interval = f"no interval from one {drawn}; {bootstrap.resamples:,} resamples, seed {bootstrap.seed}"
    method = f"{interval}; paired permutation test with Holm's correction"
    if not stretches:
        return method
    count = len(next(iter(stretches.values())).rows)
    return f"{method} over {count} stretches of the reference: it holds for this audio and says nothing of new speakers"


def _recordings(systems: Mapping[str, System], holder: ScoredRows, block: str | None) -> tuple[Contest, ...]:
    if block:
        ids = list(map(str, rows_by_block(holder.column(block), block)))
    else:
        ids = [row_name(holder, row) for row in range(len(holder))]
    return contests(ids, {name: system.by_block for name, system in systems.items()})
