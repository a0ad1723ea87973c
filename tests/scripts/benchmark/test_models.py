"""The benchmark command with real models, and with a tiny random MMS where only the machinery is under test."""

import hashlib
import json
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import asrscore
from asrscore.metrics.huggingface.datasets.audio import Audio, UnreadableAudioError
from asrscore.scripts.benchmark.models import load_model, model_version
from hub_layout import write_repository
from support import ROOT, hub_model, json_lines, shared

soundfile = pytest.importorskip("soundfile")
soxr = pytest.importorskip("soxr")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WHISPER, WAV2VEC2 = "openai/whisper-tiny", "facebook/wav2vec2-base-960h"
RATE = 16_000


def corpus():
    return shared("data/librispeech-audio/LibriSpeech")


def speech():
    return corpus() / "test-other/1688/142285/1688-142285-0002.flac", "YOU DON'T MEAN THAT YOU THOUGHT ME SO SILLY"


@pytest.fixture(scope="module")
def mms(tmp_path_factory):
    """Laid out as facebook/mms-1b-all is. Its English writes only a and b, and its French only x, y and z."""
    from safetensors.torch import save_file

    folder = tmp_path_factory.mktemp("mms")
    special = ["<pad>", "<s>", "</s>", "<unk>", "|"]
    vocabularies = {"fra": [*special, *"xyz"], "eng": [*special, *"ab"]}
    torch.manual_seed(0)
    for language, tokens in vocabularies.items():
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = transformers.Wav2Vec2Config(
            **sizes,
            vocab_size=len(tokens),
            conv_dim=[8] * 7,
            adapter_attn_dim=4,
            do_stable_layer_norm=True,
            feat_extract_norm="layer",
        )
        model = transformers.Wav2Vec2ForCTC(config)
        save_file(model._get_adapters(), folder / f"adapter.{language}.safetensors")
    model.save_pretrained(folder)
    nested = {language: {token: n for n, token in enumerate(tokens)} for language, tokens in vocabularies.items()}
    (folder / "vocab.json").write_text(json.dumps(nested))
    transformers.Wav2Vec2CTCTokenizer(str(folder / "vocab.json"), target_lang="eng").save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(return_attention_mask=True).save_pretrained(folder)
    return folder


def whole_run(model, output):
    data = "--split", "test-other", "--data", corpus()
    return [*map(str, ("benchmark", "librispeech", *data, "--model", model, "--output", output, "--batch-size", 2))]


@pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])
def test_real_models_from_parquet_with_audio(result, cli, tmp_path, model):
    """The same speech as FLAC, and as 44.1 kHz stereo WAV; then a clip that is not audio."""
    path, text = speech()
    loud = soxr.resample(soundfile.read(path)[0], RATE, 44_100)
    soundfile.write(tmp_path / "stereo.wav", np.column_stack([np.zeros_like(loud), loud]), 44_100)
    files = {"flac": path.read_bytes(), "stereo": (tmp_path / "stereo.wav").read_bytes(), "bad": b"noise"}
    rows = [{"id": name, "text": text, "audio": {"bytes": data, "path": name}} for name, data in files.items()]
    data, output = write_repository(tmp_path / "hub", {"clean": {"test": rows}}), tmp_path / "run.jsonl"
    flags = "--split", "test-clean", "--data", data, "--model", hub_model(model), "--output", output
    found = result("librispeech", *flags)
    assert found["words"] == {"hits": 18, "substitutions": 0, "deletions": 9, "insertions": 0}
    assert (found["unreadable_ids"], found["partial"]) == (["bad"], True)
    assert found["real_time_factor"] > 0
    assert json.loads(cli("score", output, "--normalizer", "en", "--json").out)["words"] == found["words"]


@pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])
def test_speech_after_30_seconds_is_heard(model):
    before = corpus() / "test-other/1688/142285"
    texts = dict(line.split(" ", 1) for line in (before / "1688-142285.trans.txt").read_text().splitlines())
    names = sorted(texts)[:4]
    samples = np.concatenate([Audio(str(before / f"{name}.flac")).samples(RATE) for name in names])
    assert len(samples) > 35 * RATE
    (heard,) = load_model(hub_model(model), "en", "cpu", "float32").transcribe([samples])
    words = asrscore.score(references=" ".join(map(texts.get, names)), predictions=heard, normalizer="en").words
    last_clip = len(texts[names[-1]].split())
    assert words.deletions + words.insertions < last_clip / 2
    assert words.error_rate < 0.25


