"""What a language's normalizer reads, found by asking the language itself."""

from collections.abc import Callable

from asrscore.normalizers import cleaning
from asrscore.normalizers.language import Language, pipeline_for
from asrscore.normalizers.numbers.grammar import Date, Numbers, unspoken
from asrscore.normalizers.readings import first


def coverage(language: Language) -> dict[str, bool]:
    """
    >>> from asrscore.normalizers.tags import find_language
    >>> [name for name, is_covered in coverage(find_language("en")).items() if not is_covered]
    ['letters']
    """
    has_own_letters = language.fold_letters or language.unify_script or language.lowercase is not cleaning.lowercase
    return {
        **_number_coverage(language.numbers or Numbers(unspoken), pipeline_for(language).text),
        "abbreviations": bool(language.abbreviations or language.cased_rules),
        "fillers": bool(language.fillers),
        "letters": bool(has_own_letters or language.unmarked_letters),
    }


def _number_coverage(numbers: Numbers, normalize: Callable[[str], str]) -> dict[str, bool]:
    return {
        "cardinals": bool(first(numbers.cardinal(25))),
        "decimals": bool(numbers.point or first(numbers.decimal(2, "7"))),
        "percent": "%" in numbers.units,
        "money": "$" not in normalize("$5"),
        "units": "km" in numbers.units,
        "ordinals": bool(first(numbers.ordinal(3))),
        "dates": bool(first(numbers.date(Date(14, 3, 2024, None)))),
        "times": bool(first(numbers.clock(10, 30))),
    }
