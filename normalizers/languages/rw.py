"""The elided particles of Kinyarwanda."""

from dataclasses import replace

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.elided_particles import elided_particle_rule

# "Na" (and), "nka" (like), and the connective of each noun class.
_FULL_FORMS = {
    particle[:-1]: particle
    for particle in ("na", "nka", "wa", "ba", "ya", "rya", "cya", "bya", "za", "rwa", "ka", "twa", "bwa", "kwa", "ha")
}


def finish(language: Language) -> Language:
    return replace(language, cased_rules=(*language.cased_rules, elided_particle_rule(_FULL_FORMS)))
