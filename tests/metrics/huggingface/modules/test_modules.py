"""The evaluate modules of the basic rates: loading, options, and evaluate.combine."""

import datasets
import evaluate
import jiwer
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import asrscore
from asrscore import InputError
from support import ROOT

REFERENCES = ["this is the reference", "there is another one"]
PREDICTIONS = ["this is the prediction", "there is an other sample"]
PAIRS = {"references": REFERENCES, "predictions": PREDICTIONS}
EXPECTED = {"wer": 4 / 8, "cer": 14 / 41, "mer": 4 / 9, "wil": 1 - 25 / 72}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_module_loads_from_any_folder_and_gives_a_plain_float(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = evaluate.load(asrscore.path(name))
    result = module.compute(**PAIRS)
    assert (module.name, type(result), result) == (name, float, pytest.approx(EXPECTED[name]))


def test_a_module_loads_from_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert evaluate.load("./metrics/asr").compute(**PAIRS) == pytest.approx(EXPECTED)


def test_options_come_from_the_config_name_the_load_or_the_call():
    pair = {"references": "21 ans", "predictions": "Vingt et un ans."}
    assert evaluate.load(asrscore.path("wer"), "fr").compute(**pair) == 0
    assert evaluate.load(asrscore.path("wer"), normalizer="fr").compute(**pair) == 0
    module = asrscore.load("wer", normalizer="none")
    module.add_batch(**pair)
    assert module.compute(normalizer="fr") == 0
    assert module.compute(**pair) == 2


def test_unknown_names_point_to_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'details'"):
        evaluate.load(asrscore.path("wer"), detail=True)
    with pytest.raises(InputError, match="Did you mean 'normalizer'"):
        asrscore.load("wer").compute(**PAIRS, normaliser="en")
    with pytest.raises(InputError, match="Did you mean 'wer'"):
        asrscore.load("werr")


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        iter,
        np.array,
        lambda texts: np.array(texts, dtype=object),
        lambda texts: pd.Series(["x", *texts])[1:],
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
        lambda texts: datasets.Dataset.from_dict({"text": texts})["text"],
    ],
)
def test_containers(wrap):
    assert asrscore.load("wer").compute(references=wrap(REFERENCES), predictions=wrap(PREDICTIONS)) == 0.5


def test_concatenate_texts_scores_one_joined_text():
    shifted = {"references": ["a b", "c"], "predictions": ["a", "b c"]}
    assert asrscore.load("wer").compute(**shifted) == 2 / 3
    assert asrscore.load("wer").compute(**shifted, concatenate_texts=True) == 0
    assert asrscore.load("cer").compute(**shifted, concatenate_texts=True) == 0


def test_combine():
    both = evaluate.combine([asrscore.load(name, details=True) for name in ("wer", "cer")])
    both.add(reference=REFERENCES[0], prediction=PREDICTIONS[0])
    both.add_batch(references=REFERENCES[1:], predictions=PREDICTIONS[1:])
    result = both.compute()
    assert {value for key, value in result.items() if key.endswith(("wer", "cer"))} == {0.5, 14 / 41}
    assert (result["wer_hits"], result["cer_insertions"]) == (5, 5)


def test_combine_needs_no_option_and_leaves_each_module_its_float():
    wer, cer = (evaluate.load(asrscore.path(name), trust_remote_code=True) for name in ("wer", "cer"))
    assert evaluate.combine([wer, cer]).compute(**PAIRS) == {"wer": 0.5, "cer": 14 / 41}
    assert evaluate.combine({"a": wer, "b": cer}, force_prefix=True).compute(**PAIRS).keys() == {"a_wer", "b_cer"}
    assert type(wer.compute(**PAIRS)) is float
    turns = [[{"speaker": "a", "words": "yes"}]]
    both = evaluate.combine([wer, asrscore.load("cpwer")])
    assert both.compute(references=turns, predictions=turns) == {"wer": 0, "cpwer": 0}


def test_combine_passes_each_rows_options_on():
    both = evaluate.combine([asrscore.load("wer"), asrscore.load("keyword_wer")])
    both.add(reference="21 ans", prediction="vingt et un ans", languages="fr", keywords=["ans"])
    both.add_batch(references=["2 gates"], predictions=["two dates"], languages=["en"], keywords=[["gates"]])
    result = both.compute()
    assert (result["wer"], result["keyword_wer"]) == (1 / 6, 1 / 2)


def test_seed_seeds_the_interval():
    rows = {"references": ["a b c d e f g" + " h" * n for n in range(30)], "predictions": ["a b x d"] * 30}
    scores = asrscore.score(**rows)
    assert scores.interval(seed=1).low != scores.interval(seed=0).low
    for at_load, at_compute, seed in [
        ({}, {}, 0),
        ({"seed": 1}, {}, 1),
        ({"seed": 2}, {"seed": 1}, 1),
        ({"seed": 2}, {"interval_seed": 1}, 1),
    ]:
        result = asrscore.load("wer", interval=True, **at_load).compute(**rows, **at_compute)
        assert result["wer_low"] == scores.interval(seed=seed).low
    assert asrscore.load("wer", seed=1).compute(**PAIRS) == 0.5


@pytest.mark.parametrize(
    ("space", "jiwers_wer", "jiwers_cer"),
    [(" ", 0, 0), ("  ", 0, 1 / 4), (" \t", 0, 1 / 4), *((lone, 2, 1 / 3) for lone in "\t\n\u00a0\u202f\u3000")],
)
def test_white_space_differs_from_jiwer_as_the_manual_says(space, jiwers_wer, jiwers_cer):
    reference, prediction = f" a{space}b\n", "a b"
    assert (jiwer.wer(reference, prediction), jiwer.cer(reference, prediction)) == (jiwers_wer, jiwers_cer)
    for name in ("wer", "cer"):
        assert asrscore.load(name, normalizer="none").compute(references=[reference], predictions=[prediction]) == 0


@pytest.mark.parametrize("name", EXPECTED)
def test_a_function_gives_its_modules_float(name):
    function = getattr(asrscore, name)
    assert (type(function(**PAIRS)), function(**PAIRS)) == (float, pytest.approx(EXPECTED[name]))
    assert function(references=["21 ans"], predictions=["Vingt et un ans."], languages=["fr"]) == 0
    with pytest.raises(InputError, match="Did you mean 'normalizer'"):
        function(**PAIRS, normaliser="en")


@pytest.mark.parametrize("name", EXPECTED)
def test_row_rates_are_those_of_each_row_alone(name):
    alone = [getattr(jiwer, name)(*pair) for pair in zip(REFERENCES, PREDICTIONS, strict=True)]
    assert asrscore.score(**PAIRS).row_rates(name) == pytest.approx(alone)
    with pytest.raises(InputError, match="Unknown rate"):
        asrscore.score(**PAIRS).row_rates("words")
