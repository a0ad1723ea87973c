"""Warnings for scores that are probably not what the user wants."""

import pytest

import asrscore
from asrscore import AsrscoreWarning

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def score(rows, **options):
    return asrscore.score(references=[r for r, _ in rows], predictions=[p for _, p in rows], **options)


@pytest.mark.parametrize(
    ("pair", "options", "message"),
    [
        (("Hello, World!", "hello world"), {}, "case or punctuation"),
        (("it costs 21", "it costs twenty one"), {}, "only formatting"),
        (("", "thank you"), {}, "Every reference is empty"),
        (("今天很冷", "今天很热"), {}, "Use CER"),
        ((["close", "the", "door"], "close the door"), {}, "join them with spaces"),
    ],
)
def test_advice(pair, options, message):
    with pytest.warns(AsrscoreWarning, match=message):
        assert score([pair], **options).wer > 0


@pytest.mark.filterwarnings("error")
def test_no_advice_where_the_user_chose_or_the_errors_are_real():
    assert score([("Hello, World!", "hello world")], normalizer="none").wer == 1
    assert score([("Open the red gate.", "Opens a bed gate")]).wer == 1
    assert score([("今天很冷", "今天很热")], units="mixed").wer == 1 / 4
