"""Loads a language through its three layers, from the built-in files or with a user's file on top."""

from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from asrscore.normalizers.description.building import language_from
from asrscore.normalizers.description.checking import check_entries, check_no_cycle
from asrscore.normalizers.description.files import FOLDER, built_in_tables, described, merged, parse_toml
from asrscore.normalizers.errors import InputError
from asrscore.normalizers.language import Language
from asrscore.normalizers.tag_parsing import parse_tag

# BCP 47's code for an undetermined language.
_NO_LANGUAGE = "und"


def built_in_language(code: str) -> Language:
    return _built(code, built_in_tables(code))


def user_language(path: str, text: str) -> Language:
    """Lays a user's file over the language that it is like. Raises InputError, with the key, if it is faulty."""
    try:
        own = parse_toml(text)
    except ValueError as error:
        raise InputError(f"This is not valid TOML: {error}", source=path) from None
    parsed = parse_tag(str(own["like"])) if "like" in own else (_NO_LANGUAGE, None)
    if parsed is None:
        raise InputError(f"{own['like']!r} is no language. Give a tag such as 'nl'.", source=path, place="like")
    code, _ = parsed
    check_file(code, own, path)
    return _built(code, merged(_base(code), own))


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
    return import_module(f"asrscore.normalizers.languages.{code}") if (FOLDER / f"{code}.py").exists() else None


def _built(code: str, tables: Mapping[str, Any]) -> Language:
    """A language's module may have `RULE_SETS`, which its file can name, and `finish`, which changes the result."""
    module = _module(code)
    language = language_from(code, described(code, tables), getattr(module, "RULE_SETS", {}))
    finish: Callable[[Language], Language] | None = getattr(module, "finish", None)
    return finish(language) if finish else language
