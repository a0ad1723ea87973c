"""Matches a language to the name that a corpus or a model has for it: "french", "fra" in MMS, "fr_fr" in FLEURS."""

from collections.abc import Iterable

from asrscore.errors import InputError
from asrscore.normalizers.loading.codes import language_names, parse_tag

# Models and corpora use the codes of Norwegian and Serbo-Croatian for Bokmål and Serbian.
_NARROWER_CODES = {"no": "nb", "sh": "sr"}


def language_code(name: str) -> str:
    """Returns the main language's shortest code, without script or region. An unknown name gives its first part.

    >>> language_code("French"), language_code("hi_in+en")
    ('fr', 'hi')
    """
    name = name.partition("+")[0].strip()
    first_part = _as_tag(name).split("-")[0]
    code, _ = parse_tag(name) or parse_tag(first_part) or (first_part, None)
    return _NARROWER_CODES.get(code, code)


def names_a_language(config: str) -> bool:
    """Tells whether the name of a data set's config is that of a language.

    A rare language's code counts only with a script or a region, since "sdm" and "dev" are such codes by accident.
    """
    if language_code(config) in language_names().values():
        return True
    return not config.isalpha() and parse_tag(config) is not None


def name_for(language: str, names: Iterable[str], kind: str, flag: str) -> str | None:
    """Returns the one of `names` that stands for the language, or None. `kind` and `flag` are for the error message."""
    names = list(names)
    found = [name for name in names if _as_tag(name) == _as_tag(language)]
    found = found or [name for name in names if language_code(name) == language_code(language)]
    if len(found) > 1:
        raise InputError(f"More than one {kind} is for {language!r}. Choose with {flag} from: {', '.join(found)}.")
    return found[0] if found else None


def _as_tag(name: str) -> str:
    return name.lower().replace("_", "-")
