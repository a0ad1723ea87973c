"""Lists of terms: checking them, and finding them among words."""

import ast
import json
import os
import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from asrscore.metrics.measures.measure import Column
from asrscore.metrics.transcripts.decoding import read_list
from asrscore.metrics.transcripts.inputs import as_list
from asrscore.normalizers.errors import InputError

Terms = tuple[str, ...]


def checked_terms(given: Any, name: str) -> Terms:
    if _names_a_file(given):
        return tuple(read_list(os.fspath(given)))
    terms = sorted(given, key=str) if isinstance(given, Set) else as_list(given, name)
    for term in terms:
        if not isinstance(term, str):
            raise InputError(f"expected a term as text, got {type(term).__name__}.", source=name)
    return tuple(terms)


def checked_keywords(given: Any) -> Terms | Column:
    """One list for all rows, or a Column of one list for each."""
    if isinstance(given, Set) or _names_a_file(given):
        return checked_terms(given, "keywords")
    values = as_list(given, "keywords")
    texts = sum(isinstance(value, str) for value in values)
    if isinstance(given, Column) or (values and not texts):
        return Column(_row_terms(value, row) for row, value in enumerate(values))
    if texts < len(values):
        raise InputError("keywords must be one list of terms, or one list for each row, but it mixes both.")
    return tuple(values)


def _names_a_file(given: Any) -> bool:
    """Any other text is one term."""
    is_name = isinstance(given, str) and (given.lower().endswith(".txt") or os.path.isfile(given))
    return is_name or isinstance(given, os.PathLike)


def _row_terms(value: Any, row: int) -> Terms:
    try:
        return _cell(value)
    except InputError as error:
        raise InputError(error.cause, row=row, column="keywords") from None


def _cell(value: Any) -> Terms:
    """A table's cell holds terms as JSON, or with commas, semicolons or bars between.

    >>> _cell("Ada, 1,000 miles; go on")
    ('Ada', '1,000 miles', 'go on')
    """
    if value is None or (isinstance(value, float) and value != value):
        return ()
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            # pandas saves a list as Python writes it, in single quotes.
            value = ast.literal_eval(value.strip()) if "', '" in value or "']" in value else json.loads(value)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(f'{value!r:.40} is not a JSON list such as ["a term", "another"].') from None
    elif isinstance(value, str):
        value = [term.strip() for term in re.split(r"[;|]|(?<!\d),|,(?!\d)", value) if term.strip()]
    return checked_terms(value, "the cell")


class Occurrence(NamedTuple):
    term: str
    start: int
    end: int


@dataclass
class TermTree:
    """Terms by their words, so that a search takes no longer for a long list."""

    term: str | None = None
    branches: dict[str, "TermTree"] = field(default_factory=dict)

    @classmethod
    def of(cls, terms: Iterable[tuple[str, Sequence[str]]]) -> "TermTree":
        """From each term with its words."""
        root = cls()
        for term, words in terms:
            node = root
            for word in words:
                node = node.branches.get(word) or node.branches.setdefault(word, cls())
            node.term = term
        return root

    def find(self, words: Sequence[str]) -> list[Occurrence]:
        """Every occurrence of every term, also inside or across another."""
        found = []
        for start, word in enumerate(words):
            node, end = self.branches.get(word), start + 1
            while node:
                if node.term is not None:
                    found.append(Occurrence(node.term, start, end))
                node = node.branches.get(words[end]) if end < len(words) else None
                end += 1
        return found
