"""Cuts one recording's texts and alignments where the reference's turns meet."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from asrscore.metrics.analysis.recordings.projection import turns_of_characters, turns_of_words
from asrscore.metrics.scoring.choices import Choice, ChosenText, ScoredPair
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import Alignments, ScoredRows
from asrscore.metrics.transcripts.timeline import Timeline, cut_segments
from asrscore.metrics.transcripts.transcript import Segments
from asrscore.metrics.transcripts.turns import Turn

T = TypeVar("T")


@dataclass(frozen=True)
class Excerpt:
    """One turn's share of a recording."""

    choice: Choice
    # The reference's, and the prediction's.
    segments: tuple[Segments, Segments]
    alignments: Alignments


def excerpts(scored: ScoredRows, row: int, turns: Sequence[Turn]) -> Iterator[Excerpt]:
    reference, prediction = given_texts(scored, row)
    segments = scored.corpus.row(row).prediction.segments
    placed = placed_edits(scored, row)
    words = _dealt(placed, turns_of_words(placed, turns, Timeline(prediction.given, segments)), len(turns))

    normalized_references = _normalized(scored.texts.normalized_references[row], words, side=0)
    normalized_predictions = _normalized(scored.texts.normalized_predictions[row], words, side=1)
    edits = scored.edits(row, "characters")
    characters = _dealt(edits, turns_of_characters(edits, normalized_references, normalized_predictions), len(turns))

    references = _pieces(reference, [turn.offset for turn in turns[1:]])
    cuts = _prediction_cuts(prediction.given, words)
    predictions = _pieces(prediction, cuts)
    prediction_segments = cut_segments(prediction.given, segments, cuts)
    follows_markup = bool(scored.markup_edits(row))
    for n, turn in enumerate(turns):
        own = [word.edit for word in words[n]]
        pair = ScoredPair(normalized_references[n], normalized_predictions[n], own if follows_markup else None)
        yield Excerpt(
            Choice(references[n], predictions[n], pair),
            (turn.segments, prediction_segments[n]),
            {"words": own, "characters": characters[n]},
        )


def _dealt(edits: Sequence[T], owners: Sequence[int], turns: int) -> list[list[T]]:
    shares: list[list[T]] = [[] for _ in range(turns)]
    for edit, owner in zip(edits, owners, strict=True):
        shares[owner].append(edit)
    return shares


def _normalized(text: str, words: list[list[PlacedEdit]], side: int) -> list[str]:
    cuts = [0]
    for own in words[:-1]:
        cuts.append(own[-1].normalized_ends[side] if own else cuts[-1])
    return [text[start:end].strip() for start, end in pairwise([*cuts, len(text)])]


def _prediction_cuts(text: str, words: list[list[PlacedEdit]]) -> list[int]:
    """What normalization dropped between two turns, and a written form that both share, go to the earlier."""
    spans = [[word.prediction_span for word in own if word.prediction_span] for own in words]
    cuts: list[int] = []
    end = 0
    for n, own in enumerate(spans):
        if own:
            start = max(own[0][0], end)
            # An opening quotation mark stays with its word.
            cut = text.rfind(" ", end, start) + 1 or (start if end else 0)
            cuts += [cut] * (n - len(cuts))
            end = own[-1][1]
    return cuts + [len(text)] * (len(spans) - 1 - len(cuts))


def _pieces(text: ChosenText, cuts: Sequence[int]) -> list[ChosenText]:
    pieces = []
    for start, end in pairwise([0, *cuts, len(text.given)]):
        # The space that joins two segments is part of neither.
        given = text.given[start:end].removesuffix(" ") if end < len(text.given) else text.given[start:]
        pieces.append(ChosenText(given, text.words and _words_within(text.words, start, start + len(given))))
    return pieces


def _words_within(words: Sequence[tuple[int, int]], start: int, end: int) -> tuple[tuple[int, int], ...]:
    first, last = bisect_left(words, start + 1, key=lambda word: word[1]), bisect_left(words, (end, 0))
    spans = ((max(left, start) - start, min(right, end) - start) for left, right in words[first:last])
    return tuple(span for span in spans if span[0] < span[1])
