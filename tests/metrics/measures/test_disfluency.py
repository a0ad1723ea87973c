from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.metrics.measures.disfluency import Disfluencies
from asrscore.metrics.results.scores import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def compute(reference, prediction, **options):
    return asrscore.load("disfluency").compute(references=[reference], predictions=[prediction], **options)


@pytest.mark.parametrize("normalizer", [None, "basic", "en"])
def test_disfluencies_are_counted_before_the_normalizer_removes_them(normalizer):
    assert compute("um we we left uh early", "we left late", normalizer=normalizer) == {
        "reference_disfluency_rate": 3 / 6,
        "prediction_disfluency_rate": 0,
        "fluent_wer": 1 / 3,
        "reference_fillers": 2,
        "reference_repetitions": 1,
        "reference_cut_offs": 0,
        "prediction_fillers": 0,
        "prediction_repetitions": 0,
        "prediction_cut_offs": 0,
    }


@pytest.mark.parametrize(
    ("language", "text", "rate"),
    [
        ("en", "Um, we, uh, We left.", 3 / 5),
        ("en", "it was it was it was late", 4 / 7),
        ("en", "a dec- decline, [laughter] the th- the end", 3 / 7),
        ("en", "I... I left", 1 / 3),
        ("en", "Thank you. Thank you.", 0),
        ("en", "uh-huh, she had had pre- and post-war ER visits in twenty twenty or 2020", 0),
        ("fr", "euh nous nous sommes le le- levés", 2 / 7),
        ("fr", "le le début", 1 / 3),
        ("de", "äh er kam um drei zum Ein- und Ausgang", 1 / 9),
        ("zh", "呃，谢谢这个这个", 3 / 7),
    ],
)
def test_what_is_disfluent(language, text, rate):
    assert compute("x", text, normalizer=language)["prediction_disfluency_rate"] == pytest.approx(rate)


def test_the_language_can_be_named_apart_from_the_normalizer():
    assert compute("euh oui", "oui", language="french")["reference_disfluency_rate"] == 1 / 2
    with pytest.raises(asrscore.InputError, match="Unknown language"):
        compute("a", "a", language="basic")
    with pytest.warns(asrscore.AsrscoreWarning, match="No fillers"):
        compute("a", "a", language="bm")


def test_sentence_marks_on_one_side_make_no_fluent_error():
    assert compute("Thank you. Thank you.", "thank you thank you", normalizer="en")["fluent_wer"] == 0


@pytest.mark.parametrize(
    ("reference", "prediction", "fluent", "disfluent"),
    [
        ("THE THE the cat", "the cat", 0, 0),
        ("THE THE the cat", "the the hat", 1 / 2, 1 / 2),
        ("to BOSTON UH to denver", "to boston uh to denver now", 1 / 3, 1),
        ("UM we left", "", 1, 0),
        ("IT WAS it was fine and so on " * 200, "it was fine and so off " * 200, 1 / 6, 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_marked_references(reference, prediction, fluent, disfluent):
    result = compute(reference, prediction, marked_by_capitals=True, normalizer="en")
    assert (result["fluent_error_rate"], result["disfluent_error_rate"]) == (fluent, disfluent)


@given(st.text("abAB", max_size=8), st.text("abc", max_size=8))
def test_marked_alignment_equals_a_plain_search(reference, prediction):
    @cache
    def best(words, predicted):
        """Cost, disfluent words kept, and fluent errors."""
        moves = [((3, 0, 1), words, predicted[1:])] if predicted else []
        if words:
            fluent = words[0].islower()
            moves.append(((3, 0, fluent), words[1:], predicted))
            if predicted:
                wrong = words[0].lower() != predicted[0]
                moves.append(((4 * wrong, not fluent, fluent and wrong), words[1:], predicted[1:]))
        totals = (tuple(map(sum, zip(step, best(*rest), strict=True))) for step, *rest in moves)
        return min(totals, default=(0, 0, 0))

    _, kept, errors = best(reference, prediction)
    scores = asrscore.score(references=" ".join(reference), predictions=" ".join(prediction), normalizer="none")
    ratios = Disfluencies(marked_by_capitals=True)(rows_of(scores)).ratios
    assert ratios["fluent_error_rate"].numerators.tolist() == [errors]
    assert ratios["disfluent_error_rate"].numerators.tolist() == [kept]
