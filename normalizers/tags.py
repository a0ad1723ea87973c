"""Looks up a `Language` by its tag or its English name."""

from dataclasses import replace
from functools import cache

from asrscore.normalizers.description.files import described_codes
from asrscore.normalizers.language import Language
from asrscore.normalizers.language_files import built_in_language
from asrscore.normalizers.tag_parsing import parse_tag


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

    parsed = parse_tag(tag)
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
