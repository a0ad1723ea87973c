"""The benchmark command with real models, and with a tiny random MMS where only the machinery is under test."""

import json
import shutil
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

import asrscore
from asrscore.metrics.huggingface.datasets.audio import Audio, UnreadableAudioError
from asrscore.scripts.benchmarking.models import load_model
from hub_layout import write_repository
from support import hub_model, json_lines, shared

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


def result(cli, *arguments):
    done = cli("benchmark", *arguments, "--json", "--no-interval")
    assert done.status == 0, done.err
    return json.loads(done.out)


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
def test_real_models_from_parquet_with_audio(cli, tmp_path, model):
    """The same speech as FLAC, and as 44.1 kHz stereo WAV; then a clip that is not audio."""
    path, text = speech()
    loud = soxr.resample(soundfile.read(path)[0], RATE, 44_100)
    soundfile.write(tmp_path / "stereo.wav", np.column_stack([np.zeros_like(loud), loud]), 44_100)
    files = {"flac": path.read_bytes(), "stereo": (tmp_path / "stereo.wav").read_bytes(), "bad": b"noise"}
    rows = [{"id": name, "text": text, "audio": {"bytes": data, "path": name}} for name, data in files.items()]
    data, output = write_repository(tmp_path / "hub", {"clean": {"test": rows}}), tmp_path / "run.jsonl"
    flags = "--split", "test-clean", "--data", data, "--model", hub_model(model), "--output", output
    found = result(cli, "librispeech", *flags)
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


def test_whisper_on_french_clips(cli):
    data = shared("data/fleurs-fr-audio")
    found = result(cli, "fleurs", "--language", "fr", "--data", data, "--model", hub_model(WHISPER), "--limit", 1)
    assert "norm:fr" in found["signature"]
    assert found["cer"] < 0.3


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


def test_a_killed_run_resumes_to_the_same_file(cli, mms, tmp_path, unbroken):
    output = tmp_path / "killed.jsonl"
    with subprocess.Popen([sys.executable, "-m", "asrscore", *whole_run(mms, output)]) as process:
        while process.poll() is None and not (output.exists() and output.read_bytes().count(b"\n") > 3):
            time.sleep(0.002)
        process.kill()
    output.write_bytes(output.read_bytes()[:-20])  # As if the kill had come in the middle of a write.
    found = result(cli, *whole_run(mms, output)[1:])
    assert 0 < found["resumed"] < 50
    assert output.read_bytes() == unbroken[0]


def test_two_processes_give_the_same_result(mms, tmp_path, unbroken):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    command = [*launch, "--main_process_port", port, "--module", "asrscore", *whole_run(mms, tmp_path / "two.jsonl")]
    done = subprocess.run([*command, "--device", "cpu", "--json"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["words"] == unbroken[1]["words"]
    assert (tmp_path / "two.jsonl").read_bytes() == unbroken[0]


def test_other_settings_are_refused_and_a_mended_clip_is_tried_again(cli, mms, tmp_path):
    data, model, output = tmp_path / "clips", shutil.copytree(mms, tmp_path / "model"), tmp_path / "clips/run.out"
    data.mkdir()
    for name in "ab":
        (data / f"{name}.txt").write_text("some words")
    shutil.copy(speech()[0], data / "a.flac")
    (data / "b.flac").write_bytes(b"noise")
    files = "custom", "--data", data, "--output", output
    flags = *files, "--model", model, "--language", "en"
    assert result(cli, *flags)["unreadable"] == 1
    shutil.copy(speech()[0], data / "b.flac")
    found = result(cli, *flags)
    assert (found["unreadable"], found["resumed"], len(json_lines(output))) == (0, 1, 2)

    before = output.read_bytes()
    assert "language 'en', not 'fr'" in cli("benchmark", *files, "--model", model, "--language", "fr").err
    assert "other settings: model" in cli("benchmark", *files, "--model", mms, "--language", "en").err
    (data / "a.txt").write_text("other words")
    assert "other data" in cli("benchmark", *flags).err
    shutil.copy(model / "adapter.fra.safetensors", model / "model.safetensors")
    assert "model_version" in cli("benchmark", *flags).err
    assert output.read_bytes() == before


def test_a_manifests_offsets_choose_the_stretch(cli, mms, tmp_path):
    rows = [
        {"audio_filepath": str(speech()[0]), "text": "a", "offset": o, "duration": d} for o, d in ((0, 1), (2, 0.5))
    ]
    (tmp_path / "manifest.json").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = "--data", tmp_path / "manifest.json", "--model", mms, "--language", "en", "--output", tmp_path / "run.jsonl"
    result(cli, "custom", *flags)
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
