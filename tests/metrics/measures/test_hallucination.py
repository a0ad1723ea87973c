import pytest

import asrscore

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
REFERENCE = "a b c d e f g h"


def compute(references, predictions, **options):
    return asrscore.load("hallucination").compute(references=references, predictions=predictions, **options)


@pytest.mark.parametrize(
    ("prediction", "options", "invented", "omitted"),
    [
        ("a x c d y f h", {}, 0, 0),
        ("a x y d e f g h", {}, 0, 0),
        ("a x y d e f g h", {"min_run": 2}, 1, 0),
        ("a x y z d e f g h", {}, 1, 0),
        ("x y z a b c d e f g h thanks for watching it", {}, 2, 0),
        ("a e f g h", {}, 0, 1),
        ("", {}, 0, 1),
        # One substitution among four deletions, wherever the aligner puts it.
        ("a x g h", {}, 0, 1),
        ("x y z", {}, 1, 1),
    ],
)
def test_runs_per_reference_word(prediction, options, invented, omitted):
    result = compute([REFERENCE], [prediction], **options)
    assert (result["hallucination_rate"], result["omission_rate"]) == (invented / 8, omitted / 8)


@pytest.mark.parametrize(
    ("reference", "prediction", "loops"),
    [
        ("thank you", "thank you " * 9, [("thank you", 9)]),
        ("a b", "a b " + "so " * 12, [("so", 12)]),
        ("a", "a " + "x y x z " * 3, [("x y x z", 3)]),
        ("no no no no no way", "no no no no no p q r s", []),
        ("the end", "the the the end", []),
        ("a b c d", "a b c d a b c d", []),
    ],
)
def test_loops(reference, prediction, loops):
    result = compute([reference], [prediction], report=True)
    assert [(line["phrase"], line["copies"]) for line in result["tables"][3]["lines"]] == loops
    assert result["loop_rate"] == len(loops)


def test_text_over_silence_comes_with_its_row():
    result = compute(["hello", "", "[music]", ""], ["hello", "", "Bye.", "[silence]"], normalizer="en", report=True)
    assert (result["silence_hallucination_rate"], result["hallucination_rate"]) == (1 / 3, 0)
    assert result["tables"][2]["lines"] == [{"row": 2, "words": 1, "prediction": "bye"}]


def test_rates_per_hour():
    assert "hallucinations_per_hour" not in compute([REFERENCE], ["x y z"])
    result = compute([REFERENCE, REFERENCE], [REFERENCE, "x y z"], durations=[600, "1200"])
    assert result["hallucinations_per_hour"] == result["omissions_per_hour"] == 2
    module = asrscore.load("hallucination")
    module.add(reference=REFERENCE, prediction=REFERENCE, durations=600)
    module.add_batch(references=[REFERENCE], predictions=["x y z"], durations=[1200])
    assert module.compute() == result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_run": 1}, "at least 2"),
        ({"min_run": 2.5}, "whole number"),
        ({"durations": [float("nan")]}, "row 0"),
        ({"durations": [-1]}, "row 0"),
        ({"durations": [1, 2]}, "2 values for 1 rows"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(asrscore.InputError, match=message):
        compute(["a"], ["a"], **options)


@pytest.mark.parametrize(
    ("normalizer", "reference", "prediction", "invented"),
    [
        ("en", "a contrivance whereby", "a con drive ins where by", 0),
        ("en", "so demure", "so to me or", 0),
        ("en", "so demure", "so thanks for watching", 1),
        ("en", "so", "so thanks for watching", 1),
        (
            "en",
            "he hoped there would be stew for dinner tonight",
            "please subscribe to our channel and hit the bell",
            1,
        ),
        ("fr", "densément boisé", "dense et bamboisé", 0),
        ("ru", "хьюн ушел в отставку", "хью нашел восставку", 0),
        ("ru", "хьюн ушел в отставку", "субтитры сделал кто то", 1),
        ("zh", "沉积物", "春季雾", 0),
        ("zh", "沉积物", "请不吝点赞订阅转发打赏支持明镜", 1),
    ],
)
def test_misheard_is_not_invented(normalizer, reference, prediction, invented):
    result = compute([reference], [prediction], normalizer=normalizer, report=True)
    lines = {table["title"]: len(table["lines"]) for table in result["tables"]}
    assert (result["hallucinations"], result["inventions"]) == (1, invented)
    assert (lines["Invented runs"], lines["Misheard runs"]) == (invented, 1 - invented)
    assert result["invention_rate"] == invented * result["hallucination_rate"]
    assert result["invented_words"] == invented * result["hallucinated_words"]
