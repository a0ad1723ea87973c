"""The base class of every measure. docs/adding-a-measure.md shows how to write one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.measures.result import Result
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.signature import Fields, Scorers, format_signature, merge_fields
from asrscore.metrics.statistics.rates import SHARE, Scale


@dataclass(frozen=True, eq=False)
class Measure:
    """A subclass is a frozen dataclass whose fields are its options, checked when it is made."""

    # Its name in --metrics, which is also the name of its evaluate module.
    name: ClassVar[str]
    # The keys of `Result.ratios` that it always has.
    rates: ClassVar[tuple[str, ...]] = ()
    # The keys that tables show unless all are asked for. If it is empty, they show all.
    headline: ClassVar[tuple[str, ...]] = ()
    # Lower is better for `rates`. This holds the exceptions, and the direction of other keys that can judge a model.
    higher_is_better: ClassVar[dict[str, bool]] = {}
    # The keys against which a comparison may draw the error rate, the most telling first.
    latencies: ClassVar[tuple[str, ...]] = ()
    # The options that can hold a value for each row, with the column of metadata that stands in if none is given.
    row_options: ClassVar[dict[str, str]] = {}
    # The options that the command line offers. Two measures may share one `Flag`, which then asks for both.
    flags: ClassVar[dict[str, Flag]] = {}
    # For the report: the heading of its section, and every key in words.
    title: ClassVar[str] = ""
    meanings: ClassVar[dict[str, Meaning]] = {}

    def __call__(self, scored: ScoredRows) -> Result:
        raise NotImplementedError

    def signature(self, scorers: Scorers) -> str:
        """Names all that changes the result, beyond what the scorers' own signature names."""
        return self._signature_of(map(self._signed, scorers.values()))

    def without_versions(self, signed: Fields) -> Fields:
        """The fields on which a stored signature must agree. Versions of rules and libraries may have changed since."""
        return {key: value for key, value in signed.items() if key != "version"}

    def _signature_of(self, languages: Iterable[dict[str, object]]) -> str:
        as_text = ({key: str(value) for key, value in signed.items()} for signed in languages)
        return format_signature({"measure": self.name, **merge_fields(as_text)})

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        """The signature's fields. The version of its rules comes first: raise it with every change to a result."""
        raise NotImplementedError

    def _settle(self, name: str, value: object) -> None:
        """Replace an option by its checked form, while the measure is being made."""
        object.__setattr__(self, name, value)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """Each option's default, by its name."""
        return {option.name: option.default for option in fields(cls)}


@dataclass(frozen=True)
class Flag:
    """How the command line offers an option."""

    name: str
    help: str
    # str, int, float, bool for a switch, or list for a file with one term a line.
    kind: type = str


class Meaning(NamedTuple):
    """A figure's name in the report, and a line that explains it."""

    title: str
    line: str
    # How a key of `Result.ratios` is written.
    scale: Scale = SHARE


class Column(list[Any]):
    """An option that has a value for each row. The type tells it from a list that serves all rows, such as keywords."""


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r:.40}.")
