"""Cuts scored recordings into a row for each turn of the reference.

Nothing is aligned anew. Each edit of a recording's alignment goes to one turn, so the turns' counts add up to the
recording's.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from asrscore.metrics.alignment.edits import Edit, tally_of
from asrscore.metrics.corpus.corpus import is_missing
from asrscore.metrics.corpus.timeline import Timeline, Turn, cut_segments, turns_of
from asrscore.metrics.corpus.transcript import Segments
from asrscore.metrics.scoring.alternations import Choice, ChosenText, ScoredPair
from asrscore.metrics.scoring.positions import PlacedEdit, given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import Alignments, ScoredRows, row_name
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.scoring.texts import columns_of
from asrscore.metrics.statistics.rates import Integers

_T = TypeVar("_T")


def has_turns(scored: ScoredRows) -> bool:
    """Whether any reference has several segments."""
    return any(both and len(both[0]) > 1 for both in scored.corpus.segments or ())


def has_own_speakers(scored: ScoredRows) -> bool:
    """Whether a column names the speaker of each row whose segments do."""
    speakers = scored.metadata.get("speaker") or [None] * len(scored)
    unnamed = (both for both, name in zip(scored.corpus.segments or (), speakers, strict=False) if _is_blank(name))
    return not any(segment.speaker for both in unnamed if both for segment in both[0])


def in_turns(scored: ScoredRows) -> ScoredRows:
    """A row for each turn, with the columns recording, speaker, start and end.

    A row that has only one turn keeps its id and its whole texts.
    """
    if not has_turns(scored):
        return scored
    turns = [turns_of(row.reference) for row in scored.corpus]
    repeated = _repeated(scored, turns)
    position = 0
    for row, own in enumerate(turns):
        if len(own) > 1:
            _fill_turns(repeated, position, scored, row, own)
        position += len(own)
    return repeated


def rows_of_turns(scored: ScoredRows) -> list[int]:
    """For each row of `in_turns`, the position of the row that it comes from."""
    if not has_turns(scored):
        return list(range(len(scored)))
    return [position for position, row in enumerate(scored.corpus) for _ in turns_of(row.reference)]


def _repeated(scored: ScoredRows, turns: list[list[Turn]]) -> ScoredRows:
    """Each row repeated for each of its turns, with the turn's id and columns. Its lists are new, to be filled."""
    rows = [row for row, own in enumerate(turns) for _ in own]
    counted = replace(scored, arrays={level: scored.row_counts(level) for level in LEVELS}).select(rows)
    names = [scored.ids[row] if scored.ids else row for row in range(len(scored))]
    ids = [
        f"{row_name(scored, row)}/{number}" if len(own) > 1 else names[row]
        for row, own in enumerate(turns)
        for number in range(1, len(own) + 1)
    ]
    columns = [
        _turn_columns(given.metadata, name, turn, is_part=len(own) > 1)
        for given, name, own in zip(scored.corpus, names, turns, strict=True)
        for turn in own
    ]
    metadata = {name: [own[name] for own in columns] for name in columns[0]}
    return replace(
        counted,
        corpus=replace(counted.corpus, ids=ids, metadata=metadata),
        alignments=counted.alignments or [None] * len(rows),
    )


def _turn_columns(given: Mapping[str, Any], name: Any, turn: Turn, is_part: bool) -> dict[str, Any]:
    """A turn's metadata, from the turn itself and from the `given` columns of its row."""
    columns = {"recording": name, "speaker": turn.speaker, "start": turn.start, "end": turn.end}
    if not _is_blank(given.get("recording")):
        columns["recording"] = given["recording"]
    if is_part and "duration" in given:
        columns["duration"] = None if turn.start is None or turn.end is None else round(turn.end - turn.start, 6)
    if not turn.speaker:
        columns["speaker"] = given.get("speaker")
    kept = {
        key: value for key, value in given.items() if key not in columns or (not is_part and _is_blank(columns[key]))
    }
    return columns | kept


def _is_blank(value: Any) -> bool:
    return is_missing(value) or (isinstance(value, str) and not value)


# ---- Cutting one recording's texts ----


def _fill_turns(target: ScoredRows, first: int, scored: ScoredRows, row: int, turns: Sequence[Turn]) -> None:
    """Cut one recording's texts and alignments into its turns, and write them into the target's rows from `first`."""
    reference, prediction = given_texts(scored, row)
    segments = scored.corpus.row(row).prediction.segments
    placed = placed_edits(scored, row)
    words = _by_turn(placed, turns_of_words(placed, turns, Timeline(prediction.given, segments)), len(turns))

    normalized_references = _normalized_pieces(scored.texts.normalized_references[row], words, side=0)
    normalized_predictions = _normalized_pieces(scored.texts.normalized_predictions[row], words, side=1)
    edits = scored.edits(row, "characters")
    owners = _turns_of_characters(edits, normalized_references, normalized_predictions)
    characters = _by_turn(edits, owners, len(turns))

    references = _given_pieces(reference, [turn.offset for turn in turns[1:]])
    cuts = _prediction_cuts(prediction.given, words)
    predictions = _given_pieces(prediction, cuts)
    prediction_segments = cut_segments(prediction.given, segments, cuts)
    follows_markup = bool(scored.markup_edits(row))
    for n, turn in enumerate(turns):
        own = [word.edit for word in words[n]]
        pair = ScoredPair(normalized_references[n], normalized_predictions[n], own if follows_markup else None)
        choice = Choice(references[n], predictions[n], pair)
        alignments = {"words": own, "characters": characters[n]}
        _set_row(target, first + n, choice, (turn.segments, prediction_segments[n]), alignments)


