"""The options that are lists of terms, which `keyword_wer` and `severity` share."""

import os
from collections.abc import Sequence, Set
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.inputs import as_list
from asrscore.metrics.measures.measure import Column, Flag
from asrscore.normalizers.steps.custom import digest

TermList = tuple[str, ...]

_FILE_ENDINGS = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".yaml", ".yml")
CRITICAL_WORDS = Flag("--critical-words", "terms whose change is a critical error, such as drugs", list)


def checked_terms(given: Any, name: str) -> TermList:
    """As `terms_of`, but an empty list is refused."""
    terms = terms_of(given, name)
    if not terms:
        raise InputError(f"The list of {name} is empty. Give at least one term.")
    return terms


def terms_of(given: Any, name: str) -> TermList:
    """The terms of a list, of a set, or of the file that is named."""
    from asrscore.metrics.readers.word_lists import read_list, without_boosts  # Plain scores do without the readers.

    if names_a_file(given):
        return tuple(read_list(os.fspath(given)))
    terms = sorted(given, key=str) if isinstance(given, Set) else as_list(given, name)
    for term in terms:
        if not isinstance(term, str):
            raise InputError(f"expected a term as text, got {type(term).__name__}.", source=name)
    try:
        return tuple(without_boosts(terms))
    except InputError as error:
        raise InputError(error.cause, source=name) from None


def names_a_file(given: Any) -> bool:
    """A text that ends like a file's name, or is a file's path, names a file. Any other text is a single term."""
    is_name = isinstance(given, str) and (given.lower().endswith(_FILE_ENDINGS) or os.path.isfile(given))
    return is_name or isinstance(given, os.PathLike)


def notes_on_unspoken(terms: Sequence[str], spoken: Set[str]) -> list[str]:
    """A misspelled term, or one that kept a remark from its list, would otherwise pass unnoticed."""
    folded = {term.casefold() for term in spoken}
    unspoken = [term for term in dict.fromkeys(terms) if term.casefold() not in folded]
    count = f"{len(unspoken):,} of {len(set(terms)):,}"
    return [f"Listed terms that no reference has in that form ({count}): {first_few(unspoken)}."] if unspoken else []


def signed(**lists: TermList | Column | None) -> dict[str, str]:
    """A signature's field for each list that is given."""
    return {
        name: "per-row" if isinstance(terms, Column) else f"@{digest(repr(sorted(set(terms))))}"
        for name, terms in lists.items()
        if terms
    }
