"""`asrscore languages`, and the manual's table that comes from it."""

import json

from support import ROOT


def test_the_manual_has_the_table_that_the_command_prints(cli):
    page = (ROOT / "docs/language-coverage.md").read_text(encoding="utf-8")
    assert page[page.index("| tag") :] == cli("languages", "--markdown").out


def test_coverage_comes_from_the_data(cli, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('unspaced = true\nunits = { "%" = "pa" }\n[spell.cardinal]\n"0-99" = "mute"', encoding="utf-8")
    (entry,) = json.loads(cli("languages", path, "--json").out).values()
    assert [name for name, is_covered in entry["covers"].items() if is_covered] == ["cardinals", "percent"]
    assert entry["leading_metric"] == "cer"


def test_a_normalizer_that_is_no_language_is_refused(cli):
    result = cli("languages", "basic")
    assert (result.status, "no language" in result.err) == (2, True)
