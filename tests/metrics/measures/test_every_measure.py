"""What all measures have in common. A new one in the catalog is tested here without further ado."""

import json
import math
import pickle
import subprocess
import sys

import evaluate
import pytest

import asrscore
from asrscore.metrics.measures.catalog import MEASURES, build_measures
from asrscore.metrics.results.scores import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

# What a measure cannot do without. Those that need a model, or more than texts, have only their own tests.
OPTIONS = {
    name: {} for name in MEASURES if name not in ("semdist", "cpwer", "tcpwer", "streaming", "der", "confidence")
}
OPTIONS["keyword_wer"] = {"keywords": ["Ada", "go on"]}
OPTIONS["tones"] = {"language": "yo"}
TEXTS = {
    "references": ["Um, we we mét Ada today.", "", "Please go on, thén stop."],
    "predictions": ["we met Ava today", "thanks for watching", "Please go on. go on go on go on"],
}
each_measure = pytest.mark.parametrize("name", OPTIONS)


def words(prefix, count):
    return " ".join(f"{prefix}{number}" for number in range(count))


STRESS = {
    "a long document": (words("w", 10_000), words("w", 10_000).replace("7 ", "7, um ")),
    "unrelated texts": (words("a", 4000), words("b", 4000)),
    "one phrase again and again": ("go on", "go on " * 10_000),
    "empty sides": ("", ""),
    "only marks": ("." * 20_000 + " - " * 2000, "-" * 20_000 + "'," * 2000),
    "one long word": ("a-" * 20_000, "a." * 20_000),
    "lone surrogates": ("\ud800 a\x00", "a \udfff."),
}


@each_measure
def test_loads_through_evaluate_and_returns_flat_numbers(name):
    module = evaluate.load(asrscore.path(name), **OPTIONS[name])
    result = module.compute(**TEXTS)
    assert module.name == name
    assert {type(value) for value in result.values()} <= {int, float}
    assert result.keys() >= set(MEASURES[name].rates)
    for reference, prediction in zip(*TEXTS.values(), strict=True):
        module.add(reference=reference, prediction=prediction)
    assert pickle.loads(pickle.dumps(module)).compute() == result


@each_measure
def test_counts_belong_to_their_rows(name):
    (measure,) = build_measures(name, OPTIONS[name])
    scores = rows_of(asrscore.score(**TEXTS))
    whole, last = measure(scores), measure(scores.select([2]))
    assert json.loads(json.dumps(whole.to_dict()))["signature"].startswith(f"measure:{name}|version:")
    for rate, ratio in last.ratios.items():
        assert asrscore.best_model_arguments(f"dev_{rate}")["greater_is_better"] == ratio.higher_is_better
        assert whole.ratios[rate].numerators[2:] == ratio.numerators
        assert whole.ratios[rate].denominators[2:] == ratio.denominators


@each_measure
@pytest.mark.parametrize("case", STRESS)
def test_stress_gives_finite_numbers(name, case):
    reference, prediction = STRESS[case]
    if name == "tones":  # It refuses references that mark none.
        reference, prediction = [reference, "á"], [prediction, "á"]
    result = build_measures(name, OPTIONS[name])[0](
        rows_of(asrscore.score(references=reference, predictions=prediction))
    )
    assert all(0 <= value < math.inf for value in result.values.values())


@each_measure
def test_input_is_checked(name):
    module = asrscore.load(name, **OPTIONS[name])
    with pytest.raises(asrscore.InputError, match="row 1"):
        module.compute(references=["a", None], predictions=["a", "b"])
    with pytest.raises(asrscore.InputError, match="Did you mean 'normalizer'"):
        module.compute(**TEXTS, normaliser="en")
    with pytest.raises(asrscore.InputError, match="max_length"):
        module.compute(**TEXTS, max_length=5)


def test_combine_finds_no_key_twice():
    modules = [asrscore.load(name, **options) for name, options in OPTIONS.items()]
    apart = [module.compute(**TEXTS) for module in modules]
    assert evaluate.combine(modules).compute(**TEXTS, details=True) == {k: v for r in apart for k, v in r.items()}


def test_a_signature_is_checked_against_the_options():
    signature = asrscore.load("hallucination", "en", min_run=4).signature
    again = asrscore.load("hallucination", signature=signature)
    assert again.compute(**TEXTS, min_run=4, report=True)["signature"] == signature
    with pytest.raises(asrscore.InputError, match="min-run is 4 against 3"):
        again.compute(**TEXTS)


@pytest.mark.parametrize(("name", "package"), [("bleu", "sacrebleu"), ("semdist", "sentence_transformers")])
def test_a_missing_extra_is_named(name, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModuleNotFoundError, match=rf"pip install .*\[{name}\]"):
        asrscore.load(name).compute(**TEXTS, **({"model": "any"} if name == "semdist" else {}))


def test_finding_the_measures_imports_nothing_heavy():
    code = "import sys; from asrscore.metrics.measures.catalog import MEASURES; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    libraries = {"evaluate", "datasets", "torch", "transformers", "sacrebleu", "scipy"}
    assert not {*libraries, "asrscore.normalizers.language"} & set(loaded)


@each_measure
@pytest.mark.parametrize("normalizer", ["none", "en", "zh"])
def test_a_count_in_a_table_has_as_many_places(name, normalizer):
    (measure,) = build_measures(name, OPTIONS[name])
    result = measure(rows_of(asrscore.score(**TEXTS, normalizer=normalizer)))
    for table in (table for table in result.tables if table.places):
        for line, by_column in zip(table.to_dict()["lines"], table.places(), strict=True):
            for column, places in by_column.items():
                if column == "row":
                    assert [place.row for place in places] == [line["row"]]
                elif column not in table.fractions:
                    assert len(places) == line[column]
