"""Predictions in a pandas Series are joined by its index, or taken in order."""

import datasets
import pandas
import pytest

from asrscore import InputError, score_dataset

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def scored(ids, texts, index=None):
    split = datasets.Dataset.from_dict({"id": ids, "text": ["a", "b"]})
    return score_dataset(split, prediction=pandas.Series(list(texts), index=index))


def test_a_series_is_joined_by_an_index_of_ids_and_else_taken_in_order():
    for scores in (scored([7, 9], "ba", [9, 7]), scored([0, 1], "ba", [1, 0]), scored([1, 2], "ab")):
        assert (scores.wer, list(scores.notes)) == (0, [])
    for scores in (scored([1, 0], "ab"), scored([7, 9], "ab", [3, 5])):
        assert scores.wer == 0
        assert "taken in order" in scores.notes[0]


@pytest.mark.parametrize("index", [[1, 0], [7, 8], [7, 7]])
def test_an_unclear_index_is_refused(index):
    with pytest.raises(InputError, match="tolist"):
        scored([7, 9], "ab", index)


def test_a_series_with_ids_for_its_index_is_joined_by_them():
    split = datasets.Dataset.from_dict({"id": ["a", "b"], "text": ["go on", "stop"]})
    assert score_dataset(split, prediction=pandas.Series({"b": "stop", "a": "go on"})).wer == 0
    assert score_dataset(split, prediction=pandas.Series(["go on", "stop"], index=[7, 3])).wer == 0
    with pytest.raises(InputError, match="Did you mean 'prediction'"):
        score_dataset(split, predictions=["go on", "stop"])
