"""Places where several systems make the same error, so that the reference may be what is wrong."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby
from statistics import fmean
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from asrscore.metrics.alignment.edits import Edit, error_runs, sides_of
from asrscore.metrics.alignment.look_alikes import are_similar, likeness
from asrscore.metrics.analysis.word_errors import WordError, errors_in_place
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.scoring.positions import given_texts, in_context
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.engine.spans import Span
from asrscore.normalizers.engine.writing import close_up

# Words on each side of a place that make its neighbourhood.
_NEARBY = 3

# Comparing takes quadratic time, so a run of errors with more letters on each side is one change without it.
_MAX_LETTERS = 2000

CAUTION = "Shared errors can also be shared mistakes: listen before you correct a reference."
_SAMPLE_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Suspect:
    """One place, as `Comparison.suspect_references` lists them.

    Attributes:
        id: The row's id, or else its position.
        row: The row's position, from 0.
        reference: The words in doubt, as they were scored. Empty where the reference may lack some.
        correction: What the systems have instead, as it was scored. Empty where they have nothing.
        context: The reference around the place as it was given, with the place in brackets.
        agreeing: How many systems have the correction.
        systems: Their names.
        reference_span: (start, end) in the reference as it was given. They are equal where words may be missing.
        speaker: Whose turn it is in the reference. None if that is unknown.
        time: Seconds into the recording. None if that is unknown.
    """

    id: Any
    row: int
    reference: str
    correction: str
    context: str
    agreeing: int
    systems: tuple[str, ...]
    reference_span: Span
    speaker: str | None
    time: float | None


@dataclass(frozen=True, slots=True)
class _Vote:
    """One system's error, as a proposal to change the reference."""

    error: WordError
    # The reference as it was given. Where a row has several, this is the system's best one.
    text: str
    span: Span
    # The error's position in the system's alignment of the row.
    position: int


@dataclass(frozen=True)
class _SharedErrors:
    """A run of errors, as each system that has it makes it."""

    row: int
    votes: Mapping[str, Sequence[_Vote]]
    # How many other errors those systems make around it, on average.
    errors_nearby: float


# One system's votes in one row, in order, each under a key that is the same for any system that agrees.
_Ballot = dict[Hashable, _Vote]


def suspects(systems: Mapping[str, ScoredRows]) -> list[Suspect]:
    """The suspect places of systems whose rows are matched, with the likeliest mistakes of the reference first."""
    for scored in systems.values():
        scored.texts  # noqa: B018 - refuses scores that kept none
    ids = next((scored.ids for scored in systems.values() if scored.ids), None)
    places = list(_shared_errors({name: _in_small_units(scored) for name, scored in systems.items()}))
    found = [_suspect(place, ids) for place in places]
    times = Counter((suspect.reference, suspect.correction) for suspect in found)
    # What recurs is a habit of the systems or the transcribers, such as a spelling or a filler left out.
    weights = [
        _weight(place, suspect) / times[suspect.reference, suspect.correction]
        for place, suspect in zip(places, found, strict=True)
    ]
    return [found[n] for n in sorted(range(len(found)), key=lambda n: -weights[n])]


def _in_small_units(scored: ScoredRows) -> ScoredRows:
    """The rows with a unit for each character of a script without spaces.

    In such a script a word is a whole phrase, on which systems seldom agree.
    """
    if not any(looks_unspaced([text], _SAMPLE_CHARACTERS) for text in scored.texts.normalized_references):
        return scored
    scorers = {key: replace(own, units="mixed") if own.units == "words" else own for key, own in scored.scorers.items()}
    return replace(scored, scorers=scorers, arrays={})


def _suspect(place: _SharedErrors, ids: Sequence[Any] | None) -> Suspect:
    firsts = [votes[0].error for votes in place.votes.values()]
    votes = next(iter(place.votes.values()))
    spans = [vote.error.reference_span for vote in votes if vote.error.reference_span] or [votes[0].span]
    span = spans[0][0], spans[-1][1]
    return Suspect(
        id=ids[place.row] if ids else place.row,
        row=place.row,
        reference=_phrase([vote.error.reference for vote in votes]),
        correction=_phrase([vote.error.prediction for vote in votes]),
        context=in_context(votes[0].text, span),
        agreeing=len(place.votes),
        systems=tuple(place.votes),
        reference_span=span,
        speaker=next((error.speaker for error in firsts if error.speaker), None),
        time=next((error.time for error in firsts if error.time is not None), None),
    )


