"""Recordings as a row for each turn of the reference. Nothing is aligned anew, so the counts add up to the whole's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from asrscore.metrics.alignment.edits import tally_of
from asrscore.metrics.analysis.recordings.excerpts import Excerpt, excerpts
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.scoring.texts import columns_of
from asrscore.metrics.statistics.blocks import is_missing
from asrscore.metrics.transcripts.turns import Turn, turns_of


def has_turns(scored: ScoredRows) -> bool:
    """Whether any reference has several segments."""
    return any(both and len(both[0]) > 1 for both in scored.corpus.segments or ())


def has_own_speakers(scored: ScoredRows) -> bool:
    """Whether a column names the speaker of each row whose segments do."""
    speakers = scored.metadata.get("speaker") or [None] * len(scored)
    unnamed = (both for both, name in zip(scored.corpus.segments or (), speakers, strict=False) if _is_blank(name))
    return not any(segment.speaker for both in unnamed if both for segment in both[0])


def rows_of_turns(scored: ScoredRows) -> list[int]:
    """For each row of `in_turns`, the position of the row that it comes from."""
    if not has_turns(scored):
        return list(range(len(scored)))
    return [row for row, turns in enumerate(_turns(scored)) for _ in turns]


def in_turns(scored: ScoredRows) -> ScoredRows:
    """With the columns recording, speaker, start and end. A row of one turn keeps its id, and its texts whole."""
    if not has_turns(scored):
        return scored
    turns = list(_turns(scored))
    repeated = _repeated(scored, turns)
    position = 0
    for row, own in enumerate(turns):
        if len(own) > 1:
            for offset, excerpt in enumerate(excerpts(scored, row, own)):
                _put(repeated, position + offset, excerpt)
        position += len(own)
    return repeated


def _turns(scored: ScoredRows) -> Iterator[list[Turn]]:
    return (turns_of(row.reference) for row in scored.corpus)


def _repeated(scored: ScoredRows, turns: list[list[Turn]]) -> ScoredRows:
    """Each row once for each of its turns, under the turn's id and columns. Its lists are its own, to be filled."""
    rows = [row for row, own in enumerate(turns) for _ in own]
    counted = replace(scored, arrays={level: scored.row_counts(level) for level in LEVELS}).select(rows)
    names = [scored.ids[row] if scored.ids else row for row in range(len(scored))]
    ids = [
        f"{row_name(scored, row)}/{number}" if len(own) > 1 else names[row]
        for row, own in enumerate(turns)
        for number in range(1, len(own) + 1)
    ]
    columns = [
        _columns(given.metadata, name, turn, is_part=len(own) > 1)
        for given, name, own in zip(scored.corpus, names, turns, strict=True)
        for turn in own
    ]
    metadata = {name: [own[name] for own in columns] for name in columns[0]}
    return replace(
        counted,
        corpus=replace(counted.corpus, ids=ids, metadata=metadata),
        alignments=counted.alignments or [None] * len(rows),
    )


def _columns(given: Mapping[str, Any], name: Any, turn: Turn, is_part: bool) -> dict[str, Any]:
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


def _put(rows: ScoredRows, position: int, excerpt: Excerpt) -> None:
    assert rows.alignments and rows.corpus.segments  # noqa: PT018 - as `_repeated` makes them
    choice = excerpt.choice
    reference, prediction = choice.reference, choice.prediction
    texts = reference.text, prediction.text, choice.scored.reference, choice.scored.prediction
    for column, text in zip(columns_of(rows.texts), (*texts, reference.given, prediction.given), strict=True):
        column[position] = text
    rows.corpus.references[position], rows.corpus.predictions[position] = reference.given, prediction.given
    rows.corpus.segments[position] = excerpt.segments
    rows.alignments[position] = excerpt.alignments
    if rows.choices:
        rows.choices[position] = choice
    for level, edits in excerpt.alignments.items():
        rows.arrays[level][position] = tally_of(edits)


def _is_blank(value: Any) -> bool:
    return is_missing(value) or (isinstance(value, str) and not value)
