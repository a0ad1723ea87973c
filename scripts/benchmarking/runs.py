"""Scores the splits of a benchmark, from a model or from its saved predictions."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.transcripts.columns import Role
from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.metrics.transcripts.transcript import Row
from asrscore.normalizers.errors import InputError
from asrscore.scripts.benchmarking.clips import CHUNK_COLUMNS
from asrscore.scripts.benchmarking.sources import Clips
from asrscore.scripts.benchmarking.transcription import Transcribed
from asrscore.scripts.files import score_splits
from asrscore.scripts.readers.chunks import join_chunks
from asrscore.scripts.readers.options import ReadOptions
from asrscore.scripts.readers.source import Source


def score_transcribed(split: str, run: Transcribed, options: Mapping[str, Any]) -> ScoredRows:
    if len(run.unreadable) == len(run.rows):
        raise InputError(f"No clip of the split {split!r} could be read, so there is no score.")
    rows, notes = _recordings(split, run.rows, "pairs") if run.has_chunks else (run.rows, [])
    return score_corpus(Corpus.of(rows, notes), Settings(options))


def score_saved(
    splits: Mapping[str, Clips], predictions: str, reading: ReadOptions, options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    references = {}
    for name, clips in splits.items():
        listed = list(clips)
        references[name] = [clip.row for clip in listed]
        if any(clip.recording for clip in listed):
            references[name], notes = _recordings(name, references[name], "references")
            clips.notes.extend(notes)
    if not any(clips.cut_by_limit for clips in splits.values()) or reading.missing != "error":
        return score_splits(references, predictions, reading, options)
    # The file may go on past --limit, but within it every reference needs its prediction.
    results = score_splits(references, predictions, replace(reading, missing="skip"), options)
    for name, rows in references.items():
        if absent := len(rows) - len(results[name]):
            raise InputError(
                f"{predictions} lacks {absent:,} of the first {len(rows):,} utterances of {name}. "
                "To score all the same, say --missing empty or --missing skip."
            )
    return results


def _recordings(split: str, rows: list[Row], role: Role) -> tuple[list[Row], list[str]]:
    """The rows with their chunks joined, as those of a file are, and the notes that say so."""
    source = Source(split, role)
    joined = join_chunks(source, CHUNK_COLUMNS, [(f"id {row.id}", row.metadata) for row in rows], rows)
    return joined, [f"{split}: {note.text}" for note in source.notes]
