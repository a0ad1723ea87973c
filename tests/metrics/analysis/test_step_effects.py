"""What each step of normalization did to the errors."""

import pytest

import asrscore
from asrscore.metrics.analysis.step_effects import explain
from asrscore.metrics.results.scores import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def scored(*pairs, **options):
    return asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs], **options)


def table(*pairs, **options):
    return rows_of(scored(*pairs, **options))


def test_the_steps_account_for_every_error():
    scores = scored(("Hello, World", "hello world"), ("um", "so"), ("21", "twenty two"), normalizer="en")
    explanation = explain(rows_of(scores))
    steps = {step.step: step for step in explanation.steps}
    assert explanation.errors_before == 5
    assert (steps["lowercase"].removed, steps["remove_punctuation"].removed) == (1, 1)
    assert steps["remove_fillers"].emptied_references == (1,)
    assert explanation.steps[-1].errors_after == scores.words.errors == 2


def test_a_step_can_create_errors():
    (step,) = explain(table(("a-b-c", "x"), ("a-b", "a b"), normalizer=lambda text: text.replace("-", " "))).steps
    assert (step.removed, step.created, step.errors_after) == (2, 2, 3)


def test_the_steps_add_up_with_optional_words():
    scores = scored(("(uh) yes", "yes"), optional_words=True, normalizer="lowercase")
    assert explain(rows_of(scores)).steps[-1].errors_after == scores.words.errors == 0
