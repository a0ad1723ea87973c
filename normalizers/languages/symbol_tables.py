"""Tables in which several symbols share an entry."""

from collections.abc import Mapping
from typing import TypeVar

_T = TypeVar("_T")


def by_symbol(entries: Mapping[str, _T]) -> dict[str, _T]:
    """Gives each symbol of a key such as "km км" its own entry.

    >>> by_symbol({"kg kgs": "kilo"})
    {'kg': 'kilo', 'kgs': 'kilo'}
    """
    return {symbol: value for symbols, value in entries.items() for symbol in symbols.split()}
