"""The benchmark command on saved predictions, from every kind of source. No model runs here."""

import json

import datasets
import pyarrow.parquet as pq
import pytest

from hub_layout import audio_table, write_repository
from support import ROOT, json_lines, shared

SAMPLE = ROOT / "tests/scripts/benchmark_run_format_1.jsonl"
TEXTS = {"1-2-0000": "ONE TWO", "3-4-0000": "THREE FOUR"}
AUDIO = {"bytes": b"noise", "path": "x.flac"}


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
def test_every_kind_of_local_copy(result, tmp_path, copy):
    found = result("librispeech", "--split", "test-clean", "--data", copy(tmp_path), "--predictions", SAMPLE)
    assert (found["wer"], found["partial"], found["split_utterances"]) == (1 / 2, True, 2620)
    assert "norm:en" in found["signature"]
    assert found["notes"][0].startswith("Partial: 2 of 2,620")


def test_without_data_the_hub_id_is_loaded(result, saved, tmp_path, monkeypatch):
    (tmp_path / "openslr").mkdir()
    repository(tmp_path).rename(tmp_path / "openslr/librispeech_asr")
    monkeypatch.chdir(tmp_path)  # datasets takes a folder of that name for the Hub's repository.
    predictions = saved({"5-6-0000": "five", "7-8-0000": "sax"})
    assert result("librispeech", "--split", "dev-clean", "--predictions", predictions)["wer"] == 1 / 2


def test_the_published_figure_of_a_whole_split(cli):
    folder = shared("data/librispeech-test-clean")
    flags = "--split", "test-clean", "--data", folder, "--predictions", folder / "rnnt-baseline.tsv"
    done = cli("benchmark", "librispeech", *flags, "--normalizer", "none", "--json", "--resamples", 100)
    found = json.loads(done.out)
    assert found["words"] == {"hits": 50850, "substitutions": 1501, "deletions": 225, "insertions": 195}
    assert (found["partial"], found["intervals"]["wer"]["block"]) == (False, "speaker")


def test_several_splits_give_one_table(result, saved, cli, tmp_path):
    predictions = saved({"5-6-0000": "five", "1-2-0000": "one", "3-4-0000": "three four"})
    flags = "librispeech", "--data", tree(tmp_path), "--predictions", predictions
    assert {name: each["wer"] for name, each in result(*flags).items()} == {"test-clean": 1 / 4, "test-other": 0}
    out = cli("benchmark", *flags, "--no-interval").out
    assert any(line.startswith("test-clean") and "25.00%" in line for line in out.splitlines())
    assert "Partial: 1 of 2,939" in out


def test_limit_needs_only_the_first_predictions_but_all_of_those(result, saved, cli, tmp_path):
    rows = [{"id": name, "text": "a b"} for name in "xyz"]
    flags = "custom", "--data", write_repository(tmp_path / "hub", {"en": {"test": rows}}), "--limit", 2
    found = result(*flags, "--predictions", saved({"x": "a b", "y": "a", "z": ""}))
    assert (found["utterances"], found["wer"], found["partial"]) == (2, 1 / 4, True)
    assert "lacks 1 of the first 2" in cli("benchmark", *flags, "--predictions", saved({"x": "a"})).err


def test_fleurs_is_found_by_language_and_joined_by_file(result, saved, tmp_path):
    def rows(text):
        return [{"id": 1, "path": f"/x/{n}.wav", "transcription": "-", "raw_transcription": text} for n in (10, 11)]

    data = write_repository(tmp_path / "hub", {"de_de": {"test": rows("Nein.")}, "fr_fr": {"test": rows("21 ans.")}})
    predictions = saved({"10": "vingt et un ans", "11": "21 ans"})
    for flags in (("--language", "french"), ("--config", "fr_fr")):
        found = result("fleurs", *flags, "--data", data, "--predictions", predictions)
        assert (found["wer"], found["partial"]) == (0, None)
        assert "may be partial" in found["notes"][0]


def test_common_voice_with_bare_quote_marks(result, saved, tmp_path):
    (tmp_path / "cv/de/clips").mkdir(parents=True)
    rows = 'client_id\tpath\tsentence\nu\ta.mp3\t"Null, sagte er.\nv\tb.mp3\tNull\nv\tc.mp3\tJa" nein\n'
    (tmp_path / "cv/de/test.tsv").write_text(rows)
    predictions = saved({"a.mp3": "null sagte er", "b.mp3": "null", "c.mp3": "ja"})
    found = result("common-voice", "--language", "de", "--data", tmp_path / "cv", "--predictions", predictions)
    assert (found["utterances"], found["wer"]) == (3, 1 / 6)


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


def test_braces_in_a_trn_file_are_not_taken_for_words(result, saved, cli, tmp_path):
    (tmp_path / "said.trn").write_text("a { b / c } (x-1)\n")
    flags = "custom", "--data", tmp_path / "said.trn", "--predictions", saved({"x-1": "a c"})
    assert "--alternations" in cli("benchmark", *flags).err
    assert result(*flags, "--alternations")["wer"] == 0


def test_list(cli):
    assert "openslr/librispeech_asr" in cli("benchmark", "--list").out
    assert json.loads(cli("benchmark", "--list", "--json").out)["open-asr-leaderboard"]["align"] == "compounds"


def stretches(folder, offsets):
    """A manifest in which each row is the rest of one file, from its offset."""
    rows = ({"id": str(n), "audio_filepath": "a.wav", "text": "a", "offset": at} for n, at in enumerate(offsets))
    (folder / "stretches.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "stretches.jsonl"


def test_offsets_are_read_as_durations_are(result, tmp_path, monkeypatch):
    pytest.importorskip("soundfile").write(tmp_path / "a.wav", [0.0] * 48_000, 16_000)
    (tmp_path / "always_a.py").write_text("def transcribe(clips):\n    return ['a'] * len(clips)\n")
    monkeypatch.syspath_prepend(tmp_path)
    data = stretches(tmp_path, [None, 0.5, "1", "1,5", "00:02", "2.5 s"])
    result("custom", "--data", data, "--model", "always_a:transcribe", "--output", tmp_path / "run.jsonl")
    assert [row["duration"] for row in json_lines(tmp_path / "run.jsonl")] == [3, 2.5, 2, 1.5, 1, 0.5]


@pytest.mark.parametrize("offset", ["soon", "n/a", "1,234", -1, "nan", "inf"])
def test_an_offset_that_is_no_time_is_refused(cli, saved, tmp_path, offset):
    done = cli("benchmark", "custom", "--data", stretches(tmp_path, [offset]), "--predictions", saved({"0": "a"}))
    assert (done.status, done.err) == (2, f"asrscore: The offset of '0' must be in seconds, not {offset!r}.\n")
