"""The columns by which pseudo-labels are filtered for hallucinations."""

from typing import Any

from asrscore.metrics.measures.hallucination.measure import Hallucinations
from asrscore.metrics.scoring.scored_rows import ScoredRows


def hallucination_columns(scored: ScoredRows, measure: Hallucinations) -> dict[str, list[Any]]:
    """What each of the measure's rates counts in each row."""
    counts = {name: ratio.numerators for name, ratio in measure(scored).ratios.items()}
    return {
        "hallucinations": counts["hallucination_rate"].tolist(),
        "omissions": counts["omission_rate"].tolist(),
        "has_text_over_silence": (counts["silence_hallucination_rate"] > 0).tolist(),
        "has_loop": (counts["loop_rate"] > 0).tolist(),
    }
