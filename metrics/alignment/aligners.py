"""The four aligners that `align=` names: minimal, sclite, compounds and jiwer.

Whatever aligns or counts two sequences of units does so through an `Aligner` of `ALIGNERS`, at the end of this file.
"""

import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from asrscore.metrics.alignment.edits import KINDS, Edit, Kind, Tally, add_up, edits_along, tally_of, total_of
from asrscore.metrics.alignment.kernel import KERNEL, SYMBOLS, WORDS
from asrscore.metrics.alignment.markup import FEWEST_ERRORS, SCLITE, Costs
from asrscore.metrics.alignment.pieces import Symbols, as_symbols, between, cuts, numbered
from asrscore.metrics.alignment.table import CompoundMove, Rules, cheapest_path, compiled_paths, in_pieces
from asrscore.metrics.alignment.units import KERNEL_UNITS, Splitter
from asrscore.normalizers.engine import long_pairs

Units = Sequence[str]


@dataclass(frozen=True)
class Aligner:
    """One way of lining up two sequences of units, with its shortcuts for when only the counts are needed.

    `rate_only` allows a much quicker count, which is enough for an error rate: the number of errors and both lengths
    stay exact, but not the division of the errors into substitutions, deletions and insertions.
    """

    align: Callable[[Units, Units], list[Edit]]
    # Gives the same counts without building the edits, or None for a pair where that can't be done.
    quick_tally: Callable[[Units, Units], Tally | None] | None = None
    rate_only_tally: Callable[[Units, Units], Tally] | None = None
    # Has the kernel write the same counts for many texts in one call, and returns the rows that were too long for it.
    tally_at_once: Callable[[list[str], list[str], int, bool, "array[int]"], list[int]] | None = None
    # The costs that it minimizes. They also choose among a reference's alternatives.
    costs: Costs = FEWEST_ERRORS
    # Whether the cheapest path through sclite's markup, at those costs, is this aligner's own alignment.
    follows_markup: bool = False

    def tally(self, reference: Units, prediction: Units, rate_only: bool = False) -> Tally:
        """The hits, substitutions, deletions and insertions of one pair.

        >>> MINIMAL.tally(["the", "cat", "sat"], ["the", "hat"])
        (1, 1, 1, 0)
        """
        if rate_only and self.rate_only_tally:
            return self.rate_only_tally(reference, prediction)
        if self.quick_tally and (tally := self.quick_tally(reference, prediction)):
            return tally
        return tally_of(self.align(reference, prediction))

    def tally_texts(
        self, split: Splitter, references: list[str], predictions: list[str], rate_only: bool = False
    ) -> "array[int]":
        """The four counts of each pair of texts, in one flat array."""
        tallies = array("q", [0]) * (4 * len(references))
        rows: Sequence[int] = range(len(references))
        if KERNEL and self.tally_at_once and split in KERNEL_UNITS:
            rows = self.tally_at_once(references, predictions, KERNEL_UNITS[split], rate_only, tallies)
        for row in rows:
            tally = self.tally(split(references[row]), split(predictions[row]), rate_only)
            tallies[4 * row : 4 * row + 4] = array("q", tally)
        return tallies


# ---- minimal, the default: the fewest errors, and then the most hits ----

# The weighted distance is quadratic, so a longer pair is cut on a path with the fewest errors.
# That keeps the error total exact. Between unrelated texts, a few hits may be missed.
_MAX_PIECE = 1500
_USUAL_CELLS = 40**2
_LARGEST_CELLS = 400**2
# In a larger table RapidFuzz's bit-parallel distance is quicker than the kernel's band.
_RATE_ONLY_CELLS = 250**2

_RAPIDFUZZ_KINDS: dict[str, Kind] = {
    "equal": "hit",
    "replace": "substitution",
    "delete": "deletion",
    "insert": "insertion",
}


def _align_minimal(reference: Units, prediction: Units) -> list[Edit]:
    points = _minimal_cuts(*as_symbols(reference, prediction))
    return [edit for piece in between(points, reference, prediction) for edit in _align_piece(*piece)]


def _minimal_cuts(reference: Symbols, prediction: Symbols) -> list[tuple[int, int]]:
    if len(reference) * len(prediction) <= _MAX_PIECE**2:
        return []
    return list(cuts(reference, prediction, usual=_USUAL_CELLS, largest=_LARGEST_CELLS, counts_fewest_errors=True))


