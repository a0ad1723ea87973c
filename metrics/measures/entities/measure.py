"""Errors on money, percentages, dates, times, quantities, other numbers and names, with no list to write."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from asrscore.metrics.measures.entities.mentions import Mention, mentions_of
from asrscore.metrics.measures.entities.sources import source_notes
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import ROW, Ratio, Result, Table, excerpt
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.entities import NAME, NUMBER_KINDS

# Each kind's name in keys and tables.
_CLASSES = {kind: "other_number" if kind == "number" else kind for kind in (*NUMBER_KINDS, NAME)}
_IN_WORDS = {name: f"{name.replace('_', ' ')}s" for name in _CLASSES.values()} | {
    "money": "money",
    "percent": "percentages",
    "quantity": "quantities",
}
_Rows = list[list[Mention]]


@dataclass(frozen=True, eq=False)
class EntityErrors(Measure):
    name = "entities"
    rates = ("amount_accuracy", *(f"{name}_wer" for name in _CLASSES.values()))
    headline = ("amount_accuracy", "name_wer")
    higher_is_better: ClassVar = {"amount_accuracy": True}
    title = "Numbers and names"
    meanings: ClassVar = {
        "amount_accuracy": Meaning("Amounts wholly right", "The share of amounts that have no error."),
        "amounts": Meaning("Amounts", "How many the references have, of all classes but names."),
        "names": Meaning("Names", "How many the references have."),
        **{
            f"{name}_wer": Meaning(f"Error rate on {what}", f"Errors per reference word in {what}.")
            for name, what in _IN_WORDS.items()
        },
        **{
            f"{name}_words": Meaning(f"Words in {what}", "The reference words that its rate rests on.")
            for name, what in _IN_WORDS.items()
        },
    }

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        rows = [list(mentions_of(scored, row)) for row in range(len(scored))]
        amounts = _only(rows, lambda mention: mention.is_amount)
        classes = {name: _of_kind(rows, kind) for kind, name in _CLASSES.items()}
        ratios = {"amount_accuracy": _share_right(amounts)}
        ratios |= {f"{name}_wer": _error_rate(own) for name, own in classes.items()}
        figures = {"amounts": sum(map(len, amounts)), "names": sum(map(len, classes[NAME]))}
        figures |= {f"{name}_words": int(ratios[f"{name}_wer"].denominators.sum()) for name in classes}
        tables = [
            _class_table(classes),
            _wrong_table("Wrong numbers", _only(rows, lambda mention: mention.kind != NAME)),
            _wrong_table("Wrong names", classes[NAME]),
        ]
        notes = [*source_notes(scored), *_empty_notes(ratios)]
        return Result(self.signature(scored.scorers), ratios, figures, tables, notes=notes)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1}


def _only(rows: _Rows, counts: Callable[[Mention], bool]) -> _Rows:
    return [list(filter(counts, mentions)) for mentions in rows]


def _of_kind(rows: _Rows, kind: str) -> _Rows:
    return _only(rows, lambda mention: mention.kind == kind)


def _error_rate(rows: _Rows) -> Ratio:
    errors = [sum(mention.errors for mention in mentions) for mentions in rows]
    words = [sum(mention.words for mention in mentions) for mentions in rows]
    return Ratio(np.array(errors, np.int64), np.array(words, np.int64))


def _share_right(rows: _Rows) -> Ratio:
    right = [sum(not mention.errors for mention in mentions) for mentions in rows]
    return Ratio(np.array(right, np.int64), np.array(list(map(len, rows)), np.int64), higher_is_better=True)


def _class_table(classes: dict[str, _Rows]) -> Table:
    lines = [
        (name.replace("_", " "), sum(map(len, rows)), _share_right(rows).value, _error_rate(rows).value)
        for name, rows in classes.items()
        if any(rows)
    ]
    columns = ("class", "occurrences", "wholly right", "word error rate")
    return Table("Numbers and names", columns, lines, fractions=columns[2:])


def _wrong_table(title: str, rows: _Rows) -> Table:
    """By class, money first, and then in the order of the rows."""
    wrong = [(row, mention) for row, mentions in enumerate(rows) for mention in mentions if mention.errors]
    lines = [
        (row, name.replace("_", " "), excerpt(mention.reference.split()), excerpt(mention.prediction.split()))
        for kind, name in _CLASSES.items()
        for row, mention in wrong
        if mention.kind == kind
    ]
    return Table(title, (ROW, "class", "reference", "prediction"), lines)


def _empty_notes(ratios: dict[str, Ratio]) -> Iterator[str]:
    if empty := [name for name, own in ratios.items() if not own.denominators.any()]:
        yield f"The references have nothing to count for {', '.join(empty)}, so those rates say nothing."
