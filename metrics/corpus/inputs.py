"""Checks what a user passes in Python, in whatever container: texts, columns, and choices of rows."""

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral
from typing import Any

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.corpus.corpus import Corpus, id_text
from asrscore.metrics.corpus.streams import from_entries
from asrscore.metrics.corpus.transcript import Reference, Row, Transcript


def corpus_of(
    references: Any, predictions: Any, ids: Any = None, metadata: Any = None, languages: Any = None
) -> Corpus:
    """The arguments of `asrscore.score` as a corpus. Every row is checked, and every column is a copy."""
    references = as_list(references, "references")
    predictions = as_list(predictions, "predictions")
    size = len(references)
    if size != len(predictions):
        raise InputError(f"There are {size} references and {len(predictions)} predictions. Each row needs one of each.")
    segments = updates = None
    if not {*map(type, references), *map(type, predictions)} <= {str}:
        checked = _checked_transcripts(references, predictions)
        references, predictions = checked.references, checked.predictions
        segments, updates = checked.segments, checked.updates
    return Corpus(
        references[:],
        predictions[:],
        None if ids is None else checked_column(ids, "ids", size),
        {} if metadata is None else _checked_metadata(metadata, size),
        None if languages is None else checked_column(as_languages(languages), "languages", size),
        segments,
        updates=updates,
    )


def _checked_transcripts(references: list[Any], predictions: list[Any]) -> Corpus:
    rows = [
        Row(None, _transcript(reference, "references", row), _transcript(prediction, "predictions", row))
        for row, (reference, prediction) in enumerate(zip(references, predictions, strict=True))
    ]
    corpus = Corpus.of(rows)
    if any(map(_looks_split_into_words, corpus.references, corpus.predictions)):
        warn(
            "A list in references means several alternative references for that row, but these look like "
            "the words of one. If they are, join them with spaces."
        )
    return corpus


def _transcript(value: Any, column: str, row: int) -> Transcript:
    """`value` is a text, a list of segments, a stream's updates or, for a reference, a list of alternatives."""
    if getattr(value, "ndim", None) == 1:
        value = value.tolist()
    is_list = isinstance(value, list | tuple)
    if is_list and not value and column == "predictions":
        return Transcript()  # A system that recognized nothing has no segments.
    if is_list and value and isinstance(value[0], Mapping):
        try:
            return from_entries(value)
        except InputError as error:
            raise InputError(error.cause, row=row, column=column) from None
    if not is_list or column == "predictions":
        return Transcript(_text(value, column, row))
    if not value:
        raise InputError('the list of alternative references is empty. For silence, give "".', row=row, column=column)
    return Transcript.from_reference(tuple(_text(text, column, row) for text in value))


def _text(value: Any, column: str, row: int) -> str:
    if not isinstance(value, str):
        hint = ' Use "" for an empty transcript.' if value is None or isinstance(value, float) else ""
        if isinstance(value, Mapping):
            hint = " For segments, give one list of them for each recording."
        if isinstance(value, list | tuple) and column == "predictions":
            hint = " For N-best lists, call asrscore.score_nbest."
        raise InputError(f"expected text, got {_describe(value)}.{hint}", row=row, column=column)
    return str(value)


def _looks_split_into_words(reference: Reference, prediction: str) -> bool:
    if isinstance(reference, str) or len(reference) < 2:
        return False
    return all(len(text.split()) == 1 for text in reference) and len(prediction.split()) > 1


def _checked_metadata(metadata: Any, rows: int) -> dict[str, list[Any]]:
    if not isinstance(metadata, Mapping):
        raise InputError('metadata must map names to columns, such as {"speaker": [...]}.')
    return {name: checked_column(column, f"metadata {name!r}", rows) for name, column in metadata.items()}


def checked_column(values: Any, name: str, rows: int) -> list[Any]:
    """A fresh list of ids or metadata, which must have a value for each row."""
    column = list(as_list(values, name))
    if len(column) != rows:
        raise InputError(f"{name} has {len(column)} values for {rows} rows.")
    return column


