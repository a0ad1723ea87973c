"""The languages that get their numbers from the libraries alone, and the grammars whose numbers could run together."""

import pytest
from num2words import CONVERTER_CLASSES

from asrscore import Normalizer, normalize
from asrscore.normalizers.description.files import described_codes
from asrscore.normalizers.general import general_numbers
from asrscore.normalizers.numbers.libraries import cldr_languages
from asrscore.normalizers.tags import find_language

# num2words calls Kazakh "kz".
GENERAL = sorted(
    {name.split("_")[0] for name in [*CONVERTER_CLASSES, *cldr_languages()]} - {*described_codes(), "kz"} | {"nb"}
)
ROUND = [count * 10**power for count in (1, 2, 3, 10, 11, 20, 21, 100, 101, 110) for power in (2, 3, 6, 9, 12)]
SPREAD = sorted({*range(131), 1101, 1110, *(number + rest for number in ROUND for rest in (0, 1, 10, 100))})


def same(language, a, b):
    reference, prediction = Normalizer(language).pair(reference=a, prediction=b)
    return reference.replace(" ", "") == prediction.replace(" ", "")


@pytest.mark.parametrize("language", [*GENERAL, "ha", "sw", "tr", "wo", "yo"])
def test_no_two_numbers_share_a_reading(language):
    numbers, meanings = find_language(language).numbers, {}
    for number in SPREAD:
        for words in (*numbers.cardinal(number), *numbers.year(number)):
            assert meanings.setdefault(words.replace(" ", ""), number) == number, words


@pytest.mark.parametrize("language", GENERAL)
def test_signs_marks_and_zeros_are_never_lost(language):
    mark = general_numbers(language).decimal_mark
    written = ["5", "-5", "+5", "5%", "57", "5 7", "0", "1010100", "9" * 15, "9" * 400]
    written += [text.replace(".", mark) for text in ("5.7", "5.07", "0.5", "-0.5")]
    spoken = [normalize(text, language) for text in written]
    assert len(set(spoken)) == len(written)
    assert not any(map(str.isdecimal, spoken[0]))


def test_most_languages_have_words_for_the_decimal_mark():
    assert [language for language in GENERAL if not general_numbers(language).point] == ["ce", "zu"]


@pytest.mark.parametrize(
    ("language", "written", "spoken"),
    [
        ("nl", "-3,05", "min drie komma nul vijf"),
        ("pl", "2,25", "dwa przecinek dwadzieścia pięć"),
        ("cs", "2,5", "dvě celé pět"),
        ("id", "-1,5", "minus satu koma lima"),
        ("fil", "3", "tatló"),
        ("nb", "7,5", "sju komma fem"),
        ("lt", "-7", "minus septyni"),
        ("lo", "-5", "ລົບຫ້າ"),
        ("sv", "1984", "nittonhundraåttiofyra"),
        ("sv", "1120", "tusen hundratjugo"),
        ("hy", "190", "հարյուր իննսուն"),
        ("az", "11000", "on bir min"),
        ("lt", "200000", "du šimtai tūkstančių"),
        ("sl", "3000", "tri tisoč"),
    ],
)
def test_right_readings_match(language, written, spoken):
    assert same(language, written, spoken)
    assert same(language, spoken, written)


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("az", "11000", "on min"),
        ("ff", "10001", "11000"),
        ("ga", "20000", "fiche"),
        ("lt", "100000", "100"),
        ("sl", "3000", "dva tisoč"),
        ("yue", "2000", "二"),
    ],
)
def test_a_fault_of_a_library_hides_no_error(language, a, b):
    assert not same(language, a, b)
    assert not same(language, b, a)
