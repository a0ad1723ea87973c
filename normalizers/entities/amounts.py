"""Finds whole amounts in a text as it was written, in digits or in words, and tells their kinds."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from asrscore.normalizers.engine.encodings import unify_marks
from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.readings import each
from asrscore.normalizers.entities.number_words import WORD, NumberWords, Role, folded, number_words, phrase_of
from asrscore.normalizers.language import Language, find_numbers, unify_digits
from asrscore.normalizers.numbers.patterns import number_rules

_OTHER = "number"
_DIGITS = regex.compile(r"(?:\p{Sc} ?)?\d++(?:[.,:/]\d++)*+(?: ?(?:%|\p{Sc}(?! ?\d)))?")
"""An amount in a language that is not known.

>>> _DIGITS.findall("3 $5.50, 10 € or 2%")
['3', '$5.50', '10 €', '2%']
"""
_YEAR = re.compile(r"(?!1[1-8]00\b)(?:1[1-9]|20)\d\d(?:'?s|\.|-(?:\d\d){1,2})?")
"""Digits that are more often a year than a count, when no unit stands beside them.

>>> [text for text in ("1815", "1500", "1980s", "2019-20", "2,020") if _YEAR.fullmatch(text)]
['1815', '1980s', '2019-20']
"""
# A Korean noun after digits has its particle joined to it: "5000원을".
_HANGUL = regex.compile(r"(?<=\d ?)\p{Hangul}{1,8}")
# What may stand between the parts of one amount.
_GAPS = ("", " ", "-", "'", "\xa0", "\u202f")
_PARTS = (("date", "date"), ("time", "time"), ("time", _OTHER))
_SURE = (Role.NUMERAL, Role.SCALE, Role.DIGITS)
_SPELLED = (Role.NUMERAL, Role.SCALE, Role.DOUBTFUL)
_rules_of = lru_cache(maxsize=64)(number_rules)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class _Piece(NamedTuple):
    """A form with digits, or a phrase that the language's amounts have."""

    start: int
    end: int
    role: Role
    # As in `Meaning`. Of digits, `after` is their own kind.
    after: str = ""
    before: str = ""


def find_amounts(text: str, language: Language | None) -> list[Span]:
    """In order, and not overlapping."""
    if language is None or language.numbers is None:
        return [Span(match.start(), match.end(), _kind_by_shape(match[0])) for match in _DIGITS.finditer(text)]
    text, words = _unified(text, language), number_words(language)
    if not any(map(words.may_hold_number, text.split())):  # Most texts have none.
        return []
    amounts = (amount for chain in _chains(text, _pieces(text, words)) for amount in _amounts(text, chain, words))
    return _joined(text, amounts, words)


def _unified(text: str, language: Language) -> str:
    """The text as the number rules expect it, as far as every character keeps its place."""
    for step in filter(None, (unify_marks, unify_digits, language.unify_script)):
        if len(unified := step(text)) == len(text):
            text = unified
    return text


def _pieces(text: str, words: NumberWords) -> Iterator[_Piece]:
    position = 0
    for form in find_numbers(words.numbers, _rules_of(words.numbers), text):
        if any(map(str.isnumeric, text[form.start : form.end])):  # Some rules read a word beside digits: "No. 5".
            yield from _spelled(text, position, form.start, words)
            yield _Piece(form.start, form.end, Role.DIGITS, _kind_of(form, text, words))
            position = form.end
    yield from _spelled(text, position, len(text), words)


def _spelled(text: str, start: int, end: int, words: NumberWords) -> Iterator[_Piece]:
    found = list(WORD.finditer(text, start, end))
    for first, last, meaning in words.find([folded(match[0]) for match in found]):
        yield _Piece(found[first].start(), found[last - 1].end(), *meaning)


def _kind_of(form: Found, text: str, words: NumberWords) -> str:
    """That of its rule, or else of the first noun in its reading."""
    with_particle = _HANGUL.search(text, form.start, form.end)
    stems = [(with_particle[0][:end],) for end in range(len(with_particle[0]), 0, -1)] if with_particle else []
    meanings = (meaning for phrase in (phrase_of(form.best), *stems) for *_, meaning in words.find(phrase))
    nouns = (meaning.after or meaning.before for meaning in meanings if meaning.role is Role.NOUN)
    return form.kind or next(nouns, "")


