"""A real transformers pipeline as the prediction of score_dataset."""

import copy

import pytest
from datasets import Audio, Dataset

from asrscore import InputError, score_dataset
from support import hub_model, shared

transformers = pytest.importorskip("transformers")
soundfile = pytest.importorskip("soundfile")
soxr = pytest.importorskip("soxr")


@pytest.fixture(scope="module")
def pipeline():
    return transformers.pipeline("automatic-speech-recognition", hub_model("facebook/wav2vec2-base-960h"))


@pytest.fixture(scope="module")
def clip():
    return shared("data/librispeech-audio/LibriSpeech/test-other/367/130732/367-130732-0000.flac")


@pytest.fixture(scope="module")
def heard(pipeline, clip):
    return pipeline(soundfile.read(clip, dtype="float32")[0])["text"]


@pytest.mark.parametrize("form", ["path", "array", "feature", "stream", "folder"])
def test_the_pipeline_hears_each_form_of_audio(form, pipeline, clip, heard, tmp_path):
    samples = soxr.resample(soundfile.read(clip, dtype="float32")[0], 16_000, 48_000)
    soundfile.write(tmp_path / "a.wav", samples, 48_000, subtype="FLOAT")
    (tmp_path / "metadata.csv").write_text("file_name,text\na.wav,lobsters\n")
    stored = Dataset.from_dict({"text": ["lobsters"], "speech": [{"bytes": clip.read_bytes(), "path": None}]})
    split = {
        "path": Dataset.from_dict({"text": ["lobsters"], "audio_filepath": [str(clip)]}),
        "array": Dataset.from_dict({"text": ["lobsters"], "audio": [{"array": samples, "sampling_rate": 48_000}]}),
        "feature": stored.cast_column("speech", Audio()),
        "stream": stored.cast_column("speech", Audio()).to_iterable_dataset(),
        "folder": tmp_path,
    }[form]
    scores = score_dataset(split, prediction=pipeline, split="train" if form == "folder" else None)
    assert list(scores.texts.predictions) == [heard]


def test_faults_are_named(pipeline, clip):
    with pytest.raises(InputError, match="needs one column of audio"):
        score_dataset(Dataset.from_dict({"text": ["a"]}), prediction=pipeline)
    split = Dataset.from_dict({"text": ["a", "b"], "audio": [str(clip), "absent.wav"]})
    with pytest.raises(InputError, match=r"no file absent\.wav") as raised:
        score_dataset(split, prediction=pipeline, batch_size=1)
    assert raised.value.row == 1
    other = copy.copy(pipeline)
    other.task = "audio-classification"
    with pytest.raises(InputError, match="does audio-classification"):
        score_dataset(split, prediction=other)
