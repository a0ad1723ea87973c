import pytest

import asrscore
from asrscore.metrics.measures.punctuation import NAMES, tokens

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def compute(reference, prediction, **options):
    return asrscore.load("punctuation").compute(references=[reference], predictions=[prediction], **options)


@pytest.mark.parametrize(
    ("language", "text", "marks"),
    [
        ("none", "It costs 3.5, or 1,000 at 10:30 on example.com.", ",."),
        ("none", "C'est l’heure, peut-être ? « Oui » !", ',?""!'),
        ("none", "The U.S. team left at 9 a.m. for the U.K.", "."),
        ("none", "Well... the students' wor- work - so-so -- is -5 or .5 (sic)", "…——(("),
        ("none", "hello,world.Again", ",."),
        ("none", "¿Qué? ¡Nada!", "¿?¡!"),
        ("none", "你好，世界、朋友。好吗？", ",、.?"),
        ("none", "نعم، لماذا؟ ठीक है।", ",?."),
        ("en", "Dr. Smith (laughs) met Mr. Lee. He left.", ".."),
        ("fr", "M. Roux a 21 ans. Il part.", ".."),
        ("de", "Am 3. Oktober kam er.", "."),
    ],
)
def test_what_is_a_mark(language, text, marks):
    result = compute(text, "", normalizer=language, report=True)
    assert {line["mark"]: line["in references"] for line in result["tables"][0]["lines"]} == {
        mark: marks.count(mark) for mark in marks
    }


@pytest.mark.parametrize("character", ["-", "'", "'-'", "-.-", "a.-", "(", "（"])
def test_no_word_is_taken_for_a_mark(character):
    found = [token for token, _ in tokens(f"a {character} b", asrscore.Normalizer("none"))]
    assert all(token in NAMES or token.isalpha() for token in found)


def test_each_kind_of_error():
    # The comma is deleted, "!" is right, "." becomes "!", and "?" is inserted.
    result = compute("Yes, sir! We sail at dawn. Ready", "Yes sir! we sail at dawn! Ready?")
    assert result == {
        "punctuation_error_rate": 3 / 4,
        "case_error_rate": 1 / 7,
        "f1_exclamation_mark": 2 / 3,
        "f1_comma": 0,
        "f1_period": 0,
        "f1_question_mark": 0,
        "reference_marks": 3,
    }


@pytest.mark.parametrize(
    ("reference", "prediction", "options", "punctuation", "case"),
    [
        ("One, two.", "Won, too.", {}, 0, 0),
        ("a, b c d", "a b c, d", {}, 1, 0),
        ("Paris is big.", "paris was big.", {"normalizer": "en"}, 0, 1 / 2),
        ('He said "why?"', "He said why?", {}, 2 / 3, 0),
        ('He said "why"?', "He said why?", {}, 2 / 3, 0),
        ("« Oui », dit-il…", '"Oui", dit-il...', {}, 0, 0),
        ("Yes; no, maybe.", "Yes no maybe.", {"marks": ".,?"}, 1 / 2, 0),
        ("Straße", "Strasse", {}, 0, 0),
    ],
)
def test_worked_examples(reference, prediction, options, punctuation, case):
    result = compute(reference, prediction, **options)
    assert (result["punctuation_error_rate"], result["case_error_rate"]) == (punctuation, case)


@pytest.mark.parametrize(("prediction", "rate"), [("a b", 0), ("a, b.", 1)])
def test_references_without_punctuation(prediction, rate):
    with pytest.warns(asrscore.AsrscoreWarning, match="no punctuation"):
        assert compute("a b", prediction)["punctuation_error_rate"] == rate


@pytest.mark.parametrize("marks", ["", "x", 3])
def test_unknown_marks_are_refused(marks):
    with pytest.raises(asrscore.InputError, match="marks must be"):
        compute("a", "a", marks=marks)
