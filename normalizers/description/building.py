"""Builds a `Language` from its description."""

from collections.abc import Mapping
from functools import partial

from asrscore.normalizers import letters, spacing
from asrscore.normalizers.abbreviation_rules import dotted
from asrscore.normalizers.description.number_grammar import numbers_from
from asrscore.normalizers.description.schema import Description, Letters
from asrscore.normalizers.description.templates import expanded
from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.grammar import Spell
from asrscore.normalizers.respelling import respeller, without_foreign_marks
from asrscore.normalizers.rules import variants


def language_from(code: str, description: Description, spell: Mapping[str, Spell]) -> Language:
    """`spell` has the rule sets that are written in Python. The file's templates can name them."""
    own = description.letters
    return Language(
        code,
        version=description.version,
        numbers=numbers_from(description, spell),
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
        hyphen_counts=description.hyphen_counts,
        optional_spaces=_optional_spaces(description),
        unmarked_letters=own.unmarked,
        unify_script=letters.in_turn(letters.substitutions(own.script)),
        lowercase=letters.lowercasing(own.lowercase),
        fold_letters=letters.in_turn([*_apostrophe_steps(own), *letters.substitutions(own.folds)]),
        unify_spelling=_respeller(own),
        abbreviations=description.abbreviations,
        contractions=description.contractions,
        spelling_variants=description.spelling_variants | variants(*description.equivalents),
    )


def _apostrophe_steps(own: Letters) -> list[letters.Rewrite]:
    if own.apostrophe is None:
        return []
    return [letters.apostrophe_as_letter(own.apostrophe.letter, own.apostrophe.after, own.apostrophe.before)]


def _respeller(own: Letters) -> letters.Rewrite | None:
    if own.marked:
        return respeller(own.spellings, own.words, partial(without_foreign_marks, own.marked))
    return respeller(own.spellings, own.words) if own.spellings or own.words else None


def _optional_spaces(description: Description) -> spacing.SameSpeech | None:
    own = description.spacing
    if own.compounds:
        return spacing.compounds(frozenset(description.function_words.split()), own.numeral)
    if own.free:
        return spacing.any_spacing(own.numeral)
    if own.prefixes or own.suffixes:
        return spacing.loose_affixes(own.prefixes, own.suffixes)
    return None
