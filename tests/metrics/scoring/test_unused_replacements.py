"""The result names the replacements that applied in no reference and no prediction."""

import json

import datasets
import pytest

import asrscore
from asrscore import Normalizer

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

RULES = {"gonna": "going to", "Kiev": "Kyiv", "wanna": "want to"}
OURS = Normalizer("en", replacements=RULES)
ROWS = {"reference": ["I'm GONNA go", "to Kyiv"], "prediction": ["I'm going to go", "to Kiev"]}
NOTE = "Replacements that never applied, in a reference or a prediction (1 of 3): 'wanna'."


def scored(references, predictions, normalizer=OURS, **options):
    return asrscore.score(references=references, predictions=predictions, normalizer=normalizer, **options)


def test_a_rule_has_applied_if_it_did_on_either_side_of_any_part():
    first, second = (scored([reference], [prediction]) for reference, prediction in zip(*ROWS.values(), strict=True))
    assert first.notes[0].endswith("(2 of 3): 'Kiev', 'wanna'.")
    assert list((first + second).notes) == list(scored(*ROWS.values()).notes) == [NOTE]
    assert not (first + second + scored(["wanna"], ["want to"])).notes


@pytest.mark.parametrize("options", [{}, {"keep_texts": False}, {"keep_texts": False, "num_proc": 2}])
def test_batches(options):
    scores = asrscore.score_dataset(datasets.Dataset.from_dict(ROWS), normalizer=OURS, batch_size=1, **options)
    assert list(scores.notes) == list((scores + scores).notes) == [NOTE]


def test_alternatives_and_languages():
    assert list(scored([["to Kyiv", "gonna"]], ["to Kiev"]).notes) == [NOTE]
    assert list(scored(*ROWS.values(), languages=["en", "de"]).notes) == [NOTE]


def test_a_rule_that_another_hides_never_applies():
    rules = {"new york city": "nyc", "new york": "ny", "NYC": "x", "nyc": "y", "café": "bar"}
    (note,) = scored(["New York City"], ["nyc cafe\u0301"], Normalizer("basic", replacements=rules)).notes
    assert note.endswith("(2 of 5): 'NYC', 'new york'.")


def test_a_rule_for_one_system_has_applied_in_a_comparison(cli, tmp_path):
    (tmp_path / "rules.json").write_text(json.dumps(RULES))
    for name, city in (("a", "Kiev"), ("b", "Kyiv")):
        (tmp_path / f"{name}.csv").write_text(f"reference,prediction\ngonna go,gonna go\nto Kyiv,to {city}\n")
    result = cli("compare", tmp_path / "a.csv", tmp_path / "b.csv", "--replacements", tmp_path / "rules.json")
    assert result.out.count("never applied") == 1
    assert NOTE in " ".join(result.out.split())
