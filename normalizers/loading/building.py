"""Builds a `Language`, with its `Numbers`, from the tables of its file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

import regex
from msgspec.structs import asdict

from asrscore.normalizers.engine.readings import each, either, first, lazy
from asrscore.normalizers.engine.rules import END, START, Match, Rule, variants
from asrscore.normalizers.language import Language
from asrscore.normalizers.loading.rule_sets import RuleSets
from asrscore.normalizers.loading.schema import Description, Letters, Templates, Time
from asrscore.normalizers.loading.templates import Speaker, Values, expanded, parse
from asrscore.normalizers.numbers.amounts import Amount, bare_number, digit_by_digit
from asrscore.normalizers.numbers.features import WHOLE_NUMBER
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers, Spell, singular_or_plural, unspoken
from asrscore.normalizers.numbers.libraries import DISTRIBUTIONS
from asrscore.normalizers.steps import spacing
from asrscore.normalizers.steps.abbreviations import after_number, before_number, dotted
from asrscore.normalizers.steps.marks import foreign_letter_test
from asrscore.normalizers.steps.optional_marks import mark_restorer
from asrscore.normalizers.steps.spelling import (
    Rewrite,
    apostrophe_as_letter,
    in_turn,
    lowercasing,
    respeller,
    substitutions,
)

_T = TypeVar("_T")

# The rule sets that the engine itself uses, each as the field of that name in `Numbers`.
FIELD_RULE_SETS = ("ordinal", "year", "before_noun", "roman", "inflected", "stem")
# Those that every language has, unless its file gives its own.
BUILT_IN_RULE_SETS = ("cardinal", "hour", "minute", "day", "month", "bare", "digits")
_USUAL_RULE_SETS = {
    **dict.fromkeys(("hour", "hour12", "next", "next12"), "hour"),
    **dict.fromkeys(("minute", "to", "half"), "minute"),
    "day": "day",
    "month": "month",
    "year": "bare",
}


def language_from(code: str, description: Description, in_python: Mapping[str, Spell]) -> Language:
    """Builds a language. `in_python` has the rule sets of its module, which the file's templates can name."""
    letters = description.letters
    return Language(
        code,
        version=description.version,
        numbers=_numbers_from(description, in_python),
        unspaced=description.unspaced,
        prefers_cer=description.prefers_cer or description.unspaced,
        fillers=tuple(description.fillers),
        symbols=description.symbols,
        address_words={part: expanded(words) for part, words in description.address_words.items()},
        cased_rules=(dotted(description.dotted_abbreviations),) if description.dotted_abbreviations else (),
        one_letter_words=description.one_letter_words,
        function_words=frozenset(description.function_words.split()),
        further_function_words=frozenset(description.further_function_words.split()),
        endings=tuple(frozenset(group.split("|")) for group in description.endings),
        severity=description.severity,
        hyphen_counts=description.hyphen_counts,
        optional_spaces=_optional_spaces(description),
        unmarked_letters=letters.unmarked,
        marked_letters=letters.marked,
        is_foreign=None if letters.marked is None else foreign_letter_test(letters.marked),
        unify_script=in_turn(substitutions(letters.script)),
        lowercase=lowercasing(letters.lowercase),
        fold_letters=in_turn([*_apostrophe_steps(letters), *substitutions(letters.folds)]),
        unify_spelling=_respeller(letters),
        abbreviations=description.abbreviations,
        contractions=description.contractions,
        spelling_variants=description.spelling_variants | variants(*description.equivalents),
        pair_steps=(mark_restorer(letters.optional_marks),) if letters.optional_marks else (),
    )


def _apostrophe_steps(letters: Letters) -> list[Rewrite]:
    if letters.apostrophe is None:
        return []
    return [apostrophe_as_letter(letters.apostrophe.letter, letters.apostrophe.after, letters.apostrophe.before)]


def _respeller(letters: Letters) -> Rewrite | None:
    return respeller(letters.spellings, letters.words) if letters.spellings or letters.words else None


def _optional_spaces(description: Description) -> spacing.SameSpeech | None:
    table = description.spacing
    ways = []
    if table.compounds:
        ways.append(spacing.compounds(frozenset(description.function_words.split()), table.numeral))
    elif table.free:
        ways.append(spacing.any_spacing(table.numeral))
    if table.prefixes or table.suffixes or table.joins:
        ways.append(spacing.listed_joins(table.prefixes, table.suffixes, table.joins))
    return spacing.any_but(ways, table.indivisible) if ways else None


def _numbers_from(description: Description, in_python: Mapping[str, Spell]) -> Numbers | None:
    """Returns None if the language has no cardinals."""
    if "cardinal" not in description.spell and "cardinal" not in in_python:
        return None
    months = tuple(description.date.months)
    # These look `numbers` and `rule_sets` up when they are called, by which time both exist.
    built_in: dict[str, Spell] = {
        "hour": lambda number: numbers.cardinal(number),
        "minute": lambda number: numbers.cardinal(number),
        "day": lambda number: either(numbers.cardinal(number), numbers.ordinal(number)),
        "month": lambda number: [month.split("|")[0] for month in months[number - 1 : number]],
        "bare": lambda number: bare_number(numbers, Amount((f"{number:02}",))),
        "digits": lambda number: digit_by_digit(numbers, str(number)),
    }
    unreplaced = {name: spell for name, spell in built_in.items() if name not in description.spell}
    plural = _plural_rule(description.cldr)
    rule_sets = RuleSets(description, unreplaced | dict(in_python), plural)
    speaker = rule_sets.speaker(_USUAL_RULE_SETS)
    rule_set_fields: dict[str, Any] = {name: rule_sets[name] for name in FIELD_RULE_SETS}
    cardinal = rule_sets["cardinal"]
    units = _with_lost_slashes(_by_symbol(description.units))
    numbers: Numbers = Numbers(
        cardinal=partial(_unambiguous, cardinal) if description.cldr else cardinal,
        **rule_set_fields,
        **asdict(description.numbers),
        plural=plural,
        follow_their_noun=units.get("km", "").split("|")[0].endswith("{}"),
        scales=_by_symbol(description.scales),
        units=units,
        currencies={symbol: _currency(nouns) for symbol, nouns in _by_symbol(description.currencies).items()},
        decimal=_reader(speaker, description.decimal, decimal_slots),
        fraction=_reader(speaker, description.fraction, fraction_slots),
        clock=_reader(speaker, description.time.readings, time_slots),
        clock_mark=_clock_mark(description.time),
        clock_suffix=description.time.suffix,
        months=months,
        day=unspoken if description.date.rewords else rule_sets["day"],
        date=_reader(speaker, description.date.readings, date_slots),
        date_orders=tuple(description.date.orders),
        date_joiner=description.date.joiner,
        rules=tuple(_rules(description, speaker)),
        libraries=_libraries(description),
    )
    return numbers


