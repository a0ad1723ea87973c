"""Steps made of a user's own functions and word lists."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from typing import Any

import regex

from asrscore.errors import InputError
from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.pipeline import Editor, Reader, Step
from asrscore.normalizers.engine.rules import END, NEVER, START
from asrscore.normalizers.engine.spans import Replacement
from asrscore.normalizers.steps import cleaning

Function = Callable[[str], Any]

APPLY_REPLACEMENTS = "apply_replacements"
_DOTTED_I = "i\u0307"
_DOTLESS_I = "\u0131"
# The ways to spell a run of ligatures grow exponentially with its length.
_LONGEST_RUN = 6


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


def replacement_step(replacements: Mapping[str, str]) -> Editor:
    """A step that replaces whole phrases, in any case."""
    table = _replacement_table(replacements)
    pattern = _phrase_pattern(table)

    def edits(text: str) -> list[Replacement]:
        matches = pattern.finditer(text)
        return [Replacement(*match.span(), table.get(_listed_key(match[0], table), match[0])) for match in matches]

    return Editor(APPLY_REPLACEMENTS, edits)


def rules_behind(found: Iterable[str], replacements: Mapping[str, str]) -> set[str]:
    """The listed phrases whose rules replaced these stretches of text. Of two that differ only in case, one may lose.

    >>> rules_behind(["dr"], {"DR": "drive", "Dr": "doctor", "St": "saint"})
    {'Dr'}
    """
    table = _replacement_table(replacements)
    keys = {_listed_key(stretch, table) for stretch in found}
    return {written for written, new in replacements.items() if (key := _key(written)) in keys and table[key] == new}


def _replacement_table(replacements: Mapping[str, str]) -> dict[str, str]:
    return {_key(written): replacement for written, replacement in replacements.items()}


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
            readings = table.get(_listed_key(match[0], table), [])
            forms.append(Found(match.start(), match.end(), best=match[0], readings=readings))
        return forms

    return Reader("read_equivalents", find)


def _key(phrase: str) -> str:
    """The phrase cleaned as the text has been by the time it is searched, and without case."""
    for step in cleaning.UNICODE_STEPS:
        phrase = step.apply(phrase)
    # Folding makes of "İ" an i with a second dot.
    return " ".join(phrase.split()).casefold().replace(_DOTTED_I, "i")


def _listed_key(found: str, keys: Collection[str]) -> str:
    """The key of a phrase that the pattern found. A capital I may stand for the dotless i of Turkish."""
    key = _key(found)
    if key in keys or "I" not in found:
        return key
    dotted = key.replace(_DOTLESS_I, "i")
    return next((listed for listed in keys if listed.replace(_DOTLESS_I, "i") == dotted), key)


@cache
def _ligatures() -> dict[str, str]:
    """The characters that fold to several, such as "ß", "ﬁ" and "և", by what they fold to."""
    ligatures: dict[str, str] = {}
    for character in map(chr, range(0x10000)):
        if len(folded := character.casefold()) > 1:
            ligatures[folded] = ligatures.get(folded, "") + character
    return ligatures


def _spellings(key: str) -> str:
    """A pattern for all that folds to `key`. The regex package's own full case folding misses some of it.

    >>> _spellings("fuss")
    'fu(?:ss|[ßẞ])'
    """
    parts = []
    start = 0
    while start < len(key):
        # Ligatures may overlap, as in "ffi" and "sss", so a run of them is spelled in each of its ways.
        end = start + 1
        at = start
        while at < end < start + _LONGEST_RUN:
            end = max([end, *(at + len(folded) for folded in _folds_at(key, at))])
            at += 1
        parts.append(_run_spellings(key[start:end]))
        start = end
    return "".join(parts)


def _run_spellings(run: str) -> str:
    if not run:
        return ""
    letter = {" ": r"\s++", "i": f"{_DOTTED_I}?"}.get(run[0], regex.escape(run[0]))
    ways = [letter + _run_spellings(run[1:])]
    ways += [f"[{_ligatures()[folded]}]{_run_spellings(run[len(folded) :])}" for folded in _folds_at(run, 0)]
    return f"(?:{'|'.join(ways)})" if ways[1:] else ways[0]


def _folds_at(key: str, start: int) -> list[str]:
    """The beginnings of `key[start:]` that one character can stand for."""
    return sorted({key[start : start + 2], key[start : start + 3]} & _ligatures().keys())


def _phrase_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Matches whole phrases in any case: not the "can" of "can't", nor the 5 of 5.5.

    >>> _phrase_pattern(["can", "5", "new york"]).findall("Can New York scan 5? It can't, 5.5")
    ['Can', 'New York', '5']
    """
    listed = "|".join(map(_spellings, sorted(phrases, key=len, reverse=True))) or NEVER
    not_after_decimal_mark = r"(?<!\d[.,](?=\d))"
    not_before_rest_of_word = r"(?!'t\b|(?<=\d)[.,]\d)"
    pattern: re.Pattern[str] = regex.compile(
        rf"{START}{not_after_decimal_mark}(?i-f:{listed}){END}{not_before_rest_of_word}", regex.V1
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
