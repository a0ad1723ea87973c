"""Writes and reads signatures. A signature is one line that names all that changes a score: `asrscore:1|norm:en|...`.

Where each row has its own language, a field in which the languages differ has a value for each of them:
`norm:en/zh|chars:codepoints/codepoints-nospace|languages:per-row`.

A stored signature outlives the rules and libraries that it names. A scorer that is rebuilt from one keeps its settings
exactly, and versions that differ from this installation's give a note.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.scoring.scorer import NOTATION, Scorer
from asrscore.normalizers.normalizer import as_normalizer
from asrscore.normalizers.signature import normalizer_fields, normalizer_from_fields

_FORMAT = "1"
PER_ROW = "|languages:per-row"

Fields = dict[str, str]
# The scorer for each of the rows' languages, in alphabetical order. Rows without a language have the key None.
Scorers = Mapping[str | None, Scorer]


# ---- Writing ----


def signature_of(scorers: Scorers) -> str:
    return format_signature(merge_fields(map(fields_of, scorers.values()))) + ("" if None in scorers else PER_ROW)


def fields_of(scorer: Scorer) -> Fields:
    characters = "graphemes" if scorer.graphemes else "codepoints"
    return {
        "asrscore": _FORMAT,
        **normalizer_fields(scorer.normalizer),
        "units": scorer.units,
        "chars": f"{characters}-nospace" if scorer.ignores_spaces else characters,
        "align": scorer.align,
        **{name: "yes" for name in NOTATION if getattr(scorer, name)},
    }


def merge_fields(languages: Iterable[Fields]) -> Fields:
    """The fields of several languages as those of one signature.

    >>> merge_fields([{"norm": "en", "units": "words"}, {"norm": "fr", "units": "words", "strict": "yes"}])
    {'norm': 'en/fr', 'units': 'words', 'strict': '/yes'}
    """
    each = list(languages)
    fields = {}
    for key in dict.fromkeys(key for own in each for key in own):
        values = [own.get(key, "") for own in each]
        fields[key] = "/".join(values) if len(set(values)) > 1 else values[0]
    return fields


def format_signature(fields: Fields) -> str:
    return "|".join(f"{key}:{value}" for key, value in fields.items())


# ---- Reading ----


def parse_signature(signature: str) -> Fields:
    return {key: value for key, _, value in (part.partition(":") for part in signature.split("|"))}


def by_language(signature: str) -> dict[str, Fields]:
    """Each language's own fields, from a signature whose fields `merge_fields` made.

    >>> by_language("norm:en/fr|strict:/yes|languages:per-row")
    {'en': {'norm': 'en'}, 'fr': {'norm': 'fr', 'strict': 'yes'}}
    """
    fields = {key: value.split("/") for key, value in parse_signature(signature.removesuffix(PER_ROW)).items()}
    languages = {}
    for place, language in enumerate(fields.get("norm", [])):
        own = {key: values[min(place, len(values) - 1)] for key, values in fields.items()}
        languages[language] = {key: value for key, value in own.items() if value}
    return languages


def differences(one: Fields, other: Fields) -> str:
    """The fields in which two signatures differ, in words.

    >>> differences({"norm": "en"}, {"norm": "fr", "strict": "yes"})
    'norm is en against fr, strict is unset against yes'
    """
    differing = (key for key in one | other if one.get(key) != other.get(key))
    return ", ".join(f"{key} is {one.get(key, 'unset')} against {other.get(key, 'unset')}" for key in differing)


# ---- Scoring as a stored signature says ----

_LIBRARY_VERSION = re.compile(r"(?:\d+(?:\.\d+)+|\d{8})[\w.+!-]*")
"""No setting has such a value. It tells a library's field from one that a newer asrscore added.

>>> [bool(_LIBRARY_VERSION.fullmatch(value)) for value in ("0.5.14", "5.0.0.dev0", "20240409", "1", "yes")]
[True, True, True, False, False]
"""
_FUNCTION_DIGEST = re.compile(r"@[0-9a-f]{10}(?=,|$)")
"""A stored signature may have a digest of a function's code after the function's name.

>>> _FUNCTION_DIGEST.findall("clean@0a1b2c3d4e,tidy@unverified")
['@0a1b2c3d4e']
"""


def rebuild(stored: Fields, given: Mapping[str, Any]) -> tuple[Scorer, list[str]]:
    """The scorer that a stored signature describes, and notes on how it differs from the one that was signed.

    `given` are the options that the user gave beside the signature.
    """
    if not {"asrscore", "norm", "units", "chars", "align"} <= stored.keys():
        raise InputError(f"{format_signature(stored)!r:.200} is not a whole asrscore signature.")
    if stored["asrscore"] != _FORMAT:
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

    installed = fields_of(scorer)
    notes = []
    if _FUNCTION_DIGEST.search(stored.get("add", "")) and _bare_names(stored) == _bare_names(installed):
        notes.append(
            f"The signature names {stored['add']}. A digest cannot vouch for what a function does, "
            "so only the name was checked."
        )
        stored = stored | {"add": installed["add"]}
    return scorer, notes + check_settings(stored, installed, _settings_of, stored["norm"])


def check_settings(
    stored: Fields, installed: Fields, settings_of: Callable[[Fields], Fields], subject: str
) -> list[str]:
    """Refuse settings that differ from the stored ones, and return a note if only versions differ.

    `settings_of` takes the versions out of a signature's fields.
    """
    if mismatch := differences(settings_of(stored), settings_of(installed)):
        raise InputError(
            f"This installation, with the options given, cannot score as the signature says: {mismatch} here."
        )
    if changes := differences(stored, installed):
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
