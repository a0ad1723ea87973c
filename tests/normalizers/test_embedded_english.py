"""English words in the text of a language that has another script."""

import subprocess
import sys

import pytest

import asrscore


def errors_both_ways(language, a, b):
    scores = asrscore.score(references=[a, b], predictions=[b, a], normalizer=language)
    return scores.row_counts("characters")[:, 1:].sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("zh", "她回答We're ready就走了", "她回答 we are ready 就走了"),
        ("zh", "我的favourite是这个", "我的favorite是这个"),
        ("zh", "这样OK吗", "这样okay吗"),
        ("ja", "彼はI can’t goと言った", "彼はI cannot goと言った"),
        ("ja", "新しいtheatreです", "新しいtheaterです"),
        ("ko", "이 flavour가 좋아요", "이 flavor가 좋아요"),
        ("ko", "그냥 OK라고 했어요", "그냥 okay라고 했어요"),
        ("th", "ไปที่centreนะ", "ไปที่centerนะ"),
        ("th", "เขาบอกว่าit's fine", "เขาบอกว่า it is fine"),
        ("hi", "मैंने कहा I'm sorry", "मैंने कहा I am sorry"),
        ("hi", "हमने organise किया", "हमने organize किया"),
    ],
)
def test_english_rules_apply(language, a, b):
    assert errors_both_ways(language, a, b) == [0, 0]


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("zh", "她说I can't go", "她说I can go"),
        ("zh", "她说we're ready", "她说were ready"),
        ("zh", "这是ST段", "这是street段"),
        ("ja", "このbookです", "このbookayです"),
        ("ko", "이 four가", "이 for가"),
        ("hi", "उसने कहा he'll go", "उसने कहा he would go"),
    ],
)
def test_other_words_are_errors(language, a, b):
    assert min(errors_both_ways(language, a, b)) > 0


def test_strict_keeps_spellings():
    assert asrscore.Normalizer("zh", strict=True)("我的favourite") == "我的favourite"


def test_a_particle_stays_on_its_word():
    assert asrscore.normalize("email을 보내요", "ko") == "email을 보내요"


def test_english_is_not_loaded_for_a_text_without_latin_letters():
    code = (
        "import sys, asrscore; asrscore.normalize('你好', 'zh');"
        "assert 'asrscore.normalizers.languages.en' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
