"""Finds a `Language` by its tag or its English name, or loads one from a user's file.

A language has three layers: CLDR's defaults, its TOML file, and for some a Python module, all described in
`languages/__init__.py`. A user's file is laid over the TOML file.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from asrscore.errors import InputError
from asrscore.normalizers.language import Language
from asrscore.normalizers.loading.building import language_from
from asrscore.normalizers.loading.checking import check_entries, check_no_cycle
from asrscore.normalizers.loading.codes import parse_tag
from asrscore.normalizers.loading.files import FOLDER, built_in_tables, described, described_codes, merged, parse_toml
from asrscore.normalizers.loading.mixing import mixed

# BCP 47's code for an undetermined language.
_NO_LANGUAGE = "und"
# Hakka, Min Nan and Wu need the same code as Cantonese.
_SHARED_MODULES = {"hak": "yue", "nan": "yue", "wuu": "yue"}
# The file for Arabic also has the numerals and spellings of these.
_ARABIC_DIALECTS = ("abv", "acm", "acq", "acw", "aeb", "afb", "apc", "apd", "arq", "ars", "ary", "arz", "ayl", "ayp")


@cache
def find_language(tag: str) -> Language | None:
    """Returns the language that a tag or an English name stands for, or None if there is none.

    The region stays in the code only if it changes the decimal mark.

    >>> [find_language(tag).code for tag in ("fr", "fra", "fr-BE", "fr_fr", "French", "es-MX")]
    ['fr', 'fr', 'fr', 'fr', 'fr', 'es-MX']
    >>> find_language("Wolof + fra").code
    'wo+fr'
    >>> find_language("Elvish") is None
    True
    """
    if "+" in tag:
        main, *others = tag.split("+")
        return _with_mixed_in(find_language(main.strip()), others)
    if tag in described_codes():
        return built_in_language(tag)

    from asrscore.normalizers.loading.cldr import decimal_mark  # Imported here, as it loads Babel.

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


def _with_mixed_in(main: Language | None, tags: list[str]) -> Language | None:
    found = [find_language(tag.strip()) for tag in tags]
    if main is None or None in found:
        return None
    others = {other.code: other for other in found if other and other.code != main.code}
    return mixed(main, list(others.values())) if others else main


def built_in_language(code: str) -> Language:
    if code in _ARABIC_DIALECTS:
        return replace(built_in_language("ar"), code=code)
    return _built(code, built_in_tables(code))


def user_language(path: str, text: str) -> Language:
    """Lays a user's file over the language that it is like. Raises InputError, with the key, if it is faulty."""
    try:
        own = parse_toml(text)
    except ValueError as error:
        raise InputError(f"This is not valid TOML: {error}", source=path) from None
    like, *mixed_in = str(own.get("like", "")).split("+")
    parsed = parse_tag(like.strip()) if "like" in own else (_NO_LANGUAGE, None)
    language = None
    if parsed:
        code, _ = parsed
        check_file(code, own, path)
        language = _with_mixed_in(_built(code, merged(_base(code), own)), mixed_in)
    if language is None:
        raise InputError(f"{own['like']!r} is no language. Give a tag such as 'nl'.", source=path, place="like")
    return language


def check_file(code: str, own: Mapping[str, Any], path: str) -> None:
    """Raises InputError for a key of these tables that cannot be laid over the language."""
    in_python = getattr(_module(code), "RULE_SETS", {})
    inherited = described(code, _base(code)).spell
    defined = own["spell"] if isinstance(own.get("spell"), dict) else {}
    check_entries(own, {*in_python, *inherited, *defined}, path)
    check_no_cycle(merged(inherited, defined), path)


def _base(code: str) -> dict[str, Any]:
    return {"cldr": ""} if code == _NO_LANGUAGE else built_in_tables(code)


def _module(code: str) -> ModuleType | None:
    name = _SHARED_MODULES.get(code, code)
    return import_module(f"asrscore.normalizers.languages.{name}") if (FOLDER / f"{name}.py").exists() else None


def _built(code: str, tables: Mapping[str, Any]) -> Language:
    """Builds a language from its tables, and lets its module change the result."""
    module = _module(code)
    language = language_from(code, described(code, tables), getattr(module, "RULE_SETS", {}))
    if language.numbers and (finish_numbers := getattr(module, "finish_numbers", None)):
        language = replace(language, numbers=finish_numbers(language.numbers))
    if finish := getattr(module, "finish", None):
        language = finish(language)
    return language
