"""Gives each reference its prediction from another file or folder: by id, in order, or as one document.

A pairing that the files themselves speak against is refused. Those checks follow the three ways of pairing.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from asrscore.errors import InputError, first_few, warn
from asrscore.metrics.corpus.columns import NO_IDS, PER_UTTERANCE_COLUMN, Columns, pick_column
from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.joining import are_distinct, match_ids, paired
from asrscore.metrics.corpus.transcript import Row, Stretch, Transcript
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.detection import ambiguous
from asrscore.metrics.readers.formats import table_format
from asrscore.metrics.readers.recordings import are_turns, cut_alike, is_labelled, is_stm_with_ctm, is_whole
from asrscore.metrics.readers.tables.checks import SAMPLE_ROWS, plain_words, rival_columns
from asrscore.metrics.readers.timed.ctm import ctm_by_segment
from asrscore.metrics.readers.timed.ignored import with_ignored_stretches, without_ignored_speech
from asrscore.metrics.readers.timed.rttm import channels_apart, noscore_stretches, with_several_channels
from asrscore.metrics.readers.timed.stm import ignored_stretches
from asrscore.metrics.readers.timed.transcriber import untranscribed_stretches


class Joined(NamedTuple):
    rows: list[Row]
    # What the result must say about how the rows were paired.
    notes: list[str]


def join(references: Contents, predictions: Contents, missing: str) -> Joined:
    """Pairs the rows of two sides. `missing` is the value of --missing, for ids that only one side has."""
    if not references.rows:
        raise InputError(f"{references.name}: there are no rows to score.")
    references, predictions, notes = cut_alike(references, predictions)
    if is_stm_with_ctm(references, predictions):
        segments = ctm_by_segment(predictions.sources, references.sources)
        rows, pairing_notes = _by_id(references, replace(predictions, rows=segments), missing)
    else:
        rows, pairing_notes = _pair_rows(references, predictions, missing)
    if are_turns(references, predictions):
        rows = _in_one_recording(rows, references)
    ignored = _ignored_stretches(references)
    ignoring_notes: list[str] = []
    has_words = not (references.is_in("rttm") or predictions.is_in("rttm"))
    if has_words and (is_whole(references.rows[0]) or references.has_row_per_file):
        rows, ignoring_notes = without_ignored_speech(rows, ignored)
    return Joined(with_ignored_stretches(rows, ignored), [*notes, *pairing_notes, *ignoring_notes])


def _ignored_stretches(references: Contents) -> dict[str, list[Stretch]]:
    """The stretches that are not to be scored, by the name of their recording."""
    if references.is_in("stm"):
        return ignored_stretches(references.sources)
    if references.is_in("rttm"):
        return noscore_stretches(references.sources)
    if not (references.has_row_per_file or _is_document(references)):
        return {}
    files = zip(references.ids, references.files, strict=False)
    return {str(id_): untranscribed_stretches(source) for id_, (source, name) in files if name == "trs"}


def _pair_rows(references: Contents, predictions: Contents, missing: str) -> Joined:
    if references.is_in("rttm") and predictions.is_in("rttm"):
        return _by_channel(references, predictions, missing)
    if predictions.is_in("rttm") and not predictions.rows:
        return _all_missed(references.rows, predictions)
    if _is_document(references) or _is_document(predictions):
        if len(references.rows) == len(predictions.rows) == 1:
            return _as_one_pair(references.rows[0], predictions.rows[0])
        if not (references.has_ids and predictions.has_ids):
            return _as_documents(references, predictions)
    if references.has_ids and (predictions.has_ids or not predictions.rows):
        return _by_id(references, predictions, missing)
    return _in_order(references, predictions)


def _by_channel(references: Contents, predictions: Contents, missing: str) -> Joined:
    """Pairs RTTM by its recordings, and by their channels where a reference has several."""
    several = with_several_channels(references.sources)
    channels = channels_apart(references.sources, several) if several else references.rows
    if not predictions.rows:
        return _all_missed(channels, predictions)
    partners = match_ids(references.ids, predictions.ids).partners
    if all(partner is None for partner in partners):
        raise InputError(
            f"{references.name} and {predictions.name} share no recording: one has {first_few(references.ids)}, and "
            f"the other {first_few(predictions.ids)}. Give a recording the same name in the second field of both."
        )
    pairs = zip(references.ids, partners, strict=True)
    predicted = {str(predictions.rows[partner].id) for id_, partner in pairs if id_ in several and partner is not None}
    if predicted:
        predictions = replace(predictions, rows=channels_apart(predictions.sources, predicted))
    rows, notes = _by_id(replace(references, rows=channels), predictions, missing)
    if merged := sorted(with_several_channels(predictions.sources) - predicted):
        notes.append(f"Several predicted channels were scored against the reference's one: {first_few(merged)}.")
    return Joined(rows, notes)


def _all_missed(references: list[Row], predictions: Contents) -> Joined:
    """A diarizer that finds no speech writes an empty file, which names no recording."""
    note = f"{predictions.name} is empty, so all speech counts as missed."
    warn(note)
    return Joined([paired(row, Row()) for row in references], [note])


def _is_document(side: Contents) -> bool:
    return len(side.rows) == 1 and is_whole(side.rows[0])


def _as_one_pair(reference: Row, prediction: Row) -> Joined:
    """Pairs two documents. Their files' names may differ, but recordings that are named inside should agree."""
    notes = []
    if reference.is_recording and prediction.is_recording and match_ids([reference.id], [prediction.id]).strays:
        notes.append(f"The recordings {reference.id!r} and {prediction.id!r} were paired, though their names differ.")
        warn(notes[0])
    return Joined([paired(reference, prediction)], notes)


