"""The benchmark command with --model module:function."""

import json
import subprocess
import sys
from importlib import invalidate_caches
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import json_lines

soundfile = pytest.importorskip("soundfile")
pytest.importorskip("soxr")

# It tells the clips by their length at 16 kHz, and mishears one word of the four.
RECOGNIZER = """
def transcribe(clips):
    return [{16000: "one", 32000: "two too", 48000: "three"}[len(clip)] for clip in clips]
"""
FLAGS = "benchmark", "custom", "--data", "clips", "--output", "run.jsonl", "--json", "--no-interval"


@pytest.fixture(autouse=True)
def clips(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("clips").mkdir()
    for seconds, (name, text) in enumerate({"a": "one", "b": "two two", "c": "three"}.items(), 1):
        soundfile.write(f"clips/{name}.wav", [[0.0, 0.0]] * 8000 * seconds, 8000)
        Path(f"clips/{name}.txt").write_text(text)


@pytest.fixture
def run(cli):
    """Runs the command with this source as own.py, imported anew."""

    def run(source, *flags, model="own:transcribe"):
        Path("own.py").write_text(source)
        invalidate_caches()
        try:
            return cli(*FLAGS, "--model", model, *flags)
        finally:
            for name in [name for name in sys.modules if name.startswith("own")]:
                del sys.modules[name]

    return run


def test_it_needs_no_torch_and_what_it_prints_stays_out_of_the_result():
    Path("own.py").write_text(
        f"{RECOGNIZER}\n"
        "import ctypes, os, sys\n"
        "print('loading')\n"
        "def noisy(clips):\n"
        "    print('python'); sys.__stdout__.write('original'); os.system('echo child')\n"
        "    ctypes.CDLL('ucrtbase' if os.name == 'nt' else None).puts(b'compiled')\n"
        "    return transcribe(clips)\n"
    )
    without_torch = (
        "import sys; sys.modules.update(torch=None, transformers=None, accelerate=None);"
        "from asrscore.scripts.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-I", "-c", without_torch, *FLAGS, "--model", "own:noisy"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["wer"] == 1 / 4
    assert all(word in done.stderr for word in ("loading", "python", "original", "child", "compiled"))


def test_only_the_calls_are_timed(run, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    clock.perf_counter = lambda: clock.now
    monkeypatch.setattr("asrscore.scripts.benchmark.transcription.time", clock)
    source = f"""{RECOGNIZER}
from asrscore.scripts.benchmark.transcription import time
time.now += 100
class Recognizer:
    def __init__(self):
        time.now += 100
    def __call__(self, clips):
        yield from transcribe(clips)
        time.now += 3
"""
    found = json.loads(run(source, model="own:Recognizer").out)
    assert (found["wer"], found["real_time_factor"]) == (1 / 4, 3 / 6)


def test_a_failure_keeps_what_was_done_and_the_run_resumes(run, cli):
    source = f"""{RECOGNIZER}
import os
open("imported", "w").close()
def remote(clips):
    if len(clips[0]) == 32000 and not os.path.exists("online"):
        raise ConnectionError("no route")
    return transcribe(clips)
"""
    done = run(source, "--batch-size", 1, model="own:remote")
    assert (done.status, done.out) == (2, "")
    assert f"ConnectionError('no route') at {Path('own.py').resolve()}, line 9. The clips were 'b'" in done.err
    assert [row["id"] for row in json_lines(Path("run.jsonl"))] == ["c"]
    Path("online").touch()
    found = json.loads(run(source, "--batch-size", 1, model="own:remote").out)
    assert (found["wer"], found["resumed"]) == (1 / 4, 1)

    Path("imported").unlink()
    assert json.loads(run(source, model="own:remote").out)["resumed"] == 3
    assert not Path("imported").exists()
    assert "own:remote" in cli("table", "run.jsonl").out


@pytest.mark.parametrize("changed", ["own_package/__init__", "own_package/api", "own_package/model", "own_helper"])
def test_changed_code_does_not_resume(run, changed):
    Path("own_package").mkdir()
    Path("own_package/__init__.py").touch()
    Path("own_package/api.py").write_text("from .model import transcribe\n")
    Path("own_package/model.py").write_text(f"{RECOGNIZER}\ndef later():\n    import own_helper\n")
    Path("own_helper.py").touch()
    assert run("", model="own_package.api:transcribe").status == 0
    assert json.loads(run("unrelated = 1", model="own_package.api:transcribe").out)["resumed"] == 3
    before = Path("run.jsonl").read_bytes()
    with Path(f"{changed}.py").open("a") as file:
        file.write("BEAMS = 5\n")
    assert "other settings: model_version" in run("", model="own_package.api:transcribe").err
    assert Path("run.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("'abc'", "a list of 3, a text for each clip, not 'abc'."),
        ("None", "not None."),
        ("['a', 'b']", "not a list of 2."),
        ("clips.clear() or []", "not a list of 0."),
        ("{'a', 'b', 'c'}", "not {'a', 'b', 'c'}."),
        ("['a', None, 'c']", "not a list that holds None."),
        ("[{'text': 'a'}] * 3", "not a list that holds {'text': 'a'}."),
        ("__import__('sys').exit(0)", "raised SystemExit(0)"),
    ],
)
def test_anything_but_a_text_for_each_clip_is_refused(run, returned, message):
    done = run(f"def transcribe(clips):\n    return {returned}\n")
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert "The clips were 'c', 'b', 'a', of test." in done.err


def test_it_is_not_called_without_a_clip(run):
    Path("clips/a.wav").write_bytes(b"noise")
    found = json.loads(run("def transcribe(clips):\n    return ['three'] * (1 // len(clips))", "--batch-size", 1).out)
    assert (found["unreadable_ids"], found["wer"]) == (["a"], 3 / 4)


@pytest.mark.parametrize(
    ("source", "model", "flags", "message"),
    [
        (RECOGNIZER, "own:transcribe", ["--dtype", "float32"], "--dtype cannot apply"),
        (RECOGNIZER, "own:transcribe", ["--device", "cpu"], "--device cannot apply"),
        (RECOGNIZER, "own.py:transcribe", [], "without a path or .py"),
        (RECOGNIZER, "own:absent", [], "has no attribute 'absent'"),
        (RECOGNIZER, "absent:transcribe", [], "module named 'absent'"),
        ("transcribe = 3", "own:transcribe", [], "is not a function"),
        ("def transcribe(:", "own:transcribe", [], "(own.py, line 1)"),
        ("raise SystemExit(0)", "own:transcribe", [], "exits when it is imported"),
    ],
)
def test_bad_input_says_what_to_do(run, source, model, flags, message):
    done = run(source, *flags, model=model)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
