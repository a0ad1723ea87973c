"""Of a row's several references, and of the branches in its markup, the texts that count."""

from dataclasses import dataclass

from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.alignment.network import FEWEST_ERRORS, Costs
from asrscore.metrics.scoring.scorer import LEVELS, Scorer
from asrscore.normalizers.tracing import Span


@dataclass(frozen=True)
class ScoredPair:
    """Two normalized texts."""

    reference: str
    prediction: str
    # Their word alignment, where it depends on marks that the texts have lost.
    edits: list[Edit] | None = None

    def tally(self, scorer: Scorer, level: str) -> Tally:
        if self.edits and level == "words":
            return tally_of(self.edits)
        return scorer.total(level, [self.reference], [self.prediction])

    def rank(self, scorer: Scorer, level: str, costs: Costs = FEWEST_ERRORS) -> tuple[float, ...]:
        """Lower for the better of two alternatives. The other level breaks ties, so that order decides no count."""
        (other_level,) = set(LEVELS) - {level}
        first, second = self.tally(scorer, level), self.tally(scorer, other_level)
        return costs.of(first), costs.of(second), *first, *second


@dataclass(frozen=True)
class ChosenText:
    """The words that count of a text as it was given."""

    given: str
    # Where they stand in it. None if it has no markup, and counts whole.
    words: tuple[Span, ...] | None = None

    @property
    def text(self) -> str:
        if self.words is None:
            return self.given
        return " ".join(self.given[start:end] for start, end in self.words)


@dataclass(frozen=True)
class Choice:
    reference: ChosenText
    prediction: ChosenText
    scored: ScoredPair