def _as_documents(references: Contents, predictions: Contents) -> Joined:
    """Pairs a whole recording with all the rows of the other side, which are taken as its parts."""
    parts = predictions if _is_document(references) else references
    try:
        whole = Row.of_side(parts.side, Transcript.joined(parts.transcripts))
    except InputError as error:
        raise InputError(error.cause, source=parts.name) from None
    row = paired(references.rows[0], whole) if parts is predictions else paired(whole, predictions.rows[0])
    return Joined([row], [f"The {len(parts.rows):,} rows of {parts.name} were scored as one document."])


def _by_id(references: Contents, predictions: Contents, missing: str) -> Joined:
    match = match_ids(references.ids, predictions.ids)
    _refuse_other_partners(references, predictions, match.partners)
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
        hint = _document_hint(references, predictions) if len(references.rows) == 1 else ""
        raise InputError(f"{mismatch} They share no id: check --id-column and --format.{hint}")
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
    notes = []
    shorter, longer = sorted((references, predictions), key=lambda side: len(side.rows))
    size = len(shorter.rows)
    # Editors and scripts add empty lines at the end of a file.
    if 0 < size < len(longer.rows) and longer.is_in("text") and not "".join(longer.texts[size:]).strip():
        notes.append(f"{len(longer.rows) - size:,} empty lines at the end of the {longer.side}s were left out.")
        references, predictions = (replace(side, rows=side.rows[:size]) for side in (references, predictions))
    if len(references.rows) != len(predictions.rows):
        hint = _document_hint(references, predictions)
        if not all(longer.texts):
            hint = f" {longer.name} has empty lines, and each counts as an utterance.{hint}"
        raise InputError(
            f"{references.name} has {len(references.rows):,} references and {predictions.name} has "
            f"{len(predictions.rows):,} predictions. Without ids on both sides, rows are paired in order.{hint}"
        )
    _refuse_other_order(references, predictions)
    if references.has_ids != predictions.has_ids:
        notes.append("Only one side has ids, so rows were paired in order.")
    rows = list(map(paired, references.rows, predictions.rows))
    if is_labelled(references) or is_labelled(predictions):
        rows = _in_one_recording(rows, references)
    return Joined(rows, notes)


def _document_hint(*sides: Contents) -> str:
    """As a document, any file but plain text or a table would have its ids and times scored as words."""
    if all(side.is_in("text") and len(side.files) == 1 for side in sides):
        return " If each file is one whole transcript, say --format document."
    if all(len(side.files) == 1 and (side.is_in("text") or table_format(side.sources[0])) for side in sides):
        return " If each file is one whole transcript, say --reference-format document --prediction-format document."
    return ""


def _in_one_recording(rows: list[Row], references: Contents) -> list[Row]:
    """With the name of their conversation on each row, speakers are mapped once for all of them."""
    name = recording_name(references.name) or references.name
    return [replace(row, metadata={"recording": name, **row.metadata}) for row in rows]


