"""Chooses the texts that count: the best of a row's several references, and the best branches of sclite's markup.

The markup is read first, and each word is normalized on its own to find the best branches. But a normalizer may look
beyond one word ("twenty one"), and so may an aligner. So the chosen text is then normalized whole, and other branches
are tried against it by their real score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from asrscore.errors import InputError
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.alignment.markup import (
    FEWEST_ERRORS,
    Arc,
    Branches,
    Costs,
    Markup,
    Move,
    Network,
    cheapest_path,
    chosen_branches,
    in_pieces,
    places_along,
)
from asrscore.metrics.scoring.scorer import LEVELS, Scorer
from asrscore.normalizers.engine.spans import Span


@dataclass(frozen=True)
class ScoredPair:
    """A reference and a prediction as they are scored, after normalizing."""

    reference: str
    prediction: str
    # Their word alignment, if it depends on markup that the normalized texts no longer have.
    edits: list[Edit] | None = None

    def tally(self, scorer: Scorer, level: str) -> Tally:
        if self.edits and level == "words":
            return tally_of(self.edits)
        return scorer.total(level, [self.reference], [self.prediction])

    def rank(self, scorer: Scorer, level: str, costs: Costs = FEWEST_ERRORS) -> tuple[float, ...]:
        """A key that is lower for the better of two alternatives.

        The other level breaks ties, so that no count depends on the order of the alternatives.
        """
        (other_level,) = set(LEVELS) - {level}
        first, second = self.tally(scorer, level), self.tally(scorer, other_level)
        return costs.of(first), costs.of(second), *first, *second


@dataclass(frozen=True)
class ChosenText:
    """A text as it was given, and which of its words count."""

    given: str
    # The span of each word that counts. None if the text has no markup, so that all of it counts.
    words: tuple[Span, ...] | None = None

    @property
    def text(self) -> str:
        if self.words is None:
            return self.given
        return " ".join(self.given[start:end] for start, end in self.words)


@dataclass(frozen=True)
class Choice:
    """What was chosen in one row."""

    reference: ChosenText
    prediction: ChosenText
    scored: ScoredPair


# How many arcs the trials of other branches may cover in one piece of a row, which keeps the time linear.
_MAX_TRIAL_ARCS = 100_000
# How many pairs of arcs a row may need compared, for each character of max_length.
_CELLS_PER_CHARACTER = 20


class Chooser:
    """Chooses the reference and the branches that score best at `level`, which is "words" or "characters"."""

    def __init__(self, scorer: Scorer, level: str) -> None:
        self._scorer = scorer
        self._level = level
        # As in sclite, a word whose hyphen is deleted is no longer a fragment.
        fragments = scorer.fragments and not scorer.delete_hyphens
        self._markup = Markup(scorer.alternations, scorer.optional_words, fragments)
        self._costs = scorer.aligner.costs
        self._split = scorer.splitter("words")
        self._units_of = cache(self._normalized_units)

    def choose(self, references: Sequence[str], prediction: str) -> Choice:
        choices = [self._choose_branches(reference, prediction) for reference in references]
        if len(choices) == 1:
            return choices[0]
        return min(choices, key=lambda choice: choice.scored.rank(self._scorer, self._level))

    def _choose_branches(self, reference: str, prediction: str) -> Choice:
        if not (self._markup.occurs_in(reference) or self._markup.occurs_in(prediction)):
            return Choice(ChosenText(reference), ChosenText(prediction), self._normalized(reference, prediction))
        networks = [self._markup.read(text, self._units_of) for text in (reference, prediction)]
        reference_arcs: Network = []
        prediction_arcs: Network = []
        for piece in self._pieces(*networks):
            reference_piece, prediction_piece = self._best_branches(*piece)
            reference_arcs += reference_piece
            prediction_arcs += prediction_piece
        scored = self._scored(reference_arcs, prediction_arcs)
        return Choice(_chosen(reference, reference_arcs), _chosen(prediction, prediction_arcs), scored)

    def _normalized_units(self, word: str) -> Sequence[str]:
        return self._split(self._normalized(word, "").reference)

    def _normalized(self, reference: str, prediction: str) -> ScoredPair:
        references, predictions = self._scorer.normalize([reference], [prediction])
        return ScoredPair(references[0], predictions[0])

    def _pieces(
        self, reference: Network, prediction: Network, *, approximate: bool = False
    ) -> list[tuple[Network, Network]]:
        pieces = in_pieces(reference, prediction, approximate=approximate)
        cells = sum(len(a) * len(b) for a, b in pieces)
        if cells > _CELLS_PER_CHARACTER * max(self._scorer.max_length, 100_000):
            raise InputError(
                f"its markup needs {cells:,} comparisons of words. Split the row, or raise max_length "
                f"(--max-length) to {cells // _CELLS_PER_CHARACTER + 1}."
            )
        return pieces

    def _best_branches(self, reference: Network, prediction: Network) -> tuple[Network, Network]:
        if all(len(arc.back) == 1 for arc in (*reference, *prediction)):
            return reference, prediction
        choices = cheapest_path(reference, prediction, self._costs).choices
        normalizes_by_word = self._scorer.normalizer.steps in ((), ("lowercase",))
        is_sclites_own = self._scorer.align == "sclite" and self._level == "words" and normalizes_by_word
        if not is_sclites_own:
            choices = self._improved(reference, prediction, choices)
        return chosen_branches(reference, choices[0]), chosen_branches(prediction, choices[1])

    def _improved(
        self, reference: Network, prediction: Network, start: tuple[Branches, Branches]
    ) -> tuple[Branches, Branches]:
        """Change one alternation at a time, then two neighbours at a time, and keep each change that scores better.

        A phrase can span two, as "will not" does in "{ can / will } { @ / not }". Trying every combination would take
        exponential time.
        """

        def rank(choices: list[Branches]) -> tuple[float, ...]:
            branches = chosen_branches(reference, choices[0]), chosen_branches(prediction, choices[1])
            return self._scored(*branches, approximate=True).rank(self._scorer, self._level, self._costs)

        trials = _MAX_TRIAL_ARCS // (len(reference) + len(prediction))
        best = list(start)
        best_rank = rank(best)
        for width, (side, network) in product((1, 2), enumerate((reference, prediction))):
            for change in islice(_other_branches(network, best[side], width), trials):
                trial = best.copy()
                trial[side] = {**best[side], **change}
                if (trial_rank := rank(trial)) < best_rank:
                    best, best_rank = trial, trial_rank
        return best[0], best[1]

    def _scored(self, reference: Network, prediction: Network, *, approximate: bool = False) -> ScoredPair:
        """The texts of two networks without branches. A word that the markup forgives is made to match."""
        pair = self._normalized(_written(reference), _written(prediction))
        arcs = (*reference, *prediction)
        forgiving = any(arc.optional or arc.missing for arc in arcs)
        # Which of two equally cheap paths sclite takes depends on where an @ stands.
        ties_move = self._costs.null and any(not (arc.unit or arc.written) for arc in arcs)
        if not (forgiving or ties_move):
            return pair
        networks = self._renormalized(reference, pair.reference), self._renormalized(prediction, pair.prediction)
        pieces = self._pieces(*networks, approximate=approximate)
        if len(pieces) > 1 and not forgiving:
            return pair
        moves = [move for piece in pieces for move in cheapest_path(*piece, self._costs).moves]
        if any(kind == "hit" and a.unit != b.unit for kind, a, b in moves):
            pair = _forgiven(moves)
        if not self._scorer.aligner.follows_markup:
            return pair
        return ScoredPair(pair.reference, pair.prediction, [Edit(kind, a.unit, b.unit) for kind, a, b in moves])

    def _renormalized(self, arcs: Network, text: str) -> Network:
        """The arcs of a text that was normalized whole. A unit keeps the marks of the one it lines up with."""
        fresh = [
            Arc(unit, written="" if place else word, outside=True)
            for word in text.split()
            for place, unit in enumerate(self._split(word))
        ]
        marked = [arc for arc in arcs if arc.unit]
        old, new = [arc.unit for arc in marked], [arc.unit for arc in fresh]
        if old == new:
            return arcs
        i = j = 0
        for kind, *_ in MINIMAL.align(old, new):
            if kind == "hit":
                fresh[j] = fresh[j]._replace(optional=marked[i].optional, missing=marked[i].missing)
            i, j = i + (kind != "insertion"), j + (kind != "deletion")
        return fresh


def _other_branches(network: Network, choices: Branches, width: int) -> Iterator[Branches]:
    """Each way to take another branch at `width` successive alternations on the chosen path."""
    others = [
        [(place, back) for back in branches if back != choices.get(place, branches[0])]
        for place in places_along(network, choices)
        if len(branches := network[place - 1].back) > 1
    ]
    for first in range(len(others) - width + 1):
        yield from map(dict, product(*others[first : first + width]))


def _chosen(text: str, arcs: Network) -> ChosenText:
    return ChosenText(text, tuple((arc.offset, arc.offset + len(arc.written)) for arc in arcs if arc.written))


def _written(arcs: Network) -> str:
    return " ".join(arc.written for arc in arcs if arc.written)


def _forgiven(moves: list[Move]) -> ScoredPair:
    """Both texts, with the same unit on each side of every hit: the reference's, if it has one."""
    reference: Network = []
    prediction: Network = []
    for kind, a, b in moves:
        if kind == "hit" and a.unit != b.unit:
            a = b = a if a.unit else b
        reference.append(a)
        prediction.append(b)
    return ScoredPair(_spelled(reference), _spelled(prediction))


def _spelled(arcs: Network) -> str:
    return "".join(f" {arc.unit}" if arc.written else arc.unit for arc in arcs).strip()
