import csv
import errno
import json
import os
import shutil
from argparse import Namespace

import pytest
from pyarrow import parquet

import asrscore
from asrscore.errors import InputError
from asrscore.metrics.results.scores import rows_of
from asrscore.scripts.commands.report_flags import check_output_flags
from asrscore.scripts.reports.exports import write_per_utterance
from asrscore.scripts.writing import whole_file, write_text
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


def test_each_row_has_its_texts_counts_and_rates(tmp_path):
    scores = asrscore.score(
        references="A b c", predictions="b c d", normalizer="lowercase", metadata={"speaker": "ann"}
    )
    for name in ("rows.jsonl", "rows.parquet"):
        write_per_utterance(rows_of(scores), tmp_path / name)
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


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
@pytest.mark.parametrize("as_input", [str, lambda path: [str(path)], lambda path: str(path.parent)])
def test_an_input_is_never_written_over(link, as_input, pairs, tmp_path_factory):
    output = tmp_path_factory.mktemp("elsewhere") / "link.jsonl" if link else pairs
    if link:
        link(pairs, output)
    with pytest.raises(InputError, match="would overwrite an input"):
        check_output_flags(Namespace(any_flag=as_input(pairs), per_utterance=str(output)))


def test_a_forgotten_name_after_html_does_not_cost_a_system(pairs, cli):
    systems = [shutil.copy(pairs, pairs.with_name(f"{name}.jsonl")) for name in "abc"]
    done = cli("compare", "--html", *systems)
    assert (done.status, "did not write" in done.err) == (2, True)
    assert systems[0].read_bytes() == pairs.read_bytes()


OUTPUTS = [
    ("--html", "html"),
    *((flag, end) for flag in ("--per-utterance", "--errors") for end in ("csv", "jsonl", "parquet")),
]


@pytest.mark.parametrize(("flag", "ending"), OUTPUTS)
def test_a_flag_replaces_only_its_own_kind_of_file(flag, ending, pairs, cli):
    output = pairs.with_name(f"out.{ending}")
    output.touch()
    assert [cli("score", pairs, flag, output).status for _ in range(2)] == [0, 0]
    written = output.read_bytes()
    for other in {"--html", "--per-utterance", "--errors"} - {flag}:
        assert (cli("score", pairs, other, output).status, output.read_bytes()) == (2, written)
    output.write_text("<!doctype html><title>Mine</title>")
    assert cli("score", pairs, flag, output).status == 2


def test_the_utt2spk_beside_a_text_is_an_input(tmp_path, cli):
    (tmp_path / "text").write_text("u1 a\nu2 b\n")
    (tmp_path / "utt2spk").touch()
    done = cli(
        "score", "--references", tmp_path / "text", "--predictions", tmp_path / "text", "--html", tmp_path / "utt2spk"
    )
    assert "would overwrite an input" in done.err


def test_outputs_that_cannot_be_written_are_refused_first(tmp_path):
    for outputs, cause in (
        ({"html": tmp_path}, "is a folder"),
        ({"html": tmp_path / "absent" / "a.html"}, "no folder"),
        ({"html": tmp_path / "a.csv", "per_utterance": tmp_path / "a.csv"}, "different files"),
    ):
        with pytest.raises(InputError, match=cause):
            check_output_flags(Namespace(**outputs))


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, seen, tmp_path):
    def write_half():
        with whole_file(tmp_path / "a.txt") as draft:
            draft.write_text("ne")
            raise failure

    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(seen):
        write_half()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}
