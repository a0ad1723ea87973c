"""The benchmark command on saved predictions, from every kind of source. No model runs here."""

import json
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest

from asrscore import InputError, score_files
from asrscore.scripts.benchmark.language_names import name_for
from asrscore.scripts.benchmark.prediction_file import PredictionFile
from hub_layout import audio_table, write_repository
from support import hub_model, json_lines, shared

SAMPLE = Path(__file__).with_name("benchmark_run_format_1.jsonl")
TEXTS = {"1-2-0000": "ONE TWO", "3-4-0000": "THREE FOUR"}
AUDIO = {"bytes": b"noise", "path": "x.flac"}


def result(cli, *arguments):
    done = cli("benchmark", *arguments, "--json", "--no-interval")
    assert done.status == 0, done.err
    return json.loads(done.out)


def saved(folder, predictions):
    lines = (json.dumps({"id": name, "prediction": text}) + "\n" for name, text in predictions.items())
    (folder / "saved.jsonl").write_text("".join(lines))
    return folder / "saved.jsonl"


def hub_rows(texts=TEXTS):
    return [{"audio": AUDIO, "text": text, "speaker_id": int(name[0]), "id": name} for name, text in texts.items()]


def tree(folder):
    for split, texts in {"test-clean": TEXTS, "test-other": {"5-6-0000": "FIVE"}}.items():
        for name, text in texts.items():
            speaker, chapter, _ = name.split("-")
            file = folder / "LibriSpeech" / split / speaker / chapter / f"{speaker}-{chapter}.trans.txt"
            file.parent.mkdir(parents=True)
            file.write_text(f"{name} {text}\n")
    return folder / "LibriSpeech"


def manifest(folder):
    lines = (json.dumps({"audio_filepath": f"wav/{name}.flac", "text": text}) + "\n" for name, text in TEXTS.items())
    (folder / "manifest.json").write_text("".join(lines))
    return folder / "manifest.json"


def parquet_folder(folder):
    pq.write_table(audio_table(hub_rows()), folder / "test-clean-0.parquet")
    pq.write_table(audio_table(hub_rows({"5-6-0000": "FIVE"})), folder / "test-other-0.parquet")
    return folder


def repository(folder):
    other = hub_rows({"5-6-0000": "FIVE", "7-8-0000": "SIX"})
    return write_repository(
        folder / "hub", {"clean": {"test": hub_rows(), "validation": other}, "other": {"test": other}}
    )


@pytest.mark.parametrize(
    "copy",
    [
        tree,
        lambda folder: tree(folder).parent,
        lambda folder: tree(folder) / "test-clean",
        manifest,
        parquet_folder,
        lambda folder: parquet_folder(folder) / "test-clean-0.parquet",
        repository,
    ],
)
def test_every_kind_of_local_copy(cli, tmp_path, copy):
    found = result(cli, "librispeech", "--split", "test-clean", "--data", copy(tmp_path), "--predictions", SAMPLE)
    assert (found["wer"], found["partial"], found["split_utterances"]) == (1 / 2, True, 2620)
    assert "norm:en" in found["signature"]
    assert found["notes"][0].startswith("Partial: 2 of 2,620")


def test_without_data_the_hub_id_is_loaded(cli, tmp_path, monkeypatch):
    (tmp_path / "openslr").mkdir()
    repository(tmp_path).rename(tmp_path / "openslr/librispeech_asr")
    monkeypatch.chdir(tmp_path)  # datasets takes a folder of that name for the Hub's repository.
    predictions = saved(tmp_path, {"5-6-0000": "five", "7-8-0000": "sax"})
    assert result(cli, "librispeech", "--split", "dev-clean", "--predictions", predictions)["wer"] == 1 / 2


