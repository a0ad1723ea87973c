"""Finds the numbers and names in a text as it was written."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from asrscore.normalizers.language import Language

NAME = "name"
NUMBER_KINDS = ("money", "percent", "date", "time", "quantity", "number")


class Entity(NamedTuple):
    """What stands at `text[start:end]`. Its kind is `NAME` or one of `NUMBER_KINDS`."""

    start: int
    end: int
    kind: str


def find_entities(text: str, language: Language | None) -> list[Entity]:
    """Returns the amounts and names, in order and not overlapping. With no language, only digits and capitals count.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> text = "One day Mr. Lee paid 5 million dollars for twenty ships."
    >>> [(text[start:end], kind) for start, end, kind in find_entities(text, find_language("en"))]
    [('Lee', 'name'), ('5 million dollars', 'money'), ('twenty', 'number')]
    """
    # Imported here, as they load the number rules, and every start of the command imports this module.
    from asrscore.normalizers.entities.amounts import find_amounts
    from asrscore.normalizers.entities.names import find_names

    amounts = [Entity(*amount) for amount in find_amounts(text, language)]
    names = [Entity(start, end, NAME) for start, end in find_names(text, language)]
    return without_overlaps(text, [*names, *amounts])


def without_overlaps(text: str, entities: list[Entity]) -> list[Entity]:
    """In order. One that lies within another goes. A name gives way to an amount that it partly overlaps."""
    kept: list[Entity] = []
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if kept and entity.start < (last := kept[-1]).end:
            if entity.end <= last.end or last.kind != NAME:
                continue
            kept[-1] = last._replace(end=last.start + len(text[last.start : entity.start].rstrip(" -&")))
        kept.append(entity)
    return kept
