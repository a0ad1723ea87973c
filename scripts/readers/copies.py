"""Knows a copy of the references in a file of predictions, which shows only once the two are joined."""

from collections.abc import Sequence

from asrscore.metrics.transcripts.column_doubts import SAMPLE_ROWS, plain_words, rival_columns
from asrscore.metrics.transcripts.column_names import OWN_COLUMN, pick_column
from asrscore.metrics.transcripts.columns import Columns
from asrscore.metrics.transcripts.transcript import Row
from asrscore.normalizers.errors import InputError, first_few
from asrscore.scripts.readers.contents import Contents


def refuse_copied_references(predictions: Contents | None, joined: Sequence[Row]) -> None:
    """Where "text" was taken for the predictions beside another candidate, it must not equal the references.

    `rows_of` keeps a column that it chose on such weak evidence among the metadata, which is how it is known here.
    """
    if not predictions or predictions.side != "prediction":
        return
    rows = predictions.rows[:SAMPLE_ROWS]
    names = dict.fromkeys(name for row in rows for name in row.metadata)
    sample = {name: [row.metadata.get(name) for row in rows] for name in names}
    texts = [row.prediction.text for row in rows]
    column = pick_column([name for name in names if sample[name] == texts], "lone prediction")
    if not column or OWN_COLUMN in names or any(source.columns.prediction for source, _ in predictions.files):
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
