"""A step's function that can also say what it replaces, so that positions need not be guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast


class Edit(NamedTuple):
    """`replacement` takes the place of `text[start:end]`."""

    start: int
    end: int
    replacement: str


def edited(text: str, edits: Sequence[Edit]) -> str:
    """The text after these edits, which come in order."""
    parts = []
    done = 0
    for start, end, replacement in edits:
        parts += [text[done:start], replacement]
        done = end
    return "".join(parts) + text[done:]


def compiled_when_used(pattern: str, flags: int) -> re.Pattern[str]:
    """For a pattern that is slow to compile, and that most texts never need."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))


@dataclass(frozen=True)
class _LazyPattern:
    pattern: str
    flags: int

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self.flags)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)