def _align_piece(reference: Units, prediction: Units) -> list[Edit]:
    # RapidFuzz's own path has the fewest errors, and nearly always the most hits too.
    symbols = as_symbols(reference, prediction)
    kinds: list[Kind] = []
    for tag, i, end_i, j, end_j in Levenshtein.opcodes(*symbols).as_list():
        kinds += [_RAPIDFUZZ_KINDS[tag]] * max(end_i - i, end_j - j)
    if kinds.count("hit") == _tally_pieces([symbols])[0]:
        return edits_along(kinds, reference, prediction)
    # K exceeds the number of substitutions that are possible, and is small enough for the table's 32-bit cells.
    k = min(len(reference), len(prediction)) + 1
    return cheapest_path(reference, prediction, Rules(k, k + 1, KINDS), {})


def _tally_minimal(reference: Units, prediction: Units) -> Tally:
    if reference == prediction:
        return len(reference), 0, 0, 0
    return _tally_symbols(*as_symbols(reference, prediction))


def _tally_minimal_at_once(
    references: list[str], predictions: list[str], units: int, rate_only: bool, out: "array[int]"
) -> list[int]:
    assert KERNEL
    long_rows = KERNEL.tally(references, predictions, units, _RATE_ONLY_CELLS if rate_only else _MAX_PIECE**2, out)
    if rate_only or units != WORDS:
        return long_rows
    for row in long_rows:
        reference, prediction = KERNEL.word_numbers(references[row], predictions[row])
        out[4 * row : 4 * row + 4] = array("q", _tally_symbols(array("I", reference), array("I", prediction)))
    return []


