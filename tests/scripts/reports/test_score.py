"""What `asrscore score` prints."""

import json
import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

import asrscore
from asrscore.metrics.results.scores import rows_of
from asrscore.scripts.reports.options import AnalysisOptions, Gate, Limit, ReportOptions
from asrscore.scripts.reports.score import show_results
from support import ROOT, hub_model, run_command, shared

EXAMPLE = ROOT / "examples/whisper-tiny.jsonl"


def librispeech(system):
    return shared(f"data/librispeech-test-clean/pairs-{system}.jsonl")


@pytest.mark.parametrize(
    ("system", "wer", "counts"),
    [
        ("rnnt-baseline", "3.6538", [50850, 1501, 225, 195]),
        ("rnnt-nnlm", "2.7902", [51305, 1084, 187, 196]),
        ("rnnt-deepbias100", "1.9819", [51665, 751, 160, 131]),
        ("whisper-large-v3-raw", "1.82", [52179, 707, 141, 116]),
        ("whisper-base-raw", "5.01", [50730, 2012, 285, 360]),
        ("whisper-tiny-raw", "7.47", [49700, 2950, 377, 632]),
    ],
)
def test_published_librispeech_figures(cli, system, wer, counts):
    normalizer = "whisper-english" if "whisper" in system and hub_model("openai/whisper-tiny") else "none"
    result = json.loads(cli("score", librispeech(system), "--normalizer", normalizer, "--json", "--no-interval").out)
    assert f"{100 * result['wer']:.{len(wer) - 2}f}" == wer
    assert list(result["words"].values()) == counts


def test_the_table_by_speakers_found_in_the_ids(cli):
    out = cli("score", librispeech("rnnt-baseline"), "--id-pattern", "^[^-]+").out
    assert out.splitlines()[1].split()[:2] == ["WER", "3.65%"]
    for part in ("95% interval", "the 40 speakers", "50,850", "96.35% (1 - WER)", "excellent", "norm:none"):
        assert part in out


def test_the_real_process_prints_only_json_on_stdout():
    done = run_command("score", EXAMPLE, "--json")
    assert json.loads(done.stdout)["intervals"]["wer"]["block"] is None
    assert "these 3 speakers only" in done.stderr


def test_the_readmes_first_command_opens_with_its_result(cli):
    done = cli("score", EXAMPLE, "--normalizer", "en")
    assert (done.status, done.err, done.out.split()[:2]) == (0, "", ["metric", "rate"])
    assert "these 3 speakers only" in done.out


@pytest.mark.parametrize("command", ["score", "compare", "table"])
def test_the_first_output_calls_long_rows_recordings_and_leaves_the_method_to_json(cli, pairs_file, command):
    call = "open the gate " * 100
    files = [pairs_file(*[(call, call.replace("the", "a", n + row)) for row in range(3)], name=f"s{n}") for n in (1, 9)]
    arguments = files[:1] if command == "score" else [f"{file.stem}={file}" for file in files]
    done = cli(command, *arguments)
    assert "Too few recordings (3)" in done.out
    assert "likely range on more speech" in done.out
    assert not re.search("utterance|bootstrap|jackknife|block|resample|Holm|permutation|t-test", done.out + done.err)
    assert "percentile bootstrap with jackknife-t widening over 3 recordings" in cli(command, *arguments, "--json").out


def test_json_holds_all_that_was_asked_for(cli, pairs_file):
    path = pairs_file(("Yes", "no"), ("A b c", "a b"), ("a b c d", "a b c d"), accent=["x", "x", "y"])
    flags = ["--by", "accent", "--confusions", 1, "--show-errors", 5, "--explain", "--min-words", 2]
    result = json.loads(cli("score", path, "--normalizer", "basic", "--json", *flags).out)
    assert (result["wer"], result["utterances"]) == (1 / 7, 2)
    assert result["notes"] == ["Left out 1 of 3 utterances with fewer than 2 words."]
    assert result["by"]["accent"]["mean_over_groups"]["wer"] == pytest.approx(1 / 6)
    assert result["confusions"]["words"]["deletions"][0]["reference"] == "c"
    assert [row["id"] for row in result["worst"]] == ["u1"]
    assert result["normalization"]["errors_before"] == 2
    out = cli("score", path, "--normalizer", "basic", *flags).out
    for part in ("Left out 1 of 3", "mean over groups", "Most frequent errors", "lowercase", "u1: 1 error in 3 words"):
        assert part in out


def test_measures_get_intervals_and_breakdowns(cli, pairs_file, tmp_path):
    (tmp_path / "names.txt").write_text("ann\n")
    path = pairs_file(("call ann", "call an"), ("ann left", "ann left"), accent=["x", "y"])
    result = json.loads(cli("score", path, "--keywords", tmp_path / "names.txt", "--by", "accent", "--json").out)
    assert result["keyword_wer"] == result["intervals"]["keyword_wer"]["value"] == 0.5
    assert result["by"]["accent"]["groups"]["x"]["keyword_wer"] == 1


