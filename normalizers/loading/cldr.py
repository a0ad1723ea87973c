"""Gives a language its defaults: what CLDR and num2words know of it, in the form of a language file."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import product
from typing import Any, cast

from babel import Locale, localedata
from babel.core import get_global, parse_locale
from babel.numbers import get_territory_currencies

from asrscore.normalizers.loading.codes import is_unspaced
from asrscore.normalizers.numbers.grammar import Spell
from asrscore.normalizers.numbers.libraries import cldr_languages, from_all, from_cldr, num2words_languages

# The order of a noun's forms.
_CATEGORIES = ("one", "two", "few", "many", "other", "zero")
# Not "s", "h", "t", "min" or "ha", each of which is a common word somewhere.
_UNITS = {
    "%|٪": "concentr-percent",
    "‰": "concentr-permille",
    "km": "length-kilometer",
    "m": "length-meter",
    "cm": "length-centimeter",
    "mm": "length-millimeter",
    "kg": "mass-kilogram",
    "g": "mass-gram",
    "mg": "mass-milligram",
    "l": "volume-liter",
    "ml": "volume-milliliter",
    "km²|km2": "area-square-kilometer",
    "m²|m2": "area-square-meter",
    "m³|m3": "volume-cubic-meter",
    "km/h": "speed-kilometer-per-hour",
    "m/s": "speed-meter-per-second",
    "mph": "speed-mile-per-hour",
    "°": "angle-degree",
    "°C|° C|ºC|℃": "temperature-celsius",
    "°F": "temperature-fahrenheit",
    "kW": "power-kilowatt",
    "MW": "power-megawatt",
    "GHz": "frequency-gigahertz",
    "MB": "digital-megabyte",
    "GB": "digital-gigabyte",
}
_CURRENCIES = {"USD": "$|US$|USD", "EUR": "€|EUR", "GBP": "£|GBP"}


def defaults(code: str) -> dict[str, Any]:
    """Returns the tables that a language file with this CLDR locale starts from.

    >>> polish = defaults("pl")
    >>> polish["numbers"]["point"], polish["units"]["km"], polish["date"]["months"][4]
    ('przecinek', 'kilometr/kilometry/kilometrów/kilometra', 'maja|maj')
    """
    tables: dict[str, Any] = _spelling(code) | {"unspaced": is_unspaced(code)}
    if not localedata.exists(code):
        return tables
    locale = Locale.parse(code)
    tables["numbers"]["decimal_mark"] = decimal_mark(code)
    tables["numbers"]["percent_first"] = locale.percent_formats[None].pattern.startswith("%")
    return tables | {
        "units": dict(_units(locale)),
        "currencies": dict(_currencies(locale)),
        "scales": {word: word for word in _scale_words(locale)},
        "date": _dates(locale),
    }


def decimal_mark(locale: str) -> str | None:
    """Returns the decimal mark of a CLDR locale, or None if CLDR has no such locale.

    >>> decimal_mark("es"), decimal_mark("es_MX"), decimal_mark("es_JP")
    (',', '.', None)
    """
    if not localedata.exists(locale):
        return None
    mark = Locale.parse(locale).number_symbols["latn"]["decimal"]
    return "," if mark == "," else "."


def plural_rule(code: str) -> Callable[[str], int] | None:
    """Builds the function from a number to the place of its form among a noun's, if CLDR has the locale.

    >>> list(map(plural_rule("pl"), ["1", "22", "12", "1.5"]))
    [0, 1, 2, 3]
    """
    if not localedata.exists(code):
        return None
    locale = Locale.parse(code)
    categories = _categories(locale)
    return lambda number: categories.index(locale.plural_form(Decimal(number)))


def _categories(locale: Locale) -> list[str]:
    return [name for name in _CATEGORIES if name == "other" or name in locale.plural_form.tags]


def _spelling(code: str) -> dict[str, Any]:
    locales = [name for name in cldr_languages() if name.split("_")[0] == code]

    def template(*rule_sets: str) -> list[str]:
        return [f"{{n:cldr.{locale}.{name}}}" for locale in locales for name in rule_sets]

    # num2words takes an unknown code by its first two letters, and so would spell Filipino numbers in Finnish.
    num2words = [f"{{n:num2words.{code}}}"] if code in num2words_languages() else []
    spell = {
        "cardinal": {"0": "|".join(template("numbering", "cardinal*") + num2words)},
        "ordinal": {"0": "|".join(template("ordinal*"))},
        "year": {"1100-2099": "|".join(template("numbering-year"))},
    }
    # Most languages have rules for signs and decimals only in their cardinal sets.
    cardinal = from_all(*(from_cldr(locale, "numbering", "cardinal*") for locale in locales))
    words = {
        "point": _word_among_digits(cardinal, Decimal("5.7"), cardinal(5), cardinal(7)),
        "minus": _word_among_digits(cardinal, -5, [""], cardinal(5)),
    }
    return {
        "spell": {name: rules for name, rules in spell.items() if any(rules.values())},
        "numbers": {name: word for name, word in words.items() if word},
    }


def _word_among_digits(spell: Spell, number: int | Decimal, before: Iterable[str], after: Iterable[str]) -> str:
    """Spells `number`, and takes one of `before` off the start and one of `after` off the end.

    >>> _word_among_digits(from_cldr("en", "cardinal"), Decimal("5.7"), ["five"], ["seven"])
    'point'
    """
    heads = sorted(set(before), key=len, reverse=True)
    tails = sorted(set(after), key=len, reverse=True)
    for text, head, tail in product(spell(cast(int, number)), heads, tails):
        if text.startswith(head) and text.endswith(tail):
            word = text[len(head) : len(text) - len(tail)].strip()
            if word:
                return word
    return ""


def _forms(locale: Locale, by_category: Any) -> list[str]:
    return [by_category.get(name, by_category["other"]) for name in _categories(locale)]


def _units(locale: Locale) -> Iterator[tuple[str, str]]:
    # Babel's public functions format a quantity, and do not give the patterns.
    units = locale._data["unit_patterns"]  # noqa: SLF001
    for symbols, name in _UNITS.items():
        long, short = (units.get(name, {}).get(length, {}) for length in ("long", "short"))
        if "other" not in long or not any(map(str.isalpha, long["other"])):
            continue
        # A form without the number, such as an Arabic dual, must not serve other numbers.
        forms = [_noun(form) for form in _forms(locale, long) if "{0}" in form and "/" not in form]
        own_symbol = _noun(short.get("other", "")).rstrip(".")
        if not forms or forms[-1] in symbols.split("|"):
            continue
        # One letter, or a short form in Latin letters, is too often a word.
        is_safe = (
            len(own_symbol) > 1 and not own_symbol.isascii() and "{}" not in own_symbol and own_symbol not in forms
        )
        yield f"{symbols}|{own_symbol}" if is_safe else symbols, "/".join(forms)


def _noun(pattern: str) -> str:
    """Takes the noun out of one of CLDR's patterns.

    >>> _noun("{0} kilometer"), _noun("yüzde {0}")
    ('kilometer', 'yüzde {}')
    """
    visible = "".join(letter for letter in " ".join(pattern.split()) if letter not in "\u200e\u200f")
    return visible.removeprefix("{0}").replace("{0}", "{}").strip()


def _currencies(locale: Locale) -> Iterator[tuple[str, str]]:
    territory = parse_locale(get_global("likely_subtags").get(locale.language, "und"))[1]
    symbols = dict(_CURRENCIES)
    for code in get_territory_currencies(territory or ""):
        symbol = locale.currency_symbols.get(code, code).rstrip(".")
        # A code may be a word, as "ALL" and "GEL" are, and so may one letter.
        if symbol != code and symbol not in "$€£" and not (len(symbol) == 1 and symbol.isalpha()):
            symbols.setdefault(code, symbol)
    for code, written in symbols.items():
        plurals = locale._data["currency_names_plural"].get(code, {})  # noqa: SLF001
        if "other" in plurals:
            yield written, "/".join(_forms(locale, plurals))
        elif code in locale.currencies:
            yield written, locale.currencies[code]


def _scale_words(locale: Locale) -> list[str]:
    formats = locale.compact_decimal_formats.get("long", {})
    patterns = [pattern.pattern for by_size in formats.values() for pattern in by_size.values()]
    words = [pattern.lstrip("\u200f0").strip() for pattern in patterns if pattern.lstrip("\u200f").startswith("0")]
    return sorted({word for word in words if len(word) > 2 and "'" not in word})


def _dates(locale: Locale) -> dict[str, Any]:
    names = [locale.months[context]["wide"] for context in ("format", "stand-alone")]
    months = ["|".join(dict.fromkeys(each[month].lower() for each in names)) for month in range(1, 13)]
    if any(map(str.isdecimal, "".join(months))):  # CLDR has no names, or the language numbers its months.
        return {}
    short, long = (locale.date_formats[length].pattern.lower() for length in ("short", "long"))
    order = "mdy" if short.index("m") < short.index("d") < short.index("y") else "dmy"
    day_and_month = "{day} {month}" if long.index("d") < long.index("mm") else "{month} {day}"
    reading = f"[{{year}} ]{day_and_month}" if long.index("y") < long.index("mm") else f"{day_and_month}[ {{year}}]"
    return {"months": months, "orders": [order], "readings": {"any": reading}}
