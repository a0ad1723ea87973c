"""Builds the tables of units and the rules for abbreviations that the languages of western Europe have in common."""

from collections.abc import Callable, Mapping

from asrscore.normalizers.cleaning import remove_diacritics
from asrscore.normalizers.contexts import Place, check_conditions
from asrscore.normalizers.readings import each
from asrscore.normalizers.rules import END, START, Match, Rule, any_of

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


def dotted(readings: Mapping[str, str]) -> Rule:
    """Builds a rule for abbreviations that only their full stops tell from words.

    Keys are in lower case, with a space for each inner full stop: "z b" stands for "z. B.".
    """

    def read(match: Match) -> str:
        parts = match[0].replace(".", " ").split()
        place = Place(match.string, match.start(), match.start() + len(match[0].rstrip(".")))
        spoken = "|".join(place.readings(each(readings.get(" ".join(parts).lower(), ()))))
        if not spoken:
            return str(match[0])
        if len(parts) > 1 and match[0].isupper():  # "D.C." is more likely initials.
            return f"{''.join(parts)}|{spoken}"
        return f"{spoken}|{' '.join(parts)}"

    check_conditions(readings.values())
    keys = sorted(readings, key=len, reverse=True)
    patterns = (key.replace(" ", r"\.\s?") + (END if " " in key else r"\.(?!\p{L}\.)") for key in keys)
    clue = rf"\.(?<=\b(?i:{any_of({key.split()[0] for key in keys})})\.)"
    example = keys[0].replace(" ", ". ") + "."
    return Rule(rf"{START}(?<![.'])(?i:{'|'.join(patterns)})", read, clue, example=example)


def before_number(readings: Mapping[str, str]) -> Rule:
    """Builds a rule for what is an abbreviation only before digits, as in "p. 5". Keys are in lower case."""
    key = f"(?i:{any_of(readings)})"
    pattern = rf"{START}(?<![.'])(?P<key>{key})\.?(?=\s?\d)"
    return Rule(pattern, _reader(readings), rf"\d(?<={key}\.?\s?\d)", example=f"{next(iter(readings))} 5")


def after_number(readings: Mapping[str, str]) -> Rule:
    """Builds a rule for what is an abbreviation only after digits, as in "3 x 4". Keys are in lower case."""
    key = f"(?i:{any_of(readings)})"
    pattern = rf"(?<=\d\s?)(?P<key>{key})(?![-.']?\p{{L}})"
    return Rule(pattern, _reader(readings), rf"\d\s?{key}", example=f"3 {next(iter(readings))} 4")


def _reader(readings: Mapping[str, str]) -> Callable[[Match], list[str]]:
    check_conditions(readings.values())

    def read(match: Match) -> list[str]:
        choices = each(readings.get(match["key"].lower(), match["key"]))
        return [*Place(match.string, *match.span("key")).readings(choices), match["key"]]

    return read
