"""The commands read and write UTF-8 whatever the locale."""

import json
import os

import pytest

from support import run_command

LOCALES = [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}]
PAIR = json.dumps({"id": "été", "reference": "été 你", "prediction": "ete мы"}, ensure_ascii=False)


@pytest.fixture(params=LOCALES, ids=["cp1252", "C"])
def run(request):
    return lambda *arguments, **options: run_command(*arguments, env=os.environ | request.param, **options)


def test_normalize_keeps_every_script(run):
    assert run("normalize", input="été 你").stdout == run("normalize", "été 你").stdout == "été 你\n"


def test_a_report_and_a_refusal_keep_every_script(run):
    assert "你 > мы" in run("score", "-", "--format", "jsonl", input=PAIR).stdout
    assert "名" in run("score", "-", "--format", "jsonl", "--by", "x", input=PAIR.replace('"id"', '"名"')).stderr


def test_a_lone_surrogate_and_a_name_that_is_no_text_are_spelled_out(run, tmp_path):
    files = [tmp_path / os.fsdecode(name) for name in (b"\xff.jsonl", b"b.jsonl")]
    for file in files:
        try:
            file.write_text(json.dumps({"reference": "a b", "prediction": "a \ud800"}))
        except OSError:
            pytest.skip("needs a file system that takes any bytes as a name")
    done = run("compare", *files, "--html", tmp_path / "page.html")
    assert done.returncode == 0, done.stderr
    assert "\\udcff" in done.stdout
    assert "b > \\ud800" in done.stdout
