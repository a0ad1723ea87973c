"""Spelling variants in the scripts that do not mark their words."""

import pytest

import asrscore
from asrscore.normalizers.languages.zh_script import simplify
from asrscore.normalizers.loading.files import built_in_tables


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [("yue", "噉樣", "咁樣"), ("yue", "食咗飯", "食左飯"), ("zh", "帐号", "账号"), ("th", "เว็บ", "เวบ")],
)
def test_strict_keeps_variants(language, a, b):
    reference, prediction = asrscore.Normalizer(language, strict=True).pair(reference=a, prediction=b)
    assert reference != prediction


def test_a_wrong_neighbour_costs_only_itself():
    assert asrscore.score(references="睇吓先", predictions="體吓先", normalizer="yue").cer == pytest.approx(1 / 3)


def test_chinese_variants_are_listed_as_the_conversion_leaves_them():
    tables = built_in_tables("yue")
    listed = [*tables["spelling_variants"], *tables["spelling_variants"].values(), *tables["equivalents"]]
    assert [words for words in listed if simplify(words) != words] == []
