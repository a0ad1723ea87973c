"""Looks up a built-in normalizer by its name, such as "basic", "whisper-english" or "fr"."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from asrscore.errors import InputError, import_extra
from asrscore.normalizers.engine.pipeline import Pipeline, Step
from asrscore.normalizers.steps import cleaning
from asrscore.normalizers.steps.custom import checked_step, digest
from asrscore.normalizers.steps.machine_tokens import REMOVE_MACHINE_TOKENS

if TYPE_CHECKING:
    from asrscore.normalizers.language import Language


# Raise this with every change to the output of a step that presets share. It is part of the signature.
RULES_VERSION = 7
# These two share no step with the others, and never change.
_FIXED_VERSIONS = {"none": "", "lowercase": "1"}

_PLAIN = {
    "none": Pipeline(),
    "lowercase": Pipeline((Step("lowercase", str.lower),)),
    "basic": Pipeline(
        (*cleaning.UNICODE_STEPS, REMOVE_MACHINE_TOKENS, cleaning.LOWERCASE, cleaning.REMOVE_PUNCTUATION)
    ),
}
# Whisper's own normalizers come from transformers, so that scores can be compared with published figures.
_WHISPER = ("whisper-english", "whisper-basic")

_WHISPER_MODULE = "transformers.models.whisper.english_normalizer"
# Every Whisper model has the same table of British and American spellings.
_SPELLINGS = ("openai/whisper-tiny", "normalizer.json")
_LANGUAGE_FILE = re.compile(r".+\.toml(?:@[0-9a-f]{10})?", re.IGNORECASE)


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
    from asrscore.normalizers.loading.lookup import user_language  # Imported here, as in `_built_in`.

    language = user_language(*_text_of(name))
    return replace(_of_language(language), name=name, signed_as=f"{language.code}@{name.rpartition('@')[2]}")


@cache
def _built_in(name: str) -> Preset:
    key = name.strip().lower().replace("_", "-")
    if key in _PLAIN:
        rules_version = _FIXED_VERSIONS.get(key, str(RULES_VERSION))
        return Preset(key, _PLAIN[key], rules_version)
    if key in _WHISPER:
        function = whisper_english() if key == "whisper-english" else _whisper_basic()
        step = checked_step(key.replace("-", "_"), function)
        return Preset(key, Pipeline((step,)), libraries=("transformers",))

    # Imported here to keep start-up quick for the presets that need no language.
    from asrscore.normalizers.loading.codes import language_names
    from asrscore.normalizers.loading.lookup import find_language

    language = find_language(name.strip())
    if language is None:
        nearest = get_close_matches(key, [*_PLAIN, *_WHISPER, *language_names()], n=1, cutoff=0.75)
        suggestion = f"Did you mean {nearest[0]!r}? " if nearest else ""
        raise InputError(
            f"Unknown normalizer {name!r}. {suggestion}"
            f"Choose from: {', '.join([*_PLAIN, *_WHISPER])}, a language such as 'fr', 'pt-BR' or 'german', "
            "two that are mixed such as 'wo+fr', "
            "or a language file that ends in .toml."
        )
    return _of_language(language)


def _of_language(language: "Language") -> Preset:
    # Imported here, as in `_built_in`.
    from asrscore.normalizers.language import pipeline_for
    from asrscore.normalizers.loading.mixing import mixed_pipeline

    languages = language, *language.mixed_in
    pipeline = mixed_pipeline(language) if language.mixed_in else pipeline_for(language)
    versions = "+".join(str(each.version) for each in languages)
    libraries = dict.fromkeys(name for each in languages if each.numbers for name in each.numbers.libraries)
    return Preset(language.code, pipeline, f"{RULES_VERSION}.{versions}", tuple(libraries), language)


def _whisper_basic() -> Callable[[str], str]:
    """Returns the normalizer that Whisper uses for languages other than English."""
    normalizer: Callable[[str], str] = import_extra(_WHISPER_MODULE, "whisper").BasicTextNormalizer()
    return normalizer


@cache
def whisper_english() -> Callable[[str], str]:
    """Returns Whisper's English normalizer. Its table of spellings is downloaded if the Hub's cache lacks it."""
    module = import_extra(_WHISPER_MODULE, "whisper")
    # Imported here to keep start-up quick, and because it comes with an optional extra.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(*_SPELLINGS)
    try:
        path = cached if isinstance(cached, str) else hf_hub_download(*_SPELLINGS)
    except Exception as error:
        raise InputError(
            f"whisper-english needs {_SPELLINGS[1]} of {_SPELLINGS[0]}, which could not be downloaded from "
            "the Hub. Run it once with a network, or use the normalizer 'en'."
        ) from error
    normalizer: Callable[[str], str] = module.EnglishTextNormalizer(json.loads(Path(path).read_bytes()))
    return normalizer


def is_language_file(name: str) -> bool:
    return bool(_LANGUAGE_FILE.fullmatch(name))


def pinned(name: str) -> str:
    """Adds a language file's digest to its path, so that an edited file is never taken for the old one."""
    return f"{name}@{digest(_read(name))}" if name.lower().endswith(".toml") else name


def _text_of(pinned_name: str) -> tuple[str, str]:
    """Returns the file's path and its text."""
    path, _, expected = pinned_name.rpartition("@")
    text = _read(path)
    if digest(text) != expected:
        raise InputError("This language file has changed since the normalizer was made. Make it again.", source=path)
    return path, text


def _read(path: str) -> str:
    try:
        return Path(path).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read this language file: {error.strerror}.", source=path) from None
    except UnicodeDecodeError:
        raise InputError("A language file must be UTF-8. Save it as that.", source=path) from None
