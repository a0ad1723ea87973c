"""Each language's table in cases/, and the public pairs."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import mean

import pytest

import asrscore
from asrscore.normalizers.loading.files import described_codes
from support import json_lines, shared

TABLES = sorted((Path(__file__).parent / "cases").glob("*.txt"))
CASES = [
    (table.stem, *re.fullmatch(r"(.*) ([=≠→]) (.*)", line).groups())
    for table in TABLES
    for line in table.read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("# ")
]
IN_PUBLIC_PAIRS = "ar de en es fr ha he hi hu hy it ja ko mr pt ru rw sv sw th tr vi wo yo zh".split()  # noqa: SIM905
# The equal pairs that are known not to match. In the other languages all do.
UNMATCHED = {"en": 2, "es": 4, "hi": 1, "ja": 1, "ko": 2, "pt": 1, "ru": 4, "vi": 3, "zh": 4, "hu": 4, "sv": 1}


def errors_both_ways(language, a, b):
    scores = asrscore.score(references=[a, b], predictions=[b, a], normalizer=language)
    return scores.row_counts("characters")[:, 1:].sum(axis=1).tolist()


@pytest.mark.parametrize(("language", "a", "relation", "b"), CASES)
def test_case(language, a, relation, b):
    if relation == "→":
        assert asrscore.normalize(a, language) == b
    elif relation == "=":
        assert errors_both_ways(language, a, b) == [0, 0]
    else:
        assert min(errors_both_ways(language, a, b)) > 0


def test_every_language_file_has_a_table():
    assert set(described_codes()) <= {table.stem for table in TABLES}


@pytest.fixture(scope="module")
def public_pairs():
    return json_lines(shared("data/normalization/pairs.jsonl"))


@pytest.mark.parametrize("language", IN_PUBLIC_PAIRS)
def test_equal_public_pairs_match(public_pairs, language):
    equal = [row for row in public_pairs if row["language"] == language and row["equal"]]
    unmatched = [row for row in equal if errors_both_ways(language, row["a"], row["b"]) != [0, 0]]
    assert equal
    assert len(unmatched) <= UNMATCHED.get(language, 0), unmatched


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
def test_different_public_pairs_stay_apart(public_pairs):
    different = [row for row in public_pairs if not row["equal"]]
    assert [row for row in different if 0 in errors_both_ways(row["language"], row["a"], row["b"])] == []


def test_whole_sentences():
    def holds(row):
        reference, prediction = asrscore.Normalizer(row["language"]).pair(
            reference=row["reference"], prediction=row["prediction"]
        )
        return (reference == prediction) == row["equal"]

    assert [row for row in json_lines(shared("cases/sentences.jsonl")) if not holds(row)] == []


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
def test_sentences_in_other_languages():
    def holds(row):
        errors = errors_both_ways(row["language"], row["reference"], row["prediction"])
        return errors == [0, 0] if row["equal"] else min(errors) > 0

    assert [row for row in json_lines(shared("cases/languages.jsonl")) if not holds(row)] == []


def test_pairs_from_real_use():
    def holds(row):
        normalizer = asrscore.Normalizer(row["language"], add=row.get("add", ()))
        errors = errors_both_ways(normalizer, row["reference"], row["prediction"])
        return errors == [0, 0] if row["equal"] else min(errors) > 0

    assert [row for row in json_lines(shared("cases/real-use.jsonl")) if not holds(row)] == []


def test_numbers_as_uninum_spells_them():
    matches = defaultdict(list)
    for line in shared("data/normalization/uninum.tsv").read_text(encoding="utf-8").splitlines():
        language, digits, words = line.split("\t")
        matches[language].append(errors_both_ways(language, digits, words) == [0, 0])
    # Its Belarusian mixes cases within a number, and has Russian letters.
    assert {language for language, matched in matches.items() if mean(matched) < 0.85} == {"be"}
