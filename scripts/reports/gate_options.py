"""What a result must meet for the command to exit 0."""

from dataclasses import dataclass
from typing import Literal

from asrscore.normalizers.errors import InputError


@dataclass(frozen=True)
class Limit:
    flag: Literal["--fail-above", "--fail-below", "--max-regression"]
    value: float
    # None is the leading metric, which may depend on the language.
    metric: str | None = None
    is_percentage: bool = False

    def check_scale(self, metric: str, is_rate: bool) -> None:
        """A limit that is out by a factor of 100 would never fail, or always."""
        if is_rate and self.value > 1 and not self.is_percentage:
            raise InputError(
                f"{self.flag} {self.value:g} would be {self.value:.0%}. "
                f"Write a fraction, or a percentage as {self.value:g}%."
            )
        if self.is_percentage and not is_rate:
            raise InputError(f"{self.flag}: {metric} is not a rate. Write its limit as it is printed, without %.")

    def check_direction(self, metric: str, higher_is_better: bool | None) -> None:
        """None is for a plain count, which may be bounded on either side but cannot regress."""
        if self.flag == "--fail-above" and higher_is_better:
            raise InputError(f"--fail-above needs a rate of errors, but a higher {metric} is better: use --fail-below.")
        if self.flag == "--fail-below" and higher_is_better is False:
            raise InputError(f"A lower {metric} is better: use --fail-above, or give --fail-below as METRIC=RATE.")
        if self.flag == "--max-regression" and higher_is_better is None:
            raise InputError(f"Neither a higher nor a lower {metric} is better: use --fail-above or --fail-below.")


@dataclass(frozen=True)
class Gate:
    limits: tuple[Limit, ...] = ()
    # Whether the limits also hold for each group of the breakdowns.
    every_group: bool = False
    if_worse: bool = False
