"""Each row's language. Trainer hands over only token ids, so the languages are given beforehand."""

from collections.abc import Mapping
from typing import Any

from asrscore.metrics.scoring.settings import preset_names
from asrscore.metrics.transcripts.inputs import as_languages
from asrscore.normalizers.errors import InputError


def checked_sets(languages: Any) -> dict[Any, list[str]]:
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
