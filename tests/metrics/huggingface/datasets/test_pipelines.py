"""A real transformers pipeline as the prediction of score_dataset."""

import copy

import numpy as np
import pytest
from datasets import Audio, Dataset

from asrscore import InputError, score, score_dataset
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


@pytest.fixture(scope="module")
def long_and_short(clip):
    """A clip of over 35 s between two short ones."""
    folder = clip.parents[2] / "1688/142285"
    texts = dict(line.split(" ", 1) for line in (folder / "1688-142285.trans.txt").read_text().splitlines())
    names = sorted(texts)[:4]
    sounds = {name: soundfile.read(folder / f"{name}.flac", dtype="float32")[0] for name in names}
    rows = [names[2:3], names, names[3:]]
    return [" ".join(map(texts.get, row)) for row in rows], [np.concatenate([sounds[n] for n in row]) for row in rows]


def predictions_of(recognizer, references, clips):
    audio = [{"array": samples, "sampling_rate": 16_000} for samples in clips]
    return score_dataset(
        Dataset.from_dict({"text": references, "audio": audio}), prediction=recognizer, normalizer="en"
    ).texts.predictions


def whisper(**options):
    return transformers.pipeline("automatic-speech-recognition", hub_model("openai/whisper-tiny"), **options)


def test_whisper_hears_a_long_clip_to_its_end_and_short_ones_as_before(long_and_short):
    references, clips = long_and_short
    recognizer = whisper(batch_size=2, generate_kwargs={"num_beams": 1})
    alone = [result["text"] for result in recognizer(clips[::2])]
    first, long, last = predictions_of(recognizer, references, clips)
    assert [first, last] == alone
    words = score(references=references[1], predictions=long, normalizer="en").words
    assert words.deletions + words.insertions < len(references[2].split()) / 2
    assert words.error_rate < 0.25


def test_a_pipeline_that_cuts_chunks_runs_as_it_was_made(long_and_short):
    references, clips = long_and_short
    recognizer = whisper(chunk_length_s=30, generate_kwargs={"num_beams": 1, "max_new_tokens": 8})
    assert list(predictions_of(recognizer, references[1:2], clips[1:2])) == [recognizer(clips[1])["text"]]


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
