"""A listed phrase is found however its letters fold."""

import pytest

from asrscore.normalizers.steps.custom import equivalents_reader, replacement_step

SPELLINGS = [
    ("İzmir", "İZMİR", "izmir"),
    ("և", "ԵՒ"),
    ("straße", "STRASSE", "STRAẞE"),
    ("oﬃce", "oﬀice", "ofﬁce", "Office"),
    ("\u017fo", "So"),
    ("οδός", "ΟΔΌΣ"),
    ("Schloßstraße", "Schlossstrasse"),
    ("ǰa",),
    ("ΐ",),
]


@pytest.mark.parametrize("spellings", SPELLINGS)
def test_each_spelling_finds_the_others(spellings):
    for listed in spellings:
        for written in spellings:
            assert replacement_step({listed: "x", "other": "y"}).apply(f"a {written} b") == "a x b"
            assert equivalents_reader([[listed, "x"]]).find(written)[0].readings == [listed, "x"]


def test_the_dotless_i_is_another_letter_with_the_same_capital():
    assert replacement_step({"s\u0131r": "x"}).apply("SIR s\u0131r sir") == "x x sir"
