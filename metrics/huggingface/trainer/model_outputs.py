"""Turns what Trainer hands over, in any of its shapes, into one NumPy array for each row."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.normalizers.errors import InputError

# Trainer pads labels, ids and logits alike with this value.
PADDING = -100

Row = NDArray[Any]


def preprocess_logits_for_metrics(logits: Any, labels: Any = None) -> Any:
    """Trainer's argument of the same name: evaluation then keeps each frame's best id, and not its logits.

    Args:
        logits: A batch of the model's output, as Trainer passes it.
        labels: Trainer passes these too. They are not used.
    """
    logits = _first(logits)
    if logits.ndim < 3:  # The model has generated ids.
        return logits
    # Labels and generated ids have 64 bits, so 32 tell `came_from_logits` what these are.
    return logits.argmax(dim=-1).masked_fill((logits == PADDING).all(dim=-1), PADDING).int()


def rows_of(evaluation: Any) -> tuple[list[Row], list[Row]]:
    """Each row's output (ids, or logits by frame) and its labels, with Trainer's padding still there."""
    if hasattr(evaluation, "label_ids"):
        outputs, labels = evaluation.predictions, evaluation.label_ids
    else:
        outputs, labels, *_ = evaluation
    if outputs is None or labels is None:
        raise InputError("The evaluation must hold predictions and labels. Does the data set have a 'labels' column?")
    output_rows, label_rows = _side_by_side(outputs, labels)
    if len(output_rows) != len(label_rows):
        raise InputError(f"There are {len(output_rows)} predictions for {len(label_rows)} rows of labels.")
    for row, (output, label) in enumerate(zip(output_rows, label_rows, strict=True)):
        if not _is_ids(label):
            raise InputError(f"labels, row {row}: expected a sequence of token ids, got {_describe(label)}.")
        if not _is_ids(output) and not (output.ndim == 2 and output.dtype.kind == "f"):
            raise InputError(f"predictions, row {row}: expected token ids or logits, got {_describe(output)}.")
    return output_rows, label_rows


def input_ids_of(evaluation: Any) -> list[tuple[Row, Row]]:
    """Each row's input and its labels, where the evaluation holds inputs and they are token ids."""
    inputs = getattr(evaluation, "inputs", None)
    if inputs is None or isinstance(inputs, Mapping):
        return []
    rows = zip(*_side_by_side(inputs, evaluation.label_ids), strict=True)
    return [(ids, label) for ids, label in rows if _is_ids(ids)]


def came_from_logits(output: Row, label: Row) -> bool:
    return output.ndim == 2 or (output.dtype == np.int32 and label.dtype != np.int32)


def unpadded(row: Row) -> Row:
    kept: Row = row[row != PADDING] if row.ndim == 1 else row[(row != PADDING).any(axis=1)]
    return kept


def ids_of(row: Row) -> list[int]:
    """A row's ids without padding. Of logits, each frame's best id."""
    row = unpadded(row)
    ids: list[int] = (row if row.ndim == 1 else row.argmax(axis=1)).tolist()
    return ids


def _side_by_side(values: Any, labels: Any) -> tuple[list[Row], list[Row]]:
    # eval_do_concat_batches=False keeps a list of batches.
    if isinstance(labels, list) and labels and as_array(_first(labels[0])).ndim == 2:
        return list(_rows(values)), list(_rows(labels))
    return list(_rows([values])), list(_rows([labels]))


def _rows(batches: list[Any]) -> Iterator[Row]:
    for batch in map(_first, batches):
        yield from map(as_array, batch) if isinstance(batch, list) else as_array(batch)


def _first(value: Any) -> Any:
    """Hidden states and the like follow the logits in a tuple."""
    return value[0] if isinstance(value, tuple) else value


def as_array(value: Any) -> Row:
    if hasattr(value, "detach"):  # batch_eval_metrics passes tensors, on any device. numpy has no bfloat16.
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() else value
        return np.asarray(value.numpy())
    return np.asarray(value)


def _is_ids(row: Row) -> bool:
    return row.ndim == 1 and (row.dtype.kind in "iu" or not row.size)


def _describe(row: Row) -> str:
    return f"{row.dtype} of shape {row.shape}"
