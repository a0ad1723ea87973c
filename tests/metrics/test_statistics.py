import json
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.statistics.paired import holm
from asrscore.metrics.statistics.resampling import bootstrap_sums
from simulation import simulate
from support import hub_model, json_lines, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

TEXTS = st.lists(st.sampled_from("abc"), max_size=5).map(" ".join)


def librispeech(system, normalizer="none"):
    rows = json_lines(shared(f"data/librispeech-test-clean/pairs-{system}.jsonl"))
    return asrscore.score(
        references=[row["reference"] for row in rows],
        predictions=[row["prediction"] for row in rows],
        ids=[row["id"] for row in rows],
        metadata={"speaker": [row["id"].split("-")[0] for row in rows]},
        normalizer=normalizer,
    )


def with_errors(errors, **options):
    """Rows of ten words, each with so many substitutions."""
    predictions = ["x " * wrong + "a " * (10 - wrong) for wrong in errors]
    return asrscore.score(references=["a " * 10] * len(errors), predictions=predictions, **options)


@pytest.mark.parametrize(
    ("system", "low", "high"), [("large-v3", 1.67, 1.98), ("base", 4.75, 5.29), ("tiny", 7.12, 7.81)]
)
def test_published_whisper_intervals(system, low, high):
    hub_model("openai/whisper-tiny")
    interval = librispeech(f"whisper-{system}-raw", "whisper-english").interval(block=None)
    assert (100 * interval.low, 100 * interval.high) == pytest.approx((low, high), abs=0.03)


@pytest.mark.parametrize(("block", "blocks", "low", "high"), [(None, 2620, 3.44, 3.87), ("speaker", 40, 3.24, 4.06)])
def test_rnnt_intervals(block, blocks, low, high):
    interval = librispeech("rnnt-baseline").interval("wer", block=block)
    assert (100 * interval.low, 100 * interval.high) == pytest.approx((low, high), abs=0.03)
    assert (interval.block, interval.blocks, interval.seed) == (block, blocks, 0)
    assert "bootstrap" in interval.method


def test_speaker_intervals_hold_the_truth_and_equal_systems_are_seldom_called_different():
    covered, gap_covered, different = simulate(trials=1000, speakers=10)
    assert covered >= 0.93
    assert gap_covered >= 0.94
    assert different <= 0.06


@pytest.mark.parametrize("scale", [1, 10**9], ids=["packed", "too large to pack"])
@pytest.mark.parametrize("copies", [1, 200], ids=["rows", "multinomial"])
def test_every_way_of_drawing_has_the_mean_and_spread_of_drawing_rows(scale, copies):
    kinds, occurrences = np.array([[0, 4], [1, 9], [5, 7]]) * scale, np.array([6, 3, 1]) * copies
    rows = np.repeat(kinds, occurrences, axis=0).astype(float)
    sums = bootstrap_sums(kinds, occurrences, 20_000, seed=0)
    assert sums.mean(axis=0) == pytest.approx(rows.sum(axis=0), rel=0.02)
    assert np.cov(sums.T) == pytest.approx(len(rows) * np.cov(rows.T, bias=True), rel=0.05)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6))
def test_statistics_use_the_same_rates_as_scores(pairs):
    scores = asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs])
    for name in ("wer", "cer", "mer", "wil", "wip", "ser"):
        assert rows_of(scores).rate_counts(name).value == pytest.approx(getattr(scores, name))


def test_an_interval_depends_on_the_seed_and_level_but_not_on_the_order_of_rows():
    errors = [n * n % 7 for n in range(1000)]
    interval = with_errors(errors).interval(resamples=100)
    assert with_errors(errors[::-1]).interval(resamples=100) == interval
    assert with_errors(errors).interval(resamples=100, seed=1).low != interval.low
    narrow = with_errors(errors).interval(resamples=100, level=0.5)
    assert interval.low < narrow.low < narrow.high < interval.high


def test_an_interval_is_ready_for_json():
    interval = with_errors([1, 2]).interval(level=np.float32(0.5), seed=np.int64(3))
    assert json.loads(json.dumps(interval.to_dict()))["seed"] == 3


