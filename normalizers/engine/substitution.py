"""A step's function that can also say what it replaces, so that positions need not be guessed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast


class Edit(NamedTuple):
    """`replacement` takes the place of `text[start:end]`."""

    start: int
    end: int
    replacement: str


def edited(text: str, edits: list[Edit]) -> str:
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


@dataclass(frozen=True)
class Substitution:
    """Replaces each match of a pattern, which may also be one of the `regex` package.

    >>> shout = Substitution(re.compile("no"), lambda match: match[0].upper())
    >>> shout("oh no")
    'oh NO'
    >>> shout.edits("oh no")
    [Edit(start=3, end=5, replacement='NO')]
    """

    pattern: re.Pattern[str]
    replacement_for: Callable[[re.Match[str]], str]

    def __call__(self, text: str) -> str:
        return self.pattern.sub(self.replacement_for, text)

    def edits(self, text: str) -> list[Edit]:
        return [Edit(*match.span(), self.replacement_for(match)) for match in self.pattern.finditer(text)]
