"""NAME=FILE, which names a system."""

import os
from collections.abc import Mapping, Sequence
from typing import TypeVar

from asrscore.normalizers.errors import InputError

T = TypeVar("T")


def names_and_paths(arguments: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """A path that exists stays a path, since runs are often saved under names such as lr=0.1."""
    parts = list(map(_name_and_path, arguments))
    return [name for name, _ in parts], [path for _, path in parts]


def renamed(systems: Mapping[str, T], names: Sequence[str | None]) -> dict[str, T]:
    """A system that was given no name keeps its own."""
    chosen = [name or own for name, own in zip(names, systems, strict=True)]
    if twice := next((name for name in chosen if chosen.count(name) > 1), None):
        raise InputError(f"Two systems are named {twice!r}. Give each its own name, as NAME=FILE.")
    return dict(zip(chosen, systems.values(), strict=True))


def _name_and_path(argument: str) -> tuple[str | None, str]:
    if "=" not in argument or os.path.lexists(argument):
        return None, argument
    # The name may hold "=" too, as in beam=5=out.jsonl.
    cuts = [(argument[:at], argument[at + 1 :]) for at, character in enumerate(argument) if character == "="]
    name, path = next((cut for cut in cuts if os.path.lexists(cut[1])), cuts[0])
    if not name.strip() or not path:
        raise InputError(f"There is no file {argument!r}. To name a system, write NAME=FILE.")
    if path != "-" and not os.path.lexists(path):
        raise InputError(f"There is no file {argument!r}, nor {path!r} for a system named {name!r}.")
    return name, path
