"""Predictions that are not a column: a list, a function of a batch, or a mapping by id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from asrscore.metrics.huggingface.datasets.batches import Batch
from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.metrics.transcripts.inputs import as_list
from asrscore.metrics.transcripts.joining import match_ids
from asrscore.normalizers.errors import InputError, warn


@dataclass(frozen=True)
class FromFunction:
    function: Callable[[Batch], Any]
    batch_size: int

    def take(self, batch: Batch, rows: int) -> list[Any]:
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

    def take(self, batch: Batch, rows: int) -> list[Any]:
        self._taken += rows
        if self._taken > len(self._values):
            raise InputError(f"There are {len(self._values)} {self._name}, and at least {self._taken} rows.")
        return self._values[self._taken - rows : self._taken]

    def check_used_up(self) -> None:
        if self._taken < len(self._values):
            raise InputError(f"There are {len(self._values)} {self._name}, and only {self._taken} rows.")


Predictions = FromFunction | ListedColumn | Mapping[Any, Any] | None


def predictions_for(given: Any, splits: list[str], batch_size: int) -> dict[str, Predictions]:
    """For each split; None where they are a column. Splits share a function, or a mapping by id."""
    if given is None or isinstance(given, str):
        return dict.fromkeys(splits)
    if callable(given):
        return dict.fromkeys(splits, FromFunction(given, batch_size))
    if type(given).__name__ == "Series" and all(isinstance(name, str) for name in getattr(given, "index", [None])):
        if not given.index.is_unique:
            raise InputError("The index of the predictions has an id more than once.")
        given = given.to_dict()  # pandas would match these rows by their index too, and not by position.
    if not isinstance(given, Mapping):
        return dict(lists_for(given, splits, "predictions"))
    if all(split in given and not isinstance(given[split], str | None) for split in splits):
        return {split: predictions_for(given[split], [split], batch_size)[split] for split in splits}
    return dict.fromkeys(splits, given)


def lists_for(given: Any, splits: list[str], name: str) -> dict[str, ListedColumn]:
    """One list for a lone split, or a list under each split's name."""
    if isinstance(given, Mapping) and all(split in given for split in splits):
        return {split: ListedColumn(given[split], name) for split in splits}
    if len(splits) > 1:
        raise InputError(f"One list cannot serve the splits {', '.join(splits)}. Give {name} for each, by its name.")
    return {splits[0]: ListedColumn(given, name)}


def join_mapping(splits: Mapping[str, Corpus], predictions: Mapping[Any, Any]) -> dict[str, tuple[Corpus, list[Any]]]:
    """Each split's references with their predictions, not yet checked.

    All splits are joined at once, so that one's predictions are not strays to another.
    """
    if not all(corpus.ids for corpus in splits.values()):
        raise InputError("Predictions by id need a column of ids. Name it with id_column=.")
    ids = [id_ for corpus in splits.values() for id_ in corpus.ids or ()]
    keys, texts = list(map(str, predictions)), list(predictions.values())
    match = match_ids(ids, keys)
    if None in match.partners:
        absent, example = ids[match.partners.index(None)], next(iter(keys), None)
        raise InputError(f"There is no prediction for the id {str(absent)!r}. Their ids look like {example!r}.")
    notes = list(match.notes)
    if match.strays:
        notes.append(
            f"Predictions left out for matching no row: {len(match.strays):,}, such as {keys[match.strays[0]]!r}."
        )
        warn(notes[-1])
    in_order = (texts[partner] for partner in match.partners if partner is not None)
    return {
        name: (replace(corpus, notes=tuple(notes)), list(islice(in_order, len(corpus))))
        for name, corpus in splits.items()
    }
