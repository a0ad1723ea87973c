"""The elided preposition of Igbo."""

from dataclasses import replace

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.elided_particles import elided_particle_rule

_FULL_FORMS = {"n": "na"}


def finish(language: Language) -> Language:
    return replace(language, cased_rules=(*language.cased_rules, elided_particle_rule(_FULL_FORMS)))
