"""The hint that a score without a normalizer counts formatting, and the quality band that such a score goes without."""

import json

import pytest

import asrscore
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.scoring.formatting import formatting_in, sample_with_errors
from support import ROOT, shared

TINY, WAV2VEC2 = ROOT / "examples/whisper-tiny.jsonl", ROOT / "examples/wav2vec2.jsonl"

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def rows(references, predictions, **options):
    return rows_of(asrscore.score(references=references, predictions=predictions, **options))


@pytest.mark.parametrize(
    ("reference", "prediction", "options", "expected"),
    [
        ("Open the gate, Ann", "open a gate anne", {}, (2 / 4, "words")),
        ("Yes.", "yes", {}, (1, "words")),
        ("il a 21 ans et un chat", "il a vingt et un ans et un rat", {}, (3 / 4, "words")),
        ("go on now", "<|en|> go on no <|endoftext|>", {}, (2 / 3, "words")),
        ("你好，世界。", "你 好世间", {}, (3 / 4, "characters")),
        ("你好， 世界。", "你好 世界", {"units": "words"}, (1, "words")),
        ("room 12 or 14", "room 13 or", {}, None),
        ("A, b, " + "c " * 19, "a b " + "d " * 19, {}, None),
        ("Open, Ann!", "open ann", {"normalizer": "lowercase"}, None),
    ],
)
def test_the_share_that_is_formatting(reference, prediction, options, expected):
    assert formatting_in(rows([reference], [prediction], **options)) == expected


@pytest.mark.parametrize(("count", "words"), [(1, 100_000), (30_000, 5), (300, 3000)])
def test_the_sample_is_bounded(count, words):
    scored = rows(["Go, " * words] * count, ["go " * words] * count)
    assert sum(len(text) for pair in sample_with_errors(scored) for text in pair) < 60_000
    assert formatting_in(scored).share > 0.9


def test_the_hint_follows_the_rates_and_takes_the_place_of_the_band(cli):
    done = cli("score", TINY)
    # Of 32 errors, "basic" removes 6. Another 6 are at "3rd", "10th", "€3" (2) and "2nd in" (2).
    assert done.out.split("\n\n")[1].startswith("hint  About 38% of the word errors are formatting")
    assert (done.out.count("--normalizer en"), done.err) == (1, "")
    assert "quality" not in done.out


def test_json_has_no_band_and_the_hint_is_a_warning(cli):
    done = cli("score", TINY, "--json")
    assert json.loads(done.out)["english_band"] is None
    assert done.err.count("are formatting") == 1
    assert "name a normalizer" not in done.err


def test_whoever_names_none_gets_no_hint_and_no_band(cli):
    out = cli("score", TINY, "--normalizer", "none").out
    assert "hint" not in out
    assert "quality" not in out


@pytest.mark.parametrize(
    ("file", "hint"),
    [
        ("librispeech-test-clean/pairs-rnnt-baseline.jsonl", None),
        ("manifests/leaderboard-whisper-large-v3-test-clean.jsonl", None),
        ("librispeech-test-clean/pairs-whisper-base-raw.jsonl", "word errors are formatting"),
        ("fleurs/fr-whisper1.jsonl", "word errors are formatting"),
        ("fleurs/zh-whisper1.jsonl", "character errors are formatting"),
    ],
)
def test_real_texts_get_either_the_hint_or_a_band(cli, file, hint):
    out = cli("score", shared(f"data/{file}"), "--no-interval", "--no-categories").out
    assert ("quality" in out, "hint" in out) == (not hint, bool(hint))
    assert (hint or "") in out


@pytest.mark.parametrize("command", ["compare", "table"])
@pytest.mark.parametrize("style", [[], ["--json"]])
def test_a_ranking_has_the_hint_once(cli, command, style):
    done = cli(command, f"tiny={TINY}", f"ctc={WAV2VEC2}", *style)
    said = done.out + done.err
    assert said.count("About 90% of the word errors of ctc") == said.count("can decide the ranking") == 1
    assert "name a normalizer" not in said


@pytest.mark.parametrize("arguments", [["score", TINY], ["compare", TINY, WAV2VEC2]])
def test_the_page_has_the_hint(cli, tmp_path, arguments):
    cli(*arguments, "--html", tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count("are formatting") == 1


def test_a_data_set_too_large_to_keep_has_the_hint(cli, tmp_path, monkeypatch):
    pytest.importorskip("datasets")
    monkeypatch.setattr("asrscore.metrics.huggingface.datasets.scoring.STREAM_TEXT_BYTES", 1)
    (tmp_path / "test.jsonl").write_bytes(TINY.read_bytes())
    out = cli("score", "--dataset", tmp_path, "--min-words", 1).out
    assert "About 38% of the word errors" in out
    assert "quality" not in out
    assert "Word errors by category" not in out
