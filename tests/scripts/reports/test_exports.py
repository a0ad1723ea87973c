"""The file that --per-utterance writes."""

import csv
import json

import pytest
from pyarrow import parquet

import asrscore
from asrscore.metrics.results.scores import rows_of
from asrscore.scripts.reports.exports import write_per_utterance
from support import json_lines

TEXTS = ["=1+1 is two", "-5 degrees", " @home", "'=quoted", "'tis so", "\t+x", 'a "b", c;=d\ne', "null", ""]


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.jsonl"
    rows = [
        {"id": f"={row}", "reference": text, "prediction": TEXTS[row - 1], "@team": "+a", "wer": row or "none"}
        for row, text in enumerate(TEXTS)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_each_row_has_its_texts_counts_and_rates(cli, tmp_path):
    source = tmp_path / "pairs.jsonl"
    source.write_text(json.dumps({"reference": "A b c", "prediction": "b c d", "speaker": "ann"}))
    for name in ("rows.jsonl", "rows.parquet"):
        cli("score", source, "--normalizer", "lowercase", "--per-utterance", tmp_path / name)
    (row,) = json_lines(tmp_path / "rows.jsonl")
    expected = {"id": 0, "reference": "A b c", "normalized_reference": "a b c", "speaker": "ann", "hits": 2}
    expected |= {"deletions": 1, "insertions": 1, "wer": 2 / 3, "mer": 1 / 2, "cer": 3 / 5, "character_hits": 2}
    assert {name: row[name] for name in expected} == expected
    assert parquet.read_table(tmp_path / "rows.parquet").to_pylist() == [row]


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet"])
def test_the_file_scores_as_its_source_did(ending, pairs, cli):
    written = pairs.with_name(f"rows.{ending}")
    first = json.loads(cli("score", pairs, "--json", "--per-utterance", written).out)
    again = json.loads(cli("score", written, "--json", "--per-utterance", pairs.with_name("again.jsonl")).out)
    assert again == first
    assert [row["reference"].split() for row in json_lines(pairs.with_name("again.jsonl"))] == [
        t.split() for t in TEXTS
    ]


def test_no_cell_of_a_csv_is_a_formula(pairs, cli):
    cli("score", pairs, "--per-utterance", pairs.with_name("rows.csv"))
    with pairs.with_name("rows.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    assert len(rows) == len(TEXTS) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_a_lone_surrogate_is_written_escaped(ending, tmp_path, cli):
    write_per_utterance(rows_of(asrscore.score(references="a \ud800", predictions="a")), tmp_path / f"rows.{ending}")
    assert json.loads(cli("score", tmp_path / f"rows.{ending}", "--json").out)["wer"] == 1 / 2


def test_an_unknown_ending_is_refused(pairs, cli):
    result = cli("score", pairs, "--per-utterance", pairs.with_name("rows.doc"))
    assert (result.status, ".parquet" in result.err) == (2, True)
