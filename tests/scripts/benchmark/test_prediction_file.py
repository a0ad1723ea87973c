"""The file of --output, from which a run resumes."""

import json

import pytest

from asrscore import InputError
from asrscore.scripts.benchmark.prediction_file import PredictionFile
from support import ROOT, json_lines

SAMPLE = ROOT / "tests/scripts/benchmark_run_format_1.jsonl"


def test_files_of_the_first_format_can_be_scored_and_resumed(cli, tmp_path):
    assert json.loads(cli("score", SAMPLE, "--normalizer", "en", "--json").out)["wer"] == 1 / 2
    settings = json_lines(SAMPLE)[0]["run"]
    first, second = SAMPLE.read_bytes().splitlines(keepends=True)
    path = tmp_path / "run.jsonl"
    for cut in (0, 1, 9, len(second) - 2, len(second)):
        path.write_bytes(first + second[:cut])
        with PredictionFile(path, settings).resumed() as done:
            assert list(done) == [("test-clean", "1-2-0000")]
    PredictionFile(path, settings).rewrite(done.values())
    assert path.read_bytes() == first


@pytest.mark.parametrize("content", [b"my notes", b'{"id": "a", "prediction": "b"}', b'{"id": "a\n\n', b"\xff\n"])
def test_a_file_that_no_run_wrote_is_refused(tmp_path, content):
    (tmp_path / "mine").write_bytes(content)
    with pytest.raises(InputError, match="not a line that asrscore"), PredictionFile(tmp_path / "mine", {}).resumed():
        pass
    assert (tmp_path / "mine").read_bytes() == content


def test_two_runs_cannot_share_a_file(tmp_path):
    first, second = PredictionFile(tmp_path / "run", {}), PredictionFile(tmp_path / "run", {})
    with first.resumed(), pytest.raises(InputError, match="Another run"), second.resumed():
        pass


ENTRY = {"id": "a", "split": "test", "prediction": ""}


@pytest.mark.parametrize(
    ("entries", "advice", "cured"),
    [
        ([ENTRY | {"error": "no audio", "note": "mine"}], 'remove its "error"', ENTRY | {"note": "mine"}),
        ([ENTRY | {"error": "no audio", "prediction": "b"}], 'remove its "error"', ENTRY | {"prediction": "b"}),
        ([ENTRY | {"note": "mine"}, ENTRY], "Delete one of them", ENTRY | {"note": "mine"}),
    ],
)
def test_edits_are_kept_or_refused(tmp_path, entries, advice, cured):
    file = PredictionFile(tmp_path / "run", {})
    file.rewrite(entries)
    with pytest.raises(InputError, match=advice), file.resumed():
        pass
    file.rewrite([cured])
    with file.resumed() as done:
        assert list(done.values()) == [cured]
