"""Word confidences, from the files to the figures, against sclite, scikit-learn and the definitions."""

import json
import math
import pickle
import random
import re
from functools import partial

import evaluate
import numpy as np
import pytest

import asrscore
from asrscore.metrics.measures.confidence import WordConfidence, auc, ece, errors_found, nce
from asrscore.metrics.results.scores import rows_of
from sctk import report
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

AS_SCLITE = {"align": "sclite", "normalizer": "lowercase"}
ESTIMATORS = {"nce": nce, "ece": ece, "confidence_auc": auc, "errors_found_10": partial(errors_found, 0.1)}


def rated(words, confidence):
    return [{"words": words, "confidence": confidence}]


def scored(reference, words, confidence, **options):
    return asrscore.score(references=[reference], predictions=[rated(words, confidence)], **options)


def observed(scores):
    """The confidences of the right words, and those of the wrong ones."""
    words = np.concatenate(WordConfidence()(rows_of(scores)).ratios["nce"].observations)
    return words[words[:, 1] == 0, 0].tolist(), words[words[:, 1] == 1, 0].tolist()


def from_files(folder, reference, prediction, endings=("stm", "ctm"), **options):
    paths = folder / f"r.{endings[0]}", folder / f"p.{endings[1]}"
    for path, text in zip(paths, (reference, prediction), strict=True):
        path.write_text(text, encoding="utf-8")
    return asrscore.score_files(references=paths[0], predictions=paths[1], **options)


def drawn(rng, count, power=0.5, decimals=3):
    """Words whose confidences are too high, or calibrated if `power` is 1."""
    right = rng.beta(3, 1, count)
    return np.column_stack([(right**power).round(decimals).clip(0, 0.999), rng.random(count) > right])


# ---- The figures ----


def test_a_case_by_hand():
    result = scored("a b c d e f", "a x c y e", [0.95, 0.25, 0.5, 0.5, 0.9]).measure("confidence")
    entropy = -3 * math.log2(0.6) - 2 * math.log2(0.4)
    assert result["nce"] == pytest.approx(1 + math.log2(0.95 * 0.75 * 0.5 * 0.5 * 0.9) / entropy)
    assert result["ece"] == pytest.approx((0.25 + 0 + 0.15) / 5)
    assert result["confidence_auc"] == pytest.approx(5.5 / 6)
    assert [result[f"errors_found_{share}"] for share in (5, 10, 20)] == pytest.approx([0.125, 0.25, 0.5])
    assert (result["rated_words"], result["wrong_words"], result["notes"]) == (5, 2, [])
    review, reliability = ([tuple(line.values()) for line in table["lines"]] for table in result["tables"])
    assert review[-1] == pytest.approx((0.2, 1, 0.25, 1 / 2, 1 / 3))
    assert reliability == [("0.2 to 0.3", 0.25, 0, 1), ("0.5 to 0.6", 0.5, 0.5, 2), ("0.9 to 1.0", 0.925, 1, 2)]


def test_words_tied_at_the_cut_count_in_proportion():
    words = np.array([[0.1, 1], [0.3, 1], [0.3, 0], [0.3, 0], [0.3, 0], [0.9, 1], *[[0.9, 0]] * 4])
    for order in (words, words[::-1]):
        assert errors_found(0.2, order).value == pytest.approx((1 + 1 / 4) / 3)


def test_the_words_to_check_are_counted_exactly():
    result = scored("a " * 70, "a " * 69 + "b", np.arange(70) / 100).measure("confidence")
    assert [(line["words"], line["confidence up to"]) for line in result["tables"][0]["lines"]] == [
        (4, 0.03),
        (7, 0.06),
        (14, 0.13),
    ]


@pytest.mark.parametrize("decimals", [1, 6])
def test_the_auc_is_scikit_learns(decimals):
    metrics = pytest.importorskip("sklearn.metrics")
    words = drawn(np.random.default_rng(0), 500, decimals=decimals)
    assert auc(words).value == pytest.approx(metrics.roc_auc_score(1 - words[:, 1], words[:, 0]))


