"""Predictions that are not a column: a list, a function of a batch, or a mapping by id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.huggingface.datasets.batches import Batch
from asrscore.metrics.transcripts.inputs import as_list
from asrscore.metrics.transcripts.joining import IdJoin
from asrscore.normalizers.errors import InputError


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


Predictions = FromFunction | ListedColumn | FromMapping | None


def predictions_for(given: Any, splits: list[str], batch_size: int) -> dict[str, Predictions]:
    """For each split; None where they are a column. Splits share a function, or a mapping by id."""
    if given is None or isinstance(given, str):
        return dict.fromkeys(splits)
    if callable(given):
        return dict.fromkeys(splits, FromFunction(given, batch_size))
    if _is_indexed_by_ids(given):
        if not given.index.is_unique:
            raise InputError("The index of the predictions has an id more than once.")
        given = given.to_dict()  # pandas would match these rows by their index too, and not by position.
    if not isinstance(given, Mapping):
        return dict(lists_for(given, splits, "predictions"))
    if all(split in given and not isinstance(given[split], str | None) for split in splits):
        return {split: predictions_for(given[split], [split], batch_size)[split] for split in splits}
    return dict.fromkeys(splits, FromMapping(given))


def lists_for(given: Any, splits: list[str], name: str) -> dict[str, ListedColumn]:
    """One list for a lone split, or a list under each split's name."""
    if isinstance(given, Mapping) and all(split in given for split in splits):
        return {split: ListedColumn(given[split], name) for split in splits}
    if _is_indexed_by_ids(given):
        raise InputError(f"{name} are taken in the order of the rows, not by their index. Give them as a list.")
    if len(splits) > 1:
        raise InputError(f"One list cannot serve the splits {', '.join(splits)}. Give {name} for each, by its name.")
    return {splits[0]: ListedColumn(given, name)}


def _is_indexed_by_ids(given: Any) -> bool:
    return type(given).__name__ == "Series" and all(isinstance(name, str) for name in getattr(given, "index", [None]))