def _refuse_other_partners(references: Contents, predictions: Contents, partners: list[int | None]) -> None:
    """Refuses a join by id that another column of ids contradicts.

    Ids that only number the rows match in any two files, while a column of file names may show the true pairs.
    """
    if any(source.columns.id for source in predictions.sources):
        return
    prediction_columns = _id_like_columns(predictions)
    for name, own in _id_like_columns(references).items():
        rows = {value: row for row, value in enumerate(own)}
        for other_name, others in prediction_columns.items():
            for row, partner in enumerate(partners):
                if partner is not None and rows.get(others[partner], row) != row:
                    raise InputError(
                        f"{references.name} and {predictions.name}: the id {references.rows[row].id!r} has the {name} "
                        f"{own[row]!r} in one and the {other_name} {others[partner]!r} in the other. Say --id-column "
                        f"{name!r} to join by that column, or name the column of ids to join by them all the same."
                    )


def _id_like_columns(side: Contents) -> dict[str, list[str]]:
    """The columns with a usual name for ids and a different value in every row, unless those are plain numbers."""
    columns = {}
    for name in side.rows[0].metadata if side.rows else ():
        if pick_column([name], "id"):
            written = [str(row.metadata.get(name)).strip() for row in side.rows]
            names = list(map(recording_name, written))
            if are_distinct(written) and not all(map(str.isdigit, written)):
                columns[name] = names if are_distinct(names) else written
    return columns


def _refuse_hidden_ids(side: Contents, other: Contents) -> None:
    """Refuses a text file whose first words turn out to be ids, which shows only beside the other side."""
    if not side.is_in("text") or (source := side.sources[0]).format:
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
        moved = shared - {word for word, beside in zip(firsts, others, strict=False) if word == beside}
        all_differ = len(set(firsts)) == len(firsts) and "" not in firsts
        found = has_words and all_differ and len(moved) > 1 and 2 * len(shared) > len(firsts)
    if found:
        raise ambiguous(
            source, f"its first words ({first_few(firsts)}) may be ids, as {other.name} has them too", "kaldi"
        )


def _first_words(side: Contents) -> list[str]:
    return [(*text.split(maxsplit=1), "")[0] for text in side.texts]


def _refuse_other_order(references: Contents, predictions: Contents) -> None:
    """Refuses to pair in order if a column, which may be ids under an unusual name, shows another order."""
    reference_columns, prediction_columns = _distinct_columns(references), _distinct_columns(predictions)
    shuffled = {
        (name, other): values != others
        for name, values in reference_columns.items()
        for other, others in prediction_columns.items()
        if (name == other or None in (name, other)) and set(values) == set(others)
    }
    if shuffled and all(shuffled.values()):
        column = next(filter(None, next(iter(shuffled))))
        raise InputError(
            f"{references.name} and {predictions.name} have the values of {column!r} in different orders. "
            f"Say --id-column {column!r} to join by them, or --id-column none to pair the rows in order."
        )


def _distinct_columns(side: Contents) -> dict[str | None, list[str]]:
    """Each column that has a different value in every row. The ids are among them, under the name None."""
    if any(source.columns.id == NO_IDS for source in side.sources):
        return {}
    columns: dict[str | None, list[str]] = {None: [str(row.id) for row in side.rows]} if side.has_ids else {}
    for name in side.rows[0].metadata:
        columns[name] = [str(row.metadata.get(name)).strip() for row in side.rows]
    return {name: values for name, values in columns.items() if len(set(values)) == len(values)}


def refuse_copied_references(predictions: Contents, joined: Sequence[Row]) -> None:
    """Refuses a column that was taken for the predictions, but is a copy of the references.

    This concerns a column with a name such as "text", beside another that could be the predictions. `rows_from_cells`
    keeps a column that it chose on such weak evidence among the metadata, which is how it is known here.
    """
    if predictions.side != "prediction":
        return
    rows = predictions.rows[:SAMPLE_ROWS]
    names = dict.fromkeys(name for row in rows for name in row.metadata)
    sample = {name: [row.metadata.get(name) for row in rows] for name in names}
    texts = [row.prediction.text for row in rows]
    column = pick_column([name for name in names if sample[name] == texts], "lone prediction")
    if not column or PER_UTTERANCE_COLUMN in names or any(source.columns.prediction for source in predictions.sources):
        return
    # Rows that --missing empty added have no prediction.
    predicted = [row for row in joined if row.prediction.text.strip()]
    if not predicted or any(plain_words(row.reference.text) != plain_words(row.prediction.text) for row in predicted):
        return
    rivals = [name for name in rival_columns(sample, Columns(prediction=column)) if sample[name] != texts]
    if rivals:
        raise InputError(
            f"{predictions.name}: the column {column!r} is the same as the references, and {first_few(rivals)} could "
            f"be the predictions. Say --prediction-column {rivals[0]!r}, or for a system that made no error, "
            f"--prediction-column {column!r}."
        )
