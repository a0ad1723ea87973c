"""Runs the examples in the source: those of docstrings, and those that follow a constant such as a regex."""

import ast
import doctest
from importlib import import_module

import pytest

import asrscore
from support import ROOT

PACKAGE = ROOT / "src" / "asrscore"
FOLDERS = [PACKAGE / name for name in ("metrics", "normalizers", "scripts")]
SOURCES = sorted([PACKAGE / "errors.py", *(path for folder in FOLDERS for path in folder.rglob("*.py"))])


def examples_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and ">>> " in str(node.value.value):
            yield node


@pytest.mark.parametrize(
    "path", [path for path in SOURCES if any(examples_in(path))], ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_examples_in_the_source_hold(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    module = import_module(".".join(["asrscore", *path.relative_to(PACKAGE).with_suffix("").parts]))
    report = []
    for node in examples_in(path):
        names = {"asrscore": asrscore, **vars(module)}
        example = doctest.DocTestParser().get_doctest(node.value.value, names, path.name, str(path), node.lineno - 1)
        doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example, out=report.append)
    assert not report, "".join(report)
