"""How alike two words or phrases are, and the alignment that pairs the words that look most alike.

[-big] [house -> mouse] and [big -> mouse] [-house] have the same counts, so an aligner may give either. A reader
expects the first.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from asrscore.metrics.alignment.edits import Edit, Kind, edits_along, sides_of, tally_of
from asrscore.metrics.alignment.pieces import WORD_ANCHOR, numbered

# ---- Pairing the words of an alignment ----

# An alignment is paired anew in windows of this many edits. A window ends inside the next run of hits, or else at
# the largest size.
_USUAL_WINDOW = 60
_LARGEST_WINDOW = 500
# The likeness of two words that differ only in case.
_ALIKE = 1000


def pair_look_alikes(edits: Sequence[Edit]) -> list[Edit]:
    """Of the alignments with the same counts as `edits`, the one whose substituted words look most alike.

    >>> edits = pair_look_alikes([Edit("substitution", "big", "mouse"), Edit("deletion", "house", "")])
    >>> list(map(tuple, edits))
    [('deletion', 'big', ''), ('substitution', 'house', 'mouse')]
    """
    paired: list[Edit] = []
    for is_forgiven, stretch in groupby(edits, _is_forgiven):
        if is_forgiven:
            paired += stretch
        else:
            for window in _windows(list(stretch)):
                paired += _most_alike(window) or _most_alike_between_hits(window)
    return paired


def _is_forgiven(edit: Edit) -> bool:
    """Whether it is a hit whose sides differ: a compound, an optional word or a fragment. Those stay put."""
    return edit.kind == "hit" and edit.reference != edit.prediction


def _windows(edits: list[Edit]) -> Iterator[list[Edit]]:
    start = hits_in_a_row = 0
    for end, edit in enumerate(edits, 1):
        hits_in_a_row = hits_in_a_row + 1 if edit.kind == "hit" else 0
        if end - start >= _USUAL_WINDOW and hits_in_a_row >= WORD_ANCHOR:
            cut = end - WORD_ANCHOR // 2
        elif end - start >= _LARGEST_WINDOW:
            cut = end
        else:
            continue
        yield edits[start:cut]
        start = cut
    yield edits[start:]


def _most_alike(edits: list[Edit]) -> list[Edit] | None:
    """The best pairing of a window, or None if that has other counts.

    That happens where the edits do not have the fewest errors and most hits, as those of sclite and jiwer need not.
    """
    _, substitutions, deletions, insertions = tally = tally_of(edits)
    if not substitutions or not deletions + insertions:
        return edits
    reference, prediction = sides_of(edits)
    gains = _gains(reference, prediction)
    kinds, best_gain = _best_path(gains, reference, prediction)
    best = edits_along(kinds, reference, prediction)
    if tally_of(best) != tally:
        return None
    return best if best_gain > _gain_of(edits, gains) else edits


def _most_alike_between_hits(edits: list[Edit]) -> list[Edit]:
    runs = (list(run) for _, run in groupby(edits, lambda edit: edit.kind == "hit"))
    return [edit for run in runs for edit in _most_alike(run) or run]


def _gains(reference: list[str], prediction: list[str]) -> NDArray[np.int64]:
    """What pairing each two words gains over deleting one and inserting the other.

    The scales are such that errors count first, then hits, and likeness last.
    """
    similarity = cdist(reference, prediction, scorer=Indel.normalized_similarity, processor=_decomposed)
    most_pairs = min(len(reference), len(prediction))
    hit = _ALIKE * most_pairs + 1
    error = hit * (most_pairs + 1)
    reference_numbers, prediction_numbers = map(np.array, numbered(reference, prediction))
    is_hit = reference_numbers[:, None] == prediction_numbers
    return np.where(is_hit, 2 * error + hit, error + (_ALIKE * similarity).astype(np.int64))


def _decomposed(word: str) -> str:
    """The word without case and with its accents as separate characters, so that "À" resembles "a"."""
    return unicodedata.normalize("NFD", word.casefold())


def _best_path(gains: NDArray[np.int64], reference: list[str], prediction: list[str]) -> tuple[list[Kind], int]:
    table = np.zeros((len(reference) + 1, len(prediction) + 1), np.int64)
    for (above, row), row_gains in zip(pairwise(table), gains, strict=True):
        np.maximum(above[:-1] + row_gains, above[1:], out=row[1:])
        np.maximum.accumulate(row, out=row)
    kinds: list[Kind] = []
    i, j = gains.shape
    while i or j:
        if i and table[i, j] == table[i - 1, j]:
            kinds.append("deletion")
            i -= 1
        elif j and table[i, j] == table[i, j - 1]:
            kinds.append("insertion")
            j -= 1
        else:
            i, j = i - 1, j - 1
            kinds.append("hit" if reference[i] == prediction[j] else "substitution")
    return kinds[::-1], int(table[-1, -1])


def _gain_of(edits: list[Edit], gains: NDArray[np.int64]) -> int:
    i = j = gain = 0
    for edit in edits:
        if edit.reference and edit.prediction:
            gain += int(gains[i, j])
        i += bool(edit.reference)
        j += bool(edit.prediction)
    return gain


# ---- The likeness of words and phrases ----

# Maps consonants that sound alike to one letter, and deletes the Latin vowels.
_CONSONANTS = str.maketrans("bvdgcqzxjm", "pftkksssjn", "aeiouyhw")
# Comparing takes quadratic time, so only this many letters of a phrase, or of a word, are compared.
_MAX_LETTERS = 2000
_LONGEST_WORD = 200
# The share of their letters that two similar words have in common, in order.
_SIMILAR = 0.65


def likeness(first: str, second: str) -> float:
    """How alike two phrases look and sound, from 0 to 1, wherever their words are divided.

    It is the mean of the share of letters and the share of consonants that they have in common.

    >>> round(likeness("demure", "to me or"), 2), likeness("demure", "")
    (0.67, 0.0)
    """
    first, second = letters_of(first)[:_MAX_LETTERS], letters_of(second)[:_MAX_LETTERS]
    spelling = Indel.normalized_similarity(first, second)
    consonants = _consonants(first), _consonants(second)
    sound = Indel.normalized_similarity(*consonants) if any(consonants) else spelling
    return (spelling + sound) / 2


def letters_of(text: str) -> str:
    """Letters and digits, without case or accents. Hangul's syllables fall into their letters."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _consonants(letters: str) -> str:
    return "".join(letter for letter, _ in groupby(letters.translate(_CONSONANTS)))


def word_likeness(one: str, other: str) -> float:
    """How alike two words are spelled, from 0 to 1."""
    return Indel.normalized_similarity(one[:_LONGEST_WORD], other[:_LONGEST_WORD]) if one and other else 0


def are_similar(one: str, other: str) -> bool:
    """
    >>> are_similar("brake", "break"), are_similar("launch", "large")
    (True, False)
    """
    return word_likeness(unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other)) >= _SIMILAR
