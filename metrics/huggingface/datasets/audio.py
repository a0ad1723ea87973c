"""Decodes WAV, FLAC, Ogg and MP3 to samples through libsndfile, which needs no FFmpeg."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.errors import import_extra

Samples = NDArray[np.float32]


class UnreadableAudioError(Exception):
    """One clip cannot be decoded. A benchmark goes on without it."""


@dataclass(frozen=True)
class Audio:
    """A file's path or its bytes, and perhaps a stretch of it in seconds."""

    file: str | bytes | None
    offset: float = 0
    length: float | None = None

    def seconds(self) -> float:
        """The clip's length, read from its header alone. An unreadable clip has 0."""
        try:
            with self._opened() as sound:
                return float(self.length or sound.frames / sound.samplerate - self.offset)
        except UnreadableAudioError:
            return 0

    def samples(self, rate: int) -> Samples:
        """The clip in one channel, at `rate` samples a second."""
        with self._opened() as sound:
            if self.offset:
                sound.seek(round(self.offset * sound.samplerate))
            frames = round(self.length * sound.samplerate) if self.length else -1
            mono: Samples = sound.read(frames, dtype="float32", always_2d=True).mean(axis=1)
            if sound.samplerate != rate:
                mono = import_extra("soxr", "models").resample(mono, sound.samplerate, rate)
        if not len(mono) or not np.isfinite(mono).all():
            raise UnreadableAudioError("it has no samples, or some that are not numbers")
        return mono

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        soundfile = import_extra("soundfile", "models")
        if not self.file:
            raise UnreadableAudioError("it has no audio")
        if isinstance(self.file, str) and not os.path.isfile(self.file):
            raise UnreadableAudioError(f"there is no file {self.file}")
        try:
            with soundfile.SoundFile(self.file if isinstance(self.file, str) else io.BytesIO(self.file)) as sound:
                yield sound
        except soundfile.LibsndfileError as error:
            raise UnreadableAudioError(error.error_string.rstrip(".") or "it is damaged") from error
        except (ValueError, TypeError, MemoryError) as error:  # A damaged header may promise any length.
            raise UnreadableAudioError(f"it is damaged ({error})") from error