def _set_row(
    target: ScoredRows, row: int, choice: Choice, segments: tuple[Segments, Segments], alignments: Alignments
) -> None:
    assert target.alignments and target.corpus.segments  # noqa: PT018 - as `_repeated` makes them
    reference, prediction = choice.reference, choice.prediction
    texts = reference.text, prediction.text, choice.scored.reference, choice.scored.prediction
    for column, text in zip(columns_of(target.texts), (*texts, reference.given, prediction.given), strict=True):
        column[row] = text
    target.corpus.references[row], target.corpus.predictions[row] = reference.given, prediction.given
    target.corpus.segments[row] = segments
    target.alignments[row] = alignments
    if target.choices:
        target.choices[row] = choice
    for level, edits in alignments.items():
        target.arrays[level][row] = tally_of(edits)


def _by_turn(edits: Sequence[_T], owners: Sequence[int], turns: int) -> list[list[_T]]:
    shares: list[list[_T]] = [[] for _ in range(turns)]
    for edit, owner in zip(edits, owners, strict=True):
        shares[owner].append(edit)
    return shares


def _normalized_pieces(text: str, words: list[list[PlacedEdit]], side: int) -> list[str]:
    """Each turn's part of a normalized text. `side` is 0 for the reference and 1 for the prediction."""
    cuts = [0]
    for own in words[:-1]:
        cuts.append(own[-1].normalized_ends[side] if own else cuts[-1])
    return [text[start:end].strip() for start, end in pairwise([*cuts, len(text)])]


def _prediction_cuts(text: str, words: list[list[PlacedEdit]]) -> list[int]:
    """Where each turn after the first starts in the prediction as it was given.

    What normalization dropped between two turns goes to the earlier one, and so does a written form that both share.
    """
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


def _given_pieces(text: ChosenText, cuts: Sequence[int]) -> list[ChosenText]:
    pieces = []
    for start, end in pairwise([0, *cuts, len(text.given)]):
        # The space that joins two segments is part of neither.
        given = text.given[start:end].removesuffix(" ") if end < len(text.given) else text.given[start:]
        pieces.append(ChosenText(given, text.words and _words_within(text.words, start, start + len(given))))
    return pieces


def _words_within(words: Sequence[tuple[int, int]], start: int, end: int) -> tuple[tuple[int, int], ...]:
    """The spans of the words between `start` and `end`, clipped to that range and counted from its start."""
    first, last = bisect_left(words, start + 1, key=lambda word: word[1]), bisect_left(words, (end, 0))
    spans = ((max(left, start) - start, min(right, end) - start) for left, right in words[first:last])
    return tuple(span for span in spans if span[0] < span[1])


# ---- Giving each edit to a turn ----


def turns_of_words(edits: Sequence[PlacedEdit], turns: Sequence[Turn], prediction: Timeline) -> list[int]:
    """The turn of each edit. An insertion between turns goes to the nearest in time, or else to the earlier."""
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


def _is_nearer(turn: Turn, other: Turn, time: float | None) -> bool:
    if time is None:
        return False
    own, others = turn.distance(time), other.distance(time)
    return own is not None and others is not None and own < others


def _turns_of_characters(edits: Sequence[Edit], references: Sequence[str], predictions: Sequence[str]) -> list[int]:
    """Each edit's turn, given each turn's normalized texts. A space belongs to the character before it."""
    read = _running_lengths(edit.reference for edit in edits)
    written = _running_lengths(edit.prediction for edit in edits)
    reference_ends, prediction_ends = _running_lengths(references[:-1]), _running_lengths(predictions[:-1])
    latest, following = np.searchsorted(reference_ends, read), np.searchsorted(reference_ends, read + 1)
    if_inserted = np.clip(np.searchsorted(prediction_ends, written), latest, following)
    owners: list[int] = np.where([bool(edit.reference) for edit in edits], latest, if_inserted).tolist()
    return owners


def _running_lengths(texts: Iterable[str]) -> Integers:
    """The running total of the texts' lengths without spaces, which some units count and others do not."""
    return np.fromiter((len("".join(text.split())) for text in texts), np.int64).cumsum()
