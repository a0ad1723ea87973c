"""The default aligner's counts for many short rows at once. Property tests hold them equal to the plain path.

Equal rows need only be measured. The others lose the words that both sides begin and end with, which lie on
a best path, and the rest goes to RapidFuzz in one call.
"""

from collections import defaultdict
from itertools import compress, count, pairwise
from operator import ne

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from asrscore.metrics.alignment.minimal import MAX_PIECE
from asrscore.metrics.alignment.units import Splitter, characters

# Fewer rows are quicker one by one. More could have more words than there are characters to stand for them.
MIN_ROWS = 30
MAX_ROWS = 700

# The cost of a gap, as K in minimal.py.
_K = 2 * MAX_PIECE + 1
_OTHER_SPACES = [space for space in map(chr, range(0x3001)) if space.isspace() and space != " "]


def tally(split: Splitter, references: list[str], predictions: list[str], rate_only: bool) -> NDArray[np.int64] | None:
    """The counts of at most MAX_ROWS rows. None for few or long rows, and for other units than the usual ones."""
    if len(references) < MIN_ROWS or split not in (str.split, characters):
        return None
    if max(map(len, references + predictions)) > MAX_PIECE:
        return None
    references = _single_spaced(references)
    differs = list(map(ne, references, predictions))
    differing_references = list(compress(references, differs))
    differing_predictions = list(compress(predictions, differs))
    # Every row starts as all hits.
    tallies = np.zeros((len(references), 4), np.int64)
    if split is characters:
        tallies[:, 0] = _lengths(references)
        symbols = differing_references, _single_spaced(differing_predictions)
    else:
        tallies[:, 0] = _word_counts(references)
        symbols = _differing_words(differing_references, differing_predictions)
    if differing_references:
        tallies[np.frombuffer(bytes(differs), bool)] += _changes(*symbols, rate_only)
    return tallies


def _changes(references: list[str], predictions: list[str], rate_only: bool) -> NDArray[np.int64]:
    """For each pair, the hits that it loses and its three kinds of error."""
    surplus = _lengths(references) - _lengths(predictions)
    weights = {"weights": (1, 1, 1) if rate_only else (_K, _K, _K + 1)}
    distances = cpdist(references, predictions, scorer=Levenshtein.distance, scorer_kwargs=weights, dtype=np.int64)
    if rate_only:
        errors, substitutions = distances, distances - abs(surplus)
    else:
        errors, substitutions = np.divmod(distances, _K)
    deletions = (errors - substitutions + surplus) // 2
    insertions = errors - substitutions - deletions
    return np.column_stack([-substitutions - deletions, substitutions, deletions, insertions])


def _word_counts(texts: list[str]) -> NDArray[np.int64]:
    lengths = _lengths(texts)
    spaces_so_far = np.flatnonzero(_is_space(" ".join(texts) + " ")).searchsorted(np.cumsum(lengths + 1))
    return np.where(lengths, np.diff(spaces_so_far, prepend=0), 0)


def _is_space(text: str) -> NDArray[np.bool_]:
    # This encoding gives every character one byte.
    return np.asarray(np.frombuffer(text.encode("ascii", "replace"), np.uint8) == ord(" "))


def _lengths(texts: list[str]) -> NDArray[np.int64]:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def _single_spaced(texts: list[str]) -> list[str]:
    joined = f" {' '.join(filter(None, texts))} "
    is_space = _is_space(joined)
    if (is_space[1:] & is_space[:-1]).any() or any(map(joined.__contains__, _OTHER_SPACES)):
        return list(map(characters, texts))
    return texts


def _differing_words(references: list[str], predictions: list[str]) -> tuple[list[str], list[str]]:
    """Each pair from its first differing word to its last, with one character for each distinct word."""
    heads, tails = (cpdist(references, predictions, scorer=end.similarity).tolist() for end in (Prefix, Postfix))
    words: list[str] = []
    ends = [0]
    for reference, prediction, head, tail in zip(references, predictions, heads, tails, strict=True):
        start = reference.rfind(" ", 0, head) + 1
        surplus = len(reference) - len(prediction)
        # The common end may reach back into the common beginning, on either side.
        end = reference.find(" ", max(len(reference) - tail, start, start + surplus))
        if end < 0:
            end = len(reference)
        words += reference[start:end].split()
        ends.append(len(words))
        words += prediction[start : end - surplus].split()
        ends.append(len(words))
    symbols = "".join(map(defaultdict[str, str](map(chr, count()).__next__).__getitem__, words))
    texts = [symbols[start:end] for start, end in pairwise(ends)]
    return texts[::2], texts[1::2]