def decimal_slots(whole: int, digits: str) -> Values:
    return {"whole": whole, "digits": int(digits), "places": len(digits)}


def fraction_slots(numerator: int, denominator: int) -> Values:
    return {"numerator": numerator, "denominator": denominator}


def time_slots(hour: int, minute: int) -> Values:
    hours = {"hour": hour, "hour12": hour % 12 or 12, "next": hour % 24 + 1, "next12": hour % 12 + 1}
    return hours | {"minute": minute, "to": 60 - minute, "half": abs(30 - minute)}


def date_slots(date: Date) -> Values:
    return {"day": date.day, "month": date.month, "year": date.year, "month_first": date.month_first}


def rule_pattern(pattern: str) -> str:
    """Turns the pattern of an entry in `patterns` into a rule's. It neither starts nor ends inside a word."""
    return rf"(?:{START}|(?!\w))(?:{pattern.replace('{n}', WHOLE_NUMBER)})(?:{END}|(?<!\w))"


def _reader(speaker: Speaker, templates: Templates, slots: Callable[..., Values]) -> Callable[..., Iterable[str]]:
    if not templates:
        return unspoken
    return lambda *parts: speaker.say_by_condition(templates, slots(*parts))


def _plural_rule(locale: str) -> Callable[[str], int]:
    if not locale:
        return singular_or_plural
    from asrscore.normalizers.loading.cldr import plural_rule  # Imported here, as only such a language needs Babel.

    return plural_rule(locale) or singular_or_plural


def _by_symbol(table: Mapping[str, _T]) -> dict[str, _T]:
    """Gives each symbol of a key its own entry. A later entry replaces an earlier one, and an empty one removes it."""
    entries = {symbol: value for symbols, value in table.items() for symbol in each(symbols)}
    return {symbol: value for symbol, value in entries.items() if value}


def _with_lost_slashes(units: dict[str, str]) -> dict[str, str]:
    """A text without punctuation has "km h" for "km/h". In "m s" the letters could be anything."""
    spaced = {symbol.replace("/", " "): nouns for symbol, nouns in units.items() if symbol.find("/") > 1}
    return units | spaced


def _currency(nouns: str | tuple[str, str]) -> Currency:
    return Currency(nouns) if isinstance(nouns, str) else Currency(*nouns)


def _clock_mark(time: Time) -> str:
    marks = [time.mark]
    if time.dotted_after:
        marks.append(rf"(?<=\b(?:{time.dotted_after})\s?\d\d?)\.")
    if time.dotted_before:
        marks.append(rf"\.(?=\d\d\s?(?:{time.dotted_before})(?!\w))")
    return "|".join(marks)


def _rules(description: Description, speaker: Speaker) -> Iterator[Rule]:
    for example, (pattern, template) in description.patterns.items():
        yield Rule(
            rule_pattern(pattern), partial(_read_pattern, speaker, template), example=example, kind=_kind(pattern)
        )
    if description.before_number:
        yield before_number(description.before_number)
    if description.after_number:
        yield after_number(description.after_number)


def _kind(pattern: str) -> str:
    """Tells from the names of a pattern's groups whether it finds times or dates."""
    kinds = {"hour": "time", "day": "date", "month": "date", "year": "date"}
    return next((kind for group, kind in kinds.items() if f"(?P<{group}>" in pattern), "")


def _read_pattern(speaker: Speaker, template: str, match: Match) -> Iterable[str]:
    values = {name: int(text) if text and text.isdecimal() else text for name, text in match.groupdict().items()}
    return speaker.say(parse(template), values)


def _libraries(description: Description) -> tuple[str, ...]:
    """Returns the distributions on which the readings depend."""
    named = regex.findall(r":(\w+)\.", str(description.spell))
    used = {DISTRIBUTIONS[name] for name in named if name in DISTRIBUTIONS}
    return tuple(sorted(used | {"babel"} if description.cldr else used))


@lazy
def _unambiguous(spell: Spell, number: int) -> Iterator[str]:
    """Drops the readings that also mean another number: in Fula, "thousand ten and one" is 10,001 or 11,000."""
    ambiguous: set[str] = set()
    for scale in (10**3, 10**6, 10**9, 10**12):
        multiplier, rest = divmod(number, scale)
        if multiplier and multiplier % 10 == 0 and 0 < rest < 100:
            other = spell((multiplier + rest) * scale)
            # Two readings can only be the same if the best ones have the same words, which is quick to tell.
            if set((first(other) or "").split()) <= set((first(spell(number)) or "").split()):
                ambiguous.update(other)
    return (words for words in spell(number) if words not in ambiguous)