def as_list(values: Any, name: str) -> list[Any]:
    """The rows of a list, tuple, array, Series, Arrow array, datasets column or generator."""
    if type(values) is list:
        return values
    if isinstance(values, str):
        return [values]
    if isinstance(values, Mapping | Set | bytes) or hasattr(values, "columns"):
        raise InputError(f"{name} must be one sequence of rows in order, not a {type(values).__name__}.")
    for method in ("to_pylist", "tolist"):
        if hasattr(values, method):
            rows = getattr(values, method)()
            return rows if isinstance(rows, list) else [rows]
    if type(values).__name__ == "Column":  # datasets slices a column 58 times faster than it iterates it.
        return list(values[:])
    if not isinstance(values, Iterable):
        raise InputError(f"{name} must be a text or a sequence of texts, not {_describe(values)}.")
    return list(values)


def as_languages(languages: Any) -> list[Any]:
    if isinstance(languages, str):
        raise InputError(f"languages needs a value for each row. For one language, give normalizer={languages!r}.")
    return as_list(languages, "languages")


def as_nbest(predictions: Any) -> list[tuple[str, ...]]:
    """Each row's texts. A system that recognized nothing may give none, which counts as one empty text."""
    lists = []
    for row, texts in enumerate(as_list(predictions, "predictions")):
        if getattr(texts, "ndim", None) == 1:
            texts = texts.tolist()
        if not isinstance(texts, list | tuple):
            cause = f"expected a list of texts, best first, got {_describe(texts)}. Give one list for each reference."
            raise InputError(cause, row=row, column="predictions")
        lists.append(tuple(_text(text, "predictions", row) for text in texts) or ("",))
    return lists


def _describe(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, float) and value != value:
        return "NaN"
    return f"{type(value).__name__} {value!r:.40}"


def positions_of(rows: Any, size: int, ids: Sequence[Any] | None = None) -> list[int]:
    """The positions of the rows that a user picks, by their positions or with a mask.

    >>> positions_of([True, False, True], 3), positions_of([2, -3], 3)
    ([0, 2], [2, 0])
    """
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"rows must be a list of positions, or of a boolean for each row, not {rows!r:.60}.")
    values = list(rows) if isinstance(rows, Set) else as_list(rows, "rows")
    if values and all(isinstance(value, bool | np.bool_) for value in values):
        if len(values) != size:
            raise InputError(f"The mask has {len(values):,} values for {size:,} rows.")
        refuse_shuffled(rows, "mask", ids)
        return [position for position, is_kept in enumerate(values) if is_kept]
    for value in values:
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise InputError(f"rows must be all positions or all booleans, but it holds {value!r:.60}.")
        if not -size <= int(value) < size:
            raise InputError(f"There is no row {value}: the positions go from 0 to {size - 1:,}.")
    return [int(value) % size for value in values]


def is_series(values: Any) -> bool:
    """Whether this is a pandas Series, told without importing pandas."""
    return type(values).__name__ == "Series" and hasattr(values, "index")  # A polars Series has no index.


def has_default_index(series: Any) -> bool:
    """Whether the index only numbers the rows. One that `set_index` made has a name."""
    return series.index.name is None and series.index.tolist() == list(range(len(series)))


def index_labels(series: Any) -> list[str]:
    """The index as text, which is how ids are compared."""
    return list(map(id_text, series.index.tolist()))


def refuse_shuffled(values: Any, name: str, ids: Sequence[Any] | None = None) -> None:
    """Refuses a Series that was sorted or sampled, since its order and its index would pair rows differently."""
    if not is_series(values) or has_default_index(values):
        return
    labels = index_labels(values)
    orders = [list(map(str, order)) for order in (range(len(labels)), ids or ())]
    if labels not in orders and any(set(labels) == set(order) for order in orders):
        raise InputError(
            f"The index of the {name} has the rows in another order. Put the Series in the order of the rows, "
            "as with .sort_index() or .loc[ids], or give .tolist() to take it as it stands."
        )