def test_chinese_leads_with_cer_and_vietnamese_shows_tone_errors(cli, pairs_file):
    out = cli("score", pairs_file(("你好世界", "你好世")), "--normalizer", "zh").out
    assert out.splitlines()[1].split() == ["CER", "25.00%"]
    assert "75.00% (1 - CER)\n" in out
    assert "quality" not in out
    assert "50.00% of word errors" in cli("score", pairs_file(("má tôi", "mà ta")), "--normalizer", "vi").out


def test_a_language_column(cli, pairs_file):
    path = pairs_file(("21", "vingt et un"), ("21", "twenty one"), language=["fr", "en"])
    assert json.loads(cli("score", path, "--language-column", "language", "--json").out)["wer"] == 0


def test_alignments_line_up_wide_characters_and_fit_the_width(cli, pairs_file, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    path = pairs_file(("你好 a é\u0301 世界 " * 9, "ab 好好 e 世界 x " * 9))
    _, *lines = cli("score", path, "--show-errors", 1).out.split("\n\n")[-1].splitlines()
    assert max(map(cell_len, lines)) <= 40
    references, predictions = ([line for line in lines if line.startswith(side)] for side in ("ref", "hyp"))
    assert len(references) > 1
    for pair in zip(references, predictions, strict=True):
        starts = [[cell_len(line[:n]) for n in range(1, len(line)) if line[n - 1] == " " != line[n]] for line in pair]
        assert starts[0] == starts[1]


@pytest.mark.parametrize(("no_colour", "is_coloured"), [("", True), ("1", False)])
def test_errors_are_coloured_on_a_terminal(cli, pairs_file, monkeypatch, no_colour, is_coloured):
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert ("\x1b[33m" in cli("score", pairs_file(("a b", "a c")), "--show-errors", 1).out) == is_coloured


def test_long_runs_of_hits_are_left_out_and_counted(cli, pairs_file):
    assert "[984 hits]" in cli("score", pairs_file(("a " * 1000 + "b", "a " * 1000)), "--show-errors", 1).out


@pytest.mark.parametrize("form", [[], ["--markdown"], ["--json"]])
def test_users_text_stays_text(cli, pairs_file, form):
    text = "\x1b[2J<b>|```\ud800"
    path = pairs_file((text, "x"), ("a", "a"), group=[text + "\nWER 0%", "y"])
    out = cli("score", path, "--by", "group", "--show-errors", 1, "--confusions", 3, *form).out
    assert "[2J" in out
    assert "\x1b" not in out
    assert "\nWER 0%" not in out
    if form == ["--markdown"]:
        assert r"\<b\>\|" in out
        assert "\n````\n" in out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--by", "speakr"], "Did you mean 'speaker'"),
        (["--block", "room"], "'room'"),
        (["--level", "95"], "between 0 and 1"),
        (["--id-pattern", "("], "not a regular expression"),
        (["--id-pattern", "_"], "finds no speaker"),
        (["--min-words", "99"], "no row is left"),
        (["--show-errors", "-1"], "whole number"),
        (["--metric", "wre"], "Unknown rate"),
        (["--metric", "wip", "--fail-above", "0.5"], "higher wip is better"),
        (["--language-column", "lang"], "Unknown language column"),
        (["--per-utterance", EXAMPLE], "overwrite"),
    ],
)
def test_bad_flags(cli, flags, message):
    done = cli("score", EXAMPLE, *flags)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
def test_several_splits(capsys):
    splits = {
        "dev": asrscore.score(references=["a b"], predictions=["a b"]),
        "test": asrscore.score(references=["a b", "c d"], predictions=["a", "c d"]),
    }
    tables = {name: rows_of(scores) for name, scores in splits.items()}
    gate = Gate((Limit("--fail-above", 0.1),))
    assert show_results(tables, ReportOptions(AnalysisOptions(by=("length",)), gate=gate)) == 1
    out, err = capsys.readouterr()
    assert [line.split()[:3] for line in out.splitlines()[1:3]] == [["dev", "1", "0.00%"], ["test", "2", "25.00%"]]
    assert "test: WER 25.0000% is above" in err
    assert show_results(tables, ReportOptions(style="json")) == 0
    assert json.loads(capsys.readouterr().out)["test"].items() >= splits["test"].to_dict().items()


def test_a_text_report_imports_nothing_for_pages_or_comparisons():
    code = "import sys; from asrscore.scripts.cli import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", code, "score", EXAMPLE, "--fail-above", "50%"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "asrscore.scripts.reports.score" in imported
    assert not {"jinja2", "asrscore.scripts.reports.html", "asrscore.metrics.results.comparison"} & set(imported)