def _tally_rate_only(reference: Units, prediction: Units) -> Tally:
    """Counts with the right number of errors and the right lengths, but not the right kinds of error."""
    n, p = len(reference), len(prediction)
    if reference == prediction:
        return n, 0, 0, 0
    errors = long_pairs.distance(*as_symbols(reference, prediction), score_hint=n // 2)
    return max(n, p) - errors, errors - abs(n - p), max(n - p, 0), max(p - n, 0)


def _tally_symbols(reference: Symbols, prediction: Symbols) -> Tally:
    pieces = between(_minimal_cuts(reference, prediction), reference, prediction)
    return _tally_pieces(list(pieces))


def _tally_pieces(pieces: list[tuple[Symbols, Symbols]]) -> Tally:
    if not KERNEL:
        return add_up([_tally_piece(*piece) for piece in pieces])
    tallies = array("q", [0]) * (4 * len(pieces))
    references, predictions = zip(*pieces, strict=True)
    KERNEL.tally(references, predictions, SYMBOLS, sys.maxsize, tallies)
    return total_of(tallies)


def _tally_piece(reference: Symbols, prediction: Symbols) -> Tally:
    """Count with one weighted edit distance.

    With insertions and deletions at cost K and substitutions at K + 1, for a K above both lengths together,
    divmod(distance, K) is (errors, substitutions). Among paths with equally few errors, the one with the fewest
    substitutions has the most hits.
    """
    n, p = len(reference), len(prediction)
    k = n + p + 1
    errors, substitutions = divmod(Levenshtein.distance(reference, prediction, weights=(k, k, k + 1)), k)
    deletions = (errors - substitutions + n - p) // 2
    return n - substitutions - deletions, substitutions, deletions, errors - substitutions - deletions


# ---- sclite: NIST's costs and tie-breaking ----

_SCLITE_RULES = Rules(gap=3, substitution=4, preference=("hit", "substitution", "insertion", "deletion"))

# In larger tables there is nearly always a tie somewhere, so `_tally_sclite` would give up.
_SCLITE_QUICK_CELLS = 600**2


def _align_sclite(reference: Units, prediction: Units) -> list[Edit]:
    return [edit for piece in in_pieces(reference, prediction) for edit in cheapest_path(*piece, _SCLITE_RULES, {})]


def _tally_sclite(reference: Units, prediction: Units) -> Tally | None:
    """The counts, if all the cheapest paths have the same ones. Otherwise sclite's tie-breaking decides them."""
    n, p = len(reference), len(prediction)
    if reference == prediction:
        return n, 0, 0, 0
    if n * p > _SCLITE_QUICK_CELLS:
        return None
    numbers = numbered(reference, prediction)
    # A nudge to the scaled cost of a substitution finds the cheapest path with the fewest, or the most.
    k = n + p + 1
    fewest, most = (
        Levenshtein.distance(
            *numbers, weights=(_SCLITE_RULES.gap * k, _SCLITE_RULES.gap * k, _SCLITE_RULES.substitution * k + nudge)
        )
        for nudge in (1, -1)
    )
    cost, substitutions = divmod(fewest, k)
    if most != cost * k - substitutions:
        return None
    gaps = (cost - _SCLITE_RULES.substitution * substitutions) // _SCLITE_RULES.gap
    deletions = (gaps + n - p) // 2
    return n - substitutions - deletions, substitutions, deletions, gaps - deletions


def _tally_sclite_at_once(
    references: list[str], predictions: list[str], units: int, rate_only: bool, out: "array[int]"
) -> list[int]:
    paths = compiled_paths(references, predictions, units, _SCLITE_RULES)
    for kind in range(4):
        out[kind::4] = array("q", ((path or b"").count(kind) for path in paths))
    return [row for row, path in enumerate(paths) if path is None]


# ---- compounds: the fewest errors, where adjacent words on one side match their concatenation on the other ----

# The counts are those of kaldialign with merge_compounds=True, which the Open ASR Leaderboard uses.
_COMPOUND_RULES = Rules(gap=1, substitution=1, preference=("insertion", "deletion", "hit", "substitution"))


def _align_compounds(reference: Units, prediction: Units) -> list[Edit]:
    if isinstance(reference, str):  # Characters form no compounds.
        return _align_minimal(reference, prediction)
    return [
        edit
        for piece in in_pieces(reference, prediction)
        for edit in cheapest_path(*piece, _COMPOUND_RULES, _compound_moves(*piece))
    ]


def _tally_compounds(reference: Units, prediction: Units) -> Tally | None:
    if isinstance(reference, str) or reference == prediction:
        return _tally_minimal(reference, prediction)
    return None


def _compound_moves(reference: Units, prediction: Units) -> dict[int, list[CompoundMove]]:
    """The moves that match several words to one, under the row of the table in which they end."""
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
    """For each word of `others`, the spans of two or more `words` that spell it when they are joined."""
    vocabulary = sorted(set(others))
    spans = defaultdict[str, list[tuple[int, int]]](list)
    for start in range(len(words)):
        for compound, end in _compounds_from(words, start, vocabulary):
            spans[compound].append((start, end))
    return spans


def _compounds_from(words: Sequence[str], start: int, vocabulary: list[str]) -> Iterator[tuple[str, int]]:
    """Each word of the sorted vocabulary that the words from `start` on spell, and where it ends."""
    joined = words[start]
    for last in range(start + 1, len(words)):
        joined += words[last]
        place = bisect_left(vocabulary, joined)
        if place == len(vocabulary) or not vocabulary[place].startswith(joined):
            return
        if vocabulary[place] == joined:
            yield joined, last + 1


# ---- jiwer: its own alignment ----

_JIWER_KINDS: dict[str, Kind] = {
    "equal": "hit",
    "substitute": "substitution",
    "delete": "deletion",
    "insert": "insertion",
}


def _align_with_jiwer(reference: Units, prediction: Units) -> list[Edit]:
    import jiwer

    if not reference:  # jiwer 3 refuses an empty reference.
        return [Edit("insertion", "", unit) for unit in prediction]
    # The units are split already: the transforms hand them over, and the placeholder texts go unread.
    output = jiwer.process_words("-", "-", lambda _: [list(reference)], lambda _: [list(prediction)])
    kinds = (
        _JIWER_KINDS[chunk.type]
        for chunk in output.alignments[0]
        for _ in range(max(chunk.ref_end_idx - chunk.ref_start_idx, chunk.hyp_end_idx - chunk.hyp_start_idx))
    )
    return edits_along(kinds, reference, prediction)


MINIMAL = Aligner(_align_minimal, _tally_minimal, _tally_rate_only, _tally_minimal_at_once, follows_markup=True)

ALIGNERS = {
    "minimal": MINIMAL,
    "jiwer": Aligner(_align_with_jiwer),
    "sclite": Aligner(
        _align_sclite, _tally_sclite, tally_at_once=_tally_sclite_at_once, costs=SCLITE, follows_markup=True
    ),
    "compounds": Aligner(_align_compounds, _tally_compounds),
}
