"""`languages=` gives the same scores through every way in."""

import json
import pickle

import pytest
import sacrebleu
from datasets import ClassLabel, Dataset, DatasetDict

import asrscore
from asrscore import InputError
from asrscore.metrics.measures.catalog import build_measures
from asrscore.metrics.results.scores import rows_of
from hub_layout import write_repository

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

REFERENCES = ["Euh, il a 21 ans.", "Um, she is 21 today.", "我有3个苹果。", "Ils sont 100, Ada."]
PREDICTIONS = ["il a vingt et un an", "she is twenty one for days", "我有三个水果", "ils sont cent Ava"]
LANGUAGES = ["fr", "en", "zh", "French"]
TEXTS = {"references": REFERENCES, "predictions": PREDICTIONS}
COLUMNS = {"id": list("abcd"), "text": REFERENCES, "pred": PREDICTIONS, "locale": LANGUAGES}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


@pytest.fixture(scope="module")
def expected():
    scores = asrscore.score(**TEXTS, languages=LANGUAGES)
    assert scores.row_counts()[:, 1:].sum(axis=1).tolist() == [1, 2, 1, 1]
    return scores


@pytest.mark.parametrize("languages", ["locale", LANGUAGES])
@pytest.mark.parametrize(
    "options", [{}, {"keep_texts": False}, {"num_proc": 2}, {"prediction": dict(zip("abcd", PREDICTIONS, strict=True))}]
)
def test_score_dataset(expected, languages, options):
    assert (
        asrscore.score_dataset(Dataset.from_dict(COLUMNS), languages=languages, **options).to_dict()
        == expected.to_dict()
    )


def test_class_labels_and_lists_by_split(expected):
    split = Dataset.from_dict(COLUMNS).cast_column("locale", ClassLabel(names=LANGUAGES))
    assert asrscore.score_dataset(split, languages="locale").words == expected.words
    results = asrscore.score_dataset(
        DatasetDict(dev=split, test=split), languages={"dev": ["en"] * 4, "test": LANGUAGES}
    )
    assert results["dev"].words.errors > results["test"].words.errors == expected.words.errors


def test_batches_of_a_long_split_may_each_have_other_languages(expected):
    split = Dataset.from_dict(COLUMNS).select([0] * 1000 + [1, 2, 3])
    scores = asrscore.score_dataset(split, languages="locale", keep_texts=False)
    assert (scores.signature, scores.words.errors) == (expected.signature, 1004)


@pytest.mark.parametrize(
    ("languages", "message"),
    [("fr", "normalizer='fr'"), (["fr"], "1 languages, and at least 4 rows"), (["fr", "en", "??", "fr"], "row 2")],
)
def test_bad_languages_of_a_split(languages, message):
    with pytest.raises(InputError, match=message):
        asrscore.score_dataset(Dataset.from_dict(COLUMNS), languages=languages)


@pytest.mark.parametrize("batched", [False, True])
def test_score_batch(expected, batched):
    mapped = Dataset.from_dict(COLUMNS).map(asrscore.score_batch, batched=batched, fn_kwargs={"languages": "locale"})
    assert list(mapped["hits"]) == expected.row_counts()[:, 0].tolist()


def test_files_and_the_command(expected, cli, tmp_path):
    (tmp_path / "pairs.json").write_text(json.dumps(RECORDS))
    for languages in ("locale", LANGUAGES):
        assert asrscore.score_files(tmp_path / "pairs.json", languages=languages).to_dict() == expected.to_dict()
    repository = write_repository(tmp_path / "speech", {"all": {"test": RECORDS}})
    for predictions in ((), ("--predictions", tmp_path / "pairs.json")):
        done = cli("score", "--dataset", repository, *predictions, "--language-column", "locale", "--json")
        assert json.loads(done.out).items() >= expected.to_dict().items()


def test_the_modules(expected):
    module = asrscore.load("asr")
    rates = {name: getattr(expected, name) for name in ("wer", "cer", "mer", "wil")}
    assert module.compute(**TEXTS, languages=LANGUAGES) == rates
    module.add(reference=REFERENCES[0], prediction=PREDICTIONS[0], languages=LANGUAGES[0])
    module.add_batch(references=REFERENCES[1:], predictions=PREDICTIONS[1:], languages=LANGUAGES[1:])
    assert pickle.loads(pickle.dumps(module)).compute() == rates
    with pytest.raises(InputError, match="languages, row 4: give languages with every batch or with none"):
        module.compute(**TEXTS)
    assert asrscore.load("wer", signature=expected.signature).compute(**TEXTS, languages=LANGUAGES) == expected.wer


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("disfluency", {}),
        ("hallucination", {"min_run": 2}),
        ("keyword_wer", {"keywords": ["Ada", "21", "苹果"]}),
        ("punctuation", {}),
    ],
)
def test_a_measure_counts_each_row_as_its_language_alone_would(expected, name, options):
    (measure,) = build_measures(name, options)
    together = measure(rows_of(expected))
    assert asrscore.load(name).compute(**TEXTS, languages=LANGUAGES, **options) == together.values
    for row, language in enumerate(LANGUAGES):
        alone = measure(
            rows_of(asrscore.score(references=REFERENCES[row], predictions=PREDICTIONS[row], normalizer=language))
        )
        for rate in measure.rates:
            assert together.ratios[rate].numerators[row] == alone.ratios[rate].numerators[0]
            assert together.ratios[rate].denominators[row] == alone.ratios[rate].denominators[0]
    assert expected.interval(measure.rates[0], **options).value == together.values[measure.rates[0]]


def test_bleu_pools_the_languages_each_with_its_own_tokenizer(expected):
    sides = expected.texts.normalized_predictions, expected.texts.normalized_references
    predictions, references = (
        [" ".join(text) if row == 2 else text for row, text in enumerate(side)] for side in sides
    )
    result = asrscore.load("bleu").compute(**TEXTS, languages=LANGUAGES, report=True)
    assert result["bleu"] == pytest.approx(sacrebleu.corpus_bleu(predictions, [references]).score)
    assert "tok:13a" in result["signature"]
    assert "tok:zh" in result["signature"]
