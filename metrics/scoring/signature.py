"""A signature is one line that names all that changes a score: `asrscore:1|norm:en|rules:1.1|...`.

Where each row has its own language, a field in which the languages differ has a value for each of them:
`norm:en/zh|chars:codepoints/codepoints-nospace|languages:per-row`.
"""

from collections.abc import Iterable, Mapping

from asrscore.metrics.scoring.scorer import NOTATION, Scorer
from asrscore.normalizers.signature import normalizer_fields

FORMAT = "1"
PER_ROW = "|languages:per-row"

Fields = dict[str, str]
# The scorer for each language that rows have, in alphabetical order. Under None, that of rows without one.
Scorers = Mapping[str | None, Scorer]


def signature_of(scorers: Scorers) -> str:
    return written(merged(map(fields_of, scorers.values()))) + ("" if None in scorers else PER_ROW)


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


def merged(languages: Iterable[Fields]) -> Fields:
    """
    >>> merged([{"norm": "en", "units": "words"}, {"norm": "fr", "units": "words", "strict": "yes"}])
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
    fields = {key: value.split("/") for key, value in parse(signature.removesuffix(PER_ROW)).items()}
    languages = {}
    for place, language in enumerate(fields.get("norm", [])):
        own = {key: values[min(place, len(values) - 1)] for key, values in fields.items()}
        languages[language] = {key: value for key, value in own.items() if value}
    return languages


def written(fields: Fields) -> str:
    return "|".join(f"{key}:{value}" for key, value in fields.items())


def parse(signature: str) -> Fields:
    return {key: value for key, _, value in (part.partition(":") for part in signature.split("|"))}


def differences(one: Fields, other: Fields) -> str:
    """The fields in which two signatures differ, in words.

    >>> differences({"norm": "en"}, {"norm": "fr", "strict": "yes"})
    'norm is en against fr, strict is unset against yes'
    """
    differing = (key for key in one | other if one.get(key) != other.get(key))
    return ", ".join(f"{key} is {one.get(key, 'unset')} against {other.get(key, 'unset')}" for key in differing)
