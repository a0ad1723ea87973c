"""Latencies, diarization and confidences in score, compare, table, the gate and the page."""

import json
import re

import pytest

import asrscore

ROWS = 30


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Speech ends at 1 s. In row n, a system's final comes its delay and n hundredths of a second later."""
    monkeypatch.chdir(tmp_path)

    def write(name, lines):
        (tmp_path / name).write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))

    rows = range(ROWS)
    write("turns.jsonl", ({"id": f"u{n}", "text": "go on", "start": 0, "end": 1, "half": n // 15} for n in rows))
    for name, delay, wrong in (("quick", 0.2, 15), ("exact", 1.2, 0), ("poor", 1.5, 20)):
        finals = (
            {"id": f"u{n}", "time": 1 + delay + n / 100, "text": "no on" if n < wrong else "go on", "final": True}
            for n in rows
        )
        write(f"{name}.jsonl", [*({"id": f"u{n}", "time": 0.5, "text": "go", "final": False} for n in rows), *finals])
    for name, speakers, length in (("ref", "ab", 10), ("short", "xy", 9), ("merged", "xx", 10)):
        turn = "SPEAKER m{} 1 {} {} <NA> <NA> {} <NA> <NA>"
        write(f"{name}.rttm", (turn.format(m, 10 * n, length, speakers[n % 2]) for m in range(8) for n in range(4)))
    write("words.stm", (f"m{m} 1 {'ab'[n % 2]} {10 * n} {10 * n + 10} go on" for m in range(8) for n in range(4)))
    for name, doubt in (("sharp", 0.1), ("blunt", 0.95)):
        write(
            f"{name}.ctm", (f"u{n} 1 {at} 0.5 {word}" for n in rows for at, word in ((0, f"no {doubt}"), (1, "on 0.9")))
        )


STREAMS = ("quick.jsonl", "exact.jsonl", "poor.jsonl", "--references", "turns.jsonl")


def test_latencies_are_in_seconds_with_intervals_and_exact_groups(cli):
    arguments = "score", "turns.jsonl", "quick.jsonl", "--metric", "time_to_final_p50", "--by", "half"
    result = json.loads(cli(*arguments, "--json").out)
    interval = result["intervals"]["time_to_final_p50"]
    assert 0.2 < interval["low"] < interval["value"] == result["time_to_final_p50"] < interval["high"] < 0.49
    assert result["time_to_final_p50"] == pytest.approx(0.345)
    assert [group["time_to_final_p50"] for group in result["by"]["half"]["groups"].values()] == [0.27, 0.42]
    assert result["word_latency_p50"] is None
    text = cli(*arguments).out
    assert re.search(r"time_to_final_p50 +0.345 s +0.\d+ s to 0.\d+ s", text)
    assert "1 is worst, +0.150 seconds of time_to_final_p50" in text


def test_a_comparison_marks_those_that_no_other_beats_on_both(cli, tmp_path):
    result = json.loads(cli("compare", *STREAMS, "--metrics", "streaming", "--json", "--html", "page.html").out)
    assert result["trade_off"] == {
        "rate": "wer",
        "latency": "time_to_final_p50",
        "beaten_by": {"quick": [], "exact": [], "poor": ["quick", "exact"]},
        "unbeaten": ["quick", "exact"],
    }
    assert "time_to_final_p95" in result["systems"]["poor"]["intervals"]
    dots = re.findall(r'<circle class="(\w*)" cx="([\d.]+)" cy="([\d.]+)"', (tmp_path / "page.html").read_text())
    # The axes end at 2 s and at 50%.
    assert dots == [("filled", "166.6", "170.0"), ("filled", "446.6", "320.0"), ("", "530.6", "120.0")]


@pytest.mark.parametrize("metric", ["time_to_final_p50", "time_to_final_p95"])
def test_systems_are_ranked_and_gated_by_a_latency(metric, cli):
    done = cli("compare", *STREAMS, "--metric", metric, "--fail-if-worse")
    assert done.status == 1
    assert f"quick is better than exact in {metric}. But exact is ahead in WER" in done.out
    assert f"difference    -1.000 seconds of {metric}" in done.out
    assert cli("compare", *STREAMS, "--max-regression", f"{metric}=1.4").status == 0
    assert cli("compare", *STREAMS, "--max-regression", f"{metric}=1.2").err.count("is worse") == 1


def test_limits_on_a_latency(cli):
    def gate(limit):
        return cli("score", "turns.jsonl", "exact.jsonl", "--fail-above", limit)

    assert [gate(f"time_to_final_p50={limit}").status for limit in ("1.4", "1.3", "50%")] == [0, 1, 2]
    assert "1.3450 s is above the limit of 1.3000 s" in gate("time_to_final_p50=1.3").err
    assert "cannot be met" in gate("word_latency_p50=1").err


def test_a_latency_that_the_input_lacks_cannot_rank(cli):
    done = cli("compare", *STREAMS, "--metric", "word_latency_p50")
    assert done.status == 2
    assert "do not say when each word ends" in done.err
    with pytest.raises(asrscore.InputError, match="do not say when each word ends"):
        asrscore.score_files(references="turns.jsonl", predictions="quick.jsonl").interval("word_latency_p50")


def test_a_table_of_latencies(cli):
    text = cli("table", *STREAMS, "--metric", "time_to_final_p50").out
    assert text.startswith("time_to_final_p50 (s)\n")
    assert re.search(r"quick +0.345\*", text)
    assert "signature is measure:streaming|" in text


def test_rttm_gives_der_and_no_wer(cli):
    refusal = cli("score", "ref.rttm", "short.rttm")
    assert (refusal.status, "--metrics der" in refusal.err) == (2, True)
    assert cli("score", "ref.rttm", "short.rttm", "--metrics", "der,wer").status == 2
    for reference in ("ref.rttm", "words.stm"):
        result = json.loads(cli("score", reference, "short.rttm", "--metrics", "der", "--by", "id", "--json").out)
        assert (result["leading_metric"], result["der"], result["der_missed"]) == ("der", 0.1, 0.1)
        assert not {"wer", "words", "accuracy"} & (result.keys() | result["by"]["id"]["groups"]["m0"].keys())
    assert cli("score", "ref.rttm", "short.rttm", "--fail-above", "der=5%").status == 1
    scores = asrscore.score_files(references="ref.rttm", predictions="short.rttm")
    assert repr(scores).startswith("Scores(utterances=8")
    with pytest.raises(asrscore.InputError, match="gives no WER"):
        scores.wer  # noqa: B018


def test_diarizations_are_compared(cli, tmp_path):
    arguments = "short.rttm", "merged.rttm", "words.stm", "--references", "ref.rttm", "--metrics", "der"
    done = cli("compare", *arguments, "--html", "page.html", "--fail-if-worse")
    assert "merged is worse than short: DER 50.00% against 10.00%" in done.err
    assert "WER" not in done.out + re.sub(r"(?s)<script.*</script>", "", (tmp_path / "page.html").read_text())
    means = {name: own["mean"] for name, own in json.loads(cli("table", *arguments, "--json").out)["systems"].items()}
    assert means == {"words": 0, "short": 0.1, "merged": 0.5}


def test_diarizations_of_other_references_are_not_compared():
    systems = {
        name: asrscore.score_files(references=f"{name}.rttm", predictions="ref.rttm") for name in ("ref", "short")
    }
    with pytest.raises(asrscore.InputError, match="their references differ"):
        asrscore.compare(systems)


def test_confidences_are_compared_and_drawn(cli, tmp_path):
    arguments = "sharp.ctm", "blunt.ctm", "--references", "turns.jsonl"
    done = cli("compare", *arguments, "--metric", "nce", "--html", "page.html", "--fail-below", "confidence_auc=0.5")
    assert "sharp is better than blunt" in done.out
    assert "blunt: confidence_auc 0.0000 is below the limit of 0.5000" in done.err
    assert (tmp_path / "page.html").read_text().count('class="diagonal"') == 2
    assert re.search(r"sharp +0.848\*", cli("table", *arguments, "--metric", "nce").out)  # 1 + log2(0.9)


@pytest.mark.parametrize("columns", ["speaker,start,end,text", "id,speaker,start,end,text", "Speaker,Start,End"])
@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_tables_of_turns_are_one_recording(columns, ending, cli, tmp_path):
    names = columns.split(",")
    for name, speakers in (("turns", "abab"), ("one", "xxxx")):
        turns = [{"id": f"t{n}", "speaker": own, "start": 5 * n, "end": 5 * n + 5} for n, own in enumerate(speakers)]
        rows = [{key: turn.get(key.lower(), "go on") for key in names} for turn in turns]
        lines = [columns, *(",".join(map(str, row.values())) for row in rows)]
        (tmp_path / f"{name}.{ending}").write_text("\n".join(lines if ending == "csv" else map(json.dumps, rows)))
    metrics = "der,cpwer" if "text" in names else "der"
    result = json.loads(cli("score", f"turns.{ending}", f"one.{ending}", "--metrics", metrics, "--json").out)
    assert (result["der"], result["jer"], result.get("cpwer", 1)) == (0.5, 0.75, 1)


def test_a_silent_reference_is_no_perfect_score():
    sides = {"references": [""], "predictions": [[{"speaker": "x", "start_time": 0, "end_time": 9}]]}
    with pytest.raises(asrscore.InputError, match="--uem"):
        asrscore.load("der").compute(**sides)
    with pytest.warns(asrscore.AsrscoreWarning, match="seconds of false alarm"):
        assert asrscore.load("der").compute(**sides, uem={0: [(0, 20)]}) == 9
