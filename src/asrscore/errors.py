"""What asrscore raises and warns with."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from itertools import islice
from typing import Any

_ALREADY_SHOWN: dict[Any, Any] = {}


class InputError(ValueError):
    """The texts, files or options cannot be scored as given. The message names the cause.

    Attributes:
        row: The position of the row at fault, from 0. None if the fault lies in no single row.

    >>> error = InputError("expected text, got None.", row=3, column="predictions")
    >>> error.row, str(error)
    (3, 'predictions, row 3: expected text, got None.')
    """

    def __init__(
        self, cause: str = "", *, row: int | None = None, column: str = "", source: str = "", place: str = ""
    ) -> None:
        """`source` is what holds the rows, such as a split. `place` names the row another way, such as by its line."""
        self.cause = cause
        self.row = row
        self.column = column
        self.source = source
        self.place = place
        if row is not None and not place:
            place = f"{column}, row {row}" if column else f"Row {row}"
        super().__init__(": ".join(filter(None, [source, place, cause])))

    def at(self, row: int) -> "InputError":
        """The same fault, in this row."""
        return InputError(self.cause, row=row, column=self.column, source=self.source, place=self.place)


@contextmanager
def renumbering(position_of: Callable[[int], int]) -> Iterator[None]:
    """For work on some of the rows: an error names its row by the position among all of them."""
    try:
        yield
    except InputError as error:
        if error.row is None:
            raise
        raise error.at(position_of(error.row)) from error.__cause__


class AsrscoreWarning(UserWarning):
    """The score is computed as asked, but may not mean what you expect."""


class FormattingWarning(AsrscoreWarning):
    """The texts need a normalizer. The commands hide this warning, and say so in their reports."""


def warn(message: str, category: type[AsrscoreWarning] = AsrscoreWarning) -> None:
    # Python shows a warning once per text and place, so one fixed place says each thing once.
    warnings.warn_explicit(message, category, "asrscore", 0, "asrscore", _ALREADY_SHOWN)


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, pointing to the nearest."""
    choices = sorted(known)
    nearest = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices) or '(none)'}.")


def first_few(values: Iterable[object]) -> str:
    """Examples for a message.

    >>> first_few("abcdefg")
    "'a', 'b', 'c', 'd', 'e', ..."
    """
    shown = [f"{value!r:.80}" for value in islice(values, 6)]
    return ", ".join(shown[:5]) + (", ..." if shown[5:] else "")


def import_extra(module: str, extra: str) -> Any:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs the package {error.name}, which comes with asrscore's {extra!r} extra. "
            f'In the asrscore folder, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
