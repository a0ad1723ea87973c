"""Raw references that stand in for the labels.

The labels tell which set they belong to, and whether they are in its order: a vocabulary only takes letters away, and
so a label's letters are found in order in its own reference.
"""

import unicodedata
from collections.abc import Mapping
from typing import Any

from rapidfuzz.distance import LCSseq

from asrscore.metrics.transcripts.inputs import as_list, corpus_of
from asrscore.metrics.transcripts.transcript import Reference
from asrscore.normalizers.errors import InputError, warn

# Unrelated sentences of one language and length share about four letters in ten.
_LEAST_FIT = 0.7
_MOST_MISFITS = 0.25
# Enough to tell two rows apart, and it keeps the comparison of long rows quick.
_LABEL_LETTERS = 1000


def checked_sets(references: Any) -> dict[Any, list[Reference]]:
    """The references of each evaluation set by its name. A lone set is under None."""
    given = references if isinstance(references, Mapping) else {None: references}
    columns = {name: as_list(column, _called(name)) for name, column in given.items()}
    if not columns or not all(columns.values()):
        raise InputError("references is empty. Give a text for each row of the evaluation set, or leave it out.")
    return {name: corpus_of(column, [""] * len(column)).references for name, column in columns.items()}


def set_of(labels: list[str], sets: Mapping[Any, list[Reference]]) -> Any:
    """The name of the set of references from which these labels were made."""
    fits = {name: list(map(_fit, labels, texts)) for name, texts in sets.items() if len(texts) == len(labels)}
    if not fits:
        sizes = ", ".join(f"{_called(name)} has {len(texts):,}" for name, texts in sets.items())
        raise InputError(
            f"This evaluation has {len(labels):,} rows, but {sizes}. Give a text for each row, after any filter, "
            'and for several sets a mapping such as {"dev": [...], "test": [...]}.'
        )
    best = max(fits, key=lambda name: sum(fits[name]))
    for name in fits:
        if sum(fits[name]) == sum(fits[best]) and sets[name] != sets[best]:
            raise InputError(
                f"The labels fit {_called(best)} and {_called(name)} alike. Make a compute_metrics for each set."
            )
    if misfits := [row for row, fit in enumerate(fits[best]) if fit < _LEAST_FIT]:
        row = misfits[0]
        message = (
            f"In {len(misfits):,} of {len(labels):,} rows, {_called(best)} is another text than the label. "
            f"Row {row}: {sets[best][row]!r:.80} against {labels[row]!r:.80}. References must be those of the "
            "set under evaluation, in its order."
        )
        if len(misfits) > _MOST_MISFITS * len(labels):
            raise InputError(message)
        warn(message)
    return best


def _called(name: Any) -> str:
    return "references" if name is None else f"references[{name!r}]"


def _fit(label: str, reference: Reference) -> float:
    """The share of the label's letters that the reference has in the same order."""
    if not isinstance(reference, str):
        return max(_fit(label, text) for text in reference)
    letters = _letters(label)[:_LABEL_LETTERS]
    if not letters:
        return 1.0
    share = LCSseq.similarity(letters, _letters(reference)) / len(letters)
    # The label may spell out what the reference has in digits.
    return max(share, _LEAST_FIT) if any(map(str.isdigit, reference)) else share


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text.casefold())))
