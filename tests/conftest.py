import json
import os
import shlex
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from asrscore.scripts.cli import main

# No test depends on the clock, which a busy machine would fail.
_UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("seeded", derandomize=True, database=None, max_examples=150, **_UNTIMED)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys):
    """Runs the command in this process: cli("score", path).status, .out and .err."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def advised(cli):
    """Expects a refusal that holds this advice, follows it, and gives the errors and the reference's words."""

    def follow(advice, *arguments):
        refusal = cli("score", *arguments)
        assert (refusal.status, refusal.out) == (2, "")
        assert advice in " ".join(refusal.err.split())
        done = cli("score", *arguments, *shlex.split(advice), "--json")
        assert done.status == 0, done.err
        hits, substitutions, deletions, insertions = json.loads(done.out)["words"].values()
        return substitutions + deletions + insertions, hits + substitutions + deletions

    return follow


def _forbid_skip(report):
    if os.environ.get("ASRSCORE_NO_SKIPS") and report.skipped:
        report.outcome = "failed"
        report.longrepr = f"Skipped where everything must run: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