def test_whisper_on_french_clips(result):
    data = shared("data/fleurs-fr-audio")
    found = result("fleurs", "--language", "fr", "--data", data, "--model", hub_model(WHISPER), "--limit", 1)
    assert "norm:fr" in found["signature"]
    assert found["cer"] < 0.3


def whisper_copy(folder, **files):
    """`files` change the JSON files of these names: None removes one, and a function gives its new content."""
    from huggingface_hub import snapshot_download

    source = snapshot_download(hub_model(WHISPER), allow_patterns=["*.json", "*.txt", "*.safetensors"])
    shutil.copytree(source, folder, copy_function=lambda file, link: Path(link).symlink_to(Path(file).resolve()))
    for name, change in files.items():
        path = folder / f"{name}.json"
        content = json.loads(path.read_text())
        path.unlink()
        if change:
            path.write_text(json.dumps(change(content)))
    return str(folder)


def test_whisper_without_a_generation_config_writes_the_same(tmp_path):
    samples = Audio(str(shared("data/fleurs-fr-audio/fleurs-fr-008.ogg"))).samples(RATE)[: 3 * RATE]
    clips = [samples, np.concatenate([samples, np.zeros(28 * RATE, np.float32), samples])]
    folder = whisper_copy(tmp_path / "model", generation_config=None)
    rebuilt, complete = (load_model(name, "fr", "cpu", "float32") for name in (folder, WHISPER))
    for model in (rebuilt, complete):
        model._options["max_new_tokens"] = 16  # Whisper would go on for long over the silence.
    assert rebuilt.transcribe(clips) == complete.transcribe(clips)


@pytest.mark.parametrize(
    "outdated",
    [
        None,
        lambda content: {"bos_token_id": content["bos_token_id"]},
        lambda content: {key: value for key, value in content.items() if key != "lang_to_id"},
        # With this mark, transformers drops Whisper's own keys as it reads the file.
        lambda content: content | {"_from_model_config": True},
    ],
)
def test_whispers_generation_config_is_rebuilt_as_it_was_published(tmp_path, outdated):
    folder = whisper_copy(tmp_path / "model", generation_config=outdated)
    rebuilt = load_model(folder, "fr", "cpu", "float32")._model.generation_config
    published = transformers.GenerationConfig.from_pretrained(WHISPER)
    for key in (
        *("is_multilingual", "lang_to_id", "task_to_id", "suppress_tokens", "begin_suppress_tokens", "max_length"),
        *("no_timestamps_token_id", "max_initial_timestamp_index", "decoder_start_token_id", "eos_token_id"),
    ):
        assert getattr(rebuilt, key) == getattr(published, key), key
    assert model_version(folder).endswith("+rebuilt")


def test_the_version_of_a_complete_model_is_the_one_in_stored_runs(tmp_path):
    stored = json_lines(ROOT / "tests/scripts/benchmark_run_format_1.jsonl")[0]["run"]
    assert model_version(hub_model(WHISPER)) == stored["model_version"]
    (tmp_path / "config.json").write_text('{"model_type": "wav2vec2"}')
    assert model_version(str(tmp_path)) == hashlib.sha256(b'{"model_type": "wav2vec2"}').hexdigest()[:40]


