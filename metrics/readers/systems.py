"""Gives several systems the very same rows, as a comparison needs them."""

import unicodedata
from dataclasses import replace

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.joining import match_ids
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.pairing import Joined, join
from asrscore.metrics.readers.recordings import cut_alike


def join_all(references: Contents, systems: list[Contents], missing: str) -> list[Joined]:
    """Joins each system to the references. A row that --missing skip leaves out of one is left out of all."""
    if len(systems) == 1:
        return [join(references, systems[0], missing)]
    references, cutting_notes = _cut_for_all(references, systems)
    joined = [join(references, predictions, missing) for predictions in systems]
    joined = [Joined(rows, [*cutting_notes, *notes]) for rows, notes in joined]
    if not references.has_ids:  # Rows are the references' lines, whatever each system calls them.
        if len({len(rows) for rows, _ in joined}) > 1:
            raise InputError("Some systems are one document and others are rows. Say --reference-format document.")
        return [Joined([replace(row, id=None) for row in rows], notes) for rows, notes in joined]
    shared = set.intersection(*({row.id for row in rows} for rows, _ in joined))
    common = []
    for rows, notes in joined:
        kept = [row for row in rows if row.id in shared]
        if left_out := len(rows) - len(kept):
            notes = [*notes, f"{left_out:,} rows were left out because another system lacks them (--missing skip)."]
        common.append(Joined(kept, notes))
    return common


def _cut_for_all(references: Contents, systems: list[Contents]) -> tuple[Contents, list[str]]:
    """If one system needs whole recordings, all are scored on them."""
    for predictions in systems:
        whole, _, notes = cut_alike(references, predictions)
        if whole is not references:
            return whole, notes
    return references, []


def align_pairs(files: list[Contents], missing: str) -> list[Joined]:
    """Lines up files of pairs, one for each system. They must agree on the references."""
    if empty := next((file for file in files if not file.rows), None):
        raise InputError(f"{empty.name}: there are no rows to score.")
    if len(files) == 1:
        return [Joined(files[0].rows, [])]
    references = files[0]
    if missing == "empty" and all(file.has_ids for file in files):
        references = _all_references(files)
    for file in files[1:]:
        _check_references(references, file, missing)
    joined = join_all(references, [replace(file, side="prediction") for file in files], missing)
    return [_in_own_unicode_form(rows, references, file) for rows, file in zip(joined, files, strict=True)]


def _all_references(files: list[Contents]) -> Contents:
    """The references of every row that any of the files has, so that the order of the files does not matter."""
    rows = list(files[0].rows)
    for file in files[1:]:
        rows += [file.rows[stray] for stray in match_ids([row.id for row in rows], file.ids).strays]
    return replace(files[0], rows=rows)


def _check_references(first: Contents, other: Contents, missing: str) -> None:
    # Joining the other file's references as if they were predictions lines them up beside the first file's.
    as_predictions = [Row(row.id, prediction=Transcript(_reference_words(row))) for row in other.rows]
    beside = replace(other, side="prediction", rows=as_predictions)
    rows, _ = join(first, beside, "error" if missing == "error" else "skip")
    if differing := [
        row.id or position
        for position, row in enumerate(rows)
        if not _is_same(_reference_words(row), row.prediction.text)
    ]:
        raise InputError(
            f"{first.name} and {other.name} have different references in {len(differing):,} rows "
            f"({first_few(differing)}). To score every system against one file's, give it as --references."
        )


def _in_own_unicode_form(joined: Joined, references: Contents, file: Contents) -> Joined:
    """Gives a system back the references of its own file, where those differ only in their Unicode form.

    Some normalizers keep NFC and NFD apart, and would find errors in a system scored against the other form.
    """
    by_id = references.has_ids and file.has_ids
    partners = match_ids(references.ids, file.ids).partners if by_id else range(len(file.rows))
    pairs = ((row, file.rows[n]) for row, n in zip(references.rows, partners, strict=False) if n is not None)
    own = {
        row.reference: other.reference
        for row, other in pairs
        if row.reference != other.reference
        and _reference_words(row) != _reference_words(other)
        and _is_same(_reference_words(row), _reference_words(other))
    }
    if not own:
        return joined
    return Joined([replace(row, reference=own.get(row.reference, row.reference)) for row in joined.rows], joined.notes)


def _is_same(first: str, second: str) -> bool:
    return first == second or unicodedata.normalize("NFC", first) == unicodedata.normalize("NFC", second)


def _reference_words(row: Row) -> str:
    return "\n".join(" ".join(text.split()) for text in row.reference.alternatives or [row.reference.text])
