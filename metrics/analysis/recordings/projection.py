"""Gives each edit of a recording's alignment to one of the reference's turns."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.scoring.positions import PlacedEdit
from asrscore.metrics.statistics.rates import Integers
from asrscore.metrics.transcripts.timeline import Timeline
from asrscore.metrics.transcripts.turns import Turn


def turns_of_words(edits: Sequence[PlacedEdit], turns: Sequence[Turn], prediction: Timeline) -> list[int]:
    """Each edit's turn. An insertion between turns goes to the nearest in time, or else to the earlier."""
    starts = [turn.offset for turn in turns[1:]]
    owners: list[int] = []
    waiting: list[float | None] = []

    def place_insertions(following: int) -> None:
        turn = owners[-1] if owners else 0
        for time in waiting:
            while turn < following and _is_nearer(turns[turn + 1], turns[turn], time):
                turn += 1
            owners.append(turn)
        waiting.clear()

    for placed in edits:
        if placed.reference_span:
            turn = bisect_right(starts, placed.reference_span[0])
            place_insertions(turn)
            owners.append(turn)
        else:
            waiting.append(prediction.at(placed.prediction_span[0]).start if placed.prediction_span else None)
    place_insertions(len(turns) - 1)
    return owners


def turns_of_characters(edits: Sequence[Edit], references: Sequence[str], predictions: Sequence[str]) -> list[int]:
    """Each edit's turn, given each turn's normalized texts. A space belongs to the character before it."""
    read = _running_lengths(edit.reference for edit in edits)
    written = _running_lengths(edit.prediction for edit in edits)
    reference_ends, prediction_ends = _running_lengths(references[:-1]), _running_lengths(predictions[:-1])
    latest, following = np.searchsorted(reference_ends, read), np.searchsorted(reference_ends, read + 1)
    if_inserted = np.clip(np.searchsorted(prediction_ends, written), latest, following)
    owners: list[int] = np.where([bool(edit.reference) for edit in edits], latest, if_inserted).tolist()
    return owners


def _is_nearer(turn: Turn, other: Turn, time: float | None) -> bool:
    if time is None:
        return False
    own, others = turn.distance(time), other.distance(time)
    return own is not None and others is not None and own < others


def _running_lengths(texts: Iterable[str]) -> Integers:
    """Without spaces, which some units count and others do not."""
    return np.fromiter((len("".join(text.split())) for text in texts), np.int64).cumsum()
