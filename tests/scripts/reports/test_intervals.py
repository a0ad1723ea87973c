"""What the commands and Python say of how sure a score is."""

import json

import numpy as np
import pytest

import asrscore
from asrscore.metrics.statistics import intervals, paired
from support import ROOT, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def write(path, errors, **columns):
    """Rows of ten words, each with so many substitutions."""
    rows = (
        {"reference": "a " * 10, "prediction": "x " * wrong + "a " * (10 - wrong)}
        | {name: values[row] for name, values in columns.items()}
        for row, wrong in enumerate(errors)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def result(cli, *arguments):
    return json.loads(cli(*arguments, "--json").out)


@pytest.mark.parametrize(("speakers", "block"), [(1, None), (3, None), (6, "speaker"), (30, "speaker")])
def test_one_system_has_one_interval(cli, tmp_path, speakers, block):
    random = np.random.default_rng(0)
    speaker = [f"s{row % speakers}" for row in range(90)]
    files = [write(tmp_path / f"{name}.jsonl", random.integers(5, size=90), speaker=speaker) for name in "abcd"]
    scores = {file.stem: asrscore.score_files(file) for file in files}
    interval = scores["a"].interval()
    found = [
        result(cli, "score", files[0])["intervals"]["wer"],
        *(own for n in (2, 4) for own in result(cli, "compare", *files[:n])["ranking"] if own["name"] == "a"),
        *(vars(own) for own in asrscore.compare(scores).ranking if own.name == "a"),
        result(cli, "table", *files)["systems"]["a"]["mean_interval"],
    ]
    assert [(own["low"], own["high"]) for own in found] == [pytest.approx((interval.low, interval.high))] * 5
    assert interval.block == block


def test_a_group_has_the_interval_of_its_rows(cli, tmp_path):
    errors = np.random.default_rng(0).integers(5, size=100)
    file = write(tmp_path / "a.jsonl", errors, speaker=[*range(10)] * 10, accent=list("xxxxxxxyyy") * 10)
    groups = result(cli, "score", file, "--by", "accent")["by"]["accent"]["groups"]
    for accent, scores in asrscore.score_files(file).by("accent").items():
        assert groups[accent]["intervals"]["wer"] == scores.interval().to_dict()
    assert [own["intervals"]["wer"]["block"] for own in groups.values()] == ["speaker", None]


@pytest.mark.parametrize("command", ["score", "compare", "table"])
def test_few_speakers_are_named_in_every_report(cli, tmp_path, command):
    files = [ROOT / "examples/whisper-tiny.jsonl", ROOT / "examples/wav2vec2.jsonl"][: 1 if command == "score" else 2]
    out = cli(command, *files, "--normalizer", "en", "--html", tmp_path / "page.html").out
    for report in (out, (tmp_path / "page.html").read_text(encoding="utf-8")):
        assert "hold for these 3 speakers only" in report


def test_python_warns_of_few_speakers():
    with pytest.warns(asrscore.AsrscoreWarning, match="these 3 speakers only"):
        asrscore.score_files(ROOT / "examples/whisper-tiny.jsonl").interval()


def test_no_errors_are_no_certainty(cli, tmp_path):
    file = write(tmp_path / "a.jsonl", [0] * 5)
    # Wilson's upper bound for none of n is z² / (n + z²).
    assert result(cli, "score", file)["intervals"]["wer"]["high"] == pytest.approx(1.96**2 / (50 + 1.96**2), abs=1e-4)
    assert "0.00% to 0.00%" not in cli("score", file).out


def test_three_right_items_among_many_rows():
    texts = ["call ann"] * 3 + ["hello there"] * 200
    scores = asrscore.score(references=texts, predictions=texts)
    wrong, right = (scores.interval(rate, keywords=["ann"]) for rate in ("keyword_wer", "keyword_recall"))
    assert (wrong.low, wrong.high, right.low, right.high) == pytest.approx((0, 0.5615, 0.4385, 1), abs=1e-4)


def test_a_rate_with_nothing_to_count_is_missing(cli, tmp_path):
    texts = {"x": ("call ann", "call an"), "y": ("hello", "hello"), "z": ("", "")}
    rows = ({"reference": r, "prediction": p, "topic": topic} for topic, (r, p) in texts.items())
    (file := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (terms := tmp_path / "terms.txt").write_text("ann")
    by_topic = result(cli, "score", file, "--keywords", terms, "--by", "topic")["by"]["topic"]
    assert [own["keyword_wer"] for own in by_topic["groups"].values()] == [1, None, None]
    assert [own["wer"] for own in by_topic["groups"].values()] == [0.5, 0, None]
    assert (by_topic["mean_over_groups"]["keyword_wer"], by_topic["mean_over_groups"]["wer"]) == (1, 0.25)

    terms.write_text("bob")
    flags = "--keywords", terms, "--metric", "keyword_recall", "--by", "topic"
    assert result(cli, "score", file, *flags)["keyword_recall"] is None
    out = cli("score", file, *flags, "--html", tmp_path / "page.html").out
    assert out.splitlines()[1].split() == ["keyword_recall", "-"]
    assert "nothing to count" in cli("compare", file, f"b={file}", *flags).err


def test_the_gap_of_the_worst_group_is_over_speakers(cli, tmp_path):
    """Each speaker is steady, so only speakers make it uncertain."""
    errors = np.repeat([1, 2, 3, 4, 5, 6, 0, 1, 2, 3, 4, 5, 9], 20).tolist()
    columns = {"speaker": np.repeat(range(13), 20).tolist(), "accent": ["x"] * 120 + ["y"] * 120 + [None] * 20}
    file = write(tmp_path / "a.jsonl", errors, **columns)
    gap = result(cli, "score", file, "--by", "accent")["by"]["accent"]["gap"]
    assert (gap["group"], gap["difference"], gap["block"]) == ("x", pytest.approx(0.1), "speaker")
    margin = 2.571 * np.std(range(6), ddof=1) / 10 * (2 / 6) ** 0.5
    assert (gap["low"], gap["high"]) == pytest.approx((0.1 - margin, 0.1 + margin), abs=0.02)
    assert result(cli, "score", file, "--by", "accent", "--block", "utterance")["by"]["accent"]["gap"]["low"] > 0
    for command in (["score", file], ["compare", file, f"b={file}"]):
        out = cli(*command, "--by", "accent", "--html", tmp_path / "page.html").out
        for report in (out, (tmp_path / "page.html").read_text(encoding="utf-8")):
            assert "x is worst, +10.00 points of WER from the rest" in report
            assert "could be chance" in report


def test_speakers_on_both_sides_of_a_gap_are_paired(cli, tmp_path):
    random = np.random.default_rng(0)
    clean = random.binomial(8, np.repeat(random.random(24), 20))
    noisy = clean + random.binomial(2, 0.25, 480)
    columns = {"speaker": np.repeat(range(24), 20).tolist() * 2, "noise": ["clean"] * 480 + ["noisy"] * 480}
    file = write(tmp_path / "a.jsonl", [*clean, *noisy], **columns)
    gap = result(cli, "score", file, "--by", "noise")["by"]["noise"]["gap"]
    gaps = (noisy - clean).reshape(24, 20).mean(axis=1) / 10
    margin = 2.069 * gaps.std(ddof=1) / 24**0.5
    # It holds the paired t interval, and is wider by the skew of the sides' own. Unpaired, it would hold 0.
    assert gaps.mean() - 2.5 * margin < gap["low"] < gaps.mean() - margin
    assert gaps.mean() + margin < gap["high"] < gaps.mean() + 2.5 * margin


def test_a_gap_says_what_was_resampled(cli, tmp_path):
    errors = [4, 6] * 5 + [0, 1, 2, 3] * 15
    file = write(tmp_path / "a.jsonl", errors, speaker=np.repeat(range(7), 10).tolist(), part=["x"] * 10 + ["y"] * 60)
    assert "for these speakers only)\n" in cli("score", file, "--by", "speaker").out
    assert "over rows)\n" in cli("score", file, "--by", "part", "--block", "utterance").out


def test_thai_among_french_is_not_ranked_by_spaces(cli, tmp_path):
    for name in ("whisper1", "deepgram"):
        parts = (shared(f"data/fleurs/{language}-{name}.jsonl").read_bytes() for language in ("fr", "th"))
        (tmp_path / f"{name}.jsonl").write_bytes(b"\n".join(parts))
    assert "Name the language" in cli("compare", *tmp_path.iterdir(), "--normalizer", "basic").err


@pytest.mark.parametrize("flags", [[], ["--metric", "cer"], ["--normalizer", "basic"], ["--normalizer", "en"]])
def test_a_script_without_spaces_is_not_ranked_without_its_language(cli, flags):
    files = [shared(f"data/fleurs/th-{name}.jsonl") for name in ("whisper1", "deepgram")]
    refused = cli("compare", *files, *flags)
    assert (refused.status, "Name the language" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("flags", "metric"), [("--normalizer th", "cer"), ("--units mixed", "wer"), ("--ignore-spaces", "cer")]
)
def test_the_cures_rank_thai_rightly(cli, flags, metric):
    files = [shared(f"data/fleurs/th-{name}.jsonl") for name in ("whisper1", "deepgram")]
    comparison = result(cli, "compare", *files, *flags.split())
    assert (comparison["metric"], comparison["ranking"][0]["name"]) == (metric, "th-deepgram")


def test_python_ranks_by_the_language_and_takes_segmented_words_when_told():
    files = {name: shared(f"data/fleurs/th-{name}.jsonl") for name in ("whisper1", "deepgram")}
    comparison = asrscore.compare({name: asrscore.score_files(file, normalizer="th") for name, file in files.items()})
    assert (comparison.metric, comparison.pairs[0].better) == ("cer", "deepgram")
    texts = {"references": ["今天 天气"] * 2, "predictions": ["今天 天汽"] * 2}
    with pytest.raises(asrscore.InputError, match="no spaces"):
        asrscore.compare(dict.fromkeys("ab", asrscore.score(**texts)))
    assert asrscore.compare(dict.fromkeys("ab", asrscore.score(**texts, units="words"))).ranking[0].value == 0.5


@pytest.mark.parametrize("flags", [[], ["--normalizer", "th"]])
def test_thai_has_no_accuracy_in_words(cli, flags):
    file = shared("data/fleurs/th-deepgram.jsonl")
    out = cli("score", file, *flags).out
    assert ("(1 - CER)" in out, "(1 - WER)" in out) == (True, False)
    assert result(cli, "score", file, *flags)["accuracy"] is None


def test_all_pairs_share_one_set_of_draws(monkeypatch):
    draws = []
    for module, name in ((intervals, "bootstrap_sums"), (paired, "half_sums")):
        draw = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, draw=draw: draws.append(draw) or draw(*given))
    random = np.random.default_rng(0)
    systems = {
        str(n): asrscore.score(references=["a b c"] * 50, predictions=random.choice(["a", "a b c"], 50).tolist())
        for n in range(12)
    }
    assert len(asrscore.compare(systems).pairs) == 66
    # Each system's own interval, the differences and the test.
    assert len(draws) == 12 + 1 + 1
