"""An evaluation's worst rows, as the lines of a table."""

from typing import NamedTuple

from asrscore.metrics.analysis.headline import leading_metric
from asrscore.metrics.analysis.rows import worst_rows
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.statistics.rates import level_of
from asrscore.scripts.reports.plain import printable


class Sample(NamedTuple):
    row: int
    errors: int
    reference: str
    prediction: str
    alignment: str


def worst_samples(scores: Scores, limit: int) -> list[Sample]:
    """By errors of words, or of characters in a language where CER leads."""
    scored = rows_of(scores)
    level = level_of(leading_metric(scored))
    samples = []
    for row in worst_rows(scored, level, limit):
        alignment = scores.alignment(row, level)
        texts = (scores.texts.references[row], scores.texts.predictions[row], str(alignment))
        samples.append(Sample(row, alignment.counts.errors, *map(printable, texts)))
    return samples
