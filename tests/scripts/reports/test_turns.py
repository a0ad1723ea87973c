"""Reports on a recording that has several speakers' turns."""

import json

import pytest

from support import json_lines

SAID = [("doctor", "what brings you here"), ("patient", "my knee hurts"), ("doctor", "since when")]


@pytest.fixture
def files(tmp_path):
    def written(name, turns):
        segments = [
            {"session_id": call, "speaker": speaker, "start_time": 60 * n, "end_time": 60 * n + 5, "words": words}
            for call in ("one", "two")
            for n, (speaker, words) in enumerate(turns)
        ]
        (tmp_path / f"{name}.json").write_text(json.dumps(segments))
        return tmp_path / f"{name}.json"

    return {
        "reference": written("reference", SAID),
        "old": written("old", [("x", "what rings you ear my knee hurts since when")]),
        "new": written("new", [("x", "what brings you here my"), ("y", "key hurts since when")]),
    }


@pytest.fixture
def score(cli, files):
    return lambda *flags: cli("score", "--references", files["reference"], "--predictions", files["new"], *flags)


def test_a_breakdown_by_speaker_counts_turns_and_leaves_the_totals(score):
    plain = json.loads(score("--json").out)
    result = json.loads(score("--json", "--by", "speaker", "--by", "recording,speaker").out)
    by = result.pop("by")
    assert result == plain
    groups = by["speaker"]["groups"]
    assert {name: (group["utterances"], group["wer"]) for name, group in groups.items()} == {
        "doctor": (4, 0),
        "patient": (2, 1 / 3),
    }
    assert "this one speaker only" in groups["doctor"]["intervals"]["wer"]["caveat"]
    assert list(by["recording,speaker"]["groups"]) == ["one, doctor", "one, patient", "two, doctor", "two, patient"]


def test_the_worst_are_turns(score):
    assert "one/2 (speaker patient, 0:01:00): 1 error in 3 words" in score("--show-errors", 1).out
    worst = json.loads(score("--show-errors", 2, "--json").out)["worst"]
    assert [(turn["row"], turn["id"], turn["speaker"], turn["start"], turn["prediction"]) for turn in worst] == [
        (0, "one/2", "patient", 60, "my key hurts"),
        (1, "two/2", "patient", 60, "my key hurts"),
    ]


def test_a_file_of_turns_can_be_scored_again(cli, score, tmp_path):
    whole = json.loads(score("--json", "--per-utterance", tmp_path / "turns.jsonl").out)
    assert [turn["id"] for turn in json_lines(tmp_path / "turns.jsonl")][:4] == ["one/1", "one/2", "one/3", "two/1"]
    assert json.loads(cli("score", tmp_path / "turns.jsonl", "--json").out)["words"] == whole["words"]


def test_the_gate_sees_a_speaker_who_lost(cli, files):
    compare = "compare", "--references", files["reference"], files["old"], files["new"], "--by", "speaker"
    assert cli(*compare, "--max-regression", "1%").status == 0
    gated = cli(*compare, "--max-regression", "1%", "--every-group")
    assert gated.status == 1
    assert "1 of 2 groups of speaker: patient (33.3333% against 0.0000%)" in gated.err


def test_a_further_measure_gives_way_to_the_basic_rates(cli, files, score, tmp_path):
    (tmp_path / "terms.txt").write_text("knee\n")
    flags = (
        "--metrics",
        "keyword_wer",
        "--keywords",
        tmp_path / "terms.txt",
        "--metric",
        "keyword_wer",
        "--by",
        "speaker",
    )
    scored = score(*flags, "--html", tmp_path / "score.html")
    assert scored.status == 0
    assert "33.33%" in scored.out.split("By speaker")[1]
    systems = "--references", files["reference"], files["old"], files["new"]
    assert "\nWER by speaker" in cli("compare", *systems, *flags, "--html", tmp_path / "compare.html").out
    gated = score(*flags, "--fail-above", "50%", "--every-group")
    assert gated.status == 2
    assert "whole recordings" in gated.err
