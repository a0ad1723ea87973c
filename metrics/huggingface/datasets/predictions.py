"""Predictions that are not a column: a list, a function of a batch, a pipeline, or a mapping by id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.huggingface.datasets.batches import Batch
from asrscore.metrics.huggingface.datasets.pipelines import Transcriber, is_pipeline
from asrscore.metrics.transcripts.inputs import as_list
from asrscore.metrics.transcripts.joining import IdJoin
from asrscore.metrics.transcripts.series import has_default_index, index_labels, is_series, refuse_shuffled
from asrscore.normalizers.errors import InputError, first_few


@dataclass(frozen=True)
class FromFunction:
    function: Callable[[Batch], Any]
    batch_size: int

    def take(self, batch: Batch, ids: list[Any] | None, rows: int) -> list[Any]:
        texts = as_list(self.function(batch), "What the prediction function returns")
        if len(texts) != rows:
            raise InputError(f"The prediction function returned {len(texts)} texts for a batch of {rows} rows.")
        # A transformers pipeline returns {"text": ...} for each clip.
        return [text.get("text", text) if isinstance(text, dict) else text for text in texts]


class ListedColumn:
    """Values in the order of a split's rows, such as its predictions or its languages."""

    def __init__(self, values: Any, name: str) -> None:
        self._values = as_list(values, name)
        self._name = name
        self._taken = 0

    def take(self, batch: Batch, ids: list[Any] | None, rows: int) -> list[Any]:
        self._taken += rows
        if self._taken > len(self._values):
            raise InputError(f"There are {len(self._values)} {self._name}, and at least {self._taken} rows.")
        return self._values[self._taken - rows : self._taken]

    def check_used_up(self) -> None:
        if self._taken < len(self._values):
            raise InputError(f"There are {len(self._values)} {self._name}, and only {self._taken} rows.")


class FromMapping:
    def __init__(self, predictions: Mapping[Any, Any]) -> None:
        self._ids = list(map(str, predictions))
        self._texts = list(predictions.values())
        self._join = IdJoin(self._ids)

    def take(self, batch: Batch, ids: list[Any] | None, rows: int) -> list[Any]:
        if ids is None:
            raise InputError("Predictions by id need a column of ids. Name it with id_column=.")
        texts = []
        for row, partner in enumerate(self._join.partners(ids)):
            if partner is None:
                example = next(iter(self._ids), None)
                raise InputError(
                    f"there is no prediction for the id {str(ids[row])!r}. Their ids look like {example!r}.", row=row
                )
            texts.append(self._texts[partner])
        return texts

    def notes(self) -> list[str]:
        """Once every split that shares the mapping is read."""
        strays = self._join.strays
        if not strays:
            return []
        return [f"Predictions left out for matching no row: {len(strays):,}, such as {self._ids[strays[0]]!r}."]


class FromSeries:
    """A pandas Series, whose index may be the split's ids or only the numbers of its rows. The first batch decides."""

    def __init__(self, series: Any) -> None:
        self._series = series
        self._labels = index_labels(series)
        self._label_set = set(self._labels)
        self._source: FromMapping | ListedColumn | None = None
        self._ids_are_labels = True
        self._ids_are_in_order = True
        self._taken = 0

    def take(self, batch: Batch, ids: list[Any] | None, rows: int) -> list[Any]:
        keys = list(map(str, ids or ()))
        self._source = self._source or self._chosen(keys)
        self._ids_are_labels &= bool(keys) and self._label_set.issuperset(keys)
        self._ids_are_in_order &= keys == self._labels[self._taken : self._taken + rows]
        self._taken += rows
        return self._source.take(batch, ids, rows)

    def check_used_up(self) -> None:
        if isinstance(self._source, ListedColumn):
            self._source.check_used_up()

    def notes(self) -> list[str]:
        if isinstance(self._source, FromMapping):
            return self._source.notes()
        if not has_default_index(self._series):
            return ["The index of the predictions does not hold the split's ids, so they were taken in order."]
        if self._ids_are_labels and not self._ids_are_in_order:
            return [
                "The predictions were taken in order, though their index could be the split's ids. "
                "To join them by id, give predictions.to_dict()."
            ]
        return []

    def _chosen(self, ids: list[str]) -> FromMapping | ListedColumn:
        if has_default_index(self._series):
            return ListedColumn(self._series, "predictions")
        if self._label_set.isdisjoint(ids):
            refuse_shuffled(self._series, "predictions")
            return ListedColumn(self._series, "predictions")
        if not self._label_set.issuperset(ids):
            absent = first_few(name for name in ids if name not in self._label_set)
            raise InputError(
                f"The index of the predictions holds some of the split's ids, but not {absent}. "
                "If it is not meant as ids, give predictions.tolist() to take them in order."
            )
        return FromMapping(_by_index(self._series))


Predictions = FromFunction | ListedColumn | FromMapping | FromSeries | None


def predictions_for(given: Any, splits: list[str], batch_size: int) -> dict[str, Predictions]:
    """For each split; None where they are a column. Splits share a function, or a mapping by id."""
    if given is None or isinstance(given, str):
        return dict.fromkeys(splits)
    if callable(given):
        return dict.fromkeys(splits, FromFunction(Transcriber(given) if is_pipeline(given) else given, batch_size))
    if is_series(given):
        if len(splits) == 1 and not _is_indexed_by_ids(given):
            return {splits[0]: FromSeries(given)}
        if not has_default_index(given):
            given = _by_index(given)  # pandas would match these rows by their index too, and not by position.
    if not isinstance(given, Mapping):
        return dict(lists_for(given, splits, "predictions"))
    if all(split in given and not isinstance(given[split], str | None) for split in splits):
        return {split: predictions_for(given[split], [split], batch_size)[split] for split in splits}
    return dict.fromkeys(splits, FromMapping(given))


def lists_for(given: Any, splits: list[str], name: str) -> dict[str, ListedColumn]:
    """One list for a lone split, or a list under each split's name."""
    if isinstance(given, Mapping) and all(split in given for split in splits):
        return {split: lists_for(given[split], [split], name)[split] for split in splits}
    if _is_indexed_by_ids(given):
        raise InputError(f"{name} are taken in the order of the rows, not by their index. Give them as a list.")
    refuse_shuffled(given, name)
    if len(splits) > 1:
        raise InputError(f"One list cannot serve the splits {', '.join(splits)}. Give {name} for each, by its name.")
    return {splits[0]: ListedColumn(given, name)}


def _is_indexed_by_ids(given: Any) -> bool:
    return is_series(given) and all(isinstance(name, str) for name in given.index)


def _by_index(series: Any) -> dict[str, Any]:
    if not series.index.is_unique:
        raise InputError(
            "The index of the predictions has an id more than once. "
            "If it is not meant as ids, give predictions.tolist() to take them in order."
        )
    return dict(zip(index_labels(series), series.tolist(), strict=True))
