"""A form is something written that can be said in several ways. A text on its walk is cut into pieces at its forms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from asrscore.normalizers.engine.readings import MAX_READINGS
from asrscore.normalizers.engine.spans import TracedText


class Found(NamedTuple):
    """A form at `text[start:end]`, with the reading that a reference gets and all the right ones."""

    start: int
    end: int
    best: str
    readings: Iterable[str]
    # The kind of the rule that found it, such as "money".
    kind: str = ""


@dataclass(frozen=True, eq=False)
class Form:
    traced: TracedText
    found: Found
    # The position of the step after the one that found it, and what takes readings through the steps from there on.
    position: int
    walk_readings: Callable[[tuple[str, ...], int], tuple[str, ...]]

    @property
    def written(self) -> str:
        return self.traced.text

    @cached_property
    def readings(self) -> tuple[str, ...]:
        """All the right ways to say it, after the remaining steps. They are costly, and most forms never need them."""
        return self.walk_readings(tuple(islice(self.found.readings, MAX_READINGS)), self.position)

    @property
    def readings_were_needed(self) -> bool:
        return "readings" in vars(self)


class Piece(NamedTuple):
    """A form in its best reading, or a fragment of the text between forms.

    The best reading is empty for what is left out unless the other side has it as a word, such as a filler.
    """

    traced: TracedText
    form: Form | None = None


def joiner(unspaced: bool) -> str:
    """What stands between two pieces, and between two tokens."""
    return "" if unspaced else " "


def joined(pieces: list[Piece], unspaced: bool) -> TracedText:
    if len(pieces) == 1:
        return pieces[0].traced
    return TracedText.joined([piece.traced for piece in pieces], joiner(unspaced))
