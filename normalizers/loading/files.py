"""Reads language files, and lays each over the one that it is like and over CLDR's defaults."""

import sys
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from asrscore.normalizers.engine.encodings import remove_invisibles
from asrscore.normalizers.loading.schema import Description

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FOLDER = Path(__file__).parent.parent / "languages"


@cache
def described_codes() -> tuple[str, ...]:
    """Returns the codes of the languages that have a file. A name that starts with "_" is a part that some share."""
    return tuple(sorted(path.stem for path in FOLDER.glob("[!_]*.toml")))


def parse_toml(text: str) -> dict[str, Any]:
    """Parses a language file, with its words in the encoding that the first steps give to a transcript."""
    return tomllib.loads(unicodedata.normalize("NFC", remove_invisibles(text)))


def built_in_tables(code: str) -> dict[str, Any]:
    """Returns a language's file, laid over any that it is like. Without a file, there are no tables."""
    path = FOLDER / f"{code}.toml"
    if not path.exists():
        return {}
    tables = parse_toml(path.read_text(encoding="utf-8"))
    return merged(built_in_tables(tables["like"]), tables) if "like" in tables else tables


def described(code: str, tables: Mapping[str, Any]) -> Description:
    """Lays a language's tables over CLDR's defaults."""
    locale = tables.get("cldr", code)
    if locale:
        from asrscore.normalizers.loading.cldr import defaults  # Imported here, as it loads Babel.

        tables = merged(defaults(locale) | {"cldr": locale}, tables)
    return msgspec.convert(tables, Description)


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key, and any other value is replaced. The entries of `over` come last.

    >>> merged({"units": {"m": "metre", "g": "gram"}}, {"units": {"m": "meter"}})
    {'units': {'g': 'gram', 'm': 'meter'}}
    """
    result = {key: value for key, value in under.items() if key not in over}
    for key, value in over.items():
        are_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        result[key] = merged(under[key], value) if are_tables else value
    return result
