"""--metadata, --by and the measures' headline figures."""

import json

import pytest

import asrscore
from support import shared

ROWS = [
    ("u1", "a b", "a b", "north", "f"),
    ("u2", "a b", "a x", "north", "f"),
    ("u3", "a b", "x x", "south", "m"),
    ("u4", "a b", "a x", "south", "f"),
    ("u5", "a b", "x x", "", "m"),
]


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("\n".join(["id,reference,prediction,accent,gender", *map(",".join, ROWS)]))
    return path


def result(cli, *words):
    done = cli("score", *map(str, words), "--json")
    assert done.status == 0, done.err
    return json.loads(done.out)


def rates(found, column):
    return {label: group["wer"] for label, group in found["by"][column]["groups"].items()}


def test_an_empty_value_is_missing_and_out_of_the_mean(cli, pairs):
    found = result(cli, pairs, "--by", "accent")
    assert rates(found, "accent") == {"north": 0.25, "south": 0.75, "(missing)": 1}
    assert found["by"]["accent"]["mean_over_groups"]["wer"] == 0.5


def test_by_id_and_by_crossed_columns(cli, pairs):
    found = result(cli, pairs, "--by", "id", "--by", "accent,gender")
    assert rates(found, "id") == {"u1": 0, "u2": 0.5, "u3": 1, "u4": 0.5, "u5": 1}
    assert rates(found, "accent,gender") == {"north, f": 0.25, "south, m": 1, "south, f": 0.5, "(missing), m": 1}
    assert found["by"]["accent,gender"]["mean_over_groups"]["wer"] == pytest.approx(1.75 / 3)
    assert asrscore.score_files(pairs).by("accent,gender")["south", "f"].wer == 0.5


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
def test_a_groups_interval_is_that_of_its_own_rows(cli):
    path = shared("data/librispeech-test-clean/pairs-rnnt-baseline.jsonl")
    found = result(cli, path, "--id-pattern", "^[^-]+", "--by", "speaker", "--by", "length")
    scores = asrscore.score_files(path)
    own = scores.select([row for row, id_ in enumerate(scores.ids) if id_.startswith("1089-")]).interval()
    assert found["by"]["speaker"]["groups"]["1089"]["intervals"]["wer"] | {"caveat": None} == own.to_dict()
    assert found["by"]["length"]["groups"]["11-20 words"]["intervals"]["wer"]["block"] == "speaker"


@pytest.mark.parametrize(
    "text",
    [
        "id,room\nu2,hall\nu1,lab\nu3,lab\nu9,attic\n",
        "Rooms\n\nroom;ID\nhall;U2\nlab;U1\n;\nlab;U3\n",
        "clip\troom\nclips/u1.wav\tlab\nclips/u2.wav\thall\nclips/u3.wav\tlab\n",
        '{"id": "u1", "room": "lab"}\n{"id": "u2", "room": "hall"}\n{"id": "u3", "room": "lab"}',
        '{"u1": {"room": "lab"}, "u2": {"room": "hall"}, "u3": {"room": "lab"}}',
    ],
)
def test_metadata_is_joined_by_id(cli, pairs, tmp_path, text):
    (tmp_path / "rooms.txt").write_text(text)
    found = result(cli, pairs, "--metadata", tmp_path / "rooms.txt", "--by", "room")
    assert rates(found, "room") == {"lab": 0.5, "hall": 0.5, "(missing)": 0.75}
    assert any("no line for 2 of 5 ids" in note for note in found["notes"])


def test_metadata_may_be_keyed_by_another_column(cli, pairs, tmp_path):
    (tmp_path / "voices.csv").write_text("gender,pitch\nf,high\nm,low\n")
    found = result(cli, pairs, "--metadata", tmp_path / "voices.csv", "--by", "pitch")
    assert rates(found, "pitch") == {"high": pytest.approx(1 / 3), "low": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("id,room\nv1,lab\n", "matches no row"), ("id,room\nu1,a\nu1,b\n", "duplicate"), ("id,room\nu1,a,b\n", "line 2")],
)
def test_bad_metadata_is_refused(cli, pairs, tmp_path, text, cause):
    (tmp_path / "rooms.csv").write_text(text)
    done = cli("score", str(pairs), "--metadata", str(tmp_path / "rooms.csv"))
    assert done.status == 2
    assert cause in done.err


def test_earnings_calls_by_sector(cli):
    folder = shared("data/earnings21")
    words = "--metadata", folder / "file-metadata.csv", "--by", "sector"
    groups = result(cli, folder / "pairs-google.jsonl", *words)["by"]["sector"]["groups"]
    assert sum(group["utterances"] for group in groups.values()) == 4
    assert len(groups) > 1
    assert "(missing)" not in groups


def test_tables_show_headline_figures_unless_all_are_asked_for(cli):
    words = "compare", "examples/whisper-tiny.jsonl", "examples/wav2vec2.jsonl", "--metrics", "hallucination"
    headline = cli(*words).out
    assert "hallucination_rate" in headline
    assert "loop_rate" not in headline
    for more in (["--all-figures"], ["--json"], ["--metric", "loop_rate"]):
        assert "loop_rate" in cli(*words, *more).out
