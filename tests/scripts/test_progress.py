"""Progress on a real pseudo-terminal. A run is held on its input until the line shows, so no test needs a clock."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import termios
from contextlib import suppress

from support import ROOT, run_command

PAIRS = ROOT / "examples/whisper-tiny.jsonl"
ERASE = "\x1b[2K"
COMMAND = "from asrscore.scripts.cli import main; status = main(sys.argv[1:])"


class Terminal:
    def __init__(self, code, *arguments, delay=0):
        self._screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
        start = f"import sys; from asrscore.scripts import progress; progress._DELAY_SECONDS = {delay}"
        command = [sys.executable, "-c", f"{start}\n{code}", *arguments]
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=device, stderr=device, env=environment)
        os.close(device)
        self._written = b""

    def wait_for(self, text):
        while text.encode() not in self._written:
            self._written += os.read(self._screen, 4096)

    def send(self, data):
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def finish(self):
        self._process.stdin.close()
        with suppress(OSError):  # How Linux says that the other side has closed.
            while data := os.read(self._screen, 4096):
                self._written += data
        os.close(self._screen)
        assert self._process.wait() == 0
        return self._written.decode().replace("\r\n", "\n")


def left_on_screen(written):
    return re.sub(f".*\r{re.escape(ERASE)}", "", written)


def test_the_line_names_the_stage_and_leaves_warnings_and_results_whole():
    arguments = ["score", "-", "--format", "jsonl", "--json"]
    few_rows = b"".join(PAIRS.read_bytes().splitlines(keepends=True)[:5])
    terminal = Terminal(COMMAND, *arguments)
    terminal.wait_for("asrscore: reading...")
    terminal.send(few_rows)
    plain = run_command(*arguments, input=few_rows.decode())
    assert "warning: " in plain.stderr
    assert left_on_screen(terminal.finish()) == plain.stderr + plain.stdout


def test_a_quick_run_draws_nothing_and_does_not_load_rich():
    code = f"{COMMAND}; assert 'rich.console' not in sys.modules"
    assert "\x1b" not in Terminal(code, "score", PAIRS, delay=10**6).finish()


def test_a_log_gets_no_progress():
    code = "from asrscore.scripts import progress\nwith progress.showing_progress(): assert not progress._LINE.get()"
    subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)


def test_the_line_keeps_off_a_progress_bar_and_comes_back_after_it():
    code = """
import time, tqdm
progress._TICK_SECONDS = 0.001
with progress.showing_progress():
    progress.stage("before")
    input()
    for _ in tqdm.trange(5, desc="clips", ncols=60, mininterval=0):
        time.sleep(0.01)
    progress.stage("after")
    input()
"""
    terminal = Terminal(code)
    for name in ("before", "after"):
        terminal.wait_for(name)
        terminal.send(b"\n")
    bar, last = terminal.finish().partition("clips")[2].split("\n")
    assert "5/5" in bar
    assert "\x1b" not in bar
    assert left_on_screen(last) == ""
