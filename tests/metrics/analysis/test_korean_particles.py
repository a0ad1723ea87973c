"""A Korean term is found with the particles and the copula that are joined to it."""

import pytest

import asrscore


def is_changed(term, reference, prediction):
    scores = asrscore.score(references=[reference], predictions=[prediction], normalizer="ko")
    return any(error.critical == "term" for error in scores.errors(critical_words=[term]))


@pytest.mark.parametrize(
    ("term", "word"),
    [
        ("아스피린", "아스피린을"),
        ("아스피린", "아스피린이었습니다"),
        ("아스피린", "아스피린이라고"),
        ("아스피린", "아스피린하고요"),
        ("서울", "서울에서는"),
        ("서울", "서울에서부터입니다"),
        ("환자", "환자들에게도"),
        ("감기", "감기예요"),
        ("감기", "감기라고"),
    ],
)
def test_a_term_is_found_with_its_particles(term, word):
    assert is_changed(term, word, "바나나")
    assert not is_changed(term, word, term)


@pytest.mark.parametrize(("term", "word"), [("서울", "서울대"), ("간", "간호사"), ("간", "간다"), ("약", "약속을")])
def test_a_longer_word_is_not_the_term(term, word):
    assert not is_changed(term, word, "바나나")
