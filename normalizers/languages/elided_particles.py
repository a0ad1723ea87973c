"""Reads a particle that loses its vowel in speech, and in writing may keep it: Igbo "n'ụlọ" and "na ụlọ"."""

from collections.abc import Mapping

from asrscore.normalizers.engine.readings import Choices, either, say
from asrscore.normalizers.engine.rules import LETTER, START, Match, Rule, any_of


def elided_particle_rule(full_forms: Mapping[str, str]) -> Rule:
    """Builds the rule from what is left of each particle before its apostrophe, and the particle in full."""

    def read(match: Match) -> Choices:
        return either([match[0]], say(full_forms[match["particle"].lower()], [match["word"]]))

    particle = f"(?i:{any_of(full_forms)})"
    return Rule(
        rf"{START}(?<!\w')(?P<particle>{particle})'(?P<word>{LETTER}{{1,40}}+)(?!['-]?\w)",
        read,
        rf"'(?<=\b{particle}')",
        example=f"{next(iter(full_forms))}'ala",
    )
