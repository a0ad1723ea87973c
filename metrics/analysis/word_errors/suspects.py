"""Places where systems agree against the reference, which may then be what is wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from asrscore.metrics.alignment.likeness import likeness
from asrscore.metrics.analysis.word_errors.context import in_context
from asrscore.metrics.analysis.word_errors.shared_errors import SharedErrors, shared_errors
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.language import looks_unspaced
from asrscore.normalizers.tracing import Span
from asrscore.normalizers.writing import close_up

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


def suspects(systems: Mapping[str, ScoredRows]) -> list[Suspect]:
    """Of matched systems, likeliest first."""
    for scored in systems.values():
        scored.texts  # noqa: B018 - refuses scores that kept none
    ids = next((scored.ids for scored in systems.values() if scored.ids), None)
    places = list(shared_errors({name: _in_small_units(scored) for name, scored in systems.items()}))
    found = [_suspect(place, ids) for place in places]
    times = Counter((suspect.reference, suspect.correction) for suspect in found)
    # What recurs is a habit of the systems or the transcribers, such as a spelling or a filler left out.
    weights = [
        _weight(place, suspect) / times[suspect.reference, suspect.correction]
        for place, suspect in zip(places, found, strict=True)
    ]
    return [found[n] for n in sorted(range(len(found)), key=lambda n: -weights[n])]


def _in_small_units(scored: ScoredRows) -> ScoredRows:
    """Without spaces a word is a whole phrase, on which systems seldom agree."""
    if not any(looks_unspaced([text], _SAMPLE_CHARACTERS) for text in scored.texts.normalized_references):
        return scored
    scorers = {key: replace(own, units="mixed") if own.units == "words" else own for key, own in scored.scorers.items()}
    return replace(scored, scorers=scorers, arrays={})


def _suspect(place: SharedErrors, ids: Sequence[Any] | None) -> Suspect:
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


def _weight(place: SharedErrors, suspect: Suspect) -> float:
    """Systems seldom all mishear a word as one that is unlike it, in a passage that they otherwise get right."""
    unlikeness = 1 - likeness(suspect.reference, suspect.correction)
    return suspect.agreeing**2 * unlikeness / (1 + place.errors_nearby)