def test_the_published_figure_of_a_whole_split(cli):
    folder = shared("data/librispeech-test-clean")
    flags = "--split", "test-clean", "--data", folder, "--predictions", folder / "rnnt-baseline.tsv"
    done = cli("benchmark", "librispeech", *flags, "--normalizer", "none", "--json", "--resamples", 100)
    found = json.loads(done.out)
    assert found["words"] == {"hits": 50850, "substitutions": 1501, "deletions": 225, "insertions": 195}
    assert (found["partial"], found["intervals"]["wer"]["block"]) == (False, "speaker")


def test_several_splits_give_one_table(cli, tmp_path):
    predictions = saved(tmp_path, {"5-6-0000": "five", "1-2-0000": "one", "3-4-0000": "three four"})
    flags = "librispeech", "--data", tree(tmp_path), "--predictions", predictions
    assert {name: each["wer"] for name, each in result(cli, *flags).items()} == {"test-clean": 1 / 4, "test-other": 0}
    out = cli("benchmark", *flags, "--no-interval").out
    assert any(line.startswith("test-clean") and "25.00%" in line for line in out.splitlines())
    assert "Partial: 1 of 2,939" in out


def test_limit_needs_only_the_first_predictions_but_all_of_those(cli, tmp_path):
    rows = [{"id": name, "text": "a b"} for name in "xyz"]
    flags = "custom", "--data", write_repository(tmp_path / "hub", {"en": {"test": rows}}), "--limit", 2
    found = result(cli, *flags, "--predictions", saved(tmp_path, {"x": "a b", "y": "a", "z": ""}))
    assert (found["utterances"], found["wer"], found["partial"]) == (2, 1 / 4, True)
    assert "lacks 1 of the first 2" in cli("benchmark", *flags, "--predictions", saved(tmp_path, {"x": "a"})).err


def test_fleurs_is_found_by_language_and_joined_by_file(cli, tmp_path):
    def rows(text):
        return [{"id": 1, "path": f"/x/{n}.wav", "transcription": "-", "raw_transcription": text} for n in (10, 11)]

    data = write_repository(tmp_path / "hub", {"de_de": {"test": rows("Nein.")}, "fr_fr": {"test": rows("21 ans.")}})
    predictions = saved(tmp_path, {"10": "vingt et un ans", "11": "21 ans"})
    for flags in (("--language", "french"), ("--config", "fr_fr")):
        found = result(cli, "fleurs", *flags, "--data", data, "--predictions", predictions)
        assert (found["wer"], found["partial"]) == (0, None)
        assert "may be partial" in found["notes"][0]


def test_common_voice_with_bare_quote_marks(cli, tmp_path):
    (tmp_path / "cv/de/clips").mkdir(parents=True)
    rows = 'client_id\tpath\tsentence\nu\ta.mp3\t"Null, sagte er.\nv\tb.mp3\tNull\nv\tc.mp3\tJa" nein\n'
    (tmp_path / "cv/de/test.tsv").write_text(rows)
    predictions = saved(tmp_path, {"a.mp3": "null sagte er", "b.mp3": "null", "c.mp3": "ja"})
    found = result(cli, "common-voice", "--language", "de", "--data", tmp_path / "cv", "--predictions", predictions)
    assert (found["utterances"], found["wer"]) == (3, 1 / 6)


def test_the_leaderboards_customs(cli, tmp_path):
    rows = [{"id": n, "text": t} for n, t in {"a": "to day", "b": "ignore time segment in scoring", "c": "."}.items()]
    data = write_repository(tmp_path / "hub", {"ami_cleaned": {"test": rows}, "earnings22": {"test": rows[:2]}})
    predictions = saved(tmp_path, {"a": "today", "b": "x", "c": "y"})
    flags = "--split", "ami", "--data", data, "--predictions", predictions, "--normalizer", "basic"
    found = result(cli, "open-asr-leaderboard", *flags)
    assert (found["utterances"], found["wer"]) == (1, 0)
    assert "2 with an empty reference" in found["notes"][-1]
    assert "no longer Whisper's" not in str(found["notes"])