@pytest.mark.parametrize(("options", "expected"), [({}, 0.205), ({"fragments": True}, 0.203)])
def test_nists_case(options, expected):
    files = {"references": shared("data/sctk/lvc_ref.stm"), "predictions": shared("data/confidence/lvc_hypc.ctm")}
    assert round(asrscore.score_files(**files, **AS_SCLITE, **options).measure("confidence")["nce"], 3) == expected


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("flags", [(), ("-F",), ("-D",)])
def test_nce_is_sclites_on_drawn_files(seed, flags, tmp_path):
    rng = random.Random(seed)
    spoken, written = ["a", "b", "ab", "ba", "a-", "{ a / b c }", "{ c / @ }"], ["a", "b", "ab", "ba", "c", "(a)"]
    stm, ctm = "", ""
    for start in range(0, 200, 10):
        stm += f"f a s {start} {start + 10} {' '.join(rng.choices(spoken, k=5))}\n"
        for time in range(start, start + rng.randint(1, 7)):
            values = [rng.choice([0, 1]) if rng.random() < 0.02 else round(rng.random(), 2) for _ in range(2)]
            word, other = (f"{time} 0.5 {rng.choice(written)} {value}" for value in values)
            lines = ["* * <ALT_BEGIN>", word, "* * <ALT>", other, "* * <ALT_END>"] if rng.random() < 0.1 else [word]
            ctm += "".join(f"f a {line}\n" for line in lines)
    scores = from_files(tmp_path, stm, ctm, **AS_SCLITE, fragments="-F" in flags, optional_words="-D" in flags)
    summary = report("rsum", tmp_path / "r.stm", tmp_path / "p.ctm", *flags)
    expected = float(re.search(r"\| Sum .*\| *(\S+) *\|", summary)[1])
    assert scores.measure("confidence")["nce"] == pytest.approx(expected, abs=0.00051)


# ---- Intervals ----


@pytest.mark.parametrize("name", ESTIMATORS)
def test_the_influences_are_those_of_the_jackknife(name):
    """With one decimal, the cut lies deep inside a tie, where errors_found is smooth."""
    estimator, words = ESTIMATORS[name], drawn(np.random.default_rng(1), 3000, decimals=1)
    whole = estimator(words)
    left_out = np.array([estimator(np.delete(words, n, axis=0)).value for n in range(200)])
    assert whole.influences.mean() == pytest.approx(0, abs=1e-12)
    assert whole.influences[:200] == pytest.approx((len(words) - 1) * (whole.value - left_out), rel=0.02, abs=0.005)


@pytest.mark.parametrize("power", [0.5, 1])
def test_intervals_cover_the_true_figures(power):
    rng = np.random.default_rng(2)
    population = drawn(rng, 1_000_000, power)
    truth = {name: estimator(population).value for name, estimator in ESTIMATORS.items()}
    covered = dict.fromkeys(truth, 0)
    for _ in range(50):
        rows = [drawn(rng, 12, power) for _ in range(40)]
        texts = [" ".join(f"x{n}" if wrong else f"w{n}" for n, wrong in enumerate(own[:, 1])) for own in rows]
        predictions = [rated(text, own[:, 0]) for text, own in zip(texts, rows, strict=True)]
        scores = asrscore.score(references=[text.replace("x", "w") for text in texts], predictions=predictions)
        for name, value in truth.items():
            interval = scores.interval(name, resamples=200)
            covered[name] += interval.low <= value <= interval.high
    assert min(covered.values()) >= 43, covered


def test_bounds_stay_in_each_figures_range():
    for name, estimator in ESTIMATORS.items():
        bound = estimator(drawn(np.random.default_rng(0), 100)).bound
        assert (bound(-3), bound(3)) == (-3 if name == "nce" else 0, 1)


# ---- Through normalization, cuts and readers ----


