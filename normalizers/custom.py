"""Steps made of a user's own functions and word lists."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import regex

from asrscore.normalizers import cleaning
from asrscore.normalizers.errors import InputError
from asrscore.normalizers.pipeline import Found, Reader, Step
from asrscore.normalizers.rules import END, START, any_of
from asrscore.normalizers.substitution import Substitution

Function = Callable[[str], Any]


def function_name(function: Function) -> str:
    """The name by which a signature knows it.

    Nothing can vouch for what a function does: it may read a global, a file or the network.

    >>> function_name(str.lower)
    'lower@unverified'
    """
    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    if type(function).__module__ == "jiwer.transforms":  # "Compose" alone would say nothing.
        name += "".join(f".{type(part).__name__}" for part in getattr(function, "transforms", ()))
    return f"{name}@unverified"


def digest(text: str) -> str:
    """A short fingerprint, for a text that is too long to stand in a signature."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:10]


def checked_step(name: str, function: Function) -> Step:
    """A step that runs a function from outside, and raises InputError if it fails or returns no text."""
    if _is_jiwer_transform(function):
        function = partial(_apply_jiwer, function)

    def apply(text: str) -> str:
        try:
            result = function(text)
        except Exception as error:
            raise InputError(f"the normalizer {name} failed with {error!r}.") from error
        if not isinstance(result, str):
            raise InputError(f"the normalizer {name} returned {type(result).__name__}, not text.")
        return result

    return Step(name, apply)


def replacement_step(replacements: Mapping[str, str]) -> Step:
    """A step that replaces whole phrases, in any case."""
    table = {_key(written): replacement for written, replacement in replacements.items()}

    def replacement_for(match: re.Match[str]) -> str:
        return table.get(_key(match[0]), match[0])

    return Step("apply_replacements", Substitution(_phrase_pattern(table), replacement_for))


def equivalents_reader(groups: Iterable[Iterable[str]]) -> Reader:
    """A reader by which a phrase reads as itself first, and then as each phrase of its groups."""
    table: dict[str, list[str]] = {}
    for group in groups:
        for phrase in group:
            table.setdefault(_key(phrase), []).extend(group)
    pattern = _phrase_pattern(table)

    def find(text: str) -> list[Found]:
        forms = []
        for match in pattern.finditer(text):
            readings = table.get(_key(match[0]), [])
            forms.append(Found(match.start(), match.end(), best=match[0], readings=readings))
        return forms

    return Reader("read_equivalents", find)


def _key(phrase: str) -> str:
    """The phrase cleaned as the text has been by the time it is searched, and without case."""
    for step in cleaning.UNICODE_STEPS:
        phrase = step.apply(phrase)
    return " ".join(phrase.split()).casefold()


def _phrase_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Matches whole phrases in any case: not the "can" of "can't", nor the 5 of 5.5.

    >>> _phrase_pattern(["can", "5", "new york"]).findall("Can New York scan 5? It can't, 5.5")
    ['Can', 'New York', '5']
    """
    listed = any_of(phrases).replace("\\ ", r"\s++")
    not_after_decimal_mark = r"(?<!\d[.,](?=\d))"
    not_before_rest_of_word = r"(?!'t\b|(?<=\d)[.,]\d)"
    pattern: re.Pattern[str] = regex.compile(
        rf"{START}{not_after_decimal_mark}(?i:{listed}){END}{not_before_rest_of_word}", regex.V1
    )
    return pattern


def _is_jiwer_transform(function: Function) -> bool:
    # By name, so that jiwer need not be installed.
    return any(base.__module__ == "jiwer.transforms" for base in type(function).__mro__)


def _apply_jiwer(transform: Any, text: str) -> str:
    result: Any = text
    for part in getattr(transform, "transforms", [transform]):
        # Splitting into units is the scorer's job.
        if type(part).__name__ != "ReduceToListOfListOfChars":
            result = part(result)
    if isinstance(result, str):
        return result
    # ReduceToListOfListOfWords gives a list of sentences, each a list of words.
    return " ".join(word for sentence in result for word in sentence)
