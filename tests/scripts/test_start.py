"""What a command must not import, since every run would pay for it."""

import subprocess
import sys

import pytest

from support import ROOT

HEAVY = ["datasets", "evaluate", "jinja2", "pandas", "pyarrow", "rich", "scipy", "torch", "tqdm", "wordfreq"]
CODE = """
import gc, sys
from asrscore.scripts.cli import main
assert main() == 0 and gc.isenabled()
print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (
            ["score", ROOT / "examples/whisper-tiny.jsonl"],
            ["asrscore.scripts.benchmark", "asrscore.scripts.dataset", "asrscore.metrics.analysis.critical"],
        ),
        (["normalize", "21 apples"], ["asrscore.metrics.measures"]),
    ],
)
def test_a_plain_run_imports_nothing_heavy(arguments, unneeded):
    command = [sys.executable, "-c", CODE, *arguments, "--normalizer", "en"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {*HEAVY, *unneeded}.intersection(imported)