@pytest.mark.parametrize(
    ("reference", "words", "confidence", "right", "wrong"),
    [
        ("pay five euros", "pay $5", [0.9, 0.4], [0.9, 0.4], [0.4]),
        ("can not go", "Can't go.", [0.3, 0.9], [0.3, 0.3, 0.9], []),
        ("healthcare now", "health care now", [0.8, 0.6, 0.9], [0.6, 0.9], []),
        ("25", "twenty five", [0.8, 0.6], [0.8, 0.6], []),
        ("1990", "one thousand nine hundred ninety", [0.9, 0.8, 0.5, 0.7, 0.9], [0.5, 0.5], []),
        ("a b", "um a [noise] , c", [0.1, 0.9, 0.1, 0.1, 0.7], [0.9], [0.7]),
        ("healthcare", "health um care", [0.8, 0.1, 0.6], [0.6], []),
        ("healthcare", "health { car / care }", [0.8, None, 0.1, None, 0.6, None], [0.6], []),
        ("a (uh) b (c)", "a b c", [0.9, 0.8, 0.7], [0.9, 0.8, 0.7], []),
        ("a (big) b", "a b", [0.9, 0.8], [0.9, 0.8], []),
        (["a b", "a c"], "a c", [0.9, 0.8], [0.9, 0.8], []),
    ],
)
def test_confidences_follow_normalization(reference, words, confidence, right, wrong):
    scores = scored(reference, words, confidence, normalizer="en", alternations=True, optional_words=True)
    assert observed(scores) == (right, wrong)


def test_an_omitted_optional_word_is_no_predicted_word():
    scores = scored("(a) b (a) (c) d", "b c x", [0.9, 0.8, 0.7], optional_words=True, **AS_SCLITE)
    assert observed(scores) == ([0.9, 0.8], [0.7])


@pytest.mark.parametrize("align", ["minimal", "sclite"])
def test_forgiven_words_leave_each_word_its_own_confidence(align):
    rng = random.Random(0)
    spoken = ["a", "b", "ab", "(a)", "(uh)", "(ab)", "a-", "-b"]
    references = [" ".join(rng.choices(spoken, k=5)) for _ in range(300)]
    predictions = [rated(" ".join(rng.choices(["a", "b", "ab", "abb"], k=3)), [0.1, 0.2, 0.3]) for _ in references]
    options = {"align": align, "optional_words": True, "fragments": True}
    result = WordConfidence()(rows_of(asrscore.score(references=references, predictions=predictions, **options)))
    assert {tuple(row[:, 0]) for row in result.ratios["nce"].observations} == {(0.1, 0.2, 0.3)}


def test_an_aligner_that_cannot_tell_forgiven_words_is_refused():
    with pytest.raises(asrscore.InputError, match="--align minimal"):
        scored("(a) b", "b", 0.9, align="jiwer", optional_words=True).measure("confidence")


def test_each_character_of_an_unspaced_script_is_a_word():
    assert observed(scored("今天天气", "今天 天汽", [0.9, 0.4], normalizer="zh")) == ([0.9, 0.9, 0.4], [0.4])


def test_turns_keep_their_confidences():
    turns = [{"speaker": "ann", "words": "a b"}, {"speaker": "bob", "words": "c d"}]
    by_speaker = scored(turns, "a x  c d", [0.9, 0.2, 0.8, 0.7]).by("speaker")
    assert {name: observed(own) for name, own in by_speaker.items()} == {"ann": ([0.9], [0.2]), "bob": ([0.8, 0.7], [])}


def test_a_ctms_confidences_stay_with_their_words(tmp_path):
    ctm = "f A 3 1 x;tag 0.3\nf A 0 1 long 0.9\nf A 1 1 cough 0.1 non-lex\nf A 2 1 b NA\nf A 4 1 d\nf A 5 1 e 0.6"
    scores = from_files(tmp_path, "f A s 0 9 long b c d e", ctm)
    assert observed(scores) == ([0.9, 0.6], [0.3])
    assert "Predicted words without a confidence were left out: 2 of 5." in scores.measure("confidence")["notes"]


