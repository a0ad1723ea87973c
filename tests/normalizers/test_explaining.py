"""The texts after each step, against the pipeline that stops there."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asrscore import InputError, Normalizer
from asrscore.normalizers.engine.explaining import pairs_by_step
from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.pipeline import Pipeline, Reader, Step

from .drawn_texts import LANGUAGES, long_pair, normalizers, text_pairs


def prefixes(normalizer):
    pipeline = normalizer._pipeline
    for count, step in enumerate(pipeline.steps, 1):
        yield step.name, Pipeline(pipeline.steps[:count], unspaced=pipeline.unspaced)
    for count, step in enumerate(pipeline.pair_steps, 1):
        yield step.name, replace(pipeline, pair_steps=pipeline.pair_steps[:count], finishing=())
    for count, step in enumerate(pipeline.finishing, 1):
        yield step.name, replace(pipeline, finishing=pipeline.finishing[:count])


def check_against_prefixes(normalizer, pairs):
    references, predictions = map(list, zip(*pairs, strict=True))
    staged = [
        (name, list(zip(*sides, strict=True))) for name, *sides in normalizer.pairs_by_step(references, predictions)
    ]
    assert staged == [(name, [prefix.pair(*pair) for pair in pairs]) for name, prefix in prefixes(normalizer)]
    text = references[0]
    assert normalizer.explain(text) == [(name, prefix.text(text)) for name, prefix in prefixes(normalizer)]


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=15)
@given(data=st.data())
def test_each_stage_is_the_pipeline_that_stops_there(language, data):
    pairs = data.draw(st.lists(text_pairs(language), min_size=1, max_size=2))
    check_against_prefixes(data.draw(normalizers(language)), pairs)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_row_of_many_windows(language):
    check_against_prefixes(Normalizer(language), [long_pair(language)])


@pytest.mark.parametrize("preset", ["none", "basic", "en"])
def test_added_steps_are_stages_too(preset):
    normalizer = Normalizer(preset, add=[lambda text: f" {text}! ", "remove_diacritics"])
    check_against_prefixes(normalizer, [(" Café  in 2005", "cafe in twenty oh five"), ("", "a")])


def test_a_step_that_changes_only_another_reading_counts():
    find = lambda text: [Found(0, 1, "one", ["one", "UNO"])] if text == "1" else []  # noqa: E731
    pipeline = Pipeline((Reader("read", find), Step("lowercase", str.lower)))
    assert list(pairs_by_step(pipeline, ["1"], ["uno"])) == [
        ("read", ["one"], ["uno"]),
        ("lowercase", ["one"], ["one"]),
    ]


def test_a_step_runs_once_on_a_text():
    calls = Counter()

    def count(text):
        calls[text] += 1
        return text

    pipeline = Pipeline((Step("count", count), Step("lowercase", str.lower), Step("strip", str.strip)))
    list(pairs_by_step(pipeline, ["a", "B"], ["c", "d"]))
    assert calls == {"a": 1, "c": 1, "B": 1, "d": 1}


def test_an_added_function_runs_once_on_a_text():
    calls = []
    Normalizer("en", add=[lambda text: calls.append(text) or text.upper(), str.lower]).explain("Route 66")
    assert calls == ["route sixty six"]


def test_an_error_names_its_row():
    normalizer = Normalizer("basic", add={"a": "a"}.get)
    with pytest.raises(InputError, match="returned NoneType") as raised:
        list(normalizer.pairs_by_step(["a", "a", "a"], ["a", "b", "a"]))
    assert raised.value.row == 1
