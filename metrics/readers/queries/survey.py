"""Samples JSON of an unknown shape: its lists, and the fields of their items that hold text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from asrscore.metrics.corpus.file_names import AUDIO_ENDINGS, ending
from asrscore.metrics.readers.json_names import are_ranked, is_plain, words_in
from asrscore.metrics.readers.json_types import decoded

# The way to a value inside an item: keys, and positions in lists.
Path = tuple[str | int, ...]

SAMPLE = 200
# An item with more levels or fields is looked at only so far.
_DEEPEST = 16
_WIDEST = 1000
_ALTERNATIVES = {"alternative", "nbest", "best", "candidate", "choice", "cw", "annotation", "completion"}
_NO_SPEECH = re.compile(r"\[[^\[\]]{0,40}\]|\W")
_CODE = re.compile(r"\w+://.*|data:.*|(?=[!-~]*\d)[!-~]{12,}|[!-~]{60,}")
"""
>>> [bool(_CODE.fullmatch(text)) for text in ("gs://b/a.wav", "2024-01-02T03:04", "21st", "see you at 10")]
[True, True, False, False]
"""


@dataclass(eq=False)
class Level:
    """A sample of the items of one list, or of one map of ids. The file itself is a level with a single item."""

    is_map: bool = False
    # For each item, its plain values, and the number of items in each of its lists.
    items: list[dict[Path, Any]] = field(default_factory=list)
    lists: dict[Path, "Level"] = field(default_factory=dict)
    # The characters of speech that each field may hold, in the whole file.
    speech: Counter[Path] = field(default_factory=Counter)
    first_objects: dict[Path, dict[str, Any]] = field(default_factory=dict)

    def add(self, value: Any, weight: float, depth: int, path: Path | None = None) -> None:
        """`weight` is the number of items that this one stands for."""
        if path is None:
            path = ()
            self.items.append({})
        value = decoded(value)
        if not isinstance(value, list | dict):
            self.items[-1][path] = value
            if isinstance(value, str) and not _CODE.fullmatch(value[:200]):
                self.speech[path] += round(weight * len(_NO_SPEECH.sub("", value)))
        elif depth > _DEEPEST or len(self.items[-1]) > _WIDEST:
            return
        elif (fields := _fields(value, path)) is not None:
            if isinstance(value, dict):
                self.first_objects.setdefault(path, value)
            for step, member in fields:
                self.add(member, weight, depth + 1, (*path, step))
        else:
            members = list(value.values()) if isinstance(value, dict) else value
            self.items[-1][path] = len(members) or None
            inner = self.lists.setdefault(path, Level(isinstance(value, dict)))
            for member in members[:SAMPLE]:
                inner.add(member, weight * max(1, len(members) / SAMPLE), depth + 1)

    @cached_property
    def _columns(self) -> dict[Path, list[Any]]:
        columns: dict[Path, list[Any]] = {}
        for item in self.items:
            for path, value in item.items():
                if value is not None:
                    columns.setdefault(path, []).append(value)
        return columns

    def column(self, path: Path) -> list[Any]:
        """The values of the items that have one. Call it only once all items are added."""
        return self._columns.get(path, [])

    def paths(self) -> list[Path]:
        return [path for path in self._columns if path not in self.lists]


def _fields(value: Any, path: Path) -> list[tuple[str | int, Any]] | None:
    """The members that each have a meaning of their own. None for a list of like items, or a map of ids."""
    if isinstance(value, dict):
        return None if len(value) > SAMPLE or _is_map(value) else list(value.items())
    if _ALTERNATIVES.intersection(words_in_path(path[-1:])) or are_ranked(str(path[-1]) if path else "", value):
        return list(enumerate(value[:1]))
    kinds = [type(member) for member in value[:8]]
    is_record = len(value) < 8 and not {dict, list}.intersection(kinds) and bool({int, float}.intersection(kinds))
    is_one_file = kinds == [str] and ending(value[0]) in AUDIO_ENDINGS
    return list(enumerate(value)) if is_record or is_one_file else None


def _is_map(members: dict[str, Any]) -> bool:
    """One key alone may be a field with a digit in its name, such as "utf8"."""
    if len(set(map(type, members.values()))) != 1 or any(map(is_plain, members)):
        return False
    return len(members) > 1 or all(re.search(r"(?<!utf)\d$|\.\w{3,4}$", key) for key in members)


def words_in_path(path: Sequence[str | int]) -> list[str]:
    return [word for step in path if isinstance(step, str) for word in words_in(step)]


@dataclass(frozen=True)
class Text:
    """A field that may hold the speech. Each level has a path to the next one, and the last has that of the text."""

    route: tuple[tuple[Level, Path], ...]

    @property
    def steps(self) -> list[str | int]:
        return [step for _, path in self.route for step in path]

    @property
    def values(self) -> list[str]:
        level, path = self.route[-1]
        return [value for value in level.column(path) if isinstance(value, str)]

    @property
    def inner(self) -> "Text":
        return Text(self.route[1:])


def texts_in(level: Level, above: tuple[tuple[Level, Path], ...] = ()) -> Iterator[Text]:
    for path in level.speech:
        yield Text((*above, (level, path)))
    for path, inner in level.lists.items():
        yield from texts_in(inner, (*above, (level, path)))