def test_a_note_says_that_the_leaderboards_normalizer_is_not_whispers(cli, tmp_path):
    hub_model("openai/whisper-tiny")
    data = write_repository(tmp_path / "hub", {"ami_cleaned": {"test": hub_rows()}})
    flags = "--split", "ami", "--data", data, "--predictions", saved(tmp_path, TEXTS)
    assert "normalizer:EnglishTextNormalizer" in str(result(cli, "open-asr-leaderboard", *flags)["notes"])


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


def test_saved_chunks_are_scored_by_recording(cli, tmp_path, chunked):
    said = [("a", 1, "three"), ("a", 0, "one two"), ("b", 0, "four"), ("b", 1, "nine")]
    lines = (json.dumps({"parent_id": call, "chunk_index": index, "pred_text": text}) for call, index, text in said)
    (tmp_path / "saved.jsonl").write_text("\n".join(lines))
    flags = *chunked, "--predictions", tmp_path / "saved.jsonl"
    found = result(cli, *flags)
    assert (found["utterances"], found["wer"], found["partial"]) == (2, 0.2, False)
    first = result(cli, *flags, "--limit", "1")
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


def test_the_default_splits_are_those_that_the_leaderboard_ranks_by(cli, leaderboard):
    found = result(cli, *leaderboard, "--output", "run.jsonl")
    assert rates(found) == leaderboard_rates(RANKED)
    cleaned = {name for name, each in found.items() if "names the cleaned set" in str(each["notes"])}
    assert cleaned == {"ami", "earnings22-cleaned", "gigaspeech", "voxpopuli"}
    assert set(json.loads(cli("benchmark", "--list", "--json").out)[leaderboard[0]]["cleaned"].split(", ")) == cleaned

    # The file holds chunks beside whole clips.
    assert rates(result(cli, *leaderboard[:3], "--predictions", "run.jsonl")) == leaderboard_rates(RANKED)
    assert score_files("run.jsonl").by("split")["earnings22-cleaned"].wer == 1 / 2
    table = json.loads(cli("table", "run.jsonl", "--json").out)
    sets = table["systems"]["says_a:transcribe"]["sets"]
    assert rates({name.split()[1]: each for name, each in sets.items()}) == leaderboard_rates(RANKED)


def test_the_leaderboards_other_sets_are_scored_when_named(cli, leaderboard):
    others = sorted(LEADERBOARD.keys() - RANKED)
    found = result(cli, *leaderboard, "--split", *others)
    assert rates(found) == leaderboard_rates(others)
    assert "ranks by the cleaned one, earnings22-cleaned." in str(found["earnings22"]["notes"])
    assert "cleaned" not in str(found["urgent2024-clean"]["notes"])


def test_a_copy_of_one_repository_does_not_stand_in_for_the_others(cli, leaderboard):
    done = cli("benchmark", *leaderboard, "--data", "hf-audio/open-asr-leaderboard", "--json", "--no-interval")
    assert json.loads(done.out).keys() == RANKED & LEADERBOARD.keys()
    assert "earnings22-cleaned, monsoon. Score each with --split" in done.err
    flags = *leaderboard, "--data", "VoiceArena/Monsoon_en_IN_test", "--split", "monsoon"
    assert result(cli, *flags)["wer"] == 19 / 20
    assert "holds one split" in cli("benchmark", *flags, "test").err


