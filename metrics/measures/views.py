"""Two views of scored rows that measures share: split into words in any script, and as they were written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from asrscore.metrics.measures.result import LinePlaces
from asrscore.metrics.scoring.advice import warn_if_words_mean_little
from asrscore.metrics.scoring.positions import Place, traced_to
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.engine.pipeline import Pipeline
from asrscore.normalizers.engine.spans import Span, TracedText
from asrscore.normalizers.normalizer import Normalizer

_Key = TypeVar("_Key")

# The columns of a table that counts something on each side.
ON_EACH_SIDE = ("in references", "in predictions")
# The steps that leave words, case and punctuation as they were written.
CLEANING = (
    "remove_invisibles",
    "compose_unicode",
    "unify_marks",
    "remove_machine_tokens",
    "unify_digits",
    "unify_script",
    "remove_tags",
)


def in_words(scored: ScoredRows) -> ScoredRows:
    """`ScoredRows.in_words`, with a warning if the texts need that and name no language."""
    scored = scored.in_words()
    warn_if_words_mean_little(scored)
    return scored


def as_written(scored: ScoredRows) -> list[tuple[str, str]]:
    """Each reference and prediction after only those of the normalizer's steps that clean Unicode and drop tags."""
    pairs = list(zip(scored.texts.references, scored.texts.predictions, strict=True))
    for scorer, rows in scored.by_scorer():
        cleaning = _cleaning_of(scorer.normalizer)
        for row in rows:
            pairs[row] = cleaning.pair(*pairs[row])
    return pairs


def with_spans(scored: ScoredRows, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, list[TracedText]]]:
    """Each row with its pair from `as_written`, as texts that know their spans in the texts as they were given."""
    for scorer, rows in scored.by_scorer():
        cleaning = _cleaning_of(scorer.normalizer)
        for row in rows:
            yield row, traced_to(pairs[row], cleaning.trace, scored, row)


def places_on_each_side(
    scored: ScoredRows,
    pairs: Sequence[tuple[str, str]],
    keys: Sequence[_Key],
    find: Callable[[int, str], Iterable[tuple[_Key, Span]]],
) -> list[LinePlaces]:
    """Each key's places, for the columns `ON_EACH_SIDE`. `find` takes a row and one of its texts from `as_written`."""
    places = {key: (list[Place](), list[Place]()) for key in keys}
    for row, texts in with_spans(scored, pairs):
        for side, text in enumerate(texts):
            for key, span in find(row, text.text):
                if key in places:
                    given = text.span(*span)
                    places[key][side].append(Place(row, prediction=given) if side else Place(row, reference=given))
    return [dict(zip(ON_EACH_SIDE, sides, strict=True)) for sides in places.values()]


def _cleaning_of(normalizer: Normalizer) -> Pipeline:
    kept = set(CLEANING).intersection(normalizer.steps)
    return Pipeline(tuple(step for step in normalizer.base.pipeline.steps if step.name in kept))
