"""The marks that Russian writers usually leave out."""

import re

_STRESS = re.compile("(?<=[аеёиоуыэюя])[\u0300\u0301]")


def unify_spelling(text: str) -> str:
    r"""Removes stress marks and the dots of ё. The breve stays, since й is a letter of its own.

    >>> unify_spelling("мо\u0301й ёж")
    'мой еж'
    """
    # Composition has joined a grave accent to е and и.
    return _STRESS.sub("", text).replace("ё", "е").replace("ѐ", "е").replace("ѝ", "и")
