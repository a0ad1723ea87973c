"""Matches options that have a value for each row (references, languages, keywords) to the rows under evaluation.

Trainer hands over only token ids, so these options are given beforehand, perhaps for several evaluation sets. The
labels tell which set is being evaluated, and whether the rows are in its order.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from rapidfuzz.distance import LCSseq

from asrscore.errors import InputError, warn
from asrscore.metrics.corpus.inputs import as_languages, as_list, corpus_of
from asrscore.metrics.corpus.transcript import Reference
from asrscore.metrics.huggingface.trainer.token_decoding import Decoded
from asrscore.metrics.measures.measure import Column, Measure
from asrscore.metrics.scoring.settings import preset_names

# Unrelated sentences of one language and length share about four letters in ten.
_LEAST_FIT = 0.7
# If a larger share of the labels do not fit their references, the evaluation is refused.
_MOST_MISFITS = 0.25
# So many letters are enough to tell two rows apart, and keep the comparison of long rows quick.
_LABEL_LETTERS = 1000
_KEEP_THE_ORDER = "Turn off grouping by length (group_by_length), or leave that option out."


def checked_references(references: Any) -> dict[Any, list[Reference]]:
    """The references of each evaluation set by its name. A single set has the name None."""
    given = references if isinstance(references, Mapping) else {None: references}
    columns = {name: as_list(column, _argument_name(name)) for name, column in given.items()}
    if not columns or not all(columns.values()):
        raise InputError("references is empty. Give a text for each row of the evaluation set, or leave it out.")
    return {name: corpus_of(column, [""] * len(column)).references for name, column in columns.items()}


def checked_languages(languages: Any) -> dict[Any, list[str]]:
    """The languages of each evaluation set by its name. A single set has the name None."""
    given = languages if isinstance(languages, Mapping) else {None: languages}
    sets = {name: preset_names(as_languages(column)) for name, column in given.items()}
    if not sets or not all(sets.values()):
        raise InputError("languages is empty. Give one for each row of the evaluation set, or leave it out.")
    return sets


def per_row_options(measures: Iterable[Measure]) -> dict[str, list[Any]]:
    """The measures' options that were given with a value for each row."""
    given = {name: getattr(measure, name) for measure in measures for name in measure.row_options}
    return {name: values for name, values in given.items() if isinstance(values, Column)}


def name_of_set(labels: list[str], sets: Mapping[Any, list[Reference]]) -> Any:
    """The name of the set of references from which these labels were made."""
    fits = {name: list(map(_fit, labels, texts)) for name, texts in sets.items() if len(texts) == len(labels)}
    if not fits:
        sizes = ", ".join(f"{_argument_name(name)} has {len(texts):,}" for name, texts in sets.items())
        raise InputError(
            f"This evaluation has {len(labels):,} rows, but {sizes}. Give a text for each row, after any filter, "
            'and for several sets a mapping such as {"dev": [...], "test": [...]}.'
        )
    best = max(fits, key=lambda name: sum(fits[name]))
    for name in fits:
        if sum(fits[name]) == sum(fits[best]) and sets[name] != sets[best]:
            raise InputError(
                f"The labels fit {_argument_name(best)} and {_argument_name(name)} alike. "
                "Make a compute_metrics for each set."
            )
    if misfits := [row for row, fit in enumerate(fits[best]) if fit < _LEAST_FIT]:
        row = misfits[0]
        message = (
            f"In {len(misfits):,} of {len(labels):,} rows, {_argument_name(best)} is another text than the label. "
            f"Row {row}: {sets[best][row]!r:.80} against {labels[row]!r:.80}. References must be those of the "
            "set under evaluation, in its order."
        )
        if len(misfits) > _MOST_MISFITS * len(labels):
            raise InputError(message)
        warn(message)
    return best


def _argument_name(name: Any) -> str:
    return "references" if name is None else f"references[{name!r}]"


def _fit(label: str, reference: Reference) -> float:
    """The share of the label's letters that the reference has in the same order.

    A vocabulary only takes letters away, so all of a label's letters are found in its own reference.
    """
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


def languages_for(rows: int, sets: Mapping[Any, list[str]], name: Any) -> list[str]:
    """The languages of the set under evaluation. Where references did not tell its name, its size must."""
    candidates = [sets[name]] if name in sets else list(sets.values())
    fitting = [languages for languages in candidates if len(languages) == rows]
    if not fitting:
        sizes = " or ".join(f"{len(languages):,}" for languages in candidates)
        raise InputError(f"This evaluation has {rows:,} rows, but languages has {sizes}. Give one for each row.")
    if any(languages != fitting[0] for languages in fitting):
        raise InputError(
            f"Several sets of languages have {rows:,} rows. To tell them apart, give references under the same names."
        )
    return fitting[0]


def in_order_of_set(labels: list[str], rows: list[Decoded]) -> list[Decoded]:
    """Puts the rows back in the order of the set, whose labels are given."""
    if Counter(labels) != Counter(row.label for row in rows):
        raise InputError(
            "An option has a value for each row, but the rows are evaluated in another order than the set's, and "
            f"their labels are not the set's either. {_KEEP_THE_ORDER}"
        )
    waiting = {label: iter(places) for label, places in _places_by_label(rows).items()}
    return [rows[next(waiting[label])] for label in labels]


def refuse_mix_ups(rows: list[Decoded], options: Mapping[str, list[Any]]) -> None:
    """Raises if rows with the same label, which `in_order_of_set` may have swapped, would then score differently."""
    for first, *others in _places_by_label(rows).values():
        if all(rows[other].prediction == rows[first].prediction for other in others):
            continue
        for name, values in options.items():
            if differing := [other for other in others if values[other] != values[first]]:
                raise InputError(
                    f"Rows {first} and {differing[0]} have the same label but other {name}, and are evaluated in "
                    f"another order than the set's, so there is no telling which is which. {_KEEP_THE_ORDER}"
                )


def _places_by_label(rows: list[Decoded]) -> dict[str, list[int]]:
    """The positions of the rows with each label. Labels are not normalized, so NFC and NFD stay apart."""
    places: dict[str, list[int]] = {}
    for place, row in enumerate(rows):
        places.setdefault(row.label, []).append(place)
    return places
