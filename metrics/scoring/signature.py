"""A signature is one line that names all that changes a score: `asrscore:1|norm:en|rules:1.1|...`.

Where each row has its own language, a field in which the languages differ has a value for each of them:
`norm:en/zh|chars:codepoints/codepoints-nospace|languages:per-row`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.scoring.scorer import NOTATION, Scorer
from asrscore.normalizers.normalizer import as_normalizer
from asrscore.normalizers.signature import normalizer_fields, normalizer_from_fields

# --- from metrics.scoring.signature: A signature is one line that names all that changes a score: `asrscore:1|norm:en|rules:1.1|...`.
#
# Where each row has its own language, a field in which the languages differ has a value for each of them:
# `norm:en/zh|chars:codepoints/codepoints-nospace|languages:per-row`.

FORMAT = "1"
PER_ROW = "|languages:per-row"

Fields = dict[str, str]
# The scorer for each language that rows have, in alphabetical order. Under None, that of rows without one.
Scorers = Mapping[str | None, Scorer]


def signature_of(scorers: Scorers) -> str:
    return format_signature(merge_fields(map(fields_of, scorers.values()))) + ("" if None in scorers else PER_ROW)


def fields_of(scorer: Scorer) -> Fields:
    characters = "graphemes" if scorer.graphemes else "codepoints"
    return {
        "asrscore": FORMAT,
        **normalizer_fields(scorer.normalizer),
        "units": scorer.units,
        "chars": f"{characters}-nospace" if scorer.ignores_spaces else characters,
        "align": scorer.align,
        **{name: "yes" for name in NOTATION if getattr(scorer, name)},
    }


def merge_fields(languages: Iterable[Fields]) -> Fields:
    """
    >>> merge_fields([{"norm": "en", "units": "words"}, {"norm": "fr", "units": "words", "strict": "yes"}])
    {'norm': 'en/fr', 'units': 'words', 'strict': '/yes'}
    """
    each = list(languages)
    fields = {}
    for key in dict.fromkeys(key for own in each for key in own):
        values = [own.get(key, "") for own in each]
        fields[key] = "/".join(values) if len(set(values)) > 1 else values[0]
    return fields


def by_language(signature: str) -> dict[str, Fields]:
    """Undoes `merged`.

    >>> by_language("norm:en/fr|strict:/yes|languages:per-row")
    {'en': {'norm': 'en'}, 'fr': {'norm': 'fr', 'strict': 'yes'}}
    """
    fields = {key: value.split("/") for key, value in parse_signature(signature.removesuffix(PER_ROW)).items()}
    languages = {}
    for place, language in enumerate(fields.get("norm", [])):
        own = {key: values[min(place, len(values) - 1)] for key, values in fields.items()}
        languages[language] = {key: value for key, value in own.items() if value}
    return languages


def format_signature(fields: Fields) -> str:
    return "|".join(f"{key}:{value}" for key, value in fields.items())


def parse_signature(signature: str) -> Fields:
    return {key: value for key, _, value in (part.partition(":") for part in signature.split("|"))}


def differences(one: Fields, other: Fields) -> str:
    """The fields in which two signatures differ, in words.

    >>> differences({"norm": "en"}, {"norm": "fr", "strict": "yes"})
    'norm is en against fr, strict is unset against yes'
    """
    differing = (key for key in one | other if one.get(key) != other.get(key))
    return ", ".join(f"{key} is {one.get(key, 'unset')} against {other.get(key, 'unset')}" for key in differing)


# --- from metrics.scoring.stored_signatures: Rebuilds a scorer from a stored signature, which outlives the rules and libraries that it names.
#
# The settings in it are kept exactly. Versions that differ from this installation's give a note.

_LIBRARY_VERSION = re.compile(r"\d+(?:\.\d+)+[\w.+!-]*")
"""No setting has such a value. It tells a library's field from one that a newer asrscore added.

>>> [bool(_LIBRARY_VERSION.fullmatch(value)) for value in ("0.5.14", "5.0.0.dev0", "1", "yes")]
[True, True, False, False]
"""
_FUNCTION_DIGEST = re.compile(r"@[0-9a-f]{10}(?=,|$)")
"""Signatures were once issued with a digest of each function's code.

>>> _FUNCTION_DIGEST.findall("clean@0a1b2c3d4e,tidy@unverified")
['@0a1b2c3d4e']
"""


def rebuild(stored: Fields, given: Mapping[str, Any]) -> tuple[Scorer, list[str]]:
    """The scorer, and notes on how it differs from the signed one. `given` are the options beside the signature."""
    if not {"asrscore", "norm", "units", "chars", "align"} <= stored.keys():
        raise InputError(f"{format_signature(stored)!r:.200} is not a whole asrscore signature.")
    if stored["asrscore"] != FORMAT:
        raise InputError(f"This signature has format {stored['asrscore']!r}. It needs a newer asrscore.")
    own = given.get("normalizer")
    signed = Scorer(
        normalizer_from_fields(stored) if own is None else as_normalizer(own),
        align=stored["align"],
        units=stored["units"],
        graphemes=stored["chars"].startswith("graphemes"),
        ignore_spaces=stored["chars"].endswith("-nospace"),
    )
    switches: dict[str, Any] = {name: name in stored for name in NOTATION}
    scorer = replace(signed, **switches | {name: value for name, value in given.items() if name != "normalizer"})

    today = fields_of(scorer)
    notes = []
    if _FUNCTION_DIGEST.search(stored.get("add", "")) and _bare_names(stored) == _bare_names(today):
        notes.append(
            f"The signature names {stored['add']}. A digest cannot vouch for what a function does, "
            "so only the name was checked."
        )
        stored = stored | {"add": today["add"]}
    return scorer, notes + check_settings(stored, today, _settings_of, stored["norm"])


def check_settings(stored: Fields, today: Fields, settings_of: Callable[[Fields], Fields], subject: str) -> list[str]:
    """Refuse other settings than the stored ones. What else differs is versions, and gets a note.

    `settings_of` gives the fields without their versions.
    """
    if mismatch := differences(settings_of(stored), settings_of(today)):
        raise InputError(
            f"This installation, with the options given, cannot score as the signature says: {mismatch} here."
        )
    if changes := differences(stored, today):
        return [
            f"The signature has other versions for {subject!r}: {changes} here. "
            "The rules installed here were used, so the score may differ from the one that was signed."
        ]
    return []


def _settings_of(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if key != "rules" and not _LIBRARY_VERSION.fullmatch(value)}


def _bare_names(fields: Fields) -> list[str]:
    """
    >>> _bare_names({"add": "clean@0a1b2c3d4e,Compose.Strip@unverified,lowercase"})
    ['clean', 'Compose', 'lowercase']
    """
    return [re.split("[.@]", step)[0] for step in fields.get("add", "").split(",")]
