"""Looks up a `Language` by its tag or its English name."""

from dataclasses import replace
from functools import cache

from asrscore.normalizers.description.files import described_codes
from asrscore.normalizers.language import Language
from asrscore.normalizers.language_files import built_in_language

# Names that speech corpora use and CLDR does not.
_OTHER_NAMES = {"mandarin": "zh", "castilian": "es", "farsi": "fa", "tagalog": "fil"}
# The codes for several languages, for an unknown language, and for no linguistic content.
_NOT_LANGUAGES = ("mul", "und", "zxx")


@cache
def find_language(tag: str) -> Language | None:
    """Returns the language that a tag or an English name stands for, or None if there is none.

    The region stays in the code only if it changes the decimal mark.

    >>> [find_language(tag).code for tag in ("fr", "fra", "fr-BE", "fr_fr", "French", "es-MX")]
    ['fr', 'fr', 'fr', 'fr', 'fr', 'es-MX']
    >>> find_language("Elvish") is None
    True
    """
    if tag in described_codes():
        return built_in_language(tag)

    from asrscore.normalizers.description.cldr import decimal_mark  # Imported here, as it loads Babel.

    parsed = _parse_tag(tag)
    if parsed is None:
        return None
    code, region = parsed
    # Any other spelling goes through the cache under its code, so that all spellings share one Language.
    language = built_in_language(code) if tag == code else find_language(code)
    if language is None or language.numbers is None or region is None:
        return language
    # Every regional reading is right everywhere. A region matters only where its decimal mark differs.
    mark = decimal_mark(f"{code}_{region}")
    if mark is None or mark in (language.numbers.decimal_mark, decimal_mark(code)):
        return language
    return replace(language, code=f"{code}-{region}", numbers=replace(language.numbers, decimal_mark=mark))


def _parse_tag(tag: str) -> tuple[str, str | None] | None:
    """Returns the language code and the region of a tag or a name, or None if it is not valid.

    >>> _parse_tag("zh-Hant-TW"), _parse_tag("German"), _parse_tag("fr-QQ")
    (('zh', 'TW'), ('de', None), None)
    """
    # Imported here to keep start-up quick.
    from babel import Locale
    from babel.core import get_global

    english = Locale("en")
    tag = tag.lower()
    if tag not in english.languages:  # A code wins over a name: "ga" is Irish, not Ga.
        tag = language_names().get(tag, tag)
    code, *subtags = tag.lower().replace("_", "-").split("-")
    if code not in ("no", "sh"):  # CLDR's aliases would turn these into a narrower language.
        code = get_global("language_aliases").get(code, code).split("_")[0]
    if code not in english.languages or code in _NOT_LANGUAGES:
        return None
    regions = [subtag.upper() for subtag in subtags if subtag.title() not in english.scripts]
    if not regions:
        return code, None
    if len(regions) > 1 or regions[0] not in {*english.territories, "UK"}:
        return None
    return code, regions[0]


@cache
def language_names() -> dict[str, str]:
    """Maps the English name of each language, in lower case, to its code."""
    from babel import Locale  # Imported here to keep start-up quick.

    return {name.lower(): code for code, name in Locale("en").languages.items()} | _OTHER_NAMES
