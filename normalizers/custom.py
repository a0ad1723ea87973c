"""Steps made of a user's own functions and word lists."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from asrscore.normalizers import cleaning
from asrscore.normalizers.errors import InputError
from asrscore.normalizers.pipeline import Found, Reader, Step
from asrscore.normalizers.rules import END, START, Rule, any_of

Function = Callable[[str], Any]


def function_name(function: Function) -> str:
    """The name by which a signature knows it.

    Nothing can vouch for what a function does: it may read a global, a file or the network.

    >>> function_name(str.lower)
    'lower@unverified'
    """
    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    return f"{name}@unverified"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:10]


def checked_step(name: str, function: Function) -> Step:
    if any(base.__module__ == "jiwer.transforms" for base in type(function).__mro__):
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
    table = {_key(written): replacement for written, replacement in replacements.items()}
    rule = _phrase_rule(table)

    def replace(text: str) -> str:
        parts, done = [], 0
        for match in rule.matches(text):
            parts += [text[done : match.start()], table.get(_key(match[0]), match[0])]
            done = match.end()
        return "".join(parts) + text[done:]

    return Step("apply_replacements", replace)


def equivalents_reader(groups: Iterable[Iterable[str]]) -> Reader:
    table: dict[str, list[str]] = {}
    for group in groups:
        for phrase in group:
            table.setdefault(_key(phrase), []).extend(group)
    rule = _phrase_rule(table)

    def find(text: str) -> list[Found]:
        return [Found(m.start(), m.end(), m[0], table.get(_key(m[0]), [])) for m in rule.matches(text)]

    return Reader("read_equivalents", find)


def _key(phrase: str) -> str:
    for step in cleaning.UNICODE_STEPS:
        phrase = step.apply(phrase)
    return " ".join(phrase.split()).casefold()


def _phrase_rule(phrases: Iterable[str]) -> Rule:
    """Whole phrases in any case: not the "can" of "can't", nor the 5 of 5.5."""
    listed = any_of(phrases).replace("\\ ", r"\s++")
    return Rule(rf"{START}(?<!\d[.,](?=\d))(?i:{listed}){END}(?!'t\b|(?<=\d)[.,]\d)", lambda _: ())


def _apply_jiwer(transform: Any, text: str) -> Any:
    result: Any = text
    for part in getattr(transform, "transforms", [transform]):
        # Splitting into units is the scorer's job.
        if type(part).__name__ != "ReduceToListOfListOfChars":
            result = part(result)
    return result if isinstance(result, str) else " ".join(word for words in result for word in words)
