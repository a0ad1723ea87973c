"""The Open ASR Leaderboard's splits, repositories and customs."""

import json
from pathlib import Path

import pytest

from asrscore import score_files
from hub_layout import write_repository
from support import hub_model


def test_the_leaderboards_customs(result, saved, tmp_path):
    rows = [{"id": n, "text": t} for n, t in {"a": "to day", "b": "ignore time segment in scoring", "c": "."}.items()]
    data = write_repository(tmp_path / "hub", {"ami_cleaned": {"test": rows}, "earnings22": {"test": rows[:2]}})
    predictions = saved({"a": "today", "b": "x", "c": "y"})
    flags = "--split", "ami", "--data", data, "--predictions", predictions, "--normalizer", "basic"
    found = result("open-asr-leaderboard", *flags)
    assert (found["utterances"], found["wer"]) == (1, 0)
    assert "2 with an empty reference" in found["notes"][-1]
    assert "no longer Whisper's" not in str(found["notes"])


def test_a_note_says_that_the_leaderboards_normalizer_is_not_whispers(result, saved, tmp_path):
    hub_model("openai/whisper-tiny")
    data = write_repository(tmp_path / "hub", {"ami_cleaned": {"test": [{"id": "a", "text": "one"}]}})
    flags = "--split", "ami", "--data", data, "--predictions", saved({"a": "one"})
    assert "normalizer:EnglishTextNormalizer" in str(result("open-asr-leaderboard", *flags)["notes"])


@pytest.fixture
def chunked(tmp_path):
    """The flags for two calls of two chunks each, out of order, with their references in a repository beside."""
    calls = [{"id": "a", "transcript": "one two three"}, {"id": "b", "transcript": "four five"}]
    write_repository(tmp_path / "Earnings22-Cleaned-AA", {"default": {"test": calls}})
    chunks = [
        {"id": f"{call}{index}", "parent_id": call, "chunk_index": index, "file_name": f"{call}{index}.wav"}
        for index in (1, 0)
        for call in "ab"
    ]
    data = write_repository(tmp_path / "chunks", {"default": {"test": chunks}})
    return "open-asr-leaderboard", "--split", "earnings22-cleaned", "--data", data, "--normalizer", "basic"


def test_saved_chunks_are_scored_by_recording(result, tmp_path, chunked):
    said = [("a", 1, "three"), ("a", 0, "one two"), ("b", 0, "four"), ("b", 1, "nine")]
    lines = (json.dumps({"parent_id": call, "chunk_index": index, "pred_text": text}) for call, index, text in said)
    (tmp_path / "saved.jsonl").write_text("\n".join(lines))
    flags = *chunked, "--predictions", tmp_path / "saved.jsonl"
    found = result(*flags)
    assert (found["utterances"], found["wer"], found["partial"]) == (2, 0.2, False)
    first = result(*flags, "--limit", "1")
    assert (first["utterances"], first["wer"], first["partial"]) == (1, 0, True)


LEADERBOARD = {
    "librispeech-clean": ("librispeech", "test.clean"),
    "librispeech-other": ("librispeech", "test.other"),
    "ami": ("ami_cleaned", "test"),
    "gigaspeech": ("gigaspeech_cleaned", "test"),
    "spgispeech": ("spgispeech", "test"),
    "urgent2024": ("urgent2024", "test"),
    "voxpopuli": ("voxpopuli_cleaned_aa", "test"),
    "ami-uncleaned": ("ami", "test"),
    "earnings22": ("earnings22", "test"),
    "gigaspeech-uncleaned": ("gigaspeech", "test"),
    "urgent2024-clean": ("urgent2024_clean", "test"),
    "voxpopuli-uncleaned": ("voxpopuli", "test"),
}
RANKED = {*list(LEADERBOARD)[:7], "earnings22-cleaned", "monsoon"}


