"""Semantic distance (Kim et al., 2021): 1 minus the cosine between the sentence embeddings of the two texts.

A pair that is too long for the encoder is cut into pieces at matching points, and gets the weighted mean of their
distances.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from asrscore.errors import InputError, import_extra, warn
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.measures.measure import Flag, Meaning, Measure, check_count
from asrscore.metrics.measures.result import ROW, Result, Table, excerpt
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer, check_switch
from asrscore.normalizers.engine.writing import close_up, mixed_units

# metrics/semdist/README.md gives the reasons for this choice. Retrieval encoders would suit less, since they match a
# query to a passage. No larger encoder's agreement with people has been measured.
_DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Only so many rows' embeddings are in memory at once.
_CHUNK_ROWS = 2000
_SHOWN_ROWS = 100


@dataclass(frozen=True, eq=False)
class SemanticDistance(Measure):
    name = "semdist"
    higher_is_better: ClassVar = {"semdist": False}
    title = "Meaning"
    meanings: ClassVar = {
        "semdist": Meaning("Semantic distance", "How far apart in meaning the two texts are, from 0 to 2."),
    }
    flags: ClassVar = {
        "model": Flag("--semdist-model", f"the encoder (default: {_DEFAULT_MODEL})"),
    }

    model: Any = _DEFAULT_MODEL
    per_utterance: bool = False
    batch_size: int = 32
    device: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, str | os.PathLike) or not os.fspath(self.model):
            raise InputError(f"model must be the name or folder of a sentence encoder, not {self.model!r:.60}.")
        self._settle("model", os.fspath(self.model))
        check_switch("per_utterance", self.per_utterance)
        check_count("batch_size", self.batch_size, least=1)

    def __call__(self, scored: ScoredRows) -> Result:
        signature = self.signature(scored.scorers)
        encoder = _load(self.model, self.device)
        references, predictions = scored.texts.normalized_references, scored.texts.normalized_predictions
        differing = [
            Piece(row, *pair)
            for row, pair in enumerate(zip(references, predictions, strict=True))
            if pair[0] != pair[1]
        ]
        _check_encodable(differing)
        window = encoder.max_seq_length or math.inf

        weighted, weights, piece_counts = np.zeros((3, len(scored)))
        for start in range(0, len(differing), _CHUNK_ROWS):
            chunk = differing[start : start + _CHUNK_ROWS]
            pieces, sizes = zip(*fitting_pieces(chunk, partial(_count_tokens, encoder), window), strict=True)
            rows = [piece.row for piece in pieces]
            np.add.at(weighted, rows, self._distances(encoder, pieces) * sizes)
            np.add.at(weights, rows, sizes)
            np.add.at(piece_counts, rows, 1)
        distances = weighted / np.maximum(weights, 1)

        if long_rows := int((piece_counts > 1).sum()):
            warn(
                f"{long_rows} of {len(scored)} rows exceed the encoder's window of {window} tokens. "
                "The semantic distance of each is the mean over its pieces."
            )
        farthest = [
            (row, float(distances[row]), excerpt(references[row].split()), excerpt(predictions[row].split()))
            for row in np.argsort(-distances, kind="stable")[:_SHOWN_ROWS].tolist()
            if distances[row]
        ]
        return Result(
            signature,
            figures={"semdist": float(distances.mean())},
            tables=[Table("Farthest in meaning", (ROW, "distance", "reference", "prediction"), farthest)],
            per_row={"distances": distances.tolist()} if self.per_utterance else {},
        )

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "model": quote(self.model, errors="backslashreplace")}

    def _distances(self, encoder: Any, pieces: tuple[Piece, ...]) -> NDArray[np.float64]:
        differ = np.array([piece.reference != piece.prediction for piece in pieces])
        pairs = [piece[1:] for piece, differs in zip(pieces, differ, strict=True) if differs]
        distances = np.zeros(len(pieces))
        if pairs:
            place = {text: at for at, text in enumerate(dict.fromkeys(text for pair in pairs for text in pair))}
            embeddings = encoder.encode(
                list(place), batch_size=self.batch_size, normalize_embeddings=True, show_progress_bar=False
            )
            first, second = (embeddings[[place[text] for text in side]] for side in zip(*pairs, strict=True))
            # Rounding can put a cosine just above 1.
            distances[differ] = np.maximum(1 - np.einsum("ij,ij->i", first, second, dtype=np.float64), 0)
        return distances


@lru_cache(maxsize=1)
def _load(model: str, device: Any) -> Any:
    library = import_extra("sentence_transformers", "semdist")
    try:
        return library.SentenceTransformer(model, device=device)
    except Exception as error:  # The Hub, transformers and torch each have errors of their own.
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot load the sentence encoder {model!r}: {reason}") from error


class Piece(NamedTuple):
    """A row's pair of texts, or a part of it."""

    row: int
    reference: str
    prediction: str


def _check_encodable(pieces: list[Piece]) -> None:
    for row, reference, prediction in pieces:
        try:
            (reference + prediction).encode()
        except UnicodeEncodeError:
            raise InputError("it holds a lone surrogate, which no encoder can read.", row=row) from None


def _count_tokens(encoder: Any, texts: list[str]) -> list[int]:
    """Counts tokens as the encoder does, with its prompt and special tokens. Without a tokenizer, it counts words."""
    if not callable(encoder.tokenizer):
        return [len(text.split()) + 1 for text in texts]
    prompt = encoder.prompts.get(encoder.default_prompt_name) or ""
    encoded = encoder.tokenizer([prompt + text for text in texts], truncation=False, verbose=False)
    return list(map(len, encoded["input_ids"]))


def fitting_pieces(
    pieces: list[Piece], count_tokens: Callable[[list[str]], list[int]], window: float
) -> Iterator[tuple[Piece, int]]:
    """Cuts the pieces until both sides fit the window, and gives each with the tokens of its longer side."""
    while pieces:
        reference_sizes = count_tokens([piece.reference for piece in pieces])
        prediction_sizes = count_tokens([piece.prediction for piece in pieces])
        too_long: list[Piece] = []
        for piece, size in zip(pieces, map(max, reference_sizes, prediction_sizes), strict=True):
            # One character cannot be cut, whatever the window.
            if size <= window or max(len(piece.reference), len(piece.prediction)) <= 1:
                yield piece, size
            else:
                # Words differ in tokens, so aim a little below the window.
                too_long += _cut(piece, int(1.25 * size / window) + 1)
        pieces = too_long


def _cut(piece: Piece, parts: int) -> Iterator[Piece]:
    """Cuts a piece into about equal parts along its alignment, so that the two sides of each part correspond."""
    edits = MINIMAL.align(mixed_units(piece.reference), mixed_units(piece.prediction))
    if len(edits) > 1:
        for run in _slices(len(edits), parts):
            _, *sides = zip(*edits[run], strict=True)
            yield Piece(piece.row, *(close_up(" ".join(filter(None, side))) for side in sides))
    else:  # One word that is longer than the window.
        for run in _slices(max(len(piece.reference), len(piece.prediction)), parts):
            yield Piece(piece.row, piece.reference[run], piece.prediction[run])


def _slices(length: int, parts: int) -> Iterator[slice]:
    bounds = sorted({length * part // parts for part in range(parts + 1)})
    return (slice(start, end) for start, end in pairwise(bounds))
