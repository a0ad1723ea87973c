"""`asrscore.score` with a language for each row."""

import pytest

import asrscore
from asrscore.metrics.analysis.step_effects import explain
from asrscore.metrics.results.scores import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

MIXED = {
    "references": ["21 ans", "你好 世界", "21 years", "100"],
    "predictions": ["vingt et un ans", "你好世界", "twenty one years", "cent"],
    "languages": ["fr", "zh", "en", "french"],
}


def scored(*pairs, **options):
    return asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs], **options)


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
