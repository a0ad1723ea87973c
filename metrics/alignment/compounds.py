"""Fewest errors, where adjacent words on one side match their concatenation on the other.

The counts are those of kaldialign with merge_compounds=True, which the Open ASR Leaderboard uses.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from asrscore.metrics.alignment import minimal
from asrscore.metrics.alignment.edits import Edit, Tally
from asrscore.metrics.alignment.table import CompoundMove, Rules, cheapest_path, in_pieces

_RULES = Rules(gap=1, substitution=1, preference=("insertion", "deletion", "hit", "substitution"))


def align(reference: Sequence[str], prediction: Sequence[str]) -> list[Edit]:
    if isinstance(reference, str):  # Characters form no compounds.
        return minimal.align(reference, prediction)
    return [
        edit
        for piece in in_pieces(reference, prediction)
        for edit in cheapest_path(*piece, _RULES, _compound_moves(*piece))
    ]


def quick_tally(reference: Sequence[str], prediction: Sequence[str]) -> Tally | None:
    if isinstance(reference, str) or reference == prediction:
        return minimal.tally(reference, prediction)
    return None


def _compound_moves(reference: Sequence[str], prediction: Sequence[str]) -> dict[int, list[CompoundMove]]:
    moves = defaultdict[int, list[CompoundMove]](list)
    ends = defaultdict[str, list[int]](list)
    for j, word in enumerate(prediction, 1):
        ends[word].append(j)
    for word, spans in _spelled_out(reference, prediction).items():
        columns = np.array(ends[word])
        for start, end in spans:
            moves[end].append(CompoundMove(end - start, columns - 1, columns))
    apart = {word: CompoundMove(1, *np.array(spans).T) for word, spans in _spelled_out(prediction, reference).items()}
    for i, word in enumerate(reference, 1):
        if word in apart:
            moves[i].append(apart[word])
    return moves


def _spelled_out(words: Sequence[str], others: Sequence[str]) -> dict[str, list[tuple[int, int]]]:
    """For each of the other side's words, the spans of two or more words that make it up."""
    vocabulary = sorted(set(others))
    spans = defaultdict[str, list[tuple[int, int]]](list)
    for start in range(len(words)):
        for compound, end in _compounds_from(words, start, vocabulary):
            spans[compound].append((start, end))
    return spans


def _compounds_from(words: Sequence[str], start: int, vocabulary: list[str]) -> Iterator[tuple[str, int]]:
    joined = words[start]
    for last in range(start + 1, len(words)):
        joined += words[last]
        place = bisect_left(vocabulary, joined)
        if place == len(vocabulary) or not vocabulary[place].startswith(joined):
            return
        if vocabulary[place] == joined:
            yield joined, last + 1
