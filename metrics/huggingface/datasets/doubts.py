"""What a reader of the score must know of a split's columns and cells."""

from asrscore.metrics.huggingface.datasets.batches import Batch, naming_the_arguments
from asrscore.metrics.transcripts.column_doubts import check_columns
from asrscore.metrics.transcripts.column_names import OWN_COLUMN, chunk_columns
from asrscore.metrics.transcripts.columns import Columns
from asrscore.metrics.transcripts.odd_texts import label_notes, leftover_notes

# A stream may have any number of batches with leftovers, and each gives a note.
MAX_NOTES = 10


def column_notes(first: Batch, names: list[str], chosen: Columns, named: Columns) -> list[str]:
    """Judged on the first batch. Ids in place of transcripts are refused."""
    sample = {name: first[name] for name in names}
    with naming_the_arguments():
        notes = check_columns(sample, chosen, named)
    notes += label_notes(_transcripts(first, chosen))
    if (chunks := chunk_columns(names)) and OWN_COLUMN not in names and any(sample[chunks[0]]):
        notes.append(
            f"the rows are chunks of longer recordings ({chunks[0]!r}), and are scored one by one. "
            "To join them, score the manifest as a file."
        )
    return list(map(_sentence, notes))


def cell_notes(batch: Batch, chosen: Columns, rows: range) -> list[str]:
    """`rows` has the batch's positions in its split."""
    return list(map(_sentence, leftover_notes(_transcripts(batch, chosen), [f"row {row}" for row in rows])))


def _transcripts(batch: Batch, chosen: Columns) -> Batch:
    return {name: batch[name] for name in (chosen.reference, chosen.prediction) if name and name in batch}


def _sentence(note: str) -> str:
    return note[0].upper() + note[1:]
