"""Normalizes the rows of a corpus, each in its own language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, cast

from asrscore.errors import InputError, renumbering
from asrscore.metrics.corpus.corpus import Corpus, pick
from asrscore.metrics.corpus.transcript import Reference
from asrscore.metrics.scoring.alternations import Choice, Chooser
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.signature import Scorers
from asrscore.metrics.statistics.blocks import rows_by_value

# What counted in each row. A row with one reference and no markup had nothing to choose, and may have None.
RowChoices = list[Choice | None]


@dataclass(frozen=True)
class Texts:
    """Both sides of some rows, raw and normalized. Of several references or branches, these are those that count."""

    references: list[str]
    predictions: list[str]
    normalized_references: list[str]
    normalized_predictions: list[str]
    # These two have every alternative and branch, whether it counts or not.
    given_references: list[Reference]
    given_predictions: list[str]


def columns_of(texts: Texts) -> list[list[Any]]:
    return list(vars(texts).values())


def rows_by_scorer(corpus: Corpus, scorers: Scorers) -> Iterator[tuple[Scorer, Sequence[int]]]:
    """Each language's scorer, with the positions of its rows."""
    if corpus.languages is None:
        yield scorers[None], range(len(corpus))
    else:
        for language, rows in rows_by_value(corpus.languages, "languages").items():
            yield scorers[language], rows


def normalize_corpus(corpus: Corpus, scorers: Scorers, level: str) -> tuple[Texts, RowChoices | None]:
    """The rows' texts, and what was chosen in each row if any had a choice.

    Of several references or branches, the one that scores best at `level` counts.
    """
    if corpus.languages is None:
        return _normalize(scorers[None], corpus.references, corpus.predictions, level)
    blank: list[Any] = [None] * len(corpus)
    texts = Texts(*(blank.copy() for _ in fields(Texts)))
    choices: RowChoices = [None] * len(corpus)
    for scorer, rows in rows_by_scorer(corpus, scorers):
        with renumbering(rows.__getitem__):
            own_texts, own_choices = _normalize(
                scorer, pick(corpus.references, rows), pick(corpus.predictions, rows), level
            )
        for column, values in zip(columns_of(texts), columns_of(own_texts), strict=True):
            _put(column, rows, values)
        if own_choices:
            _put(choices, rows, own_choices)
    return texts, choices if any(choices) else None


def _normalize(
    scorer: Scorer, references: list[Reference], predictions: list[str], level: str
) -> tuple[Texts, RowChoices | None]:
    if scorer.reads_markup or tuple in map(type, references):
        return _choose(scorer, references, predictions, level)
    single = cast(list[str], references)
    _check_lengths(single, predictions, scorer.max_length)
    return Texts(single, predictions, *scorer.normalize(single, predictions), references, predictions), None


def _choose(
    scorer: Scorer, references: list[Reference], predictions: list[str], level: str
) -> tuple[Texts, RowChoices]:
    alternatives = [(reference,) if isinstance(reference, str) else reference for reference in references]
    _check_lengths([max(texts, key=len) for texts in alternatives], predictions, scorer.max_length)
    chooser = Chooser(scorer, level)
    choices = []
    for row, pair in enumerate(zip(alternatives, predictions, strict=True)):
        try:
            choices.append(chooser.choose(*pair))
        except InputError as error:
            raise error.at(row) from error.__cause__
    texts = Texts(
        [choice.reference.text for choice in choices],
        [choice.prediction.text for choice in choices],
        [choice.scored.reference for choice in choices],
        [choice.scored.prediction for choice in choices],
        references,
        predictions,
    )
    return texts, list(choices)


def _check_lengths(references: list[str], predictions: list[str], limit: int) -> None:
    if max(map(len, references)) <= limit and max(map(len, predictions)) <= limit:
        return
    for column, texts in (("references", references), ("predictions", predictions)):
        for row, text in enumerate(texts):
            if len(text) > limit:
                raise InputError(
                    f"{len(text):,} characters is over the limit of {limit:,} for one row. "
                    "Split the row, or raise max_length (--max-length).",
                    row=row,
                    column=column,
                )


def _put(column: list[Any], rows: Sequence[int], values: list[Any]) -> None:
    for row, value in zip(rows, values, strict=True):
        column[row] = value