def test_words_in_an_ignored_stretch_take_their_confidences_along(tmp_path):
    stm = "f A s 0 1 a\nf A s 1 3 IGNORE_TIME_SEGMENT_IN_SCORING\nf A s 3 5 b c"
    tokens = ["a|1|0|1|,|0.9", "some|1|1|2||0.1", "noise|1|2|3||0.2", "b|1|3|4||0.8", "x|1|4|5|.|0.3"]
    nlp = "\n".join(["token|speaker|ts|endTs|punctuation|confidence", *tokens])
    assert observed(from_files(tmp_path, stm, nlp, ("stm", "nlp"), normalizer="basic")) == ([0.9, 0.8], [0.3])


# ---- Odd and bad input ----


@pytest.mark.parametrize(
    ("words", "confidence", "keys", "note"),
    [
        ("a b", [0.9, 0.8], "ece", "Every rated word is right"),
        ("x y", [0.9, 0.8], "ece errors_found_5 errors_found_10 errors_found_20", "Every rated word is wrong"),
        ("", [], "", "have no words"),
        ("a x", [1, 1], " ".join(WordConfidence.rates), "Every confidence is 1,"),
    ],
)
def test_a_figure_without_a_value_is_left_out_with_a_note(words, confidence, keys, note):
    result = scored("a b", words, confidence).measure("confidence")
    assert [key for key in WordConfidence.rates if key in result] == keys.split()
    assert note in " ".join(result["notes"])
    json.dumps(result, allow_nan=False)


@pytest.mark.parametrize("prediction", ["a b", [{"words": "a b"}], rated("a b", 0.9), rated("a b", [])])
def test_words_with_no_confidence_at_all_are_refused(prediction):
    with pytest.raises(asrscore.InputError, match=r"no word confidences.*one number for each of its words"):
        asrscore.score(references=["a b"], predictions=[prediction]).measure("confidence")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ((0.9, 1.2), "is 1.2, and must lie between 0 and 1.$"),
        ((0.9, -1), "is -1, and must lie between 0 and 1.$"),
        ((0.9, "inf"), "is inf, and must lie between 0 and 1.$"),
        ((1, 87), "is 87, .*percentages"),
        ((0, -0.3), "is -0.3, .*log-probabilities"),
        ((0.9, "nan"), "is no number"),
    ],
)
def test_a_bad_confidence_is_named_and_spares_wer(values, cause, tmp_path):
    scores = from_files(tmp_path, "f A s 0 9 a b", "f A 0 1 a {}\nf A 2.5 1 b {}".format(*values))
    assert scores.wer == 0
    with pytest.raises(asrscore.InputError, match=rf"^predictions, f.*: the confidence of 'b' at 2.5 s {cause}"):
        scores.measure("confidence")


@pytest.mark.parametrize(("words", "confidence"), [("a b", [0.9]), ("a", [0.9, 0.8]), ("a", "high")])
def test_a_list_of_the_wrong_length_is_named_and_spares_wer(words, confidence):
    scores = asrscore.score(references=["a", words], predictions=[rated("a", 0.5), rated(words, confidence)])
    assert scores.wer == 0
    with pytest.raises(asrscore.InputError, match=rf"row 1: the confidence of '{words}' is no number, or a list of"):
        scores.measure("confidence")


def test_a_hair_over_one_is_rounding():
    assert observed(scored("a b", "a x", [1.0001, 1.0001])) == ([1], [1])


def test_the_module_takes_rows_one_by_one():
    texts = {"references": ["a b", "c", "d"], "predictions": [rated("a x", [0.9, 0.4]), rated("c", 0.3), []]}
    module = evaluate.load(asrscore.path("confidence"))
    result = module.compute(**texts)
    assert list(result) == [*WordConfidence.rates, "rated_words", "wrong_words"]
    assert {type(value) for value in result.values()} == {int, float}
    for reference, prediction in zip(*texts.values(), strict=True):
        module.add(reference=reference, prediction=prediction)
    assert pickle.loads(pickle.dumps(module)).compute() == result
