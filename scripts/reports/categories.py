"""The tables of error categories."""

from collections import Counter
from collections.abc import Mapping, Sequence

from asrscore.metrics.analysis.word_errors.categories import Category
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.language import looks_unspaced
from asrscore.scripts.reports.layout import Table, percent

# Placing so many words in their raw texts takes some seconds.
QUICK_WORDS = 200_000
_TITLE = "Word errors by category"
_EXAMPLES = 3
_EXAMPLE_LETTERS = 20


def wants_categories(systems: Sequence[ScoredRows], asked: bool | None) -> bool:
    if asked is not None:
        return asked
    if not all(scored.kept_texts for scored in systems) or any(map(_has_clauses_for_words, systems)):
        return False
    words = sum(int(scored.row_counts()[scored.row_errors() > 0].sum()) for scored in systems)
    return words <= QUICK_WORDS


def category_table(categories: Sequence[Category]) -> Table:
    lines = [
        [category.name, f"{category.errors:,}", percent(category.share), _examples([category])]
        for category in sorted(categories, key=lambda category: -category.errors)
        if category.errors
    ]
    return Table(["category", "errors", "share", "commonest"], lines, "<>><", _TITLE)


def compared_categories(systems: Mapping[str, Sequence[Category]]) -> Table:
    lines = [
        [same[0].name, *(f"{own.errors:,} ({own.share:.0%})" for own in same), _examples(same)]
        for same in zip(*systems.values(), strict=True)
        if any(own.errors for own in same)
    ]
    return Table(["category", *systems, "commonest"], lines, f"<{'>' * len(systems)}<", _TITLE)


def _has_clauses_for_words(scored: ScoredRows) -> bool:
    sample = scored.texts.references[:20]
    return all(scorer.units == "words" for scorer in scored.scorers.values()) and looks_unspaced(sample)


def _examples(categories: Sequence[Category]) -> str:
    counts = Counter[tuple[str, str]]()
    for category in categories:
        counts.update({(example.reference, example.prediction): example.count for example in category.examples})
    return ", ".join(_example(*words) for words, _ in counts.most_common(_EXAMPLES))


def _example(reference: str, prediction: str) -> str:
    """
    >>> _example("leur", "leurs"), _example("the", ""), _example("", "a")
    ('leur > leurs', '[-the]', '[+a]')
    """
    reference, prediction = map(_shortened, (reference, prediction))
    if reference and prediction:
        return f"{reference} > {prediction}"
    return f"[-{reference}]" if reference else f"[+{prediction}]"


def _shortened(word: str) -> str:
    return word if len(word) <= _EXAMPLE_LETTERS else f"{word[:_EXAMPLE_LETTERS]}..."
