"""How the errors are spread over rows."""

import numpy as np

from asrscore.metrics.scoring.scored_rows import ScoredRows

# Where each band of error rates ends. A band holds its upper end, so the first is the rows without errors.
_BANDS = {"no errors": 0, "up to 5%": 0.05, "5-10%": 0.1, "10-20%": 0.2, "20-50%": 0.5, "50-100%": 1}


def rows_by_rate(scored: ScoredRows, metric: str) -> dict[str, list[int]]:
    """The rows in each band of their own WER or CER. Empty bands stay, so that systems line up."""
    counts = scored.rate_counts(metric)
    places = np.searchsorted(list(_BANDS.values()), counts.of(counts.rows))
    return {band: np.flatnonzero(places == place).tolist() for place, band in enumerate([*_BANDS, "over 100%"])}


def rows_by_error(scored: ScoredRows, level: str) -> dict[str, list[int]]:
    """The rows that have each kind of error."""
    kinds = zip(("substitutions", "deletions", "insertions"), scored.row_counts(level).T[1:], strict=True)
    return {kind: np.flatnonzero(counts).tolist() for kind, counts in kinds}
