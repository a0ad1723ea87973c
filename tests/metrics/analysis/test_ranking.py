"""`asrscore.compare`: the ranking, the paired test and each pair's verdict."""

import pickle
from itertools import product

import numpy as np
import pytest

import asrscore
from asrscore.metrics.statistics.paired import holm
from support import librispeech, with_errors

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def test_identical_systems_have_p_of_one():
    scores = librispeech("rnnt-baseline")
    (pair,) = asrscore.compare({"a": scores, "b": scores}, block="speaker").pairs
    assert (pair.difference, pair.low, pair.high, pair.p_value, pair.better) == (0, 0, 0, 1, None)


def test_three_real_systems_are_ranked_and_told_apart():
    systems = {name: librispeech(f"rnnt-{name}") for name in ("baseline", "deepbias100", "nnlm")}
    comparison = asrscore.compare(systems, block="speaker")
    assert [(s.rank, s.name) for s in comparison.ranking] == [(1, "deepbias100"), (2, "nnlm"), (3, "baseline")]
    first = comparison.pairs[0]
    assert first.difference == pytest.approx(0.036538 - 0.019819, abs=1e-6)
    assert 0 < first.low < first.difference < first.high
    assert first.p_value == pytest.approx(3 / 10_001)
    assert first.verdict == "deepbias100 is better than baseline in WER"
    assert pickle.loads(pickle.dumps(comparison)) == comparison
    assert list(comparison.to_pandas()["name"]) == ["deepbias100", "nnlm", "baseline"]


def test_the_p_value_is_that_of_trying_every_swap_in_either_order():
    old, new = [3, 0, 5, 2, 2, 4, 1, 6, 0, 3], [1, 1, 2, 2, 0, 3, 2, 1, 0, 2]
    gaps = np.subtract(old, new)
    exact = np.mean([abs(gaps @ signs) >= abs(gaps.sum()) for signs in product((1, -1), repeat=len(gaps))])
    (pair,) = asrscore.compare({"old": with_errors(old), "new": with_errors(new)}).pairs
    (back,) = asrscore.compare({"new": with_errors(new), "old": with_errors(old)}).pairs
    assert pair.p_value == back.p_value == pytest.approx(exact, abs=0.01)
    assert [(change.row, change.a, change.b) for change in pair.improved[:2]] == [(7, 6, 1), (2, 5, 2)]
    assert [change.row for change in pair.worsened] == [1, 6]


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_a_rate_for_which_higher_is_better():
    comparison = asrscore.compare({"bad": with_errors([5] * 30), "good": with_errors([1] * 30)}, "wip")
    assert comparison.ranking[0].name == comparison.pairs[0].better == "good"


def test_a_test_that_nothing_could_pass_says_so():
    with pytest.warns(asrscore.AsrscoreWarning, match="no difference between these systems can be proven"):
        (pair,) = asrscore.compare({"a": with_errors([9] * 4), "b": with_errors([0] * 4)}).pairs
    assert "too little data" in pair.verdict


@pytest.mark.parametrize(
    ("speakers", "reason"),
    [(30, "they differ in only 4 of 30 speakers"), (4, "4 speakers are too little data")],
)
def test_a_verdict_explains_an_interval_that_the_test_does_not_bear_out(speakers, reason):
    metadata = {"speaker": list(range(speakers))}
    old, new = (with_errors([wrong] * 4 + [0] * (speakers - 4), metadata=metadata) for wrong in (1, 3))
    comparison = asrscore.compare({"new": new, "old": old}, block="speaker")
    (pair,) = comparison.pairs
    assert pair.low > 0
    assert pair.better is None
    assert pair.verdict.startswith("old looks better than new in WER, but it is not proven: the interval excludes 0")
    assert reason in pair.verdict
    assert reason in comparison._repr_html_()


def test_a_verdict_explains_the_correction_for_pairs():
    systems = {"a": with_errors([0] * 30), "b": with_errors([2] * 6 + [0] * 24), "c": with_errors([0] * 30)}
    assert "corrected for the number of pairs" in asrscore.compare(systems).pairs[0].verdict
