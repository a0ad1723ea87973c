import json

import pytest

ROWS = [
    {"id": "1", "reference": "call Ada Lovelace now", "prediction": "call Ada Loveless now", "duration": 1800},
    {"id": "2", "reference": "do not go", "prediction": "do go and see it", "duration": None},
]


@pytest.fixture
def score(cli, tmp_path):
    """Runs `asrscore score --json` on the rows, with some more columns."""

    def run(*flags, **columns):
        rows = [row | {name: values[at] for name, values in columns.items()} for at, row in enumerate(ROWS)]
        pairs = tmp_path / "pairs.jsonl"
        pairs.write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = cli("score", pairs, "--json", *flags)
        result.measures = json.loads(result.out)["measures"] if result.status == 0 else None
        return result

    return run


def test_names_take_commas_or_spaces(score):
    assert list(score("--metrics", "wer,disfluency", "hallucination").measures) == ["disfluency", "hallucination"]
    refused = score("--metrics", "halucination")
    assert refused.status == 2
    assert "Did you mean 'hallucination'" in refused.err


def test_a_measures_flag_asks_for_it(score, tmp_path):
    (tmp_path / "terms").write_text("Ada Lovelace\n\n", encoding="utf-16")
    (tmp_path / "critical").write_text("not\n")
    result = score("--keywords", tmp_path / "terms", "--critical-words", tmp_path / "critical").measures["keyword_wer"]
    assert (result["keyword_wer"], result["critical_rows"]) == (1 / 2, 1)


@pytest.mark.parametrize("cell", [["Ada Lovelace", "now"], '["Ada Lovelace", "now"]', "Ada Lovelace; now"])
def test_keywords_from_a_column(score, cell):
    named = score("--keywords-column", "terms", terms=[cell, None])
    usual = score("--metrics", "keyword_wer", keywords=[cell, ""])
    assert named.measures["keyword_wer"]["keyword_wer"] == usual.measures["keyword_wer"]["keyword_wer"] == 1 / 3


def test_rates_per_hour_need_every_duration(score):
    known = score("--min-run", 2, duration=[900, 900]).measures["hallucination"]
    assert known["hallucinations_per_hour"] == 2 * known["hallucinations"] > 0
    partly = score("--metrics", "hallucination")
    assert "hallucinations_per_hour" not in partly.measures["hallucination"]
    assert "no rates per hour" in partly.err


def test_missing_keywords_exit_with_a_message(score, tmp_path):
    (tmp_path / "empty").touch()
    for flags, message in [
        (["--metrics", "keyword_wer"], "needs keywords"),
        (["--keywords", tmp_path / "empty"], "is empty"),
        (["--keywords-column", "terms"], "Unknown column 'terms'"),
        (["--keywords-column", "duration", "--keywords", tmp_path / "empty"], "not both"),
    ]:
        refused = score(*flags)
        assert refused.status == 2
        assert message in refused.err
