"""The category of each word error."""

import json
import random

import pytest

import asrscore
from asrscore.metrics.alignment.aligners import ALIGNERS
from asrscore.metrics.analysis.word_errors import CATEGORIES
from asrscore.normalizers.loading.files import described_codes
from support import ROOT, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


@pytest.mark.parametrize(
    ("normalizer", "reference", "prediction", "expected"),
    [
        ("en", "It costs $15.", "it costs fifty dollars", "number"),
        ("en", "we went too", "we went 2", "number"),
        ("en", "We met Anna Bennet there.", "we met anna bennett there", "name"),
        ("en", "we met bennet there", "We met Bennett there.", "name"),
        ("en", "We saw a boreal sky.", "We saw a Montreal sky.", "similar"),
        ("fr", "Layton a refusé, dit Layton.", "leighton a refusé dit layton", "name"),
        ("en", "Yeah, it hurts.", "Yep, it hurts.", "other"),
        ("en", "it hurts right so", "It hurts. Alright, so", "similar"),
        ("en", "Losses were high.", "lawsuits were high", "other"),
        ("en", "any symptoms no symptoms", "Any symptoms? No, Simpsons.", "other"),
        ("en", "thank you bye", "Thank you, Victor, bye.", "name"),
        ("fr", "Il a vu Giancarlo hier.", "il a vu jean carlo hier", "name name"),
        ("en", "Right, that is right.", "Write, that is right.", "other"),
        ("en", "we planned it", "we plan it", "ending"),
        ("en", "it is in famous", "it is infamous", "spacing spacing"),
        ("fr", "il a mangé", "il à mangé", "diacritic"),
        ("vi", "con ma", "con má", "diacritic"),
        ("vi", "côn trùng", "công trùng", "similar"),
        ("en", "we saw the the cat", "we saw the cat", "repetition"),
        ("en", "it was it was late", "it was late", "repetition repetition"),
        ("en", "we fini- finished", "we finished", "repetition"),
        ("basic", "we uh left", "we left", "repetition"),
        ("fr", "assez peu peuplé", "assez peuplé", "other"),
        ("fr", "leur ami a parlé", "leurs ami a parler", "ending ending"),
        ("en", "she cried", "she cry", "ending"),
        ("ru", "читает книгу", "читает книга", "ending"),
        ("ko", "학교에 갔습니다", "학교에 갔습니까", "ending"),
        ("en", "see the cat", "see thing cat", "other"),
        ("en", "he did not", "he did note", "similar"),
        ("en", "salt and pepper", "salt in pepper", "function_word"),
        ("fr", "c'est la fin", "c'est fin", "function_word"),
        ("en", "press the brake", "press the break", "similar"),
        ("none", "The end.", "the end", "similar similar"),
        ("en", "we need trust", "we need cash", "other"),
    ],
)
def test_the_first_category_that_fits(normalizer, reference, prediction, expected):
    errors = asrscore.score(references=reference, predictions=prediction, normalizer=normalizer).errors()
    assert " ".join(error.category for error in errors) == expected


def drawn_rows(code, seed):
    words = (ROOT / f"tests/normalizers/cases/{code}.txt").read_text(encoding="utf-8").split()
    draw = random.Random(seed)
    references = [draw.choices(words, k=draw.randint(0, 8)) for _ in range(6)]
    predictions = [[draw.choice([word, word, "", draw.choice(words)]) for word in row] for row in references]
    return {"references": list(map(" ".join, references)), "predictions": list(map(" ".join, predictions))}


def assert_adds_up(scores):
    categories = scores.error_categories()
    assert list(categories) == list(CATEGORIES)
    assert sum(categories.values()) == scores.words.errors


@pytest.mark.parametrize("code", described_codes())
def test_they_add_up_in_every_language(code):
    assert_adds_up(asrscore.score(**drawn_rows(code, 0), normalizer=code))


@pytest.mark.parametrize("align", ALIGNERS)
@pytest.mark.parametrize(("code", "units"), [("en", "words"), ("fr", "words"), ("zh", "mixed")])
def test_they_add_up_under_every_aligner(align, code, units):
    for seed, normalizer in enumerate([code, code, "none", "basic", str.upper]):
        assert_adds_up(asrscore.score(**drawn_rows(code, seed), normalizer=normalizer, align=align, units=units))


def test_they_add_up_with_sclites_markup():
    scores = asrscore.score_files(
        references=shared("data/sctk/lvc_ref.stm"), predictions=shared("data/sctk/lvc_hyp.ctm")
    )
    assert_adds_up(scores)


def test_endings_are_over_a_quarter_of_whispers_french_errors():
    scores = asrscore.score_files(shared("data/fleurs/fr-whisper1.jsonl"), normalizer="fr")
    assert scores.error_categories()["ending"] > 0.28 * scores.words.errors


def test_the_commands_give_them(cli):
    files = ROOT / "examples/whisper-tiny.jsonl", ROOT / "examples/wav2vec2.jsonl"
    expected = asrscore.score_files(files[0], normalizer="en").error_categories()
    scored = json.loads(cli("score", files[0], "--normalizer", "en", "--json").out)
    compared = json.loads(cli("compare", *files, "--normalizer", "en", "--json").out)["systems"]["whisper-tiny"]
    for result in (scored, compared):
        assert result["error_categories"] == expected
        assert sum(result["error_category_shares"].values()) == pytest.approx(1)
        assert result["error_category_examples"]["name"][0]["reference"] == "halloran"
    for arguments in (("score", files[0]), ("compare", *files)):
        assert "function_word" in cli(*arguments, "--normalizer", "en").out
        assert "function_word" not in cli(*arguments, "--normalizer", "en", "--no-categories").out


@pytest.mark.parametrize(
    ("reference", "prediction", "errors", "examples"),
    [
        ("upon it and upon us", "up on it and up on us", 4, [("upon", "up on", 2)]),
        ("over time", "overtime", 2, [("over time", "overtime", 1)]),
        ("a nice day", "an ice day", 2, [("a nice", "an ice", 1)]),
        ("none the less", "nonetheless", 3, [("none the less", "nonetheless", 1)]),
        ("over time any way", "overtime anyway", 4, [("over time", "overtime", 1), ("any way", "anyway", 1)]),
    ],
)
def test_an_example_of_spacing_is_the_whole_change(cli, tmp_path, reference, prediction, errors, examples):
    pairs = tmp_path / "pairs.jsonl"
    pairs.write_text(json.dumps({"reference": reference, "prediction": prediction}))
    result = json.loads(cli("score", pairs, "--json").out)
    assert result["error_categories"]["spacing"] == errors
    assert [tuple(example.values()) for example in result["error_category_examples"]["spacing"]] == examples
    assert "{} > {}".format(*examples[0]) in cli("score", pairs).out


def test_clauses_without_spaces_are_not_sorted_as_words(cli):
    chinese = shared("data/fleurs/zh-whisper1.jsonl"), "--normalizer", "zh"
    assert "by category" not in cli("score", *chinese).out
    assert "by category" in cli("score", *chinese, "--units", "mixed").out
