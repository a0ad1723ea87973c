"""Progress on a real pseudo-terminal. A run is held on its input until the line shows, so no test needs a clock."""

import os
import re
import struct
import subprocess
import sys
from contextlib import suppress

import pytest

from support import ROOT, hub_model, run_command, shared

fcntl, pty, termios = (
    pytest.importorskip(name, reason="on Windows, Python has no pseudo-terminal")
    for name in ("fcntl", "pty", "termios")
)

PAIRS = ROOT / "examples/whisper-tiny.jsonl"
FEW_ROWS = "".join(PAIRS.read_text(encoding="utf-8").splitlines(keepends=True)[:5])
# The real command, with another delay than two seconds.
COMMAND = """
import sys
from asrscore.metrics.progress import showing_progress
from asrscore.scripts import cli
cli.showing_progress = lambda: showing_progress(delay={delay})
assert cli.main() == 0
"""
IMPORTS = "import sys, time; from asrscore.metrics.progress import print_message, showing_progress, stage\n"
UP = "\x1b[A"


class Terminal:
    def __init__(self, code, *arguments, stdout=None, **environment):
        self._screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
        self._process = subprocess.Popen(
            [sys.executable, "-c", IMPORTS + code, *arguments],
            stdin=subprocess.PIPE,
            stdout=stdout or device,
            stderr=device,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "100"} | environment,
        )
        os.close(device)
        self._written = b""

    def answer(self, prompt, text="\n"):
        """Sends the text once the terminal has shown the prompt."""
        while prompt.encode() not in self._written:
            self._written += os.read(self._screen, 4096)
        self._process.stdin.write(text.encode())
        self._process.stdin.flush()
        return self

    def finish(self):
        self._process.stdin.close()
        with suppress(OSError):  # How Linux says that the other side has closed.
            while data := os.read(self._screen, 4096):
                self._written += data
        os.close(self._screen)
        assert self._process.wait() == 0, self._written.decode()
        return self._written.decode().replace("\r\n", "\n")


def left_on_screen(written):
    """Plays the text back as a terminal does, and returns what can then be seen."""
    lines, row, column = [[]], 0, 0
    for token in re.findall(f"{re.escape(UP)}|.", written, re.DOTALL):
        if token == UP:
            row -= 1
        elif token == "\r":
            column = 0
        elif token == "\n":
            row, column = row + 1, 0
            lines.append([])
        else:
            lines[row][column : column + 1] = token
            column += 1
    return "\n".join("".join(line).rstrip() for line in lines).rstrip()


@pytest.mark.parametrize(
    "arguments",
    [
        ["score", "-", "--format", "jsonl", "--json"],
        ["score", "-", "--format", "jsonl"],
        ["compare", "a=-", "b=few.jsonl", "--format", "jsonl"],
        ["table", "a=few.jsonl", "--references", "-", "--format", "jsonl"],
    ],
)
def test_the_line_names_the_stage_and_leaves_warnings_and_results_whole(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "few.jsonl").write_text(FEW_ROWS, encoding="utf-8")
    terminal = Terminal(COMMAND.format(delay=0), *arguments).answer("asrscore: reading... ", FEW_ROWS)
    plain = run_command(*arguments, input=FEW_ROWS)
    assert "warning: " in plain.stderr or "--json" not in arguments
    assert left_on_screen(terminal.finish()) == (plain.stderr + plain.stdout).rstrip()


def test_normalize_erases_the_line_before_its_first_text(tmp_path):
    (tmp_path / "held.py").write_text("def normalize(text):\n    return input()\n")
    code = f"sys.path.append({str(tmp_path)!r})" + COMMAND.format(delay=0)
    terminal = Terminal(code, "normalize", "a", "--normalizer", "held:normalize")
    assert left_on_screen(terminal.answer("normalizing", "b\n" * 9).finish()) == "b"


def test_a_redirected_result_is_the_same_byte_for_byte(tmp_path):
    arguments = ["score", "-", "--format", "jsonl", "--show-errors", "2"]
    with (tmp_path / "result").open("wb") as file:
        Terminal(COMMAND.format(delay=0), *arguments, stdout=file).answer("reading", FEW_ROWS).finish()
    assert (tmp_path / "result").read_bytes() == run_command(*arguments, input=FEW_ROWS).stdout.encode()


def test_a_quick_run_draws_nothing_and_does_not_load_tqdm():
    code = COMMAND.format(delay=10**6) + "assert 'tqdm' not in sys.modules"
    assert not re.search("[\r\x1b]", Terminal(code, "score", PAIRS).finish())


# The line is drawn by a thread, so without one nothing can appear later.
DRAWS_NOTHING = """
import threading
with showing_progress(delay=0):
    stage("reading")
    assert threading.active_count() == 1
"""


def test_a_log_gets_no_progress():
    done = subprocess.run([sys.executable, "-c", IMPORTS + DRAWS_NOTHING], capture_output=True, check=True)
    assert done.stderr == b""


def test_a_log_gets_no_bar_of_a_data_set(tmp_path):
    pytest.importorskip("datasets")
    (tmp_path / "test.jsonl").write_text(FEW_ROWS, encoding="utf-8")
    done = run_command("score", "--dataset", tmp_path, "--normalizer", "en")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_log_gets_no_bar_of_a_model():
    data = ["--data", shared("data/librispeech-audio"), "--split", "test-other", "--limit", 1]
    done = run_command("benchmark", "librispeech", *data, "--model", hub_model("openai/whisper-tiny"))
    assert done.returncode == 0, done.stderr
    assert not re.search(r"%\||/s]", done.stderr)


def test_a_command_that_python_calls_leaves_the_libraries_bars_on(cli):
    before = dict(os.environ)
    assert cli("normalize", "a").status == 0
    assert os.environ == before


@pytest.mark.parametrize("environment", [{"TERM": "dumb"}, {"RANK": "1"}])
def test_a_dumb_terminal_and_further_processes_get_no_progress(environment):
    assert Terminal(DRAWS_NOTHING, **environment).finish() == ""


def test_python_gets_no_progress():
    code = f"import asrscore; asrscore.score_files({str(PAIRS)!r}, normalizer='en'); assert 'tqdm' not in sys.modules"
    assert "\r" not in Terminal(code).finish()


def test_messages_are_left_whole_and_no_stream_is_replaced():
    code = """
with showing_progress(delay=0):
    stage("first")
    input()
    assert (sys.stdout, sys.stderr) == (sys.__stdout__, sys.__stderr__)
    print_message("short")
    stage("second")
    input()
    sys.stderr.write("Another library's message, which knows nothing of the line.\\n")
"""
    written = Terminal(code).answer("first").answer("second").finish()
    assert left_on_screen(written) == "short\nAnother library's message, which knows nothing of the line."


@pytest.mark.parametrize("leave", [True, False])
@pytest.mark.parametrize("bar_comes_first", [True, False])
def test_the_line_keeps_off_a_progress_bar_and_comes_back_after_it(bar_comes_first, leave):
    code = f"""
import tqdm
with showing_progress(delay=0):
    if not {bar_comes_first}:
        stage("before")
        input()
    for _ in tqdm.trange(5, desc="clips", mininterval=0, leave={leave}):
        stage("during")
        time.sleep(0.1)
    stage("after")
    input()
"""
    terminal = Terminal(code)
    if not bar_comes_first:
        terminal.answer("before")
    written = terminal.answer("after").finish()
    assert re.fullmatch(r"clips: 100%.* 5/5 \[[^]]*]" if leave else "", left_on_screen(written))
    if bar_comes_first:
        assert "asrscore" not in written[: written.rindex("clips")]
