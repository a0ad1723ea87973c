"""A result's word errors by category, with the commonest of each."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.analysis.word_errors.confusions import Confusion
from asrscore.metrics.analysis.word_errors.errors import word_errors
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import ratio

# An error gets the first that fits.
CATEGORIES = {
    "number": "A number, an amount, a date or a time.",
    "name": "A name, as capitals show it.",
    "spacing": "The same letters, split into other words.",
    "diacritic": "Only an accent or a tone mark differs.",
    "repetition": "A repeated or cut-off word, or a filler.",
    "ending": "The same stem with another ending.",
    "function_word": "An article, a pronoun, a preposition or the like.",
    "similar": "Another word that is spelled much alike.",
    "other": "None of these.",
}
_EXAMPLES = 5


@dataclass(frozen=True)
class Category:
    name: str
    errors: int
    # Of all word errors.
    share: float
    examples: list[Confusion]
    rows: tuple[int, ...]


def error_categories(scored: ScoredRows) -> list[Category]:
    """Every category, in the order of CATEGORIES."""
    places: dict[str | None, dict[tuple[str, str], list[int]]] = {name: defaultdict(list) for name in CATEGORIES}
    for error in word_errors(scored):
        places[error.category][error.reference, error.prediction].append(error.row)
    return [_category(name, places[name], scored.words.errors) for name in CATEGORIES]


def as_data(categories: list[Category]) -> dict[str, Any]:
    """The keys of a JSON result."""
    return {
        "error_categories": {category.name: category.errors for category in categories},
        "error_category_shares": {category.name: category.share for category in categories},
        "error_category_examples": {
            category.name: [
                {"reference": example.reference, "prediction": example.prediction, "count": example.count}
                for example in category.examples
            ]
            for category in categories
        },
    }


def _category(name: str, places: dict[tuple[str, str], list[int]], all_errors: int) -> Category:
    errors = sum(map(len, places.values()))
    # The word that a split leaves over shows nothing by itself.
    shown = [words for words in places if all(words) or name != "spacing"] or places
    commonest = sorted(shown, key=lambda words: -len(places[words]))[:_EXAMPLES]
    examples = [Confusion(*words, len(places[words]), tuple(dict.fromkeys(places[words]))) for words in commonest]
    rows = tuple(sorted({row for own in places.values() for row in own}))
    return Category(name, errors, float(ratio(errors, all_errors)), examples, rows)
