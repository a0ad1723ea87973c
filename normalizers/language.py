"""Defines `Language`, which describes a language, and builds the pipeline of steps for one."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from string import ascii_lowercase

import regex
from msgspec import Struct

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.pipeline import AnyStep, PairStep, Pipeline, Reader, Step
from asrscore.normalizers.engine.rules import NEVER, START, Match, Phrases, Rule, find_by_rules
from asrscore.normalizers.engine.word_cache import WordCache
from asrscore.normalizers.engine.word_pairs import same_word_edits
from asrscore.normalizers.numbers.features import join_ranges, with_affixes
from asrscore.normalizers.numbers.grammar import Numbers, unspoken
from asrscore.normalizers.numbers.patterns import VULGAR_FRACTIONS, number_rules
from asrscore.normalizers.numbers.roman import roman_rules
from asrscore.normalizers.steps import cleaning, nonspeech
from asrscore.normalizers.steps.abbreviations import (
    CAPITALS,
    LETTER_RUN_CLUE,
    abbreviation_finder,
    last_words,
    letter_run_rule,
    may_have_acronym,
)
from asrscore.normalizers.steps.addresses import ADDRESS_CLUE, address_rules
from asrscore.normalizers.steps.cleaning import REMOVE_PUNCTUATION, UNICODE_STEPS
from asrscore.normalizers.steps.machine_tokens import REMOVE_MACHINE_TOKENS
from asrscore.normalizers.steps.marks import is_name_without_accents, leaves_marks_out
from asrscore.normalizers.steps.numbers_apart import keep_numbers_apart
from asrscore.normalizers.steps.spacing import SameSpeech, respacings
from asrscore.normalizers.steps.symbols import find_symbols, symbol_rules


class SeverityWords(Struct, frozen=True, forbid_unknown_fields=True):
    """What tells the errors that matter, as patterns for whole words of the normalized text. It changes no text."""

    # What negates a statement: "not", "never", "without".
    negations: tuple[str, ...] = ()
    # Answers. One that is also among `negations` is an answer only where it is a clause of its own.
    no: tuple[str, ...] = ()
    yes: tuple[str, ...] = ()
    # From a negating affix to its replacement. It counts only where the result is the other side's word.
    affixes: dict[str, str] = {}
    # Amounts that are no numerals, such as "twice", and the units that the number rules lack. One pattern has all the
    # forms of one.
    amounts: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    # Numerals where they are other words, such as Turkish "yedi" (seven, or ate).
    not_numerals: tuple[str, ...] = ()
    # What is joined to the end of a term or a unit without changing it.
    particles: str = ""
    # Substitutions after which words that sound alike are spelled alike. They apply to each word in turn.
    sounds: dict[str, str] = {}


@dataclass(frozen=True, eq=False)
class Language:
    """The words and rules with which one language is normalized. Every field but `code` is optional."""

    code: str
    # Raise this with every change to the output of this language's normalizer. It is part of the signature.
    version: int = 1
    numbers: Numbers | None = None
    # Whether the language is written without spaces. If so, CER ignores them.
    unspaced: bool = False
    # Whether to report CER before WER, because words are long or their boundaries are unclear.
    prefers_cer: bool = False
    # Patterns for sounds of hesitation. Never a word of the language, nor a sound that means yes or no.
    fillers: tuple[str, ...] = ()
    # Readings of symbols that stand alone, such as "&".
    symbols: Mapping[str, str] = field(default_factory=dict)
    # Readings of the parts of an address, such as ".", "@" and "www". Without them, addresses are not read.
    address_words: Mapping[str, str] = field(default_factory=dict)
    # Rules for forms without digits that need case or punctuation, such as French "M.". They make up the step
    # `read_titles`. Each rule's clue must match within a single word.
    cased_rules: tuple[Rule, ...] = ()
    # The letters that are also words, such as "a" and "i". A run of only these letters is not read as an acronym.
    # With None, only acronyms written like "U.S.A." are read.
    one_letter_words: str | None = None
    # Single letters that spell one of these are not that word: "U.S." is not "us".
    function_words: frozenset[str] = frozenset()
    # The next two sort errors into categories. The first also tells "Henry V. He" from an initial and its surname.
    further_function_words: frozenset[str] = frozenset()
    # One stem takes the endings of one group.
    endings: tuple[frozenset[str], ...] = ()
    severity: SeverityWords = field(default_factory=SeverityWords)
    # A pattern for the hyphenated words that are other words without the hyphen: "re-sign".
    hyphen_counts: str = NEVER
    # Which differences of spacing alone are forgiven.
    optional_spaces: SameSpeech | None = None
    # A plain letter, and the marked ones that it may stand for.
    unmarked_letters: Mapping[str, str] = field(default_factory=dict)
    # The language's own marked letters, and a test of whether a text has a word whose letters are foreign.
    # If such a word is a name, its accents may be left out.
    marked_letters: str | None = None
    is_foreign: Callable[[str], object] | None = None

    # Maps variant characters to standard ones. It runs before numbers are read, and `strict` keeps it.
    unify_script: Callable[[str], str] | None = None
    lowercase: Callable[[str], str] = cleaning.lowercase
    # Writes each letter in one way. It receives lower-case text and readings, and `strict` keeps it.
    fold_letters: Callable[[str], str] | None = None
    # The next two steps receive lower-case text without punctuation.
    split_elisions: Callable[[str], str] | None = None
    unify_spelling: Callable[[str], str] | None = None

    # These map a phrase, in lower case and without punctuation, to its readings. A reference gets the first reading.
    # Those of an abbreviation may state their contexts, as `engine/rules.py` describes.
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    contractions: Mapping[str, str] = field(default_factory=dict)
    spelling_variants: Mapping[str, str] = field(default_factory=dict)
    # The last steps, for the Latin words in a language of another script. They act only where `LATIN_CLUE` matches.
    latin_readers: tuple[Reader, ...] = ()
    # The language's own steps that see both sides. They follow those for spelling and spacing.
    pair_steps: tuple[PairStep, ...] = ()
    # The further languages of speech that mixes several. See `loading/mixing.py`.
    mixed_in: tuple["Language", ...] = ()

    @property
    def main_code(self) -> str:
        """The code without a region, and without the languages that are mixed in."""
        return re.split("[-+]", self.code)[0]


def with_mixed_in(language: Language | None) -> tuple[Language, ...]:
    return (language, *language.mixed_in) if language else ()


LATIN_CLUE = re.compile("[a-z]")
_DIGIT = re.compile(f"[0-9{VULGAR_FRACTIONS}]")
_NATIVE_DIGIT = regex.compile(r"[\d₀-₉--[0-9]]", regex.V1)
"""A digit other than 0 to 9. A superscript is a power or a footnote, and is not one.

