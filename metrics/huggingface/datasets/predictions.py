"""Predictions that are not a column: a list, a function of a batch, a pipeline, a mapping by id, or a Series.

Each kind is a class whose `take` gives the predictions for the next batch of a split.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import datasets
import numpy as np
from datasets.utils.file_utils import xopen

from asrscore.errors import InputError, first_few, import_extra
from asrscore.metrics.corpus.inputs import as_list, has_default_index, index_labels, is_series, refuse_shuffled
from asrscore.metrics.corpus.joining import IdJoin
from asrscore.metrics.huggingface.datasets.audio import Audio, Samples, UnreadableAudioError
from asrscore.metrics.huggingface.datasets.batches import Batch

_USUAL_COLUMNS = ("audio", "audio_filepath", "file", "path")
_OTHER_WAY = "For other audio, give a function of a batch as prediction."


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
        """Notes on predictions that matched no row. Call it once every split that shares the mapping is read."""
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
    """Each split's predictions, or None where they are a column. Splits may share a function or a mapping by id."""
    if given is None or isinstance(given, str):
        return dict.fromkeys(splits)
    if callable(given):
        return dict.fromkeys(splits, FromFunction(Transcriber(given) if _is_pipeline(given) else given, batch_size))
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
    """Each split's values, from one list for a lone split or from a list under each split's name."""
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


def _is_pipeline(given: Any) -> bool:
    """Whether this is a transformers pipeline, told without importing transformers."""
    return any(
        kind.__name__ == "Pipeline" and kind.__module__.startswith("transformers") for kind in type(given).__mro__
    )


@dataclass(frozen=True)
class Transcriber:
    """A pipeline as a function of a batch of the rows that `undecoded` gives.

    The audio is decoded here, since datasets needs torchcodec for that, and a pipeline needs FFmpeg for a file and
    torchaudio to resample.
    """

    pipeline: Any
    # The split's features, which tell its column of audio.
    features: Any = None

    def __post_init__(self) -> None:
        # A pipeline made from its class has no task.
        if self.pipeline.task not in ("automatic-speech-recognition", ""):
            raise InputError(f"This pipeline does {self.pipeline.task}, not automatic-speech-recognition.")

    def __call__(self, batch: Batch) -> Any:
        column, rate = _audio_column(batch, self.features or {}), self.pipeline.feature_extractor.sampling_rate
        clips = []
        for row, cell in enumerate(batch[column]):
            try:
                clips.append(_samples(cell, rate))
            except (UnreadableAudioError, OSError) as error:
                raise InputError(f"cannot read the audio: {error}. {_OTHER_WAY}", row=row, column=column) from error
        short = [clip for clip in clips if not self._needs_timestamps(clip)]
        texts = iter(self.pipeline(short) if short else ())
        return [
            self.pipeline(clip, return_timestamps=True, batch_size=1) if self._needs_timestamps(clip) else next(texts)
            for clip in clips
        ]

    def _needs_timestamps(self, clip: Samples) -> bool:
        """Past 30 s, Whisper needs timestamps to move its window on, unless the pipeline cuts the clip into chunks.

        Such a clip cannot share a batch, since timestamps would change the words of the others.
        """
        is_chunked = self.pipeline._preprocess_params.get("chunk_length_s")  # noqa: SLF001 - it has no public name
        if is_chunked or self.pipeline.type != "seq2seq_whisper":
            return False
        return bool(len(clip) > self.pipeline.feature_extractor.n_samples)


def undecoded(split: Any) -> Any:
    """The split, with each clip as its stored bytes or path."""
    for name, feature in (split.features or {}).items():
        if isinstance(feature, datasets.Audio):
            split = split.cast_column(name, datasets.Audio(decode=False))
    return split


def _audio_column(batch: Batch, features: Mapping[str, Any]) -> str:
    typed = [name for name, feature in features.items() if isinstance(feature, datasets.Audio)]
    if len(typed) == 1:
        return str(typed[0])
    for name in _USUAL_COLUMNS:
        if name in (typed or batch):
            return name
    raise InputError(f'The pipeline needs one column of audio. Rename it to "audio": there are {first_few(batch)}.')


def _samples(cell: Any, rate: int) -> Samples:
    if cell is None or isinstance(cell, str | bytes):
        return Audio(cell).samples(rate)
    if isinstance(cell, Mapping) and {"array", "sampling_rate"} <= cell.keys():
        samples: Samples = np.asarray(cell["array"], dtype=np.float32)
        if samples.ndim != 1 or not samples.size:
            raise UnreadableAudioError("its array is not one channel of samples")
        if cell["sampling_rate"] != rate:
            samples = import_extra("soxr", "models").resample(samples, cell["sampling_rate"], rate)
        return samples
    if not isinstance(cell, Mapping):
        raise UnreadableAudioError('it is no file, and no record of "array" and "sampling_rate"')
    data, path = cell.get("bytes"), cell.get("path")
    if not data and path and not os.path.isfile(path):
        with xopen(path, "rb") as file:  # A stream's clip may lie in an archive, or on the Hub.
            data = file.read()
    return Audio(data or path).samples(rate)
