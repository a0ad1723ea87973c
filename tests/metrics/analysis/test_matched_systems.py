"""How `asrscore.compare` lines up the rows of several systems, and which results it refuses."""

import pytest

import asrscore
from asrscore.metrics.results.scores import Scores, rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def test_rows_are_matched_by_id():
    a = asrscore.score(references=["a", "b c"], predictions=["a", "b"], ids=[1, 2])
    b = asrscore.score(references=["b c", "a"], predictions=["b", "a"], ids=[2, 1])
    assert asrscore.compare({"a": a, "b": b}).pairs[0].p_value == 1


def test_systems_may_match_different_alternatives():
    a, b = (asrscore.score(references=[["yes", "yeah"]], predictions=[text]) for text in ("yes", "yeah"))
    assert asrscore.compare({"a": a, "b": b}).pairs[0].difference == 0


@pytest.mark.parametrize("keep", [lambda scores: scores, lambda scores: Scores(rows_of(scores).without_texts())])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"references": ["a", "c"]}, "references differ in 1 of 2 rows, first at row 1"),
        ({"references": ["a"], "predictions": ["a"], "metadata": None}, "2 rows against 1"),
        ({"normalizer": "basic"}, "norm is none against basic"),
        ({"metadata": {"speaker": ["x", "x"]}}, "speaker of row 1 is 'y' against 'x'"),
    ],
)
def test_results_that_differ_in_more_than_predictions_are_refused(change, message, keep):
    rows = {"references": ["a", "b"], "predictions": ["a", "b"], "metadata": {"speaker": ["x", "y"]}}
    systems = {"a": keep(asrscore.score(**rows)), "b": keep(asrscore.score(**rows | change))}
    with pytest.raises(asrscore.InputError, match=message):
        asrscore.compare(systems, block="speaker")
