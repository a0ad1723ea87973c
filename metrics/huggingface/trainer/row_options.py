"""Options with a value for each row. Trainer hands over only token ids, so these are given beforehand."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from asrscore.metrics.huggingface.trainer.token_decoding import Decoded
from asrscore.metrics.measures.measure import Column, Measure
from asrscore.metrics.scoring.settings import preset_names
from asrscore.metrics.transcripts.inputs import as_languages
from asrscore.normalizers.errors import InputError

_KEEP_THE_ORDER = "Turn off grouping by length (group_by_length), or leave that option out."


def checked_languages(languages: Any) -> dict[Any, list[str]]:
    """The languages of each evaluation set by its name. A lone set is under None."""
    given = languages if isinstance(languages, Mapping) else {None: languages}
    sets = {name: preset_names(as_languages(column)) for name, column in given.items()}
    if not sets or not all(sets.values()):
        raise InputError("languages is empty. Give one for each row of the evaluation set, or leave it out.")
    return sets


def languages_for(rows: int, sets: Mapping[Any, list[str]], name: Any) -> list[str]:
    """Those of the set under evaluation. Where its references did not tell its name, its size must."""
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


def options_of(measures: Iterable[Measure]) -> dict[str, list[Any]]:
    """Those of their options that were given row by row."""
    given = {name: getattr(measure, name) for measure in measures for name in measure.row_options}
    return {name: values for name, values in given.items() if isinstance(values, Column)}


def in_order_of(labels: list[str], rows: list[Decoded]) -> list[Decoded]:
    """The rows in the order of the set that has these labels."""
    if Counter(labels) != Counter(row.label for row in rows):
        raise InputError(
            "An option has a value for each row, but the rows are evaluated in another order than the set's, and "
            f"their labels are not the set's either. {_KEEP_THE_ORDER}"
        )
    waiting = {label: iter(places) for label, places in _places_by_label(rows).items()}
    return [rows[next(waiting[label])] for label in labels]


def refuse_mix_ups(rows: list[Decoded], options: Mapping[str, list[Any]]) -> None:
    """For rows that `in_order_of` has placed: those with one label may have changed places."""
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
    """Unlike groups, labels in NFC and NFD stay apart, since the set's labels are looked up as they are."""
    places: dict[str, list[int]] = {}
    for place, row in enumerate(rows):
        places.setdefault(row.label, []).append(place)
    return places
