"""What each step of normalization did to the errors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from asrscore.metrics.corpus.corpus import pick
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.rates import Integers

# Stands for what the scorer does beyond its normalizer, such as optional words, so that the steps add up.
_NOTATION = "sclite_notation"


@dataclass(frozen=True)
class StepEffect:
    """What one step did. Errors are compared row by row, so a step can both remove and create some.

    What a step gets credit for depends on the steps before it.
    The emptied references and predictions are given by the positions of their rows.
    """

    step: str
    removed: int
    created: int
    errors_after: int
    emptied_references: tuple[int, ...]
    emptied_predictions: tuple[int, ...]


@dataclass(frozen=True)
class Explanation:
    level: str
    errors_before: int
    steps: tuple[StepEffect, ...]


def explain(scored: ScoredRows, level: str = "words") -> Explanation:
    """The steps in order. Where rows have their own languages, steps of one name are counted together."""
    errors_before = 0
    # For each step and row: the change in errors, and in whether each side is empty.
    changes = defaultdict[tuple[str, int], Integers](lambda: np.zeros((3, len(scored)), dtype=np.int64))
    for scorer, rows in scored.by_scorer():
        (_, state), *later = _states(scored, scorer, rows, level)
        errors_before += int(state[0].sum())
        names: list[str] = []
        for name, next_state in later:
            if name != _NOTATION or (next_state != state).any():
                changes[name, names.count(name)][:, list(rows)] = next_state - state
            names.append(name)
            state = next_state
    return Explanation(level, errors_before, tuple(_effects(changes, errors_before)))


def _states(scored: ScoredRows, scorer: Scorer, rows: Sequence[int], level: str) -> Iterator[tuple[str, Integers]]:
    """The state of the rows as given, after each step, and as scored, each with the step's name."""
    given = pick(scored.texts.references, rows), pick(scored.texts.predictions, rows)
    errors = _errors(scorer, level, *given)
    yield "", _state(errors, *given)
    previous = list(zip(*given, strict=True))
    for name, references, predictions in scorer.normalizer.pairs_by_step(*given):
        pairs = list(zip(references, predictions, strict=True))
        changed = [row for row, pair in enumerate(pairs) if pair != previous[row]]
        errors[changed] = _errors(scorer, level, pick(references, changed), pick(predictions, changed))
        yield name, _state(errors, references, predictions)
        previous = pairs
    normalized = pick(scored.texts.normalized_references, rows), pick(scored.texts.normalized_predictions, rows)
    last = "unify_phones" if scorer.units == "phones" else _NOTATION
    yield last, _state(scored.row_errors(level)[list(rows)], *normalized)


def _errors(scorer: Scorer, level: str, references: list[str], predictions: list[str]) -> Integers:
    return np.asarray(scorer.tallies(level, references, predictions, rate_only=True)[:, 1:].sum(axis=1))


def _state(errors: Integers, references: list[str], predictions: list[str]) -> Integers:
    """Three lines with a value for each row: its errors, and whether its reference and its prediction are empty."""
    return np.array([errors, *([not text.strip() for text in side] for side in (references, predictions))])


def _effects(changes: dict[tuple[str, int], Integers], errors: int) -> Iterator[StepEffect]:
    for (name, _), (change, *sides) in changes.items():
        errors += int(change.sum())
        references, predictions = (tuple(np.flatnonzero(side > 0).tolist()) for side in sides)
        removed, created = int(-change[change < 0].sum()), int(change[change > 0].sum())
        yield StepEffect(name, removed, created, errors, references, predictions)
