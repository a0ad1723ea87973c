"""A result broken down by a column or by bands."""

import pytest

import asrscore
from asrscore.metrics.analysis.groups import breakdown
from asrscore.metrics.results.scores import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def scored(*pairs, **options):
    return asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs], **options)


def test_groups_add_up_to_the_whole_and_their_mean_is_kept_apart():
    scores = scored(("a b c d", "a b c d"), ("a", "x"), ("a b c", "a b"), metadata={"who": [1, "1", 1]})
    assert {who: part.wer for who, part in scores.by("who").items()} == {1: 1 / 7, "1": 1.0}
    assert sum(scores.by("who").values()).words == scores.words
    parts = breakdown(rows_of(scores), "who").to_dict()
    assert {label: group["wer"] for label, group in parts["groups"].items()} == {"1": 1 / 7, "'1'": 1.0}
    assert parts["mean_over_groups"]["wer"] == pytest.approx(4 / 7)


def test_missing_values_form_one_group():
    scores = scored(*[("a", "a")] * 3, metadata={"who": [None, float("nan"), float("nan")]})
    assert {who: len(part) for who, part in scores.by("who").items()} == {None: 3}


def test_bands():
    pairs = [("a " * words, "") for words in (3, 0, 2, 1, 101)]
    scores = scored(*pairs, ids=list("vwxyz"), metadata={"duration": [2, "1.5", None, 4.99, 600]})
    lengths = [("0 words", ["w"]), ("1-2 words", ["x", "y"]), ("3-5 words", ["v"]), ("101+ words", ["z"])]
    assert [(band, part.ids) for band, part in scores.by("length").items()] == lengths
    durations = [("0-2 s", ["w"]), ("2-5 s", ["v", "y"]), ("600+ s", ["z"]), (None, ["x"])]
    assert [(band, part.ids) for band, part in scores.by("duration").items()] == durations
