"""Rules for abbreviations that need their full stops, or a number beside them."""

from collections.abc import Callable, Mapping

from asrscore.normalizers.contexts import Place, check_conditions
from asrscore.normalizers.readings import each
from asrscore.normalizers.rules import END, START, Match, Rule, any_of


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