def test_few_blocks_get_a_warning():
    scores = with_errors([1, 2] * 20, metadata={"speaker": list("abcd") * 10})
    with pytest.warns(asrscore.AsrscoreWarning, match="Too few blocks of 'speaker'.*4"):
        scores.interval(block="speaker")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "wre"}, "Unknown rate 'wre'"),
        ({"level": 95}, "between 0 and 1"),
        ({"resamples": 0}, "resamples"),
        ({"seed": -1}, "seed"),
        ({"blocks": "speaker"}, "Did you mean 'block'"),
        ({"block": "speakr"}, "Did you mean 'speaker'"),
        ({"block": "speaker"}, "speaker, row 1: the value is missing"),
        ({"block": "tags"}, "tags, row 0: cannot group by list"),
    ],
)
def test_bad_interval_options(options, message):
    scores = with_errors([1, 2], metadata={"speaker": ["a", float("nan")], "tags": [["x"], ["y"]]})
    with pytest.raises(asrscore.InputError, match=message):
        scores.interval(**options)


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
    assert first.verdict == "deepbias100 is better than baseline"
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
    with pytest.warns(asrscore.AsrscoreWarning, match="no difference can pass"):
        (pair,) = asrscore.compare({"a": with_errors([9] * 4), "b": with_errors([0] * 4)}).pairs
    assert "too little data" in pair.verdict


@pytest.mark.parametrize(
    ("speakers", "reason"),
    [(30, "they differ in only 4 of 30 blocks of speaker"), (4, "4 blocks of speaker are too little data")],
)
def test_a_verdict_explains_an_interval_that_the_test_does_not_bear_out(speakers, reason):
    metadata = {"speaker": list(range(speakers))}
    old, new = (with_errors([wrong] * 4 + [0] * (speakers - 4), metadata=metadata) for wrong in (1, 3))
    comparison = asrscore.compare({"new": new, "old": old}, block="speaker")
    (pair,) = comparison.pairs
    assert pair.low > 0
    assert pair.better is None
    assert pair.verdict.startswith("old looks better than new, but it is not proven: the interval excludes 0")
    assert reason in pair.verdict
    assert reason in comparison._repr_html_()


def test_a_verdict_explains_the_correction_for_pairs():
    systems = {"a": with_errors([0] * 30), "b": with_errors([2] * 6 + [0] * 24), "c": with_errors([0] * 30)}
    assert "corrected for the number of pairs" in asrscore.compare(systems).pairs[0].verdict


@pytest.mark.parametrize("errors", [[0, 10], [0, 0, 1], [10, 10, 9], [3], [0, 0]])
def test_a_widened_interval_stays_within_what_a_rate_can_be(errors):
    interval = with_errors(errors).interval("mer")
    assert 0 <= interval.low <= interval.value <= interval.high <= 1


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


def test_measures_made_of_counts_get_intervals_and_comparisons():
    old, new = (
        asrscore.score(references=["call ann now"] * 30, predictions=["call an now"] * n + ["call ann now"] * (30 - n))
        for n in (15, 0)
    )
    interval = old.interval("keyword_wer", keywords=["ann"])
    assert interval.low < interval.value == 0.5 < interval.high
    assert asrscore.compare({"old": old, "new": new}, "keyword_recall", keywords=["ann"]).pairs[0].better == "new"


@pytest.mark.parametrize("block", [None, "speaker"])
def test_the_modules_give_the_same_intervals_from_batches(block):
    speakers = [n % 25 for n in range(100)]
    scores = with_errors([n * n % 7 for n in range(100)], metadata={"speaker": speakers})
    module = asrscore.load("asr", interval=True, resamples=500)
    for rows in (slice(0, 33), slice(33, 100)):
        blocks = speakers[rows] if block else None
        module.add_batch(
            references=scores.texts.references[rows], predictions=scores.texts.predictions[rows], blocks=blocks
        )
    result = module.compute()
    for name in ("wer", "cer", "mer", "wil"):
        interval = scores.interval(name, block=block, resamples=500)
        assert (result[f"{name}_low"], result[name], result[f"{name}_high"]) == pytest.approx(
            (interval.low, interval.value, interval.high)
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blocks": ["x"]}, "interval=True"),
        ({"level": 0.9}, "interval=True"),
        ({"interval": True, "concatenate_texts": True}, "single row"),
        ({"interval": True, "blocks": [None]}, "row 0: the value is missing"),
    ],
)
def test_the_modules_refuse_interval_options_that_cannot_apply(options, message):
    with pytest.raises(asrscore.InputError, match=message):
        asrscore.load("wer").compute(references=["a"], predictions=["a"], **options)
