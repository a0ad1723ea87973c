"""The word errors that several systems make alike, at the same place in the reference."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from statistics import fmean

import numpy as np

from asrscore.metrics.analysis.word_errors.errors import WordError, errors_in_place
from asrscore.metrics.scoring.positions import given_texts
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.tracing import Span

# Words on each side of a place that make its neighbourhood.
_NEARBY = 3


@dataclass(frozen=True, slots=True)
class Vote:
    """One system's error, as a proposal to change the reference."""

    error: WordError
    # The reference as it was given. Of several, each system has its own best.
    text: str
    span: Span
    # In the system's alignment of the row.
    position: int


@dataclass(frozen=True)
class SharedErrors:
    """A run of errors, as each system that has it makes it."""

    row: int
    votes: Mapping[str, Sequence[Vote]]
    # Their other errors around it, on average.
    errors_nearby: float


# One system's votes in one row, in order, each under a key that is the same for any system that agrees.
_Ballot = dict[Hashable, Vote]


def shared_errors(systems: Mapping[str, ScoredRows]) -> Iterator[SharedErrors]:
    """Those of at least two systems, and at least half of them."""
    quorum = max(2, (len(systems) + 1) // 2)
    has_errors = np.array([scored.row_errors() > 0 for scored in systems.values()])
    for row in np.flatnonzero(has_errors.sum(axis=0) >= quorum).tolist():
        erring = compress(systems.items(), has_errors[:, row])
        yield from _in_row(row, {name: _ballot(scored.select([row])) for name, scored in erring}, quorum)


def _ballot(scored: ScoredRows) -> _Ballot:
    """Of one row. Places are spans as given, since how a reference is normalized depends on the prediction."""
    text = given_texts(scored, 0)[0].given
    version = hash(text)  # The text itself would be compared in full at each look-up.
    positions = [position for position, edit in enumerate(scored.readable_edits(0)) if edit.kind != "hit"]
    seen: Counter[Hashable] = Counter()
    ballot: _Ballot = {}
    for (error, (span, _)), position in zip(errors_in_place(scored, has_categories=False), positions, strict=True):
        change = version, span, error.reference, error.prediction
        seen[change] += 1
        ballot[change, seen[change]] = Vote(error, text, span, position)
    return ballot


def _in_row(row: int, ballots: Mapping[str, _Ballot], quorum: int) -> Iterator[SharedErrors]:
    positions = {name: [vote.position for vote in ballot.values()] for name, ballot in ballots.items()}
    for name in ballots:
        for voters, keys in _runs(name, ballots):
            if len(voters) >= quorum and voters[0] == name:
                votes = {voter: [ballots[voter][key] for key in keys] for voter in voters}
                nearby = fmean(_errors_around(votes[voter], positions[voter]) for voter in voters)
                yield SharedErrors(row, votes, nearby)


def _runs(name: str, ballots: Mapping[str, _Ballot]) -> Iterator[tuple[list[str], list[Hashable]]]:
    """One system's errors, cut at each hit and wherever the systems that share them change."""
    hits_before = {key: vote.position - number for number, (key, vote) in enumerate(ballots[name].items())}

    def run_of(key: Hashable) -> tuple[int, list[str]]:
        return hits_before[key], [voter for voter, ballot in ballots.items() if key in ballot]

    return ((voters, list(keys)) for (_, voters), keys in groupby(ballots[name], run_of))


def _errors_around(votes: Sequence[Vote], positions: Sequence[int]) -> int:
    own = [vote.position for vote in votes]
    return bisect_right(positions, max(own) + _NEARBY) - bisect_left(positions, min(own) - _NEARBY) - len(own)