>>> _NATIVE_DIGIT.findall("3 ३ ๓ CO₂ m²")
['३', '๓', '₂']
"""
_ROMAN_CLUE = re.compile(r"[IVXivx](?:(?<=[IVX])|(?<=\b.)(?:[ivx]|\b))")
"""A quick test for what may be a Roman numeral.

>>> [word for word in ("XIV", "xiv", "v", "six", "in") if _ROMAN_CLUE.search(word)]
['XIV', 'xiv', 'v']
"""
_HYPHENATED = rf"{START}\p{{L}}[\p{{L}}\p{{M}}']{{0,40}}+(?:-\p{{L}}[\p{{L}}\p{{M}}']{{0,40}}+){{1,9}}"


def pipeline_for(language: Language) -> Pipeline:
    """Builds the pipeline of a language. A step for which the language has no data is left out.

    >>> pipeline_for(Language("xx", symbols={"&": "and"})).text("Salt & Pepper!")
    'salt and pepper'
    """
    return Pipeline(
        (*filter(None, step_places(language)), *language.latin_readers),
        unspaced=language.unspaced,
        word_cache=_word_cache_for(language),
        pair_steps=tuple(_pair_steps(language)),
    )


def step_places(language: Language) -> tuple[AnyStep | None, ...]:
    """Returns the steps that languages have in common, with None in the place of each that this one lacks."""
    return (
        *UNICODE_STEPS,
        REMOVE_MACHINE_TOKENS,
        Step("unify_digits", unify_digits),
        _step("unify_script", language.unify_script),
        nonspeech.REMOVE_TAGS,
        _reader("read_addresses", address_rules(language.address_words, language.numbers), ADDRESS_CLUE.search),
        nonspeech.filler_remover(language.fillers) if language.fillers else None,
        number_reader(language.numbers) if language.numbers else None,
        _reader("read_roman_numerals", _roman_rules(language), _ROMAN_CLUE.search),
        _symbol_reader(language),
        # Users' signatures hold this step's name, so it stays although the rules are not all for titles.
        _reader("read_titles", language.cased_rules, bool),
        _reader("read_acronyms", acronym_rules(language), LETTER_RUN_CLUE.search),
        _reader("read_hyphens", hyphen_rules(language), lambda text: "-" in text),
        _abbreviation_reader(language),
        _reader("read_capitals", [] if language.unspaced else [CAPITALS], may_have_acronym),
        Step("lowercase", language.lowercase),
        _step("fold_letters", language.fold_letters),
        REMOVE_PUNCTUATION,
        _step("split_elisions", language.split_elisions),
        _step("unify_spelling", language.unify_spelling),
        _phrase_reader("read_contractions", language.contractions),
        _phrase_reader("read_spelling_variants", language.spelling_variants),
    )


def _pair_steps(language: Language) -> Iterator[PairStep]:
    if language.unmarked_letters:
        is_same = partial(leaves_marks_out, language.unmarked_letters)
        yield PairStep("match_unmarked_letters", partial(same_word_edits, is_same))
    if language.is_foreign:
        is_same_name = partial(is_name_without_accents, language.is_foreign)
        is_needed = partial(_is_in_either, language.is_foreign)
        yield PairStep("match_foreign_names", partial(same_word_edits, is_same_name), is_needed)
    if language.optional_spaces:
        yield PairStep("unify_spacing", partial(respacings, language.optional_spaces))
    yield from language.pair_steps
    if grammars := [each.numbers for each in with_mixed_in(language) if each.numbers]:
        yield keep_numbers_apart(grammars, language.unspaced)


def _is_in_either(search: Callable[[str], object], reference: str, prediction: str) -> object:
    return (not reference.isascii() and search(reference)) or (not prediction.isascii() and search(prediction))


def _symbol_reader(language: Language) -> Reader:
    signs = language.numbers or Numbers(unspoken)
    rules = symbol_rules(language.symbols, signs.minus, signs.plus)
    return Reader("read_symbols", partial(find_symbols, language.symbols, rules))


def acronym_rules(language: Language) -> list[Rule]:
    """Returns the rule for runs of single letters, unless the language is written without spaces."""
    if language.unspaced:
        return []
    return [letter_run_rule(language.one_letter_words, language.function_words)]


def hyphen_rules(language: Language) -> list[Rule]:
    """Returns the rule for hyphenated words, unless the language is written without spaces."""
    if language.unspaced:
        return []
    return [Rule(_HYPHENATED, partial(_read_hyphenated, language.hyphen_counts), example="mother-in-law")]


def _abbreviation_reader(language: Language) -> Reader | None:
    table = language.abbreviations
    return Reader("read_abbreviations", abbreviation_finder(table, language.lowercase)) if table else None


def number_reader(numbers: Numbers) -> Reader:
    return Reader("read_numbers", partial(find_numbers, numbers, number_rules(numbers)))


def _roman_rules(language: Language) -> Sequence[Rule]:
    function_words = language.function_words | language.further_function_words
    return roman_rules(language.numbers, function_words) if language.numbers else ()


def _word_cache_for(language: Language) -> WordCache | None:
    if language.unspaced:  # Such a text does not mark its words.
        return None
    languages = with_mixed_in(language)
    word_cache = WordCache(
        language.lowercase,
        _any_of([_first_steps_test(each) for each in languages]),
        _any_of([_last_steps_test(each) for each in languages]),
        " ".join(each.numbers.roman_neighbours.lower() for each in languages if each.numbers),
    )
    for rule in language.cased_rules:
        if not rule.example or word_cache.cleaned(rule.example) is not None:
            raise ValueError(
                f"In {language.code!r}, the word cache would skip the rule {rule.pattern!r}. "
                "Give it an example, and a clue that matches within one word of that."
            )
    return word_cache


def _any_of(tests: list[Callable[..., object]]) -> Callable[..., object]:
    return tests[0] if len(tests) == 1 else lambda *word: any(test(*word) for test in tests)


def _first_steps_test(language: Language) -> Callable[[str, str, str], object]:
    """Builds the test of whether a step before `remove_punctuation` may do more to a word than lower its case.

    The step may act on it alone or with its neighbours.
    The test takes the word as written, the same without the punctuation around it, and that in lower case.
    """
    numbers = language.numbers
    unify_script, fold_letters = language.unify_script, language.fold_letters
    acronym_letters = set(ascii_lowercase) - set(language.one_letter_words or "")
    abbreviated = last_words(language.abbreviations)
    # `re` starts a match four times as fast as `regex`, which only the few words in I, V or X need.
    is_filler = re.compile(rf"(?:{'|'.join(language.fillers) or NEVER})\b", re.I).match
    has_symbol = re.compile("|".join(map(re.escape, language.symbols)) or NEVER).search
    suffix = numbers.ordinal_suffix if numbers else ""
    is_numeral = regex.compile(rf"(?:[IVXivx]{{2,}}|[VXvx]|[IVXivx]+(?i:{suffix or NEVER}))\b", regex.V1).match
    has_cased_clue = regex.compile("|".join(f"(?:{rule.clue})" for rule in language.cased_rules), regex.V1).search

    def is_folded(word: str) -> bool:
        return fold_letters is not None and fold_letters(word) != word

    def any_part_needs_rule(word: str, letters: str) -> bool:
        return any(needs_rule(word, part, language.lowercase(part)) for part in letters.split("'") if len(part) > 1)

    def needs_rule(word: str, letters: str, lowered: str) -> object:
        return (
            letters.lower() in acronym_letters
            or is_filler(letters)
            or lowered in abbreviated
            or has_symbol(word)
            or (numbers and letters[:1] in "IVXivx" and is_numeral(letters))
            or ("'" in letters and any_part_needs_rule(word, letters))
            or (language.cased_rules and has_cased_clue(f" {word} "))
            or (unify_script and unify_script(word) != word)
            or (fold_letters and is_folded(language.lowercase(word)))
        )

    return needs_rule


def _last_steps_test(language: Language) -> Callable[[str], bool]:
    """Builds the test of whether a step after `remove_punctuation` may act on a lower-case word."""
    phrases = *language.contractions, *language.spelling_variants
    # Any word of a phrase would do. The longest is likely to be the rarest.
    telling_words = {max(phrase.split(), key=len) for phrase in phrases}
    # `str` returns a text unchanged, and so stands in for a step that the language lacks.
    split_elisions = language.split_elisions or str
    unify_spelling = language.unify_spelling or str
    return lambda word: (
        word in telling_words
        or split_elisions(word) != word
        or unify_spelling(word) != word
        or bool(language.latin_readers and LATIN_CLUE.search(word))
    )


def _step(name: str, apply: Callable[[str], str] | None) -> Step | None:
    return Step(name, apply) if apply else None


def _phrase_reader(name: str, table: Mapping[str, str]) -> Reader | None:
    return Reader(name, Phrases(table).find) if table else None


def _reader(name: str, rules: Sequence[Rule], worth_trying: Callable[[str], object]) -> Reader | None:
    """Builds a step that applies `rules` to the texts that pass the quick test `worth_trying`."""

    def find(text: str) -> Sequence[Found]:
        return find_by_rules(rules, text) if worth_trying(text) else ()

    return Reader(name, find) if rules else None


def find_numbers(numbers: Numbers, rules: Sequence[Rule], text: str) -> Sequence[Found]:
    """Returns the forms with digits that `rules`, a language's `number_rules`, read."""
    if not _DIGIT.search(text):
        return ()
    return with_affixes(numbers, join_ranges(numbers, find_by_rules(rules, text), text), text)


def _read_hyphenated(hyphen_counts: str, match: Match) -> list[str]:
    """A hyphen may be written as a space or as nothing. A form matches however it is spaced, so one reading does."""
    return [] if re.fullmatch(hyphen_counts, match[0], re.IGNORECASE) else [match[0]]


def unify_digits(text: str) -> str:
    if text.isascii():
        return text
    return str(_NATIVE_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], digit[0])), text))
