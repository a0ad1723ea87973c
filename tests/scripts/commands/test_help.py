"""The short --help of the commands that have many flags, and their --help-all."""

import re

import pytest

from support import ROOT

FLAG = r"--[a-z][a-z0-9-]*"


@pytest.mark.parametrize("command", ["score", "compare", "table", "benchmark"])
def test_help_leads_with_one_screen_and_names_every_flag(cli, command):
    short = cli(command, "--help").out
    assert short.splitlines().index("other flags, which --help-all explains:") < 24
    assert len(short.splitlines()) < 40
    assert max(map(len, short.splitlines())) <= 80

    interface = (ROOT / "tests/interface.txt").read_text(encoding="utf-8")
    flags = set(re.findall(f"asrscore {command} ({FLAG})", interface))
    assert set(re.findall(FLAG, short)) | {"--help"} == flags | {"--help"}
    assert flags <= set(re.findall(FLAG, cli(command, "--help-all").out))
