"""Scores a benchmark's splits, and says how much of each the score covers and how the model's run went."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.columns import Role
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import ReadOptions, Source
from asrscore.metrics.readers.tables.segments import join_chunks
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.settings import Settings
from asrscore.scripts.benchmark.catalog import Benchmark, partial_note
from asrscore.scripts.benchmark.clips import Clips
from asrscore.scripts.benchmark.request import CHUNK_COLUMNS
from asrscore.scripts.benchmark.transcription import Transcribed
from asrscore.scripts.files import score_splits

# The reference by which NIST's transcripts mark a stretch as not to be scored.
_IGNORED = "ignore time segment in scoring"


def score_transcribed(split: str, run: Transcribed, options: Mapping[str, Any]) -> ScoredRows:
    if len(run.unreadable) == len(run.rows):
        raise InputError(f"No clip of the split {split!r} could be read, so there is no score.")
    rows, notes = _recordings(split, run.rows, "pairs") if run.has_chunks else (run.rows, [])
    return score_corpus(Corpus.of(rows, notes), Settings(options))


def score_saved(
    splits: Mapping[str, Clips], predictions: str, reading: ReadOptions, options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    """Scores the file `predictions`, which is joined to the clips of all splits by id."""
    references = {}
    for name, clips in splits.items():
        listed = list(clips)
        references[name] = [clip.row for clip in listed]
        if any(clip.recording for clip in listed):
            references[name], notes = _recordings(name, references[name], "references")
            clips.request.notes.extend(notes)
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
    """Joins the chunks of each recording into one row, as for a file. Returns the rows, and notes that say so."""
    source = Source(split, role)
    joined = join_chunks(source, CHUNK_COLUMNS, [(f"id {row.id}", row.metadata) for row in rows], rows)
    return joined, [f"{split}: {note.text}" for note in source.notes]


def with_coverage(scored: ScoredRows, clips: Clips, run: Transcribed | None) -> tuple[ScoredRows, dict[str, Any]]:
    """Returns the rows that the benchmark counts, with notes on its coverage, and the same facts as keys for JSON."""
    split, benchmark = clips.request.split, clips.request.benchmark
    rows, whole = len(scored), clips.whole
    partial: bool | None = clips.cut_by_limit or rows < (whole or clips.count)
    if not partial and whole is None:
        partial = None  # Nothing says how large the whole split is.
    notes = []
    if partial:
        available = None if clips.cut_by_limit else clips.count
        notes.append(partial_note(rows, whole or available, split))
    elif whole is None and benchmark.reference:
        notes.append(f"This local copy of {split} may be partial: it has {rows:,} utterances.")
    elif whole and rows > whole:
        notes.append(f"These are {rows:,} utterances, but {split} has only {whole:,}.")
    if not clips.request.data.config:  # With --config, the split's name does not say which set was read.
        notes += _cleaning_notes(split, benchmark)
    facts: dict[str, Any] = {"split": split, "partial": partial, "split_utterances": whole}
    if run:
        notes += _run_notes(run)
        facts |= {
            "unreadable": len(run.unreadable),
            "unreadable_ids": list(run.unreadable),
            "resumed": run.resumed,
            "real_time_factor": run.seconds / run.audio_seconds if run.audio_seconds else None,
        }
    if benchmark.normalizer_note and f"norm:{benchmark.normalizer}" in scored.signature:
        notes.append(benchmark.normalizer_note)
    if benchmark.drops_empty_references:
        texts = zip(scored.texts.references, scored.texts.normalized_references, strict=True)
        kept = [row for row, (raw, normalized) in enumerate(texts) if normalized.strip() and raw.strip() != _IGNORED]
        if len(kept) < rows:
            scored = scored.select(kept)
            notes.append(f"Left out, as is this benchmark's custom: {rows - len(kept):,} with an empty reference.")
    corpus = replace(scored.corpus, notes=(*notes, *clips.request.notes, *scored.corpus.notes))
    return replace(scored, corpus=corpus), facts


def _cleaning_notes(split: str, benchmark: Benchmark) -> Iterator[str]:
    for cleaned, uncleaned in benchmark.cleaned.items():
        if split == cleaned:
            yield f"{cleaned} names the cleaned set, by which the leaderboard ranks. The uncleaned one is {uncleaned}."
        elif split == uncleaned:
            yield f"{uncleaned} names the uncleaned set. The leaderboard ranks by the cleaned one, {cleaned}."


def _run_notes(run: Transcribed) -> list[str]:
    notes = []
    if run.unreadable:
        notes.append(
            f"Unreadable clips, scored as empty predictions: {len(run.unreadable):,} ({first_few(run.unreadable)})."
        )
    if run.resumed:
        notes.append(f"Resumed: {run.resumed:,} predictions come from an earlier run.")
    if run.audio_seconds:
        notes.append(
            f"Real-time factor {run.seconds / run.audio_seconds:.3g} (RTFx {run.audio_seconds / run.seconds:.1f}): "
            f"{run.audio_seconds:,.1f} s of audio in {run.seconds:,.1f} s."
        )
    return notes