def test_a_run_over_other_splits_resumes_when_they_are_named(cli, leaderboard):
    splits = "librispeech-clean", "librispeech-other", "ami", "earnings22", "gigaspeech", "spgispeech", "voxpopuli"
    flags = *leaderboard, "--output", "run.jsonl"
    result(cli, *flags, "--split", *splits)
    assert f"splits {sorted(splits)}, not" in cli("benchmark", *flags).err
    assert {each["resumed"] for each in result(cli, *flags, "--split", *splits).values()} == {1}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("librispeach", "Did you mean 'librispeech'"),
        ("librispeech --split test-claen", "Did you mean 'test-clean'"),
        ("librispeech --split test-clean", "The Hub cannot be reached"),
        ("librispeech --split dev-clean --data LibriSpeech", "It has: test-clean, test-other"),
        ("librispeech --split test-clean --data LibriSpeech/test-other", "no split 'test-clean'"),
        ("librispeech --data manifest.json", "holds one split"),
        ("librispeech --data test-clean-0.parquet", "holds one split"),
        ("librispeech --data hub --config clean", "in the config clean, holds one split"),
        ("librispeech --data nowhere", "no such file"),
        ("librispeech --model openai/whisper-tiny", "either --model"),
        ("librispeech --limit 0", "1 or more"),
        ("fleurs", "Choose one with --language"),
        ("common-voice --language fr", "not on the Hub"),
    ],
)
def test_bad_input_says_what_to_do(cli, tmp_path, monkeypatch, flags, message):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)
    for copy in (tree, manifest, parquet_folder, repository):
        copy(tmp_path)
    done = cli("benchmark", *flags.split(), "--predictions", SAMPLE)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_braces_in_a_trn_file_are_not_taken_for_words(cli, tmp_path):
    (tmp_path / "said.trn").write_text("a { b / c } (x-1)\n")
    flags = "custom", "--data", tmp_path / "said.trn", "--predictions", saved(tmp_path, {"x-1": "a c"})
    assert "--alternations" in cli("benchmark", *flags).err
    assert result(cli, *flags, "--alternations")["wer"] == 0


def test_list(cli):
    assert "openslr/librispeech_asr" in cli("benchmark", "--list").out
    assert json.loads(cli("benchmark", "--list", "--json").out)["open-asr-leaderboard"]["align"] == "compounds"


def test_a_language_by_any_of_its_names():
    assert name_for("zh", ["yue_hant_hk", "cmn_hans_cn"], "config", "--config") == "cmn_hans_cn"
    assert name_for("de", ["dutch", "german"], "config", "--config") == "german"
    assert name_for("fil_ph", ["fi", "tl"], "language", "--language") == "tl"
    assert name_for("en", ["en_accented", "en"], "config", "--config") == "en"
    with pytest.raises(InputError, match="srp-script_latin"):
        name_for("sr", ["srp-script_cyrillic", "srp-script_latin"], "adapter", "--language")


def test_files_of_the_first_format_can_be_scored_and_resumed(cli, tmp_path):
    assert json.loads(cli("score", SAMPLE, "--normalizer", "en", "--json").out)["wer"] == 1 / 2
    settings = json_lines(SAMPLE)[0]["run"]
    first, second = SAMPLE.read_bytes().splitlines(keepends=True)
    path = tmp_path / "run.jsonl"
    for cut in (0, 1, 9, len(second) - 2, len(second)):
        path.write_bytes(first + second[:cut])
        with PredictionFile(path, settings).resumed() as done:
            assert list(done) == [("test-clean", "1-2-0000")]
    PredictionFile(path, settings).rewrite(done.values())
    assert path.read_bytes() == first


@pytest.mark.parametrize("content", [b"my notes", b'{"id": "a", "prediction": "b"}', b'{"id": "a\n\n', b"\xff\n"])
def test_a_file_that_no_run_wrote_is_refused(tmp_path, content):
    (tmp_path / "mine").write_bytes(content)
    with pytest.raises(InputError, match="not a line that asrscore"), PredictionFile(tmp_path / "mine", {}).resumed():
        pass
    assert (tmp_path / "mine").read_bytes() == content


def test_two_runs_cannot_share_a_file(tmp_path):
    first, second = PredictionFile(tmp_path / "run", {}), PredictionFile(tmp_path / "run", {})
    with first.resumed(), pytest.raises(InputError, match="Another run"), second.resumed():
        pass
