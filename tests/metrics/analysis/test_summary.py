"""A result as plain data, and the figure that a report leads with."""

import pytest

import asrscore
from asrscore.metrics.analysis.summary import english_band, leading_metric
from asrscore.metrics.results.scores import Scores, rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def scored(*pairs, **options):
    return asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs], **options)


def table(*pairs, **options):
    return rows_of(scored(*pairs, **options))


@pytest.mark.parametrize(
    ("reference", "prediction", "errors", "share"),
    [
        ("má tôi là ba", "mà tôi la bốn", 2, 2 / 3),
        ("il a été de paris", "il à ete de", 2, 2 / 3),
        ("ọkọ̀ mi", "ọkọ mi", 1, 1),
        ("कि", "कु", 0, 0),
        ("a b", "a c", 0, 0),
        ("é", "é", 0, 0),
    ],
)
def test_errors_that_are_only_diacritics(reference, prediction, errors, share):
    scores = scored((reference, prediction))
    result = scores.to_dict()
    assert (result["diacritic_errors"], result["diacritic_error_share"]) == (errors, share)
    assert Scores(rows_of(scores).without_texts()).to_dict() == result


@pytest.mark.parametrize(
    ("options", "text", "metric"),
    [
        ({"normalizer": "fr"}, "oui", "wer"),
        ({"normalizer": "tr"}, "evet", "cer"),
        ({"normalizer": "zh"}, "你好", "cer"),
        ({"normalizer": "zh", "units": "mixed"}, "你好", "wer"),
        ({}, "你好", "cer"),
    ],
)
def test_the_leading_metric_suits_the_language(options, text, metric):
    assert leading_metric(table((text, text), **options)) == metric


@pytest.mark.parametrize(
    ("errors", "band"), [(4, "excellent"), (5, "good"), (10, "good"), (15, "acceptable"), (20, "fair"), (21, "poor")]
)
def test_quality_bands_are_for_english(errors, band):
    pair = ("dog " * 100, "dog " * (100 - errors))
    assert english_band(table(pair)) == english_band(table(pair, normalizer="en-GB")) == band
    assert english_band(table(pair, normalizer="fr")) is english_band(table(("", ""))) is None


def test_to_pandas():
    frame = scored(("a b", "a"), ("c", "c"), ids=["x", "y"], metadata={"wer": [7, 8]}).to_pandas()
    assert frame[["id", "deletions", "wer", "input_wer"]].values.tolist() == [["x", 1, 0.5, 7], ["y", 0, 0.0, 8]]
