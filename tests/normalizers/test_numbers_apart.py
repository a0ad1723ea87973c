"""In no language do two different numbers match."""

import random
from itertools import islice

import pytest

from asrscore import Normalizer, normalize
from asrscore.normalizers.loading.files import described_codes
from asrscore.normalizers.loading.lookup import find_language
from asrscore.normalizers.numbers.libraries import cldr_languages, num2words_languages

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

# num2words calls Kazakh "kz".
CODES = sorted(
    {name.split("_")[0] for name in [*num2words_languages(), *cldr_languages(), *described_codes()]} - {"kz"}
)
ROUND = [count * 10**power for count in (1, 2, 3, 10, 11, 20, 21, 100, 101, 110) for power in (2, 3, 6, 9, 12)]
DRAWN = [random.Random(seed).randrange(10 ** (3 + seed % 4)) for seed in range(60)]
SPREAD = sorted({*range(131), 1101, 1110, *DRAWN, *(number + rest for number in ROUND for rest in (0, 1, 10, 100))})


def same(code, a, b):
    reference, prediction = Normalizer(code).pair(reference=a, prediction=b)
    return reference.replace(" ", "") == prediction.replace(" ", "")


@pytest.mark.parametrize("code", CODES)
def test_different_numbers_share_no_reading(code):
    numbers, meanings = find_language(code).numbers, {}
    if numbers is None:
        assert normalize("25", code) == "25"
        return
    for number in SPREAD:
        for words in (*numbers.cardinal(number), *numbers.year(number)):
            assert meanings.setdefault(words.replace(" ", ""), number) == number, words
    ordinals = {}
    for number in range(1, 131):
        for words in numbers.ordinal(number):
            assert ordinals.setdefault(words.replace(" ", ""), number) == number, words


@pytest.mark.parametrize("code", CODES)
def test_signs_marks_and_zeros_are_never_lost(code):
    numbers = find_language(code).numbers
    mark = numbers.decimal_mark if numbers else "."
    written = ["5", "-5", "+5", "5%", "57", "0", "1010100", "9" * 15, "9" * 400]
    written += [text.replace(".", mark) for text in ("5.7", "5.07", "0.5", "-0.5")]
    assert len({normalize(text, code) for text in written}) == len(written)


@pytest.mark.parametrize("code", CODES)
def test_a_number_never_matches_its_neighbours_reading(code):
    numbers = find_language(code).numbers
    mark = numbers.decimal_mark if numbers else "."
    draw = random.Random(code)
    for form in ("{}", "{}%", "{} km", "${}", f"3{mark}{{}}", "9:{}", "{}.5.2020"):
        ours, theirs = (form.format(number) for number in draw.sample(range(11, 29), 2))
        assert not same(code, ours, theirs)
        assert not same(code, ours, normalize(theirs, code))
        assert not same(code, normalize(theirs, code), ours)


@pytest.mark.parametrize("code", [code for code in CODES if find_language(code).numbers] + ["ms+en", "wo+fr"])
def test_two_spoken_numbers_before_a_noun_are_never_one_written_number(code):
    language = find_language(code)
    draw = random.Random(code)
    pairs = [(number, number + 1) for number in range(1, 9)] + [(3, 5), (5, 10), (10, 15), (15, 20), (20, 30)]
    pairs += [(draw.randrange(1, 10), draw.randrange(1, 10)) for _ in range(4)]
    noun = language.numbers.units.get("km", "zorp").split("|")[0].split("/")[-1].replace("{}", "").strip()
    space = "" if language.unspaced else " "
    for one, other in pairs:
        speakers = draw.choice([each.numbers for each in (language, *language.mixed_in)])
        words = [
            draw.choice(list(islice(speakers.cardinal(number), 2 if number < 10 else 1))) for number in (one, other)
        ]
        written = f"{one}{other}{space}{noun}"
        for gap in (space, ", "):
            spoken = f"{gap.join(words)}{space}{noun}"
            assert not same(code, spoken, written), (spoken, written)
            assert not same(code, written, spoken), (spoken, written)


@pytest.mark.parametrize("code", [code for code in CODES if find_language(code).numbers] + ["ms+en", "wo+fr"])
@pytest.mark.parametrize(("apart", "joined"), [("20, 30", "2030"), ("19, 90", "1990"), ("12, 34", "1234")])
def test_two_written_numbers_with_a_comma_between_are_never_one(code, apart, joined):
    assert not same(code, apart, joined)
    assert not same(code, joined, apart)