def _chains(text: str, pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    """Runs of pieces with no other word and no punctuation between them."""
    chain: list[_Piece] = []
    for piece in pieces:
        if chain and text[chain[-1].end : piece.start] not in _GAPS:
            yield chain
            chain = []
        chain.append(piece)
    yield chain


def _amounts(text: str, chain: list[_Piece], words: NumberWords) -> Iterator[Span]:
    """Each number of a chain, with its noun."""
    position = taken = 0
    while position < len(chain):
        end = _end_of_number(chain, position)
        number = chain[position:end]
        if not number:
            position += 1
            continue
        kind = number[0].after
        leading = chain[position - 1] if position > taken and chain[position - 1].before else None
        following = _noun_at(chain, end, kind, takes_link=number[-1].role is Role.SCALE)
        noun = following or (leading if leading and kind in ("", leading.before) else None)
        start, stop = number[0].start, number[-1].end
        if any(piece.role in _SURE for piece in number) or _is_telling(noun):
            kind = kind or (noun and (noun.after or noun.before)) or _kind_of_bare(text[start:stop], words)
            yield Span(min(start, noun.start), max(stop, noun.end), kind) if noun else Span(start, stop, kind)
            taken = end = chain.index(following, end) + 1 if following else end
        position = end


def _is_telling(noun: _Piece | None) -> bool:
    """Whether it makes a number of a doubtful word: "one dollar", but not "may one" or 一度."""
    return noun is not None and noun.role is Role.NOUN and noun.end - noun.start > 1


def _end_of_number(chain: list[_Piece], start: int) -> int:
    """The position after the number that begins at `start`, or `start` if none does."""

    def role(position: int) -> Role | None:
        return chain[position].role if position < len(chain) else None

    if role(start) is Role.DIGITS:
        return start + 1 + (role(start + 1) is Role.SCALE and not chain[start].after)
    end = start
    while True:
        has_link = end > start and role(end) is Role.LINK
        following = end + has_link
        if role(following) is Role.ARTICLE and (has_link or role(following + 1) is Role.SCALE):  # "and a half"
            following += 1
        if role(following) not in _SPELLED:
            return end
        end = following + 1


def _noun_at(chain: list[_Piece], position: int, kind: str, *, takes_link: bool) -> _Piece | None:
    """The noun after a number. A link may come before a month, or after a scale: "un million de dollars"."""
    one, other = [*chain[position : position + 2], None, None][:2]
    if one and one.role is Role.LINK and not one.after and other and (takes_link or other.after == "date"):
        one = other
    is_noun = one and one.role is not Role.DIGITS and one.after and kind in ("", one.after)
    return one if is_noun else None


def _joined(text: str, amounts: Iterable[Span], words: NumberWords) -> list[Span]:
    """Joins the parts of a date, of a time, or of a sum in words: "five dollars and ten cents"."""
    before_cents = {f" {word} " if word else " " for word in each(words.numbers.cents_joiner)}
    joined: list[Span] = []
    for amount in amounts:
        last = joined[-1] if joined else Span(0, 0, "")
        gap = text[last.end : amount.start].lower()
        goes_on = (last.kind, amount.kind) in _PARTS and gap in ("", " ")
        is_cents = last.kind == amount.kind == "money" and gap in before_cents and _is_cents(text, amount, words)
        if goes_on or is_cents:
            joined[-1] = last._replace(end=amount.end)
        else:
            joined.append(amount)
    return joined


def _is_cents(text: str, amount: Span, words: NumberWords) -> bool:
    hundredths = (noun for own in words.numbers.currencies.values() for noun in re.split("[|/]", own.minor) if noun)
    return text[amount.start : amount.end].lower().endswith(tuple(hundredths))


def _kind_of_bare(written: str, words: NumberWords) -> str:
    if any(map(str.isdigit, written)):
        return _kind_by_shape(written)
    # Spelling out every year takes a moment, which a short number can be spared.
    return "date" if len(written) > 9 and phrase_of(written) in words.years else _OTHER


def _kind_by_shape(written: str) -> str:
    shapes = {"money": r".*\p{Sc}.*", "percent": ".*%", "date": _YEAR.pattern, "time": r"[012]?\d:[0-5]\d"}
    return next((kind for kind, shape in shapes.items() if regex.fullmatch(shape, written)), _OTHER)
