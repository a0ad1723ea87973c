"""The keys of a language file. All are optional.

Wherever a str lists words, "|" separates alternatives, best first. A key of `units`, `currencies` or `scales` may list
several symbols in the same way, and an empty value takes a default away. Patterns are for the `regex` package.
"""

from typing import Literal

from msgspec import Struct, field

from asrscore.normalizers.language import SeverityWords

# From a condition, such as "minute 1-29" or "any", to a template. See `templates.py`.
Templates = dict[str, str]
# From a pattern to its replacement, in the order in which they apply.
Substitutions = dict[str, str]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file."""


class Apostrophe(Table, frozen=True):
    """For a language in which the apostrophe is a letter. At the edges of a quotation it is still punctuation."""

    # The character that stands for all its look-alikes.
    letter: Literal["ʼ", "ʻ"] = "ʼ"
    # Patterns for the letters after which it may end a word, and before which it may begin one.
    after: str = ""
    before: str = ""


class Letters(Table, frozen=True):
    # Applied to the text as written, before numbers are read. Only for what the number rules must see.
    script: Substitutions = {}
    # The capitals that the language lowers in its own way.
    lowercase: dict[str, str] = {}
    # Ways to write one letter. Applied to the text in lower case and with its punctuation, so `^` and `$` are not the
    # ends of a word here. Each must act within one word. Fold only encodings, look-alikes and marks that writers
    # usually leave out.
    folds: Substitutions = {}
    apostrophe: Apostrophe | None = None
    # Ways to spell one word. Applied to each word without its punctuation. `strict` leaves them out. Try a new one
    # on a word list first, to see which words it merges.
    spellings: Substitutions = {}
    # From a whole word to its spelling. Applied after `spellings`.
    words: dict[str, str] = {}
    # The language's own marked letters. If given, a name with any other may be written without its accents.
    marked: str | None = None
    # A plain letter, and the marked ones that it may stand for. Two differently marked ones stay apart.
    unmarked: dict[str, str] = {}
    # The vowel or stress marks that the rules above take off. They still count where both sides wrote different ones.
    optional_marks: Literal["arabic", "hebrew", "stress"] | None = None


class Spacing(Table, frozen=True):
    """The spaces that are optional. With `compounds`, `free` does not apply. Keep the patterns to closed lists."""

    # Two words of three or more letters, neither a function word, are the word that they make.
    compounds: bool = False
    # Every space is optional.
    free: bool = False
    # A pattern for a number in one word, whose parts could be two numbers.
    numeral: str = "(?!)"
    # Patterns for what is written either joined to its word or apart.
    prefixes: str = ""
    suffixes: str = ""
    # Patterns for two words, with a space between them, that are also written as one.
    joins: list[str] = []
    # A pattern for the words that are other words than their parts: "tenants".
    indivisible: str = "(?!)"


class NumberWords(Table, frozen=True):
    """Each key is the field of that name in `numbers/grammar.py`, which describes it."""

    decimal_mark: Literal[".", ","] = "."
    point: str = ""
    minus: str = "−"
    plus: str = "+"
    to: str = ""
    article: str = ""
    digit_words: dict[str, str] = {}
    repeats: tuple[str, ...] = ()
    code_words: str = ""
    counted_nouns: str = ""
    between: tuple[str, str] | None = None
    ordinal_suffix: str = ""
    ordinal_suffix_example: str = ""
    fraction_joiner: str = ""
    fraction_of: str = ""
    and_a_half: str = ""
    per: str = ""
    cents_joiner: str = ""
    scale_joiner: str = ""
    roman_neighbours: str = ""
    roman_comes_first: bool = True
    roman_lookalikes: dict[str, str] = {}
    dotted_ordinals: bool = False
    percent_first: bool = False
    minus_follows: bool = False
    prefixes: str = ""
    suffix_joiner: str = ""


class Time(Table, frozen=True):
    # Slots: hour, hour12, next, next12 (the coming hour), minute, to (60 - minute) and half (its distance from 30).
    readings: Templates = {}
    # A pattern for what stands between hours and minutes.
    mark: str = ":"
    # Patterns for the words after which, and before which, a full stop does too: "kl. 10.30", "10.30 uur".
    dotted_after: str = ""
    dotted_before: str = ""
    # A pattern for what follows the time and is part of its readings, with any space.
    suffix: str = ""


class Dates(Table, frozen=True):
    # The ways to write each month. The first is its name in a date.
    months: list[str] = []
    # Slots: day, month and year. A condition may also test month_first, which is 1, 0, or none in a date of digits.
    readings: Templates = {}
    # Whether `readings` also serve a date that names its month. If not, the month stays as written, and only the day
    # is read.
    rewords: bool = False
    orders: list[Literal["dmy", "mdy", "ymd"]] = field(default_factory=lambda: ["dmy"])
    # A pattern for what stands between the parts of a date with a named month.
    joiner: str = r",?\s"


class Description(Table, frozen=True):
    """A whole file. The keys without a comment are the fields of those names in `language.py`."""

    # The language whose file this one adds to.
    like: str = ""
    # The CLDR locale that gives the defaults, if it is not the language's code. With "", there are none.
    cldr: str = ""
    version: int = 1
    unspaced: bool = False
    prefers_cer: bool = False
    # Each must match within one word, like the rules of `letters`, because the word cache tries them on single words.
    fillers: list[str] = []
    # With spaces between them.
    function_words: str = ""
    further_function_words: str = ""
    endings: list[str] = []
    one_letter_words: str | None = None
    hyphen_counts: str = "(?!)"
    letters: Letters = Letters()
    spacing: Spacing = Spacing()
    severity: SeverityWords = SeverityWords()

    symbols: dict[str, str] = {}
    # Templates without slots.
    address_words: dict[str, str] = {}
    abbreviations: dict[str, str] = {}
    # Those that only their full stops tell from words, and those that are one only before or after digits.
    dotted_abbreviations: dict[str, str] = {}
    before_number: dict[str, str] = {}
    after_number: dict[str, str] = {}
    contractions: dict[str, str] = {}
    spelling_variants: dict[str, str] = {}
    # Groups of phrases that each read as any of the others.
    equivalents: list[str] = []

    # Rule sets that spell whole numbers, and changes to their readings, by name. See `rule_sets.py`.
    spell: dict[str, dict[str, str | list[str] | bool]] = {}
    rewrite: dict[str, Substitutions] = {}
    variants: dict[str, Substitutions] = {}
    numbers: NumberWords = NumberWords()
    scales: dict[str, str] = {}
    # Nouns, with "/" between their forms in the order one, two, few, many, other, zero of CLDR's categories for the
    # language. The last form serves the remaining categories. A "{}" marks where the number goes, if not first.
    units: dict[str, str] = {}
    # A noun, or the nouns for the currency and its hundredth.
    currencies: dict[str, str | tuple[str, str]] = {}
    # Slots: whole, digits (those after the mark, as a number) and places (how many they are).
    decimal: Templates = {}
    # Slots: numerator and denominator.
    fraction: Templates = {}
    time: Time = Time()
    date: Dates = Dates()
    # From an example to a pattern and its template. "{n}" in the pattern is a whole number. Named groups are slots.
    patterns: dict[str, tuple[str, str]] = {}
