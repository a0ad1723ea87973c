"""`asrscore.score_nbest`, and the `NBestScores` that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from asrscore.metrics.analysis.oracle import Candidates
from asrscore.metrics.corpus.inputs import as_nbest, corpus_of
from asrscore.metrics.results.scores import Scores
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.settings import Settings


@dataclass(frozen=True)
class NBestScores:
    """What `asrscore.score_nbest` returns.

    Attributes:
        first: The scores of each row's first text.
        oracle: The scores of each row's text with the fewest errors. Of equal texts, that is the earliest.
        errors: For each row, the word errors of each of its texts.
    """

    first: Scores
    oracle: Scores
    errors: list[list[int]] = field(repr=False)


def score_nbest(
    *,
    references: Any,
    predictions: Any,
    ids: Any = None,
    metadata: Mapping[str, Any] | None = None,
    languages: Any = None,
    **options: Any,
) -> NBestScores:
    """Score N-best lists: what the system chose, and what it could have chosen.

    >>> lists = score_nbest(references=["open the red gate"], predictions=[["open the gate", "open the red gate"]])
    >>> lists.first.wer, lists.oracle.wer, lists.errors
    (0.25, 0.0, [[1, 0]])

    Args:
        references: As for `asrscore.score`.
        predictions: A list of texts for each reference, best first. The lists may differ in length, and an empty one
            counts as one empty text.
        ids: A name for each row.
        metadata: Columns to break the score down by, such as {"speaker": [...]}.
        languages: A language for each row, which takes the place of the normalizer's preset there.
        options: Those of `asrscore.score`, such as normalizer.
    """
    settings = Settings(options)
    lists = as_nbest(predictions)
    corpus = corpus_of(references, [texts[0] for texts in lists], ids, metadata, languages)
    first = score_corpus(replace(corpus, nbest=[*lists]), settings)
    candidates = Candidates.of(first)
    errors = [own.tolist() for own in candidates.by_row(candidates.scored.row_errors())]
    return NBestScores(Scores(first), Scores(candidates.oracle()), errors)
