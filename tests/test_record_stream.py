"""examples/record_stream.py, run as a user runs it, and the logs that were made with it."""

import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from asrscore.metrics.corpus.streams import from_log
from support import ROOT, hub_model, json_lines, shared

soundfile = pytest.importorskip("soundfile")
pytest.importorskip("soxr")

# Each call takes the next of COSTS on a clock of its own, and the first is the warm-up. It says what it was given.
RECOGNIZER = """
import time
now = 0.0
time.perf_counter = lambda: now
def transcribe(clips):
    global now
    (clip,) = clips
    assert clip.any()
    clip[:] = 0
    now += COSTS.pop(0)
    yield f" {len(clip) / 16000:g} é"
"""


@pytest.fixture(autouse=True)
def clip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_audio("a.wav", 2.25)


def write_audio(name, seconds):
    soundfile.write(name, np.full((round(8000 * seconds), 2), 0.1), 8000)


def record(*arguments):
    command = [sys.executable, ROOT / "examples/record_stream.py", "--output", "log.jsonl", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def record_function(costs, *arguments):
    Path("own.py").write_text(f"COSTS = {[100, *costs]}\n{RECOGNIZER}", encoding="utf-8")
    return record("--model", "own:transcribe", *arguments)


def streams(path="log.jsonl"):
    return {id: from_log(rows) for id, rows in groupby(json_lines(path), lambda row: row["id"])}


@pytest.mark.parametrize(
    ("costs", "times", "seconds_heard"),
    [
        ([0.1] * 5, [0.6, 1.1, 1.6, 2.1, 2.35], [0.5, 1, 1.5, 2, 2.25]),
        # At 1.7 s two chunks are waiting. By 1.8 s it has caught up.
        ([1.2, 0.1, 0.1, 0.1], [1.7, 1.8, 2.1, 2.35], [0.5, 1.5, 2, 2.25]),
        # The last chunk waits for the call that is running.
        ([0.1, 0.1, 0.1, 0.4, 0.4], [0.6, 1.1, 1.6, 2.4, 2.8], [0.5, 1, 1.5, 2, 2.25]),
        ([3, 3], [3.5, 6.5], [0.5, 2.25]),
    ],
)
def test_an_update_waits_for_its_audio_and_for_the_recognizer(costs, times, seconds_heard):
    done = record_function(costs, "a.wav")
    assert done.returncode == 0, done.stderr
    stream = streams()["a"]
    assert [update.time for update in stream.updates] == times
    assert [update.text for update in stream.updates] == [f"{seconds} é" for seconds in seconds_heard]
    assert [update.time for update in stream.updates if update.is_final] == times[-1:]
    assert stream.text == "2.25 é"


def test_each_clip_of_a_manifest_has_its_own_clock():
    Path("set").mkdir()
    write_audio("set/b.wav", 2)
    Path("set/clips.jsonl").write_text('{"id": 7, "audio_filepath": "../a.wav"}\n\n{"audio_filepath": "b.wav"}\n')
    record_function([1, 1, 1], "set/clips.jsonl", "--chunk", "2")
    assert json_lines("log.jsonl") == [
        {"id": "7", "time": 3, "text": "2 é", "final": False},
        {"id": "7", "time": 4, "text": "2.25 é", "final": True},
        {"id": "b", "time": 3, "text": "2 é", "final": True},
    ]


def test_an_existing_log_is_kept():
    Path("log.jsonl").write_text("kept")
    assert "log.jsonl exists" in record("a.wav").stderr
    assert Path("log.jsonl").read_text() == "kept"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.wav", "long.wav"], "long.wav is over 30 s long"),
        (["empty.wav"], "empty.wav holds no audio"),
        (["absent.wav"], "absent.wav"),
        (["a.wav", "a.wav"], "both have the id 'a'"),
        (["no-path.jsonl"], "no-path.jsonl, line 1: expected"),
        (["excerpt.jsonl"], "excerpt.jsonl, line 1: only whole files"),
        (["a.wav", "--chunk", "500"], "--chunk must be"),
        (["a.wav", "--model", "own:text"], "For one clip it gave 'a'"),
        (["a.wav", "--model", "own:text", "--language", "en"], "Leave out --language"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_log(arguments, message):
    write_audio("long.wav", 30.5)
    write_audio("empty.wav", 0)
    Path("no-path.jsonl").write_text('{"id": "a"}')
    Path("excerpt.jsonl").write_text(json.dumps({"audio_filepath": "a.wav", "offset": 1, "duration": 1}))
    Path("own.py").write_text("def text(clips):\n    return 'a'")
    done = record(*arguments)
    assert done.returncode
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not Path("log.jsonl").exists()


@pytest.mark.parametrize("model", ["openai/whisper-tiny", "facebook/wav2vec2-base-960h"])
def test_a_real_model_hears_more_with_each_chunk(model):
    path = shared("data/librispeech-audio/LibriSpeech/test-other/3080/5032/3080-5032-0000.flac")
    done = record(path, "--model", hub_model(model), "--chunk", "2.5")
    assert done.returncode == 0, done.stderr
    partial, final = streams()[path.stem].updates
    assert (partial.is_final, final.is_final) == (False, True)
    assert partial.time > 2.5
    assert final.time > max(partial.time, soundfile.info(path).duration)
    assert 0 < len(partial.text) < len(final.text)
    assert "lady" in final.text.lower()
    assert "lady" not in partial.text.lower()


@pytest.mark.parametrize("system", ["whisper-tiny", "whisper-base", "wav2vec2"])
def test_the_examples_logs_end_after_the_speech_of_its_reference(system):
    words = map(str.split, (ROOT / "examples/streams/reference.ctm").read_text(encoding="utf-8").splitlines())
    speech_ends = {id: float(start) + float(duration) for id, _, start, duration, _ in words}
    logged = streams(ROOT / f"examples/streams/{system}.jsonl")
    assert logged.keys() == speech_ends.keys()
    for id, stream in logged.items():
        (final,) = (update for update in stream.updates if update.is_final)
        assert final is stream.updates[-1]
        assert final.time > speech_ends[id] + 0.5
