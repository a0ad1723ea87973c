import pytest

import asrscore
from asrscore.metrics.analysis.confusions import Confusion, confusions
from asrscore.metrics.analysis.groups import breakdown
from asrscore.metrics.analysis.row_selection import without_short_rows, worst_rows
from asrscore.metrics.analysis.step_effects import explain
from asrscore.metrics.analysis.summary import english_band, leading_metric
from asrscore.metrics.results.scores import Scores, rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

MIXED = {
    "references": ["21 ans", "你好 世界", "21 years", "100"],
    "predictions": ["vingt et un ans", "你好世界", "twenty one years", "cent"],
    "languages": ["fr", "zh", "en", "french"],
}


def scored(*pairs, **options):
    return asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs], **options)


def table(*pairs, **options):
    return rows_of(scored(*pairs, **options))


def test_groups_add_up_to_the_whole_and_their_mean_is_kept_apart():
    scores = scored(("a b c d", "a b c d"), ("a", "x"), ("a b c", "a b"), metadata={"who": [1, "1", 1]})
    assert {who: part.wer for who, part in scores.by("who").items()} == {1: 1 / 7, "1": 1.0}
    assert sum(scores.by("who").values()).words == scores.words
    parts = breakdown(rows_of(scores), "who").to_dict()
    assert {label: group["wer"] for label, group in parts["groups"].items()} == {"1": 1 / 7, "'1'": 1.0}
    assert parts["mean_over_groups"]["wer"] == pytest.approx(4 / 7)


def test_missing_values_form_one_group():
    scores = scored(*[("a", "a")] * 3, metadata={"who": [None, float("nan"), float("nan")]})
    assert {who: len(part) for who, part in scores.by("who").items()} == {None: 3}


def test_bands():
    pairs = [("a " * words, "") for words in (3, 0, 2, 1, 101)]
    scores = scored(*pairs, ids=list("vwxyz"), metadata={"duration": [2, "1.5", None, 4.99, 600]})
    lengths = [("0 words", ["w"]), ("1-2 words", ["x", "y"]), ("3-5 words", ["v"]), ("101+ words", ["z"])]
    assert [(band, part.ids) for band, part in scores.by("length").items()] == lengths
    durations = [("0-2 s", ["w"]), ("2-5 s", ["v", "y"]), ("600+ s", ["z"]), (None, ["x"])]
    assert [(band, part.ids) for band, part in scores.by("duration").items()] == durations


def test_short_rows_are_left_out_with_a_note():
    scores = Scores(without_short_rows(table(("a", "x"), ("a b c", "a b c")), 3))
    assert (scores.wer, scores.notes) == (0, ("Left out 1 of 2 utterances with fewer than 3 words.",))


def test_confusions_and_worst_rows():
    scores = table(("a b", "a b"), ("in it in", "and it and"), ("in the box", "and box"), ("go", "go on"))
    found = confusions(scores, limit=1)
    assert found["substitutions"][0].prediction == "and"
    assert found["insertions"] == [Confusion("", "on", 1, (3,))]
    for level in ("words", "characters"):
        totals = {kind: sum(c.count for c in listed) for kind, listed in confusions(scores, level).items()}
        assert totals.items() <= getattr(scores, level).to_dict().items()
    assert worst_rows(scores) == [1, 2, 3]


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


def test_each_row_is_scored_as_its_language_alone_would_be():
    scores = asrscore.score(**MIXED)
    for row, (reference, prediction, language) in enumerate(zip(*MIXED.values(), strict=True)):
        alone = scored((reference, prediction), normalizer=language)
        assert scores.select([row]).characters == alone.characters == scores.alignment(row, "characters").counts
    assert scores.cer == 0
    assert "norm:en/fr/zh" in scores.signature
    assert "chars:codepoints/codepoints/codepoints-nospace" in scores.signature
    assert explain(rows_of(scores)).steps[-1].errors_after == scores.words.errors
    assert sum(scores.select([row]) for row in range(4)).to_dict() == scores.to_dict()


def test_row_languages_keep_the_normalizers_settings_and_rebuild_from_the_signature():
    scores = asrscore.score(**MIXED, normalizer=asrscore.Normalizer("en", skip=["read_numbers"]), align="jiwer")
    assert scores.cer > 0
    assert asrscore.score(**MIXED, signature=scores.signature).to_dict() == scores.to_dict()
    with pytest.raises(asrscore.InputError, match="needs each row's language"):
        scored(("a", "a"), signature=scores.signature)
    for other in (scored(("a", "a"), normalizer="fr"), scored(("a", "a"), languages=["de"])):
        with pytest.raises(asrscore.InputError, match="different signatures"):
            scores + other


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"languages": ["fr", None]}, "languages, row 1"),
        ({"languages": ["fr", "klingonese"]}, "languages, row 1: Unknown"),
        ({"languages": ["fr"]}, "1 values for 2 rows"),
        ({"languages": "fr"}, "normalizer='fr'"),
        ({"languages": ["fr", "en"], "normalizer": "lowercase"}, "unused"),
        ({"languages": ["fr", "en"], "max_length": 2}, "row 1"),
    ],
)
def test_bad_row_languages(options, message):
    with pytest.raises(asrscore.InputError, match=message):
        scored(("a", "a"), ("abc", "abc"), **options)


def test_to_pandas():
    frame = scored(("a b", "a"), ("c", "c"), ids=["x", "y"], metadata={"wer": [7, 8]}).to_pandas()
    assert frame[["id", "deletions", "wer", "input_wer"]].values.tolist() == [["x", 1, 0.5, 7], ["y", 0, 0.0, 8]]
