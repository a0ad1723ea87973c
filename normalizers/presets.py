"""Looks up a built-in normalizer by its name, such as "basic", "whisper-english" or "fr"."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING

from asrscore.normalizers import cleaning, whisper
from asrscore.normalizers.custom import Function, checked_step
from asrscore.normalizers.errors import InputError
from asrscore.normalizers.machine_tokens import REMOVE_MACHINE_TOKENS
from asrscore.normalizers.pipeline import Pipeline, Step
from asrscore.normalizers.user_files import is_language_file, pinned, text_of

if TYPE_CHECKING:
    from asrscore.normalizers.language import Language

# Raise this with every change to the output of a step that presets share. It is part of the signature.
RULES_VERSION = 4
# These two share no step with the others, and never change.
_FIXED_VERSIONS = {"none": "", "lowercase": "1"}

_PLAIN = {
    "none": Pipeline(),
    "lowercase": Pipeline((Step("lowercase", str.lower),)),
    "basic": Pipeline(
        (*cleaning.UNICODE_STEPS, REMOVE_MACHINE_TOKENS, cleaning.LOWERCASE, cleaning.REMOVE_PUNCTUATION)
    ),
}
_WHISPER: dict[str, Callable[[], Function]] = {"whisper-english": whisper.english, "whisper-basic": whisper.basic}


@dataclass(frozen=True, eq=False)
class Preset:
    """A built-in normalizer: its steps, and what a signature records about them."""

    name: str
    pipeline: Pipeline
    # The version of its rules, such as "1.2". It is empty if the preset has no rules of this package.
    rules: str = ""
    # The distributions that its output depends on.
    libraries: tuple[str, ...] = ()
    language: "Language | None" = None
    # How a signature names a user's language file, whose path it must not hold.
    signed_as: str = ""


def find_preset(name: str) -> Preset:
    """Returns the preset with this name, or that of the language or the language file that it names.

    Raises:
        InputError: If the name is none of these, or the file is faulty.

    >>> find_preset("French").name
    'fr'
    >>> find_preset("basic").pipeline.text("Hello, World!")
    'hello world'
    """
    return _of_file(pinned(name)) if is_language_file(name) else _built_in(name)


@cache
def _of_file(name: str) -> Preset:
    from asrscore.normalizers.language_files import user_language  # Imported here, as in `_built_in`.

    language = user_language(*text_of(name))
    return replace(_of_language(language), name=name, signed_as=f"{language.code}@{name.rpartition('@')[2]}")


@cache
def _built_in(name: str) -> Preset:
    key = name.strip().lower().replace("_", "-")
    if key in _PLAIN:
        rules_version = _FIXED_VERSIONS.get(key, str(RULES_VERSION))
        return Preset(key, _PLAIN[key], rules_version)
    if key in _WHISPER:
        step = checked_step(key.replace("-", "_"), _WHISPER[key]())
        return Preset(key, Pipeline((step,)), libraries=("transformers",))

    # Imported here to keep start-up quick for the presets that need no language.
    from asrscore.normalizers.tag_parsing import language_names
    from asrscore.normalizers.tags import find_language

    language = find_language(name.strip())
    if language is None:
        nearest = get_close_matches(key, [*_PLAIN, *_WHISPER, *language_names()], n=1, cutoff=0.75)
        suggestion = f"Did you mean {nearest[0]!r}? " if nearest else ""
        raise InputError(
            f"Unknown normalizer {name!r}. {suggestion}"
            f"Choose from: {', '.join([*_PLAIN, *_WHISPER])}, a language such as 'fr', 'pt-BR' or 'german', "
            "or a language file that ends in .toml."
        )
    return _of_language(language)


def _of_language(language: "Language") -> Preset:
    from asrscore.normalizers.language import pipeline_for  # Imported here, as in `_built_in`.

    libraries = language.numbers.libraries if language.numbers else ()
    return Preset(language.code, pipeline_for(language), f"{RULES_VERSION}.{language.version}", libraries, language)
