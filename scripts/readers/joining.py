"""Gives each reference of one file or folder its prediction from another: by id, in order, or as one document."""

from dataclasses import replace
from typing import NamedTuple

from asrscore.metrics.transcripts.columns import NO_IDS
from asrscore.metrics.transcripts.joining import match_ids, paired
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import InputError, first_few
from asrscore.scripts.readers import nist
from asrscore.scripts.readers.contents import Contents
from asrscore.scripts.readers.detection import ambiguous


class Joined(NamedTuple):
    rows: list[Row]
    # What the result must say of how they were paired.
    notes: list[str]


def join(references: Contents, predictions: Contents, missing: str) -> Joined:
    """`missing` is the value of --missing."""
    if not references.rows:
        raise InputError(f"{references.name}: there are no rows to score.")
    if references.is_in("stm") and predictions.is_in("ctm"):
        segments = nist.ctm_by_segment(*_text_of(predictions), *_text_of(references))
        return _by_id(references, replace(predictions, rows=segments), missing)
    if _is_document(references) or _is_document(predictions):
        if len(references.rows) == len(predictions.rows) == 1:
            return Joined([paired(references.rows[0], predictions.rows[0])], [])
        if not (references.has_ids and predictions.has_ids):
            return _as_documents(references, predictions)
    if references.has_ids and (predictions.has_ids or not predictions.rows):
        return _by_id(references, predictions, missing)
    return _in_order(references, predictions)


def _by_id(references: Contents, predictions: Contents, missing: str) -> Joined:
    match = match_ids(references.ids, predictions.ids)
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
    _refuse_hidden_ids(references, predictions)
    _refuse_hidden_ids(predictions, references)
    if len(references.rows) != len(predictions.rows):
        longer = max(references, predictions, key=lambda side: len(side.rows))
        if not all(longer.texts):
            hint = f"{longer.name} has empty lines, and each counts as an utterance."
        else:
            hint = "If each file is one whole transcript, say --format document."
        raise InputError(
            f"{references.name} has {len(references.rows):,} references and {predictions.name} has "
            f"{len(predictions.rows):,} predictions. Without ids on both sides, rows are paired in order. {hint}"
        )
    _refuse_other_order(references, predictions)
    one_sided = references.has_ids != predictions.has_ids
    notes = ["Only one side has ids, so rows were paired in order."] if one_sided else []
    return Joined(list(map(paired, references.rows, predictions.rows)), notes)


def _refuse_other_order(references: Contents, predictions: Contents) -> None:
    """A column with an unusual name may be the ids, and show that the rows are not in the same order."""
    ours, theirs = _distinct_columns(references), _distinct_columns(predictions)
    shuffled = {
        (name, other): values != others
        for name, values in ours.items()
        for other, others in theirs.items()
        if (name == other or None in (name, other)) and set(values) == set(others)
    }
    if shuffled and all(shuffled.values()):
        column = next(filter(None, next(iter(shuffled))))
        raise InputError(
            f"{references.name} and {predictions.name} have the values of {column!r} in different orders. "
            f"Say --id-column {column!r} to join by them, or --id-column none to pair the rows in order."
        )


def _distinct_columns(side: Contents) -> dict[str | None, list[str]]:
    """The ids, under None, and each column that has another value in every row."""
    if any(source.columns.id == NO_IDS for source, _ in side.files):
        return {}
    columns: dict[str | None, list[str]] = {None: [str(row.id) for row in side.rows]} if side.has_ids else {}
    for name in side.rows[0].metadata:
        columns[name] = [str(row.metadata.get(name)).strip() for row in side.rows]
    return {name: values for name, values in columns.items() if len(set(values)) == len(values)}


def _refuse_hidden_ids(side: Contents, other: Contents) -> None:
    """Ids that look like words show only beside the other file."""
    if not side.is_in("text") or (source := side.files[0][0]).format:
        return
    firsts = _first_words(side)
    if other.has_ids:
        # A file of one spoken word may well be named after it.
        same_start = other.ids == _first_words(other)
        named = set(firsts) & set(other.ids)
        found = not same_start and 2 * len(named) > sum(map(bool, firsts))
    else:
        others = _first_words(other)
        has_words = any(len(text.split()) > 1 for text in side.texts)
        shared = set(firsts) & set(others)
        moved = shared - {ours for ours, theirs in zip(firsts, others, strict=False) if ours == theirs}
        all_differ = len(set(firsts)) == len(firsts) and "" not in firsts
        found = has_words and all_differ and len(moved) > 1 and 2 * len(shared) > len(firsts)
    if found:
        raise ambiguous(
            source, f"its first words ({first_few(firsts)}) may be ids, as {other.name} has them too", "kaldi"
        )


def _first_words(side: Contents) -> list[str]:
    return [(*text.split(maxsplit=1), "")[0] for text in side.texts]


def _is_document(side: Contents) -> bool:
    return len(side.rows) == 1 and (side.rows[0].is_whole_file or side.is_in("ctm"))


def _as_documents(references: Contents, predictions: Contents) -> Joined:
    """One side is a whole recording, so the other's lines are the parts of one."""
    parts = predictions if _is_document(references) else references
    transcripts = [row.transcript(parts.side) for row in parts.rows]
    if any(transcript.alternatives for transcript in transcripts):
        raise InputError(f"{parts.name}: rows with several references cannot be joined into one document.")
    whole = Row.of_side(parts.side, Transcript.joined(transcripts))
    row = paired(references.rows[0], whole) if parts is predictions else paired(whole, predictions.rows[0])
    return Joined([row], [f"The {len(parts.rows):,} rows of {parts.name} were scored as one document."])


def _text_of(side: Contents) -> tuple[str, str]:
    return "\n".join(source.text for source, _ in side.files), side.name