def _phrase(words: Sequence[str]) -> str:
    return close_up(" ".join(filter(None, words)))


def _weight(place: _SharedErrors, suspect: Suspect) -> float:
    """How likely the reference is to be wrong here.

    Systems seldom all turn a word into one that is unlike it, in a passage that they otherwise get right.
    """
    unlikeness = 1 - likeness(suspect.reference, suspect.correction)
    return suspect.agreeing**2 * unlikeness / (1 + place.errors_nearby)


# ---- Finding the errors that systems share ----


def _shared_errors(systems: Mapping[str, ScoredRows]) -> Iterator[_SharedErrors]:
    """The runs of errors that at least two systems, and at least half of them, make alike."""
    quorum = max(2, (len(systems) + 1) // 2)
    has_errors = np.array([scored.row_errors() > 0 for scored in systems.values()])
    for row in np.flatnonzero(has_errors.sum(axis=0) >= quorum).tolist():
        erring = compress(systems.items(), has_errors[:, row])
        yield from _in_row(row, {name: _ballot(scored.select([row])) for name, scored in erring}, quorum)


def _ballot(scored: ScoredRows) -> _Ballot:
    """One system's votes in a table of one row.

    Places are spans of the reference as it was given, since how a reference is normalized depends on the prediction.
    """
    text = given_texts(scored, 0)[0].given
    version = hash(text)  # The text itself would be compared in full at each look-up.
    seen: Counter[Hashable] = Counter()
    ballot: _Ballot = {}
    errors = errors_in_place(scored, 0)
    for (error, (span, _)), (position, whole) in zip(errors, _wholes(scored.readable_edits(0)), strict=True):
        change = version, span, error.reference, error.prediction, whole
        seen[change] += 1
        ballot[change, seen[change]] = _Vote(error, text, span, position)
    return ballot


def _wholes(edits: Sequence[Edit]) -> Iterator[tuple[int, int | None]]:
    """Each error's position, with a hash of its run if systems must agree on all of that run."""
    for run in error_runs(edits):
        errors = tuple(run.values())
        whole = hash(errors) if _is_one_change(errors) else None
        yield from ((position, whole) for position in run)


def _is_one_change(errors: Sequence[Edit]) -> bool:
    """Whether letters pass from one word to the next, so that the phrases are closer than their words are one by one.

    "mc laren" as "maclaren" has a deletion, but the system did not leave out "mc".
    """
    reference, prediction = map("".join, sides_of(errors))
    # Where each word faces a word, unlike phrases come closer only by chance: "the red" and "a green".
    if all(error.kind == "substitution" for error in errors) and not are_similar(reference, prediction):
        return False
    if min(len(reference), len(prediction)) > _MAX_LETTERS:
        return True
    word_by_word = sum(Levenshtein.distance(error.reference, error.prediction) for error in errors)
    return Levenshtein.distance(reference, prediction) < word_by_word


def _in_row(row: int, ballots: Mapping[str, _Ballot], quorum: int) -> Iterator[_SharedErrors]:
    positions = {name: [vote.position for vote in ballot.values()] for name, ballot in ballots.items()}
    for name in ballots:
        for voters, keys in _runs(name, ballots):
            if len(voters) >= quorum and voters[0] == name:
                votes = {voter: [ballots[voter][key] for key in keys] for voter in voters}
                nearby = fmean(_errors_around(votes[voter], positions[voter]) for voter in voters)
                yield _SharedErrors(row, votes, nearby)


def _runs(name: str, ballots: Mapping[str, _Ballot]) -> Iterator[tuple[list[str], list[Hashable]]]:
    """One system's errors, cut at each hit and wherever the systems that share them change."""
    hits_before = {key: vote.position - number for number, (key, vote) in enumerate(ballots[name].items())}

    def run_of(key: Hashable) -> tuple[int, list[str]]:
        return hits_before[key], [voter for voter, ballot in ballots.items() if key in ballot]

    return ((voters, list(keys)) for (_, voters), keys in groupby(ballots[name], run_of))


def _errors_around(votes: Sequence[_Vote], positions: Sequence[int]) -> int:
    own = [vote.position for vote in votes]
    return bisect_right(positions, max(own) + _NEARBY) - bisect_left(positions, min(own) - _NEARBY) - len(own)
