"""A run that a signal ends while it writes."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from asrscore.scripts.cli import main
from support import ROOT

if sys.platform == "win32":
    pytest.skip("on Windows, a process is ended without a signal that it could catch", allow_module_level=True)

PAIRS = ROOT / "examples/whisper-tiny.jsonl"
# The real command, which waits for a line of input just before a draft would take its place.
HELD = """
import signal, sys
from asrscore.scripts.cli import main

def hold(event, arguments):
    if event == "os.rename" and str(arguments[0]).endswith(".tmp"):
        print("held", flush=True)
        sys.stdin.readline()

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, getattr(signal, sys.argv[1]))
sys.addaudithook(hold)
sys.exit(main(sys.argv[2:]))
"""


def held(target, flag, on_hangup="SIG_DFL"):
    target.write_text("")
    command = [sys.executable, "-c", HELD, on_hangup, "score", PAIRS, "--normalizer", "basic", flag, target]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(command, text=True, **pipes)
    assert process.stdout.readline() == "held\n"
    assert list(target.parent.glob(".*.tmp"))
    return process


@pytest.mark.parametrize(
    ("number", "status", "flag", "name"),
    [
        (signal.SIGTERM, -signal.SIGTERM, "--html", "report.html"),
        (signal.SIGHUP, -signal.SIGHUP, "--per-utterance", "rows.parquet"),
        (signal.SIGINT, 130, "--errors", "errors.csv"),
    ],
)
def test_a_terminated_run_leaves_the_folder_as_it_was(tmp_path, number, status, flag, name):
    with held(tmp_path / name, flag) as process:
        process.send_signal(number)
        assert process.wait() == status
        assert "Traceback" not in process.stderr.read()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: ""}


def test_a_run_under_nohup_outlives_a_hangup(tmp_path):
    with held(tmp_path / "errors.csv", "--errors", on_hangup="SIG_IGN") as process:
        process.send_signal(signal.SIGHUP)
        process.communicate("\n")
    assert process.returncode == 0
    assert (tmp_path / "errors.csv").read_text()


def test_a_caller_keeps_its_handlers_and_may_use_a_thread(tmp_path):
    arguments = ["score", str(PAIRS), "--normalizer", "basic", "--errors"]
    before = signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGHUP)
    assert main([*arguments, str(tmp_path / "main.csv")]) == 0
    with ThreadPoolExecutor() as pool:
        assert pool.submit(main, [*arguments, str(tmp_path / "thread.csv")]).result() == 0
    assert (signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGHUP)) == before
