"""Reads the tags and names that speech corpora and models give to languages.

Babel and langcodes are imported inside the functions that use them, to keep start-up quick.
"""

import re
from functools import cache

# Names that Whisper and speech corpora use and CLDR does not.
_OTHER_NAMES = {
    "bengali": "bn",
    "castilian": "es",
    "farsi": "fa",
    "haitian": "ht",
    "letzeburgesch": "lb",
    "mandarin": "zh",
    "maori": "mi",
    "moldovan": "ro",
    "myanmar": "my",
    "nynorsk": "nn",
    "panjabi": "pa",
    "pushto": "ps",
    "sinhalese": "si",
    "tagalog": "fil",
    "valencian": "ca",
}
# These overrule CLDR's aliases, which would turn "no" and "sh" into a narrower language, and lack MMS's code for Malay.
_OWN_ALIASES = {"no": "no", "sh": "sh", "zlm": "ms"}
# The codes for a language without a code, for several languages, for an unknown one, and for no linguistic content.
_NOT_LANGUAGES = ("mis", "mul", "und", "zxx")
# Each is the code of a small language but is far more likely meant as a setting.
_SETTING_WORDS = ("all", "def", "low", "nil", "std", "wer", "wil")
# MMS ends a tag with a script or a dialect in words, and Omnilingual with a Glottocode.
_VARIETY = re.compile(r"-(?:(?:script|dialect)-.+|[a-z]{4}[0-9]{4})$")
# Omnilingual has these kinds of Ladin, which the registry in langcodes lacks.
_NEW_VARIANTS = ("gherd", "valbadia")
_UNSPACED_SCRIPTS = (
    *("Hani", "Hans", "Hant", "Hira", "Jpan", "Kana", "Yiii"),
    *("Khmr", "Lana", "Laoo", "Mymr", "Tale", "Talu", "Tavt", "Thai", "Tibt"),
)


def parse_tag(tag: str) -> tuple[str, str | None] | None:
    """Returns the language code and the region of a tag or a name, or None if it is not valid.

    The standard member of a macrolanguage gets the macrolanguage's code.

    >>> parse_tag("zh-Hant-TW"), parse_tag("German"), parse_tag("azj-script_latin"), parse_tag("fr-QQ")
    (('zh', 'TW'), ('de', None), ('az', None), None)
    """
    from babel import Locale

    english = Locale("en")
    tag = tag.lower()
    if tag not in english.languages:  # A code wins over a name: "ga" is Irish, not Ga.
        tag = language_names().get(tag, tag)
    tag = tag.lower().replace("_", "-")
    code, *subtags = _VARIETY.sub("", tag).split("-")
    code = _usual_code(code)
    if not _is_language(code):
        return None
    regions = [subtag.upper() for subtag in subtags if not _is_script_or_variant(subtag)]
    if not regions:
        return code, None
    if len(regions) > 1 or regions[0] not in {*english.territories, "UK"}:
        return None
    return code, regions[0]


@cache
def language_names() -> dict[str, str]:
    """Maps the English name of each language that CLDR or Whisper names, in lower case, to its code."""
    from babel import Locale

    return {name.lower(): code for code, name in Locale("en").languages.items()} | _OTHER_NAMES


def english_name(code: str) -> str:
    """Returns the English name of a language, or its code if it has none.

    >>> english_name("rw"), english_name("cak")
    ('Kinyarwanda', 'Kaqchikel')
    """
    from babel import Locale

    name: str | None = Locale("en").languages.get(code)
    return name or _registered("language").get(code, code)


def is_unspaced(code: str) -> bool:
    """Tells whether the usual script of a language has no spaces between words.

    >>> is_unspaced("nan"), is_unspaced("bo"), is_unspaced("ko")
    (True, True, False)
    """
    # Min Zhong is the one Chinese language that CLDR gives no script.
    return usual_script(code) in _UNSPACED_SCRIPTS or code == "czo"


def usual_script(code: str) -> str | None:
    """Returns the ISO 15924 code of a language's usual script, if CLDR knows it."""
    from babel.core import get_global

    likely_tag: str | None = get_global("likely_subtags").get(code)
    return likely_tag.split("_")[1] if likely_tag else None


def _usual_code(code: str) -> str:
    from babel.core import get_global

    alias: str = _OWN_ALIASES.get(code) or get_global("language_aliases").get(code, code)
    return alias.split("_")[0]


def _is_language(code: str) -> bool:
    from babel import Locale
    from babel.core import get_global

    if code in _NOT_LANGUAGES + _SETTING_WORDS or not re.fullmatch("[a-z]{2,3}", code):
        return False
    return code in Locale("en").languages or code in get_global("likely_subtags") or code in _registered("language")


def _is_script_or_variant(subtag: str) -> bool:
    from babel import Locale

    if len(subtag) > 4:
        return subtag in _NEW_VARIANTS or subtag in _registered("variant")
    return subtag.title() in Locale("en").scripts


@cache
def _registered(kind: str) -> dict[str, str]:
    """Maps every subtag of this kind in IANA's registry to its name."""
    from langcodes.registry_parser import parse_registry

    entries = parse_registry()  # type: ignore[no-untyped-call]
    return {entry["Subtag"]: entry["Description"][0] for entry in entries if entry.get("Type") == kind}
