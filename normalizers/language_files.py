"""Loads a language through its three layers, from the built-in files or with a user's file on top."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from asrscore.normalizers import languages
from asrscore.normalizers.description.building import language_from
from asrscore.normalizers.description.files import FOLDER, built_in_tables, described
from asrscore.normalizers.language import Language


def built_language(code: str, tables: Mapping[str, Any]) -> Language:
    """A language with a module in `languages/` is built by that module's `build`."""
    description = described(code, tables)
    if not (FOLDER / f"{code}.py").exists():
        return language_from(code, description)
    module = import_module(f"{languages.__name__}.{code}")
    language: Language = module.build(description) if hasattr(module, "build") else module.LANGUAGE
    return language


def built_in_language(code: str) -> Language:
    return built_language(code, built_in_tables(code))
