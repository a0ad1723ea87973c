"""Finds the numbers and names in a text as it was written."""

from typing import NamedTuple

from asrscore.normalizers.language import Language
from asrscore.normalizers.names import find_names
from asrscore.normalizers.number_spans import find_amounts

NAME = "name"
NUMBER_KINDS = ("money", "percent", "date", "time", "quantity", "number")


class Entity(NamedTuple):
    """What stands at `text[start:end]`. Its kind is `NAME` or one of `NUMBER_KINDS`."""

    start: int
    end: int
    kind: str


def find_entities(text: str, language: Language | None) -> list[Entity]:
    """Returns the amounts and names, in order and not overlapping. With no language, only digits and capitals count.

    >>> from asrscore.normalizers.tags import find_language
    >>> text = "One day Mr. Lee paid 5 million dollars for twenty ships."
    >>> [(text[start:end], kind) for start, end, kind in find_entities(text, find_language("en"))]
    [('Lee', 'name'), ('5 million dollars', 'money'), ('twenty', 'number')]
    """
    amounts = [Entity(*amount) for amount in find_amounts(text, language)]
    names = [Entity(start, end, NAME) for start, end in find_names(text, language)]
    entities: list[Entity] = []
    for entity in sorted([*amounts, *names], key=lambda entity: (entity.start, -entity.end, entity.kind != NAME)):
        if not entities or entities[-1].end <= entity.start:
            entities.append(entity)
    return entities
