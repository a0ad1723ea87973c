"""One language goes by many names: "fr", "french", "fra" for MMS and "fr_fr" for FLEURS."""

from collections.abc import Iterable

from asrscore.errors import InputError
from asrscore.normalizers.loading.codes import language_names, parse_tag

# Wider codes, and the language that models and corpora mean by them.
_SAME = {"no": "nb", "sh": "sr"}


def language_code(name: str) -> str:
    """The shortest code, without script or region."""
    first_part = name.lower().replace("_", "-").split("-")[0]
    code, _ = parse_tag(name) or parse_tag(first_part) or (first_part, None)
    return _SAME.get(code, code)


def names_a_language(config: str) -> bool:
    """A rare code counts only with a script or a region: "sdm" and "dev" are codes, but seldom as configs."""
    if language_code(config) in language_names().values():
        return True
    return not config.isalpha() and parse_tag(config) is not None


def name_for(language: str, names: Iterable[str], kind: str, flag: str) -> str | None:
    """The one of `names` that stands for this language, if any does."""
    names = list(names)
    found = [name for name in names if name.lower().replace("_", "-") == language.lower().replace("_", "-")]
    found = found or [name for name in names if language_code(name) == language_code(language)]
    if len(found) > 1:
        raise InputError(f"More than one {kind} is for {language!r}. Choose with {flag} from: {', '.join(found)}.")
    return found[0] if found else None
