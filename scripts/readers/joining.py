"""Gives each reference of one file or folder its prediction from another: by id, in order, or as one document."""

from dataclasses import replace
from typing import NamedTuple

from asrscore.metrics.transcripts.joining import match_ids, paired
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import InputError, first_few, warn
from asrscore.scripts.readers import nist
from asrscore.scripts.readers.contents import Contents
from asrscore.scripts.readers.contradictions import refuse_hidden_ids, refuse_other_order, refuse_other_partners
from asrscore.scripts.readers.ignored_speech import without_ignored_speech
from asrscore.scripts.readers.labelled_files import as_one_recording, have_other_turns, with_recording
from asrscore.scripts.readers.recordings import by_recording, has_segment_rows, is_cut_otherwise
from asrscore.scripts.readers.speaker_files import with_speakers_merged


class Joined(NamedTuple):
    rows: list[Row]
    # What the result must say of how they were paired.
    notes: list[str]


def join(references: Contents, predictions: Contents, missing: str) -> Joined:
    """`missing` is the value of --missing."""
    if not references.rows:
        raise InputError(f"{references.name}: there are no rows to score.")
    references, predictions, notes = cut_alike(references, predictions)
    if _takes_words_by_segment(references, predictions):
        segments = nist.ctm_by_segment(*_text_of(predictions), *_text_of(references))
        return _by_id(references, replace(predictions, rows=segments), missing)
    rows, on_pairing = _as_cut(references, predictions, missing)
    notes += on_pairing
    if references.is_in("stm") and references.rows[0].is_recording:
        rows, on_ignored = without_ignored_speech(rows, references)
        notes += on_ignored
    return Joined(rows, notes)


def cut_alike(references: Contents, predictions: Contents) -> tuple[Contents, Contents, list[str]]:
    """The two sides as whole recordings, if their rows are other parts of them. With notes."""
    if _takes_words_by_segment(references, predictions):
        return references, predictions, []
    if have_other_turns(references, predictions):
        note = "The two files of labelled turns have different numbers of lines, so they were scored as one recording."
        return as_one_recording(references), as_one_recording(predictions), [note]
    references, predictions, notes = with_speakers_merged(references, predictions)
    if not (is_cut_otherwise(references, predictions) or is_cut_otherwise(predictions, references)):
        return references, predictions, notes
    whole = by_recording(references), by_recording(predictions)
    notes.append("The two sides are not cut alike, so each recording was scored whole, in order of time.")
    for side, cut in zip(whole, (references, predictions), strict=True):
        if side is not cut and any(
            own.start is None for row in side.rows for own in row.transcript(side.side).segments
        ):
            notes.append(f"Some of the {side.side}s have no start time, so their recordings keep the file's order.")
    return *whole, notes


def _takes_words_by_segment(references: Contents, predictions: Contents) -> bool:
    return references.is_in("stm") and predictions.is_in("ctm") and has_segment_rows(references)


def _as_cut(references: Contents, predictions: Contents, missing: str) -> Joined:
    if _is_document(references) or _is_document(predictions):
        if len(references.rows) == len(predictions.rows) == 1:
            return _as_one_pair(references.rows[0], predictions.rows[0])
        if not (references.has_ids and predictions.has_ids):
            return _as_documents(references, predictions)
    if references.has_ids and (predictions.has_ids or not predictions.rows):
        return _by_id(references, predictions, missing)
    return _in_order(references, predictions)


def _as_one_pair(reference: Row, prediction: Row) -> Joined:
    """A file's own name says little, but two that name their recordings should agree."""
    notes = []
    if reference.is_recording and prediction.is_recording and match_ids([reference.id], [prediction.id]).strays:
        notes.append(f"The recordings {reference.id!r} and {prediction.id!r} were paired, though their names differ.")
        warn(notes[0])
    return Joined([paired(reference, prediction)], notes)


def _by_id(references: Contents, predictions: Contents, missing: str) -> Joined:
    match = match_ids(references.ids, predictions.ids)
    refuse_other_partners(references, predictions, match.partners)
    notes = list(match.notes)
    absent = [id_ for id_, partner in zip(references.ids, match.partners, strict=True) if partner is None]
    extra = [predictions.rows[stray].id for stray in match.strays]
    causes = []
    if absent:
        causes.append(
            f"{len(absent):,} of {len(references.rows):,} references have no prediction ({first_few(absent)})"
        )
    if extra:
        causes.append(f"{len(extra):,} of {len(predictions.rows):,} predictions have no reference ({first_few(extra)})")
    mismatch = f"{references.name} and {predictions.name}: {'; '.join(causes)}."
    if extra and len(absent) == len(references.rows):
        raise InputError(f"{mismatch} They share no id: check --id-column and --format.")
    if causes and missing == "error":
        raise InputError(
            f"{mismatch} Say --missing empty to score absent predictions as deletions, "
            "or --missing skip to score only the shared ids."
        )
    if absent:
        outcome = "scored as deletions" if missing == "empty" else "left out"
        notes.append(f"{causes[0]}, and were {outcome} (--missing {missing}).")
    if extra:
        notes.append(f"{causes[-1]}, and were left out (--missing {missing}).")
    rows = [
        paired(reference, Row() if partner is None else predictions.rows[partner])
        for reference, partner in zip(references.rows, match.partners, strict=True)
        if partner is not None or missing == "empty"
    ]
    return Joined(rows, notes)


def _in_order(references: Contents, predictions: Contents) -> Joined:
    refuse_hidden_ids(references, predictions)
    refuse_hidden_ids(predictions, references)
    notes = []
    shorter, longer = sorted((references, predictions), key=lambda side: len(side.rows))
    size = len(shorter.rows)
    # Editors and scripts add such lines.
    if 0 < size < len(longer.rows) and longer.is_in("text") and not "".join(longer.texts[size:]).strip():
        notes.append(f"{len(longer.rows) - size:,} empty lines at the end of the {longer.side}s were left out.")
        references, predictions = (replace(side, rows=side.rows[:size]) for side in (references, predictions))
    if len(references.rows) != len(predictions.rows):
        if not all(longer.texts):
            hint = f"{longer.name} has empty lines, and each counts as an utterance."
        else:
            hint = "If each file is one whole transcript, say --format document."
        raise InputError(
            f"{references.name} has {len(references.rows):,} references and {predictions.name} has "
            f"{len(predictions.rows):,} predictions. Without ids on both sides, rows are paired in order. {hint}"
        )
    refuse_other_order(references, predictions)
    if references.has_ids != predictions.has_ids:
        notes.append("Only one side has ids, so rows were paired in order.")
    rows = list(map(paired, references.rows, predictions.rows))
    return Joined(with_recording(rows, references, predictions), notes)


def _is_document(side: Contents) -> bool:
    return len(side.rows) == 1 and (side.rows[0].is_whole_file or side.rows[0].is_recording)


def _as_documents(references: Contents, predictions: Contents) -> Joined:
    """One side is a whole recording, so the other's lines are the parts of one."""
    parts = predictions if _is_document(references) else references
    transcripts = [row.transcript(parts.side) for row in parts.rows]
    try:
        whole = Row.of_side(parts.side, Transcript.joined(transcripts))
    except InputError as error:
        raise InputError(error.cause, source=parts.name) from None
    row = paired(references.rows[0], whole) if parts is predictions else paired(whole, predictions.rows[0])
    return Joined([row], [f"The {len(parts.rows):,} rows of {parts.name} were scored as one document."])


def _text_of(side: Contents) -> tuple[str, str]:
    return "\n".join(source.text for source, _ in side.files), side.name
