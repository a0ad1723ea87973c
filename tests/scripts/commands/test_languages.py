"""`asrscore languages`."""

import json

from support import ROOT


def test_a_line_says_which_rate_leads_and_which_forms_are_read(cli):
    assert cli("languages", "en", "th", "yo", "nv", "--markdown").out.splitlines() == [
        "| tag | language | leads with | reads |",
        "| :-- | :-- | :-- | :-- |",
        "| en | English | WER | cardinals decimals percent money units ordinals dates times abbreviations fillers |",
        "| th | Thai | CER | cardinals decimals percent money units dates times abbreviations fillers letters |",
        "| yo | Yoruba | WER | cardinals decimals percent money units abbreviations fillers letters |",
        "| nv | Navajo | WER | letters |",
    ]


def test_every_language_with_a_file_is_listed_and_all_but_a_few_read_numbers(cli):
    entries = json.loads(cli("languages", "--json").out)
    assert list(entries) == sorted(path.stem for path in ROOT.glob("normalizers/languages/[a-z]*.toml"))
    without_numbers = {tag for tag, entry in entries.items() if not entry["covers"]["cardinals"]}
    assert without_numbers == {"ch", "gn", "hak", "nan", "nv", "sm", "to", "ty", "wuu"}


def test_coverage_comes_from_the_data(cli, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('unspaced = true\nunits = { "%" = "pa" }\n[spell.cardinal]\n"0-99" = "mute"', encoding="utf-8")
    (entry,) = json.loads(cli("languages", path, "--json").out).values()
    assert [name for name, is_covered in entry["covers"].items() if is_covered] == ["cardinals", "percent"]
    assert entry["leading_metric"] == "cer"


def test_a_normalizer_that_is_no_language_is_refused(cli):
    result = cli("languages", "basic")
    assert (result.status, "no language" in result.err) == (2, True)
