"""Gives each reference of one file or folder its prediction from another: by id, in order, or as one document."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from asrscore.errors import InputError, first_few, warn
from asrscore.metrics.corpus.columns import NO_IDS, pick_column
from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.joining import are_distinct, match_ids, paired
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.detection import ambiguous
from asrscore.metrics.readers.recordings import by_recording, has_segment_rows, is_cut_otherwise, with_speakers_merged
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.timed import nist

# --- from scripts.readers.contradictions: Refuses a pairing of rows that the files themselves speak against.


def refuse_other_partners(references: Contents, predictions: Contents, partners: list[int | None]) -> None:
    """Ids that only number the rows match in any two files. A column of file names may show the true pairs."""
    if any(source.columns.id for source, _ in predictions.files):
        return
    theirs = _id_like_columns(predictions)
    for name, own in _id_like_columns(references).items():
        rows = {value: row for row, value in enumerate(own)}
        for other_name, others in theirs.items():
            for row, partner in enumerate(partners):
                if partner is not None and rows.get(others[partner], row) != row:
                    raise InputError(
                        f"{references.name} and {predictions.name}: the id {references.rows[row].id!r} has the {name} "
                        f"{own[row]!r} in one and the {other_name} {others[partner]!r} in the other. Say --id-column "
                        f"{name!r} to join by that column, or name the column of ids to join by them all the same."
                    )


def _id_like_columns(side: Contents) -> dict[str, list[str]]:
    """Those with a usual name for ids, and another value in every row. Plain numbers may only count the rows."""
    columns = {}
    for name in side.rows[0].metadata if side.rows else ():
        if pick_column([name], "id"):
            written = [str(row.metadata.get(name)).strip() for row in side.rows]
            names = list(map(recording_name, written))
            if are_distinct(written) and not all(map(str.isdigit, written)):
                columns[name] = names if are_distinct(names) else written
    return columns


def refuse_other_order(references: Contents, predictions: Contents) -> None:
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


def refuse_hidden_ids(side: Contents, other: Contents) -> None:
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


# --- from scripts.readers.labelled_files: A text file of labelled turns is one conversation, though each of its lines is a row.


def is_labelled(side: Contents) -> bool:
    if len(side.files) != 1 or not side.is_in("text") or side.has_ids:
        return False
    return any(segment.speaker for row in side.rows for segment in row.transcript(side.side).segments)


def have_other_turns(references: Contents, predictions: Contents) -> bool:
    """Whether both are labelled, and one has speech beyond the other's last line."""
    if not (is_labelled(references) and is_labelled(predictions)):
        return False
    size = min(len(references.rows), len(predictions.rows))
    return any(text.strip() for side in (references, predictions) for text in side.texts[size:])


def as_one_recording(side: Contents) -> Contents:
    whole = Transcript.joined([row.transcript(side.side) for row in side.rows])
    return replace(side, rows=[whole_file_row(side.files[0][0], whole)])


def with_recording(rows: list[Row], references: Contents, predictions: Contents) -> list[Row]:
    """Names the recording of rows paired in order, so that speakers are mapped once for all of them."""
    if not (is_labelled(references) or is_labelled(predictions)):
        return rows
    name = recording_name(references.name) or references.name
    return [replace(row, metadata={"recording": name, **row.metadata}) for row in rows]


# --- from scripts.readers.ignored_speech: Takes out of whole recordings' predictions what an STM marks as not to be scored.

# In seconds.
Stretch = tuple[float, float]

_BY_WORD = "Predicted words in the stretches that the references ignore were left out."
_BY_SEGMENT = (
    "The references ignore some stretches, but the predictions lack word times. "
    "Only segments centred there were left out, and other words there count as insertions."
)


def without_ignored_speech(rows: list[Row], references: Contents) -> tuple[list[Row], list[str]]:
    """Predictions lose what they have in the stretches that the STM marks as not to be scored. With notes."""
    ignored = defaultdict[str, list[Stretch]](list)
    for source, _ in references.files:
        for recording, stretch in nist.ignored_stretches(source.text, source.name):
            ignored[recording].append(stretch)
    kept, notes = [], []
    for row in rows:
        if stretches := ignored.get(str(row.id)):
            segments = row.prediction.segments
            if row.prediction.text:
                is_timed = bool(segments) and all(segment.words for segment in segments if segment.text)
                notes.append(_BY_WORD if is_timed else _BY_SEGMENT)
            if segments:
                scored = [(segment.start or 0, segment.end or 0) for segment in row.reference.segments]
                row = replace(row, prediction=Transcript.of(_outside(own, stretches, scored) for own in segments))
        kept.append(row)
    return kept, list(dict.fromkeys(notes))


def _outside(segment: Segment, ignored: list[Stretch], scored: list[Stretch]) -> Segment:
    """As in sclite, a word goes by its middle. Another channel may have scored speech at the same time."""

    def is_ignored(start: float, end: float) -> bool:
        middle = (start + end) / 2
        return any(a <= middle < b for a, b in ignored) and not any(a <= middle < b for a, b in scored)

    if not segment.words:
        if segment.start is None or segment.end is None or not is_ignored(segment.start, segment.end):
            return segment
        return replace(segment, text="")
    text, words, done = "", [], 0
    for word in segment.words:
        if (start := segment.text.find(word.text, done)) < 0:
            continue
        end = start + len(word.text)
        if is_ignored(word.start, word.end):
            text += segment.text[done:start]
        else:
            text += segment.text[done:end]
            words.append(word)
        done = end
    return replace(segment, text=text + segment.text[done:], words=tuple(words))


# --- from scripts.readers.joining: Gives each reference of one file or folder its prediction from another: by id, in order, or as one document.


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
