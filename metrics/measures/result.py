"""What a measure returns, in forms that statistics and reports use without knowing the measure."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.scoring.positions import Place
from asrscore.metrics.statistics.estimators import Statistic
from asrscore.metrics.statistics.rates import RateCounts, ratio
from asrscore.normalizers.engine.writing import close_up

# In a table, the column of this name holds positions among the scored rows, from 0.
ROW = "row"
# The column of this name holds seconds into a recording.
TIME = "time"
# The columns of these names hold a speaker of the references, and the name of a recording.
SPEAKER = "speaker"
RECORDING = "recording"

# None is a value that is not known.
Line = tuple[str | int | float | None, ...]
# The places behind a line's cells, by column.
LinePlaces = Mapping[str, Sequence[Place]]


@dataclass(frozen=True, eq=False)
class Result:
    # The measure's own part of the signature, which follows that of the Scores.
    signature: str
    # The figures that get intervals, breakdowns and tests.
    ratios: Mapping[str, Ratio | Statistic] = field(default_factory=dict)
    # The other numbers, to be shown as they are: counts, and figures on a scale of their own.
    figures: Mapping[str, float] = field(default_factory=dict)
    tables: Sequence[Table] = ()
    # Lists with a value for each row, where an option asked for them.
    per_row: Mapping[str, list[float]] = field(default_factory=dict)
    # What the measure had to assume, and its warnings about the data.
    notes: Sequence[str] = ()

    @property
    def values(self) -> dict[str, float]:
        """Every rate and figure by its key. No two measures share a key. A statistic that has no value is left out."""
        return {**{name: own.value for name, own in self.ratios.items() if own.value is not None}, **self.figures}

    @property
    def known_values(self) -> dict[str, float | None]:
        """The values as reports give them, where a rate with nothing to count is None."""
        return {**{name: counts.known_value for name, counts in self.rate_counts().items()}, **self.figures}

    def rate_counts(self) -> dict[str, RateCounts]:
        """The ratios in the form that intervals and significance tests take."""
        return {name: own.counts(name) for name, own in self.ratios.items()}

    def to_dict(self) -> dict[str, Any]:
        """The whole result in plain types, ready for JSON."""
        tables = [table.to_dict() for table in self.tables]
        return {**self.values, **self.per_row, "signature": self.signature, "tables": tables}


@dataclass(frozen=True, eq=False)
class Ratio:
    """A rate made of counts: a numerator and a denominator for each row, summed before dividing."""

    numerators: NDArray[np.int64]
    denominators: NDArray[np.int64]
    higher_is_better: bool = False
    # A numerator and a denominator for each stretch of the references, to compare on a few long recordings.
    by_stretch: NDArray[np.int64] | None = None
    # How many counts make one word. Weights come as whole thousandths, so that they add exactly.
    unit: int = 1

    @property
    def value(self) -> float:
        """The rate over all rows. With nothing to count it divides by 1, as WER does."""
        return self.counts("").value

    def counts(self, name: str) -> RateCounts:
        rows = np.column_stack([self.numerators, self.denominators])
        formula = partial(ratio, unit=self.unit)
        return RateCounts(name, rows, formula, self.higher_is_better, self.by_stretch, self.unit)


@dataclass(frozen=True)
class Table:
    """Details for people, with the lines that matter most first. It can be long, and holds users' text."""

    title: str
    columns: tuple[str, ...]
    lines: Sequence[Line]
    # The columns that hold fractions, which reports show as percentages.
    fractions: tuple[str, ...] = ()
    # How many lines a terminal gets.
    shown_lines: int = 10
    # Finds each line's places, to which the page links. It is a function since only the page pays for finding them.
    places: Callable[[], Iterable[LinePlaces]] | None = None
    # The key of a rate whose errors are these places, where the alignment does not show them. The page marks them all.
    marks: str = ""
    # Whether a person should read every line. Such a table leads the reports, and has a reference and a prediction.
    to_review: bool = False
    # Two columns of fractions that should be equal. The page draws the second against the first, with the diagonal.
    plotted: tuple[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"title": self.title, "lines": [dict(zip(self.columns, line, strict=True)) for line in self.lines]}


def one_for_each_line(places: Iterable[Place]) -> Iterable[LinePlaces]:
    """For a table in which each line is about one place, in the row that it names."""
    return ({ROW: [place]} for place in places)


def excerpt(words: Sequence[str], length: int = 200) -> str:
    """Joins the words, and cuts the text short enough for a table's cell."""
    text = close_up(" ".join(words[:length]))
    whole = max(len(text), len(words)) <= length
    return text if whole else text[:length] + "…"
