"""Puts the scored batches of a split together, in bounded memory."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import pyarrow

from asrscore.metrics.scoring.merging import all_scorers, concatenate
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.scoring.signature import Scorers
from asrscore.metrics.scoring.texts import columns_of
from asrscore.metrics.transcripts.corpus import Corpus

STREAM_TEXT_BYTES = 50_000_000


def gathered(parts: Iterator[ScoredRows], keep_texts: bool | None) -> ScoredRows:
    """With None, the texts are kept unless they outgrow STREAM_TEXT_BYTES."""
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        if keep_texts is None:
            # Columns share the texts that normalization left as they were.
            size += sum({id(text): sys.getsizeof(text) for text in chain(*columns_of(part.texts))}.values())
        if keep_texts is False or size > STREAM_TEXT_BYTES:
            return _counts_of(chain((kept.pop(0) for _ in range(len(kept))), parts))
    return concatenate(kept)


def _counts_of(parts: Iterator[ScoredRows]) -> ScoredRows:
    """Counts wait in temporary files: joining them in memory would hold each of them twice."""
    metadata: dict[str, list[Any]] = defaultdict(list)
    ids: list[Any] = []
    languages: list[str] = []
    notes: dict[str, None] = {}
    scorers: Scorers = {}
    with ExitStack() as stack:
        files: dict[str, IO[bytes]] = defaultdict(lambda: stack.enter_context(TemporaryFile()))
        for part in map(ScoredRows.without_texts, parts):
            ids += part.ids or []
            languages += part.corpus.languages or []
            notes |= dict.fromkeys(part.notes)
            scorers = all_scorers([scorers, part.scorers])
            for name, column in part.metadata.items():
                metadata[name] += column
            for name, array in part.arrays.items():
                files[name].write(array.astype(_stored_type(name)).tobytes())
        pyarrow.default_memory_pool().release_unused()  # Arrow would keep what it needed to read the stream.
        arrays: dict[str, Any] = {}
        for name, array in part.arrays.items():
            files[name].seek(0)
            arrays[name] = np.fromfile(files[name], _stored_type(name)).reshape(-1, *array.shape[1:])
    empty: list[Any] = [""] * len(arrays["words"])
    corpus = Corpus(empty, empty, ids or None, dict(metadata), languages or None, notes=tuple(notes))
    return ScoredRows(corpus, scorers, None, arrays=arrays)


def _stored_type(name: str) -> type:
    """32 bits hold any row's counts, in half the memory. A checksum needs more."""
    return np.int32 if name in LEVELS else np.int64
