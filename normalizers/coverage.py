"""What a language's normalizer reads, found by asking the language itself."""

from asrscore.normalizers import cleaning
from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.grammar import Date, Numbers
from asrscore.normalizers.readings import first

# A sample of each length of word, so that a rule set with only the first few numbers does not count.
_SAMPLES = (3, 25)


def coverage(language: Language) -> dict[str, bool]:
    """
    >>> from asrscore.normalizers.tags import find_language
    >>> [name for name, is_covered in coverage(find_language("en")).items() if not is_covered]
    ['letters']
    """
    has_own_letters = language.fold_letters or language.unify_script or language.lowercase is not cleaning.lowercase
    return {
        **_number_coverage(language.numbers or Numbers(lambda _: ())),
        "abbreviations": bool(language.abbreviations or language.cased_rules),
        "fillers": bool(language.fillers),
        "letters": bool(has_own_letters or language.unmarked_letters),
    }


def _number_coverage(numbers: Numbers) -> dict[str, bool]:
    return {
        "cardinals": all(first(numbers.cardinal(number)) for number in _SAMPLES),
        "decimals": bool(numbers.point or first(numbers.decimal(2, "7"))),
        "percent": "%" in numbers.units,
        "money": bool(numbers.currencies),
        "units": "km" in numbers.units,
        "ordinals": all(first(numbers.ordinal(number)) for number in _SAMPLES),
        "dates": bool(first(numbers.date(Date(14, 3, 2024, None)))),
        "times": bool(first(numbers.clock(10, 30))),
    }
