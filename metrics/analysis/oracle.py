"""The oracle of N-best lists: the score if each row's best text had come first."""

from dataclasses import dataclass, replace

import numpy as np

from asrscore.errors import renumbering
from asrscore.metrics.scoring.advice import words_mean_little
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import CER, WER, Integers


@dataclass(frozen=True)
class Candidates:
    """Every text of every list, scored against its row's reference."""

    scored: ScoredRows
    # Where each row's texts begin.
    starts: Integers

    @classmethod
    def of(cls, first: ScoredRows, level: str = "words") -> "Candidates":
        corpus = first.corpus
        given = corpus.nbest or [None] * len(corpus)
        lists = [texts or (prediction,) for texts, prediction in zip(given, corpus.predictions, strict=True)]
        owners = [row for row, texts in enumerate(lists) for _ in texts]
        flat = replace(corpus.select(owners), predictions=[text for texts in lists for text in texts], nbest=None)
        with renumbering(owners.__getitem__):
            scored = ScoredRows.of(flat, first.scorers, level)
        return cls(scored, np.cumsum([0, *map(len, lists[:-1])]))

    def by_row(self, values: Integers) -> list[Integers]:
        """A value for each candidate, split into an array for each row."""
        return np.split(values, self.starts[1:])

    def with_fewest(self, errors: Integers) -> ScoredRows:
        """Each row's candidate with the fewest errors. Ties go to the one that the system ranked higher."""
        return self.scored.select((self.starts + [own.argmin() for own in self.by_row(errors)]).tolist())

    def oracle(self) -> ScoredRows:
        """Each row's best candidate by word errors, or by character errors in a script without spaces."""
        errors = self.scored.row_errors("words")
        for scorer, rows in self.scored.by_scorer():
            if words_mean_little(scorer, self.scored.texts):
                errors[list(rows)] = self.scored.row_errors("characters")[list(rows)]
        return self.with_fewest(errors)


def oracle_rates(first: ScoredRows) -> dict[str, float]:
    """The lowest WER and the lowest CER that a choice from the lists can give. Empty where there are no lists."""
    if not first.corpus.nbest:
        return {}
    by_words = Candidates.of(first)
    # Only a choice among references or branches depends on the level, so other texts are normalized once.
    by_characters = Candidates.of(first, "characters") if by_words.scored.choices else by_words
    rates = {}
    for rate, candidates in ((WER, by_words), (CER, by_characters)):
        best = candidates.with_fewest(candidates.scored.row_errors(rate.level))
        rates[rate.name] = best.rate_counts(rate.name).value
    return rates
