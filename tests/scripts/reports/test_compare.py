"""What `asrscore compare` prints and writes."""

import json

import pytest

from support import ROOT, json_lines, shared

EXAMPLE = ROOT / "examples/whisper-tiny.jsonl"
ENDINGS = ["csv", "tsv", "jsonl", "parquet"]


@pytest.fixture
def systems(tmp_path):
    references = ["open the <b>red</b> gate", "shut it"]
    own = {
        "old": (["open the =blue gate", "shut up"], {"system": "mine"}),
        "new": (["open the =blue gate", "shut it"], {"gpu": "yes"}),
    }
    for name, (predictions, columns) in own.items():
        pairs = enumerate(zip(references, predictions, strict=True))
        rows = [{"id": f"u{n}", "reference": r, "prediction": p, **columns} for n, (r, p) in pairs]
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return [tmp_path / f"{name}.jsonl" for name in own]


def librispeech(system):
    return shared(f"data/librispeech-test-clean/pairs-{system}.jsonl")


def test_compare_real_systems(cli):
    old, new = librispeech("rnnt-baseline"), librispeech("rnnt-nnlm")
    flags = ["--id-pattern", "^[^-]+", "--fail-if-worse"]
    done = cli("compare", old, new, *flags, "--json", "--by", "speaker")
    result = json.loads(done.out)
    assert (done.status, result["block"]) == (0, "speaker")
    assert result["pairs"][0]["difference"] == pytest.approx(0.036538 - 0.027902, abs=1e-6)
    assert all(len(system["by"]["speaker"]["groups"]) == 40 for system in result["systems"].values())
    done = cli("compare", new, old, *flags, "--markdown")
    assert done.status == 1
    assert done.out.startswith("| rank | system | WER |")
    assert "nnlm is better than" in done.out


def test_few_speakers_do_not_disarm_the_regression_check(cli, pairs_file):
    speakers = list("xyz") * 20
    old = pairs_file(*[("a b", "a b")] * 60, name="old", speaker=speakers)
    new = pairs_file(*[("a b", "a")] * 60, name="new", speaker=speakers)
    done = cli("compare", old, new, "--fail-if-worse")
    assert done.status == 1
    assert "old is better than new in WER on this audio" in done.out


def test_compare_refuses_other_references(cli, pairs_file):
    done = cli("compare", pairs_file(("a", "a"), name="old"), pairs_file(("b", "a"), name="new"))
    assert done.status == 2
    assert "reference" in done.err
    assert "two or more" in cli("compare", EXAMPLE).err


def test_suspect_references_in_the_file_and_the_page(systems, tmp_path, cli):
    cli("compare", *systems, "--suspect-references", tmp_path / "out.jsonl", "--html", tmp_path / "out.html")
    (line,) = json_lines(tmp_path / "out.jsonl")
    expected = {"id": "u0", "context": "open the [<b>red</b>] gate", "correction": "=blue", "agreeing": 2}
    assert {name: line[name] for name in expected} == expected
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "open the [&lt;b&gt;red&lt;/b&gt;] gate" in page
    assert "shared mistakes" in line["caution"]
    assert line["caution"] in page


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("flag", ["--suspect-references", "--per-utterance"])
def test_a_flag_replaces_only_its_own_kind_of_file(flag, ending, systems, tmp_path, cli):
    output = tmp_path / f"out.{ending}"
    assert [cli("compare", *systems, flag, output).status for _ in range(2)] == [0, 0]
    assert cli("score", systems[0], "--errors", output).status == 2
    output.unlink()
    cli("score", systems[0], "--errors", output)
    for refused in (output, systems[0], tmp_path / "out.doc"):
        assert cli("compare", *systems, flag, refused).status == 2


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_rows_of_several_systems_are_not_scored_as_one(ending, systems, tmp_path, cli):
    cli("compare", *systems, "--per-utterance", tmp_path / f"rows.{ending}")
    result = cli("score", tmp_path / f"rows.{ending}")
    assert (result.status, "Keep the lines of one 'system'" in result.err) == (2, True)


def test_the_rows_of_one_system_score_as_it_did(systems, tmp_path, cli):
    cli("compare", *systems, "--per-utterance", tmp_path / "rows.jsonl")
    rows = json_lines(tmp_path / "rows.jsonl")
    assert [(row["system"], row["id"], row["input_system"], row["gpu"]) for row in rows] == [
        ("old", "u0", "mine", None),
        ("old", "u1", "mine", None),
        ("new", "u0", "mine", "yes"),
        ("new", "u1", "mine", "yes"),
    ]
    (tmp_path / "one.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[:2]))
    assert cli("score", tmp_path / "one.jsonl", "--json").out == cli("score", systems[0], "--json").out


@pytest.mark.parametrize(
    ("flags", "ending"),
    [
        ((), "new speakers"),
        (("--metrics", "punctuation"), "new speakers"),
        (("--metrics", "cpwer"), "in cpwer (7.07% against 61.90%) and in speaker_error_rate (0.00% against 29.95%)"),
        (("--metric", "cpwer"), "But vendor-a is ahead in WER (3.54% against 7.07%)"),
    ],
)
def test_a_verdict_says_what_reverses_it(cli, flags, ending):
    calls = ROOT / "examples/calls"
    systems = (calls / "vendor-a", calls / "vendor-b", "--references", calls / "reference")
    (pair,) = json.loads(cli("compare", *systems, "--normalizer", "en", "--json", *flags).out)["pairs"]
    assert pair["verdict"].endswith(ending)


def test_without_a_leader_each_systems_leads_are_named(cli, pairs_file):
    reference = "Yes, Ann. We met, Bob."
    cased = pairs_file((reference, "Yes Ann We met Bob"), name="cased")
    marked = pairs_file((reference, reference.lower()), name="marked")
    result = json.loads(cli("compare", cased, marked, "--normalizer", "en", "--metrics", "punctuation", "--json").out)
    assert result["pairs"][0]["verdict"].endswith(
        "But marked is ahead in punctuation_error_rate (0.00% against 100.00%), "
        "while cased is ahead in case_error_rate (0.00% against 80.00%)"
    )
