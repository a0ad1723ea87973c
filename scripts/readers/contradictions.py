"""Refuses a pairing of rows that the files themselves speak against."""

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.columns import NO_IDS
from asrscore.metrics.transcripts.file_names import recording_name
from asrscore.metrics.transcripts.joining import are_distinct
from asrscore.normalizers.errors import InputError, first_few
from asrscore.scripts.readers.contents import Contents
from asrscore.scripts.readers.detection import ambiguous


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
