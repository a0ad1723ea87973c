"""Builds the tables of units that the languages of western Europe have in common."""

from collections.abc import Callable, Mapping

from asrscore.normalizers.cleaning import remove_diacritics
from asrscore.normalizers.readings import each
from asrscore.normalizers.rules import END, START, Rule

# Capitals are often typed without their accent. A short word would become another: Spanish "Él".
ACCENTED_CAPITAL = Rule(
    rf"{START}[ÁÉÍÓÚÂ]\p{{Ll}}{{3,20}}{END}",
    lambda match: [match[0], remove_diacritics(match[0][0]) + match[0][1:]],
    "[ÁÉÍÓÚÂ]",
    example="África",
)


def table(entries: str) -> dict[str, str]:
    """Parses a table that is written as text, which keeps long lists short.

    >>> table("dr: doctor, st: saint|street")
    {'dr': 'doctor', 'st': 'saint|street'}
    """
    return dict(entry.strip().split(": ") for entry in entries.split(","))


_LENGTHS = ("mm", "cm", "dm", "m", "km")
_OTHER_SPELLINGS = {
    **{f"{length}{digit}": f"{length}{power}" for length in _LENGTHS for digit, power in ("2²", "3³")},
    **{f"{ring}{gap}{scale}": f"°{scale}" for ring in "°º" for gap in ("", " ") for scale in "CF"},
    **table("""
        º: °, ℃: °C, μm: µm, μg: µg, mcg: µg, gr: g, cc: cm³, lbs: lb, kph: km/h, kmh: km/h, kms: km,
        Mbit/s: Mbps
    """),
}


def regular(plural: Callable[[str], str], nouns: str) -> dict[str, str]:
    """Parses a table of singular nouns by symbol, and adds the plurals.

    >>> regular(lambda noun: noun + "s", "kg: kilogram|kilo")
    {'kg': 'kilogram/kilograms|kilo/kilos'}
    """
    return {
        symbol: "|".join(f"{noun}/{plural(noun)}" for noun in each(names)) for symbol, names in table(nouns).items()
    }


def _phrases(nouns: str, *templates: str) -> str:
    """Puts each noun into each template. Both may be "singular/plural".

    >>> _phrases("foot/feet", "square {}")
    'square foot/square feet'
    """
    return "|".join(
        "/".join(template.split("/")[number].format(noun.split("/")[number]) for number in (0, -1))
        for noun in each(nouns)
        for template in templates
    )


def unit_table(nouns: Mapping[str, str], square: str, cubic: str) -> dict[str, str]:
    """Adds areas, volumes and other spellings of the symbols to a table of units."""
    units = dict(nouns)
    for length in _LENGTHS:
        units[f"{length}²"] = _phrases(units[length], *each(square))
        units[f"{length}³"] = _phrases(units[length], *each(cubic))
    # "5G" is no weight.
    return units | {other: units[symbol] for other, symbol in _OTHER_SPELLINGS.items()} | {"G": "g"}
