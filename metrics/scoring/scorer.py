"""The settings that decide a score in one language."""

from dataclasses import dataclass, field

import numpy as np

from asrscore.errors import InputError, unknown
from asrscore.metrics.alignment.aligners import ALIGNERS, Aligner
from asrscore.metrics.alignment.edits import Edit, Tally, total_of
from asrscore.metrics.alignment.phones import unify_phones
from asrscore.metrics.alignment.units import WORD_UNITS, Splitter, character_splitter, without_hyphens
from asrscore.metrics.statistics.rates import Integers
from asrscore.normalizers.normalizer import Normalizer, as_normalizer

LEVELS = ("words", "characters")
# The switches for sclite's notation, which a signature names only where they are on.
NOTATION = ("alternations", "optional_words", "fragments", "delete_hyphens")
# A million characters is about 18 hours of speech.
MAX_LENGTH = 1_000_000
# The named steps that change no phone. The others take "ʼ" and ":" for punctuation, or strip diacritics.
_STEPS_FOR_PHONES = ("remove_invisibles", "compose_unicode", "remove_machine_tokens")


@dataclass(frozen=True)
class Scorer:
    normalizer: Normalizer = field(default_factory=lambda: as_normalizer(None))
    align: str = "minimal"
    units: str = "words"
    graphemes: bool = False
    # None leaves it to the language: CER ignores spaces where the script has none, and between phones.
    ignore_spaces: bool | None = None
    max_length: int = MAX_LENGTH
    alternations: bool = False
    optional_words: bool = False
    fragments: bool = False
    delete_hyphens: bool = False
    # Whether the user chose the units, in which case they are taken to suit the script. No count depends on it.
    has_chosen_units: bool = field(default=False, compare=False)
    # Whether the user named the normalizer, even as "none", and so needs no advice on it.
    has_chosen_normalizer: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.align, str) or self.align not in ALIGNERS:
            raise unknown("aligner", self.align, ALIGNERS)
        if not isinstance(self.units, str) or self.units not in WORD_UNITS:
            raise unknown("units", self.units, WORD_UNITS)
        for name in ("graphemes", *NOTATION):
            check_switch(name, getattr(self, name))
        check_switch("ignore_spaces", self.ignores_spaces)
        if not isinstance(self.max_length, int) or self.max_length < 1:
            raise InputError(f"max_length must be a positive number of characters, not {self.max_length!r}.")
        if self.units == "phones":
            _check_keeps_phones(self.normalizer)

    @property
    def ignores_spaces(self) -> bool:
        if self.ignore_spaces is None:
            return self.normalizer.unspaced or self.units == "phones"
        return self.ignore_spaces

    @property
    def is_segmented(self) -> bool:
        """Whoever chose the units, and did not speak of spaces, has segmented the texts."""
        return self.has_chosen_units and self.ignore_spaces is None

    @property
    def reads_markup(self) -> bool:
        return self.alternations or self.optional_words or self.fragments

    @property
    def aligner(self) -> Aligner:
        return ALIGNERS[self.align]

    def normalize(self, references: list[str], predictions: list[str]) -> tuple[list[str], list[str]]:
        references, predictions = self.normalizer.pairs(references, predictions)
        if self.units == "phones":
            return list(map(unify_phones, references)), list(map(unify_phones, predictions))
        if self.delete_hyphens:
            return list(map(without_hyphens, references)), list(map(without_hyphens, predictions))
        return references, predictions

    def splitter(self, level: str) -> Splitter:
        if level == "words":
            return WORD_UNITS[self.units]
        check_level(level)
        return character_splitter(self.graphemes, self.ignores_spaces)

    def total(self, level: str, references: list[str], predictions: list[str], rate_only: bool = False) -> Tally:
        """The summed counts of a few pairs of normalized texts. See `Aligner` for `rate_only`."""
        return total_of(self.aligner.tally_texts(self.splitter(level), references, predictions, rate_only))

    def tallies(self, level: str, references: list[str], predictions: list[str], rate_only: bool = False) -> Integers:
        """A line of four counts for each pair of normalized texts."""
        tallies = self.aligner.tally_texts(self.splitter(level), references, predictions, rate_only)
        return np.frombuffer(tallies, np.int64).reshape(-1, 4)

    def edits(self, level: str, reference: str, prediction: str) -> list[Edit]:
        split = self.splitter(level)
        return self.aligner.align(split(reference), split(prediction))


def _check_keeps_phones(normalizer: Normalizer) -> None:
    added = [step for step in normalizer.add if isinstance(step, str) and step not in _STEPS_FOR_PHONES]
    if normalizer.preset != "none":
        raise InputError(
            f"The normalizer {normalizer.preset!r} is for spelling, and would change phones. With units='phones', use "
            "'none' or a function of your own. Give each row's language as metadata (--by), not as its normalizer."
        )
    if added:
        raise InputError(f"The step {added[0]} would change phones. Leave it out, or add a function of your own.")


def check_level(level: str) -> None:
    if level not in LEVELS:
        raise unknown("level", level, LEVELS)


def check_switch(name: str, value: object) -> None:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