def test_what_no_file_of_whisper_says_is_not_guessed(tmp_path):
    folder = whisper_copy(tmp_path / "a", generation_config=None, config=lambda old: old | {"suppress_tokens": None})
    with pytest.warns(asrscore.AsrscoreWarning, match="which tokens to suppress"):
        load_model(folder, "en", "cpu", "float32")

    tokenizer_files = dict.fromkeys(["tokenizer", "vocab", "tokenizer_config", "added_tokens", "special_tokens_map"])
    folder = whisper_copy(tmp_path / "b", generation_config=None, **tokenizer_files)
    Path(folder, "merges.txt").unlink()
    with pytest.raises(asrscore.InputError, match=r"has no tokenizer|Cannot load the model"):
        load_model(folder, "en", "cpu", "float32")

    special = [
        "<|endoftext|>",
        "<|startoftranscript|>",
        "<|en|>",
        "<|translate|>",
        "<|transcribe|>",
        "<|notimestamps|>",
    ]
    Path(folder, "merges.txt").write_text("#version: 0.2\n")
    # English-only models have the languages' tokens too, after the 50,256 of GPT-2.
    english = [*map(str, range(50_256)), *special]
    Path(folder, "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(english)}))
    with pytest.warns(asrscore.AsrscoreWarning, match="takes no language"):
        load_model(folder, "fr", "cpu", "float32")

    Path(folder, "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(special)}))
    with pytest.raises(asrscore.InputError, match="vocabulary of its own") as raised:
        load_model(folder, "en", "cpu", "float32")
    Path(folder, "generation_config.json").write_text(re.search("{.*}", str(raised.value))[0])
    assert load_model(folder, "en", "cpu", "float32")._model.generation_config.lang_to_id == {"<|en|>": 2}


@pytest.mark.parametrize("kind", ["Wav2Vec2", "Hubert", "Parakeet", "Lasr"])
def test_a_ctc_model_without_its_output_layer_is_refused(mms, tmp_path, kind):
    from safetensors.torch import load_file, save_file

    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    if kind in ("Wav2Vec2", "Hubert"):
        config = getattr(transformers, f"{kind}Config")(**sizes, conv_dim=[8] * 7)
    elif hasattr(transformers, f"{kind}CTCConfig"):
        config = getattr(transformers, f"{kind}CTCConfig")(encoder_config=sizes)
    else:
        pytest.skip(f"needs a transformers that has {kind}")
    folder = shutil.copytree(mms, tmp_path / "model")
    transformers.AutoModelForCTC.from_config(config).save_pretrained(folder)
    load_model(str(folder), "en", "cpu", "float32")
    weights = {key: value for key, value in load_file(folder / "model.safetensors").items() if "_head." not in key}
    save_file(weights, tmp_path / "headless", {"format": "pt"})
    (tmp_path / "headless").replace(folder / "model.safetensors")
    with pytest.raises(asrscore.InputError, match="no trained output layer"):
        load_model(str(folder), "en", "cpu", "float32")


def test_another_kind_of_model_in_a_folder_with_a_colon(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    transformers.Speech2TextConfig().save_pretrained("run:best")
    done = cli(*whole_run("run:best", "out.jsonl"))
    assert "is a speech_to_text model" in done.err
    assert "--model module:function" in done.err


def test_mms_uses_the_adapter_of_the_language_and_padding_changes_nothing(mms):
    from safetensors.torch import load_file

    samples = Audio(str(speech()[0])).samples(RATE)
    clips = [samples, samples[:RATE], samples[:10]]
    model = load_model(str(mms), "fr", "cpu", "float32")
    texts = model.transcribe(clips)
    assert texts == [model.transcribe([clip])[0] for clip in clips]
    assert set(texts[0]) & set("xyz")
    assert not set(texts[0]) & set("ab")
    assert model._model.lm_head.weight.equal(load_file(mms / "adapter.fra.safetensors")["lm_head.weight"])
    with pytest.raises(asrscore.InputError, match="no adapter for 'de'"):
        load_model(str(mms), "de", "cpu", "float32")


@pytest.fixture
def unbroken(cli, mms, tmp_path):
    done = cli(*whole_run(mms, tmp_path / "unbroken.jsonl"), "--json", "--no-interval")
    assert len(json_lines(tmp_path / "unbroken.jsonl")) == 50, done.err
    return (tmp_path / "unbroken.jsonl").read_bytes(), json.loads(done.out)


def test_a_killed_run_resumes_to_the_same_file(result, mms, tmp_path, unbroken):
    output = tmp_path / "killed.jsonl"
    with subprocess.Popen([sys.executable, "-m", "asrscore", *whole_run(mms, output)]) as process:
        while process.poll() is None and not (output.exists() and output.read_bytes().count(b"\n") > 3):
            time.sleep(0.002)
        process.kill()
    output.write_bytes(output.read_bytes()[:-20])  # As if the kill had come in the middle of a write.
    found = result(*whole_run(mms, output)[1:])
    assert 0 < found["resumed"] < 50
    assert output.read_bytes() == unbroken[0]


def in_two_processes(*arguments, **options):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    command = [*launch, "--main_process_port", port, "--module", "asrscore", *arguments, "--device", "cpu", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_two_processes_give_the_same_result(mms, tmp_path, unbroken):
    assert in_two_processes(*whole_run(mms, tmp_path / "two.jsonl"))["words"] == unbroken[1]["words"]
    assert (tmp_path / "two.jsonl").read_bytes() == unbroken[0]


def test_two_processes_share_the_work_of_a_function(tmp_path):
    (tmp_path / "ranks.py").write_text(
        "import os\nf = lambda clips: [os.environ['RANK'] + clips[0].dtype.name] * len(clips)"
    )
    in_two_processes(*whole_run("ranks:f", "two.jsonl"), "--limit", "6", cwd=tmp_path)
    texts = sorted(row["prediction"] for row in json_lines(tmp_path / "two.jsonl"))
    assert texts == ["0float32"] * 4 + ["1float32"] * 2


def test_other_settings_are_refused_and_a_mended_clip_is_tried_again(result, cli, mms, tmp_path):
    data, model, output = tmp_path / "clips", shutil.copytree(mms, tmp_path / "model"), tmp_path / "clips/run.out"
    data.mkdir()
    for name in "ab":
        (data / f"{name}.txt").write_text("some words")
    shutil.copy(speech()[0], data / "a.flac")
    (data / "b.flac").write_bytes(b"noise")
    files = "custom", "--data", data, "--output", output
    flags = *files, "--model", model, "--language", "en"
    assert result(*flags)["unreadable"] == 1
    shutil.copy(speech()[0], data / "b.flac")
    found = result(*flags)
    assert (found["unreadable"], found["resumed"], len(json_lines(output))) == (0, 1, 2)

    before = output.read_bytes()
    assert "language 'en', not 'fr'" in cli("benchmark", *files, "--model", model, "--language", "fr").err
    assert "other settings: model" in cli("benchmark", *files, "--model", mms, "--language", "en").err
    (data / "a.txt").write_text("other words")
    assert "other data" in cli("benchmark", *flags).err
    shutil.copy(model / "adapter.fra.safetensors", model / "model.safetensors")
    assert "model_version" in cli("benchmark", *flags).err
    assert output.read_bytes() == before


def test_a_manifests_offsets_choose_the_stretch(result, mms, tmp_path):
    rows = [
        {"audio_filepath": str(speech()[0]), "text": "a", "offset": o, "duration": d} for o, d in ((0, 1), (2, 0.5))
    ]
    (tmp_path / "manifest.json").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = "--data", tmp_path / "manifest.json", "--model", mms, "--language", "en", "--output", tmp_path / "run.jsonl"
    result("custom", *flags)
    assert [row["duration"] for row in json_lines(tmp_path / "run.jsonl")] == [1, 0.5]


@pytest.mark.parametrize("ending", ["wav", "flac", "ogg", "mp3"])
def test_formats_are_mixed_down_and_resampled(tmp_path, ending):
    tone = np.sin(2 * np.pi * 440 * np.arange(48_000) / 48_000) / 2
    soundfile.write(tmp_path / f"tone.{ending}", np.column_stack([np.zeros_like(tone), tone]), 48_000)
    for file in (str(tmp_path / f"tone.{ending}"), (tmp_path / f"tone.{ending}").read_bytes()):
        samples = Audio(file).samples(RATE)
        assert len(samples) == RATE
        assert np.abs(np.fft.rfft(samples)).argmax() == 440
        assert samples.std() == pytest.approx(0.25 / 2**0.5, rel=0.05)


def test_clips_that_cannot_be_read(tmp_path):
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), RATE)
    for file in (
        None,
        b"noise",
        str(tmp_path / "absent.wav"),
        str(tmp_path / "empty.wav"),
        speech()[0].read_bytes()[:9000],
    ):
        with pytest.raises(UnreadableAudioError):
            Audio(file).samples(RATE)
