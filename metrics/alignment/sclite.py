"""NIST sclite's alignment: an insertion or a deletion costs 3, and a substitution 4."""

from array import array
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from asrscore.metrics.alignment.edits import Edit, Tally
from asrscore.metrics.alignment.pieces import numbered
from asrscore.metrics.alignment.table import Rules, cheapest_path, compiled_paths, in_pieces

RULES = Rules(gap=3, substitution=4, preference=("hit", "substitution", "insertion", "deletion"))

# In larger tables there is nearly always a tie somewhere.
_MAX_QUICK_CELLS = 600**2


def align(reference: Sequence[str], prediction: Sequence[str]) -> list[Edit]:
    return [edit for piece in in_pieces(reference, prediction) for edit in cheapest_path(*piece, RULES, {})]


def tally_at_once(
    references: list[str], predictions: list[str], units: int, rate_only: bool, out: "array[int]"
) -> list[int]:
    paths = compiled_paths(references, predictions, units, RULES)
    out[:] = array("q", [(path or b"").count(kind) for path in paths for kind in range(4)])
    return [row for row, path in enumerate(paths) if path is None]


def quick_tally(reference: Sequence[str], prediction: Sequence[str]) -> Tally | None:
    """The counts, if all the cheapest paths have the same ones."""
    n, p = len(reference), len(prediction)
    if reference == prediction:
        return n, 0, 0, 0
    if n * p > _MAX_QUICK_CELLS:
        return None
    numbers = numbered(reference, prediction)
    # A nudge to the scaled cost of a substitution finds the cheapest path with the fewest, or the most.
    k = n + p + 1
    fewest, most = (
        Levenshtein.distance(*numbers, weights=(RULES.gap * k, RULES.gap * k, RULES.substitution * k + nudge))
        for nudge in (1, -1)
    )
    cost, substitutions = divmod(fewest, k)
    if most != cost * k - substitutions:
        return None
    gaps = (cost - RULES.substitution * substitutions) // RULES.gap
    deletions = (gaps + n - p) // 2
    return n - substitutions - deletions, substitutions, deletions, gaps - deletions
