"""Files as recognisers and people really write them, each with its right outcome."""

import json

import pytest

from support import SHARED, json_lines, shared

LISTING = SHARED / "cases/files.jsonl"
CASES = [case["case"] for case in json_lines(LISTING)] if LISTING.exists() else ["absent"]


@pytest.mark.parametrize("name", CASES)
def test_case(name, cli, monkeypatch):
    (case,) = (case for case in json_lines(shared("cases/files.jsonl")) if case["case"] == name)
    if "whisper-english" in case["arguments"]:
        pytest.importorskip("transformers")
    monkeypatch.chdir(shared(f"cases/files/{name}"))
    done = cli(*case["arguments"], "--json")
    if case.get("refused") or (done.status == 2 and (case.get("or_refused") or case.get("says"))):
        assert (done.status, done.out) == (2, "")
        assert done.err.splitlines()[-1].startswith("asrscore: ")
        return
    assert done.status == 0, done.err
    result = json.loads(done.out)
    if case.get("says"):
        assert result["notes"]
        return
    hits, substitutions, deletions, insertions = result["words"].values()
    assert substitutions + deletions + insertions == case["errors"]
    assert hits + substitutions + deletions == case.get("reference_words", hits + substitutions + deletions)
