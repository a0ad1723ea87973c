"""Cutting a pair of texts at matching points, until both sides of every piece fit the encoder's window."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.normalizers.writing import close_up, mixed_units


class Piece(NamedTuple):
    row: int
    reference: str
    prediction: str


def fitting_pieces(
    pieces: list[Piece], count_tokens: Callable[[list[str]], list[int]], window: float
) -> Iterator[tuple[Piece, int]]:
    """Each piece with the number of tokens on its longer side."""
    while pieces:
        reference_sizes, prediction_sizes = (
            count_tokens([p.reference for p in pieces]),
            count_tokens([p.prediction for p in pieces]),
        )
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
