"""Runs the examples of the README, the manual and the metric cards."""

import doctest
import re
import shlex
import shutil

import pytest

from support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("metrics/*/README.md"), *ROOT.glob("examples/*.md")]
BLOCK = re.compile(r"^```(python|pycon|console)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ asrscore (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")

pytestmark = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))


def is_excerpt(shown, printed):
    """Whether `shown` is all of `printed`, line for line, where a line of "..." stands for one or more lines."""
    lines = [r"(?:.*\n)+" if line == "..." else re.escape(line) + r" *\n" for line in shown.splitlines()]
    return re.fullmatch("".join(lines), printed) is not None


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            compiled = compile(code, page.name, "exec")
            if not code.startswith("# not run"):
                exec(compiled, names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(code, names, page.name, None, None)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
            report = []
            assert not runner.run(example, out=report.append, clear_globs=False).failed, "".join(report)
            names = example.globs
        else:
            for line, shown in COMMAND.findall(code.replace("\\\n", " ")):
                result = cli(*shlex.split(line, comments=True))
                assert result.status == 0, (line, result.err)
                assert not shown or is_excerpt(shown, result.out), f"asrscore {line} prints:\n{result.out}"


def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    for path, anchor in LINK.findall(prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