@pytest.fixture
def leaderboard(tmp_path, monkeypatch):
    """The flags for its four repositories, in folders that datasets takes for the Hub's, and a model that says "a".

    A split's reference has as many words as its place in LEADERBOARD, from 1.
    """
    soundfile = pytest.importorskip("soundfile")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("says_a.py").write_text("def transcribe(clips):\n    return ['a'] * len(clips)\n")
    chunks = Path("ArtificialAnalysis/Earnings22-Cleaned-AA-chunked")
    (chunks / "audio").mkdir(parents=True)
    soundfile.write(chunks / "audio/x.wav", [0.0] * 1600, 16_000)

    def rows(name, words):
        return [{"id": name, "text": "a " * words, "audio": {"bytes": (chunks / "audio/x.wav").read_bytes()}}]

    configs = {}
    for words, (name, (config, split)) in enumerate(LEADERBOARD.items(), 1):
        configs.setdefault(config, {})[split] = rows(name, words)
    write_repository(Path("hf-audio/open-asr-leaderboard"), configs)
    write_repository(Path("VoiceArena/Monsoon_en_IN_test"), {"default": {"test": rows("m", 20)}})
    parts = [{"id": f"call{n}", "parent_id": "call", "chunk_index": n, "file_name": "x.wav"} for n in (1, 0)]
    write_repository(chunks, {"default": {"test": parts}})
    calls = [{"id": "call", "transcript": "a a b b"}]
    write_repository(chunks.with_name("Earnings22-Cleaned-AA"), {"default": {"test": calls}})
    return "open-asr-leaderboard", "--normalizer", "basic", "--model", "says_a:transcribe"


def rates(results):
    return {name: pytest.approx(each["wer"]) for name, each in results.items()}


def leaderboard_rates(names):
    known = {name: 1 - 1 / words for words, name in enumerate(LEADERBOARD, 1)}
    return {name: (known | {"earnings22-cleaned": 1 / 2, "monsoon": 19 / 20})[name] for name in names}


def test_the_default_splits_are_those_that_the_leaderboard_ranks_by(result, cli, leaderboard):
    found = result(*leaderboard, "--output", "run.jsonl")
    assert rates(found) == leaderboard_rates(RANKED)
    cleaned = {name for name, each in found.items() if "names the cleaned set" in str(each["notes"])}
    assert cleaned == {"ami", "earnings22-cleaned", "gigaspeech", "voxpopuli"}
    assert set(json.loads(cli("benchmark", "--list", "--json").out)[leaderboard[0]]["cleaned"].split(", ")) == cleaned

    # The file holds chunks beside whole clips.
    assert rates(result(*leaderboard[:3], "--predictions", "run.jsonl")) == leaderboard_rates(RANKED)
    assert score_files("run.jsonl").by("split")["earnings22-cleaned"].wer == 1 / 2
    table = json.loads(cli("table", "run.jsonl", "--json").out)
    sets = table["systems"]["says_a:transcribe"]["sets"]
    assert rates({name.split()[1]: each for name, each in sets.items()}) == leaderboard_rates(RANKED)


def test_the_leaderboards_other_sets_are_scored_when_named(result, leaderboard):
    others = sorted(LEADERBOARD.keys() - RANKED)
    found = result(*leaderboard, "--split", *others)
    assert rates(found) == leaderboard_rates(others)
    assert "ranks by the cleaned one, earnings22-cleaned." in str(found["earnings22"]["notes"])
    assert "cleaned" not in str(found["urgent2024-clean"]["notes"])


def test_a_copy_of_one_repository_does_not_stand_in_for_the_others(result, cli, leaderboard):
    done = cli("benchmark", *leaderboard, "--data", "hf-audio/open-asr-leaderboard", "--json", "--no-interval")
    assert json.loads(done.out).keys() == RANKED & LEADERBOARD.keys()
    assert "earnings22-cleaned, monsoon. Score each with --split" in done.err
    flags = *leaderboard, "--data", "VoiceArena/Monsoon_en_IN_test", "--split", "monsoon"
    assert result(*flags)["wer"] == 19 / 20
    assert "holds one split" in cli("benchmark", *flags, "test").err


def test_a_run_over_other_splits_resumes_when_they_are_named(result, cli, leaderboard):
    splits = "librispeech-clean", "librispeech-other", "ami", "earnings22", "gigaspeech", "spgispeech", "voxpopuli"
    flags = *leaderboard, "--output", "run.jsonl"
    result(*flags, "--split", *splits)
    assert f"splits {sorted(splits)}, not" in cli("benchmark", *flags).err
    assert {each["resumed"] for each in result(*flags, "--split", *splits).values()} == {1}
