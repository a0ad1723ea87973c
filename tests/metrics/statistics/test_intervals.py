"""Bootstrap intervals, of scores and of the evaluate modules."""

import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.statistics.resampling import bootstrap_sums
from simulation import simulate
from support import hub_model, librispeech, with_errors

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

TEXTS = st.lists(st.sampled_from("abc"), max_size=5).map(" ".join)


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
    with pytest.warns(asrscore.AsrscoreWarning, match="Too few speakers .4."):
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


@pytest.mark.parametrize("errors", [[0, 10], [0, 0, 1], [10, 10, 9], [3], [0, 0]])
def test_a_widened_interval_stays_within_what_a_rate_can_be(errors):
    interval = with_errors(errors).interval("mer")
    assert 0 <= interval.low <= interval.value <= interval.high <= 1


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


def test_an_interval_over_blocks_makes_no_object_for_each_row():
    rows = 50_000
    scores = with_errors([0, 1] * (rows // 2), metadata={"speaker": [n % 25 for n in range(rows)]})
    scores.interval(resamples=100)  # The counts are worked out once, and kept.
    tracemalloc.start()
    try:
        scores.interval(resamples=100)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # The rate's terms, their sorted copy, the blocks' numbers and their order take 48 bytes a row.
    assert peak < 60 * rows


def test_a_single_block_allows_any_rate():
    texts = {"references": ["open the red gate"] * 2, "predictions": ["open a red gate"] * 2}
    interval = asrscore.score(**texts, metadata={"speaker": ["ann", "ann"]}).interval(block="speaker")
    assert interval.value == 0.25
    assert (interval.low, interval.high) == (0, 1)
    result = asrscore.load("wer", interval=True).compute(**texts, blocks=["ann", "ann"])
    assert result["wer"] == 0.25
    assert (result["wer_low"], result["wer_high"]) == (0, 1)


def test_a_single_block_gives_a_statistic_no_bounds(tmp_path):
    (tmp_path / "said.txt").write_text("a one two three\n")
    (tmp_path / "heard.ctm").write_text("a 1 1 1 one 0.9\na 1 2 1 too 0.4\na 1 3 1 three 0.8\n")
    sides = {"references": tmp_path / "said.txt", "predictions": tmp_path / "heard.ctm"}
    interval = asrscore.score_files(**sides, reference_format="kaldi").interval("nce")
    assert np.isnan([interval.low, interval.high]).all()
    assert (interval.to_dict()["low"], interval.to_dict()["high"]) == (None, None)
