"""Hands a split's audio to a transformers pipeline.

The audio is read here, since datasets needs torchcodec to decode it, and a pipeline needs FFmpeg for a file and
torchaudio to resample.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import datasets
import numpy as np
from datasets.utils.file_utils import xopen

from asrscore.metrics.huggingface.datasets.audio import Audio, Samples, UnreadableAudioError
from asrscore.metrics.huggingface.datasets.batches import Batch
from asrscore.normalizers.errors import InputError, first_few, import_extra

_USUAL_COLUMNS = ("audio", "audio_filepath", "file", "path")
_OTHER_WAY = "For other audio, give a function of a batch as prediction."


def is_pipeline(given: Any) -> bool:
    """Told without importing transformers."""
    return any(
        kind.__name__ == "Pipeline" and kind.__module__.startswith("transformers") for kind in type(given).__mro__
    )


@dataclass(frozen=True)
class Transcriber:
    """A pipeline as a function of a batch of the rows that `undecoded` gives."""

    pipeline: Any
    # The split's, which tell its column of audio.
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
        """Past 30 s Whisper moves its window on by them, unless the pipeline cuts the clip into chunks.

        Such a clip cannot share a batch, and timestamps would change the words of the others.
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
