"""The `table` command: its figures, its forms, and how it tells a file's system and set."""

import json
import re
import subprocess

import pytest

from support import ROOT, json_lines, program, shared

RUN = ROOT / "tests/scripts/benchmark_run_format_1.jsonl"


def write(path, wrong, rows=40, word="gate", first=0, **columns):
    """Rows of four words, with one error in each of the rows `wrong`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [
        {
            "id": f"u{n}",
            "reference": f"open the {word} {n}",
            "prediction": f"open {'a' if n in wrong else 'the'} {word} {n}",
        }
        for n in range(first, first + rows)
    ]
    path.write_text("".join(json.dumps(line | columns) + "\n" for line in lines))
    return path


@pytest.fixture
def results(tmp_path):
    for system, wrong in {"bad": range(30), "close": range(2, 7), "good": range(4)}.items():
        write(tmp_path / "results" / system / "calls.jsonl", wrong, duration=10, time=len(wrong))
        write(tmp_path / "results" / system / "talks.jsonl", wrong, rows=80, word="door", duration=1, time=1)
    write(tmp_path / "results" / "partial" / "calls.jsonl", range(20))
    return tmp_path / "results"


@pytest.fixture
def table(cli):
    def run(*arguments):
        result = cli("table", *arguments, "--json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def cells(result):
    return {system: list(row["sets"]) for system, row in result["systems"].items()}


def test_six_real_systems_agree_with_score_cell_by_cell(cli, table):
    files = sorted(shared("data/librispeech-test-clean").glob("pairs-*.jsonl"))
    flags = "--normalizer", "en", "--id-pattern", "^[^-]+", "--resamples", 500
    systems = table(*files, *flags)["systems"]
    assert len(systems) == 6
    for file in files:
        scored = json.loads(cli("score", file, *flags, "--json").out)
        assert systems[file.stem]["sets"] == {"librispeech-test-clean": scored}
        assert systems[file.stem]["mean"] == scored["wer"]
        interval = scored["intervals"]["wer"]
        assert systems[file.stem]["mean_interval"] == pytest.approx({side: interval[side] for side in ("low", "high")})


def test_means_speeds_and_marks(table, results):
    result = table(results)
    assert list(result["systems"]) == ["good", "close", "bad", "partial"]
    good = result["systems"]["good"]
    assert good["mean"] == pytest.approx((4 / 160 + 4 / 320) / 2)
    assert good["mean_interval"]["low"] < good["mean"] < good["mean_interval"]["high"]
    assert good["rtfx"] == (400 + 80) / (160 + 80)
    marks = {"best": ["good"], "not_clearly_worse": ["close"], "this_audio_only": False}
    assert result["marks"] == {"sets": {"calls": marks, "talks": marks}, "mean": marks}


@pytest.mark.parametrize(
    ("time", "rtfx"),
    [("2.5", 4), ("2,5", 4), ("2.5 s", 4), ("00:00:02.5", 4), ("2,500", None), (True, None), (0, None)],
)
def test_a_time_is_read_as_a_duration_is(table, tmp_path, time, rtfx):
    file = write(tmp_path / "a" / "calls.jsonl", [], duration=10, time=time)
    assert table(file)["systems"]["a"]["rtfx"] == rtfx


def test_a_measure_is_tested_row_against_row_in_any_order(table, results, tmp_path):
    (terms := tmp_path / "terms.txt").write_text("the")
    flags = "--keywords", terms, "--metric", "keyword_recall"
    marks = table(results, *flags)["marks"]
    assert (marks["mean"]["best"], marks["mean"]["not_clearly_worse"]) == (["good"], ["close"])
    for file in (results / "close").iterdir():
        file.write_text("".join(reversed(file.read_text().splitlines(keepends=True))))
    assert table(results, *flags)["marks"] == marks


@pytest.mark.parametrize("style", [(), ("--markdown",), ("--latex",)])
def test_each_further_rate_has_the_table_that_it_would_lead(cli, results, tmp_path, style):
    (terms := tmp_path / "terms.txt").write_text("the")
    common = "table", results, "--resamples", 200, *style
    alone = [cli(*common, "--metric", rate).out for rate in ("wer", "ser")]
    alone += [cli(*common, "--keywords", terms, "--metric", rate).out for rate in ("keyword_wer", "keyword_recall")]
    together = cli(*common, "--metrics", "wer", "ser", "--keywords", terms, "--html", tmp_path / "table.html").out
    assert together == "\n".join(alone)
    assert (tmp_path / "table.html").read_text(encoding="utf-8").count("<table>") == 4


def test_a_missing_cell_is_shown_and_leaves_no_mean(cli, table, results):
    partial = table(results)["systems"]["partial"]
    assert (list(partial["sets"]), partial["mean"], partial["rtfx"]) == (["calls"], None, None)
    out = cli("table", results).out
    assert ["partial", "12.50", "-", "-", "-", "-"] in [line.split() for line in out.splitlines()]
    assert "partial has no result on talks" in out


def test_the_best_is_the_highest_where_higher_is_better(table, results):
    result = table(results, "--metric", "wip")
    assert [next(iter(result["systems"]))] == result["marks"]["mean"]["best"] == ["good"]


@pytest.mark.parametrize("change", [{"rows": 39}, {"word": "hatch"}])
def test_other_rows_are_not_tested(table, results, change):
    write(results / "close" / "calls.jsonl", range(2, 7), **change)
    result = table(results)
    assert result["marks"]["sets"]["calls"]["not_clearly_worse"] == result["marks"]["mean"]["not_clearly_worse"] == []
    assert any(note.startswith("calls:") and "references differ" in note for note in result["notes"])


@pytest.mark.parametrize("change", [{"rows": 10}, {"first": 10}, {"rows": 50, "first": 5}])
def test_a_run_without_the_sets_rows_is_not_ranked(table, results, change):
    write(results / "close" / "calls.jsonl", [], duration=10, time=0.01, **change)
    result = table(results)
    close = result["systems"]["close"]
    assert (close["rates"]["calls"], close["unranked"], close["mean"]) == (0, ["calls"], None)
    assert "of the set's 40 rows" in close["caveats"]["calls"][-1]
    assert result["marks"]["sets"]["calls"]["best"] == result["marks"]["mean"]["best"] == ["good"]
    assert result["marks"]["sets"]["talks"]["not_clearly_worse"] == ["close"]


def test_a_partial_run_is_not_the_fastest(cli, results):
    write(results / "close" / "calls.jsonl", [], rows=10, duration=1000, time=0.01)
    assert "**" not in next(line for line in cli("table", results, "--markdown").out.splitlines() if "| close" in line)


@pytest.mark.parametrize(
    ("spans", "unranked"),
    [([(0, 10), (0, 10), (0, 40)], "ab"), ([(0, 40), (10, 40)], "ab"), ([(0, 40), (10, 40), (10, 40)], "a")],
)
def test_which_rows_are_the_set(table, tmp_path, spans, unranked):
    for system, (first, rows) in zip("abc", spans, strict=False):
        write(tmp_path / system / "calls.jsonl", [], rows=rows, first=first)
    assert [system for system, row in sorted(table(tmp_path)["systems"].items()) if row["mean"] is None] == [*unranked]


def test_missing_predictions_count_against_their_system(table, tmp_path):
    references = write(tmp_path / "calls.jsonl", [])
    files = write(tmp_path / "a.jsonl", [0]), write(tmp_path / "b.jsonl", [1, 2]), write(tmp_path / "c.jsonl", [], 10)
    result = table(*files, "--references", references, "--missing", "empty")
    assert result["marks"]["mean"] == {"best": ["a"], "not_clearly_worse": ["b"], "this_audio_only": False}
    assert [row["mean"] for row in result["systems"].values()] == [1 / 160, 2 / 160, 0.75]
    assert "30 of 40 references have no prediction" in result["systems"]["c"]["caveats"]["calls"][0]


def test_min_words_takes_the_same_rows_from_every_system(table, tmp_path):
    for system, year in {"a": "nineteen ninety", "b": "one thousand nine hundred ninety"}.items():
        with write(tmp_path / system / "calls.jsonl", [0]).open("a") as file:
            file.write(json.dumps({"id": "year", "reference": "1990", "prediction": year}))
    result = table(tmp_path, "--normalizer", "en", "--min-words", 4)
    assert result["marks"]["mean"]["best"] == ["a", "b"]


def test_a_part_of_a_benchmarks_split_is_a_caveat_of_its_cell(table):
    (caveats,) = table(RUN, "--normalizer", "en")["systems"]["openai/whisper-tiny"]["caveats"].values()
    assert "1 of 2 clips could not be read" in caveats[0]
    assert "Partial: 2 of 2,620 utterances" in caveats[1]


def test_a_rate_with_nothing_to_count_is_missing(cli, table, results, tmp_path):
    (tmp_path / "keywords.txt").write_text("door\n")
    flags = "--metric", "keyword_recall", "--keywords", tmp_path / "keywords.txt"
    result = table(results, *flags)
    assert result["systems"]["good"]["rates"] == {"calls": None, "talks": 1}
    assert result["marks"]["sets"]["calls"]["best"] == result["marks"]["mean"]["best"] == []
    assert re.search(r"^good +- +\(a,b\) +100.00\* +- ", cli("table", results, *flags).out, re.MULTILINE)


def test_empty_references_give_no_rate(table, tmp_path):
    for system, prediction in {"quiet": "", "noisy": "thank you"}.items():
        write(tmp_path / system / "silence.jsonl", [], reference="", prediction=prediction)
    assert [(row["rates"], row["mean"]) for row in table(tmp_path)["systems"].values()] == [
        ({"silence": None}, None)
    ] * 2


def test_a_caveat_is_on_its_cell_in_every_form(cli, results, tmp_path):
    write(results / "close" / "calls.jsonl", [], rows=30)
    note = "calls: close has 30 of the set's 40 rows."
    out = cli("table", results, "--html", tmp_path / "t.html").out
    assert re.search(r"^close +0.00 +\(a\) ", out, re.MULTILINE)
    assert f"note (a)   {note}" in out
    page = (tmp_path / "t.html").read_text(encoding="utf-8")
    assert "<td><sup>(a)</sup> 0.00</td>" in page
    assert "<dt>note (a)</dt><dd><bdi>calls: close has 30" in page
    markdown = cli("table", results, "--markdown").out
    assert "| close | 0.00 (a) |" in markdown
    assert f"- note (a): {note}" in markdown
    latex = cli("table", results, "--latex").out
    assert r"close & \textsuperscript{a}\,0.00 &" in latex
    assert f"\n\\textsuperscript{{a}}\\,{note}" in latex
    assert "\npartial has no result on talks" in latex


def test_what_the_marks_rest_on_is_a_caveat_of_their_cells(table, results):
    lower = results / "close" / "calls.jsonl"
    lower.write_text(lower.read_text().replace('"reference": "open', '"reference": "Open'))
    systems = table(results, "--normalizer", "basic", "--id-pattern", r"u(?P<speaker>\d)", "--level", 0.999)["systems"]
    assert "close is not tested" in str(systems["close"]["caveats"]["calls"])
    assert "close is not tested" in str(systems["close"]["mean_caveats"])
    assert "not tested" not in str(systems["bad"]["caveats"])
    assert "the marks hold for this audio" in str(systems["bad"]["caveats"]["calls"])


def test_latex_compiles_and_fits_with_any_names(cli, tmp_path):
    given = []
    for system, rows in {"[模\"`'\\{}$&#^_~%*--": 40, "*Łódź ğş İ ệ ß": 10, "ą🙂": 10}.items():
        folder = tmp_path / str(len(given))
        for language in ("de", "fi", "fr"):
            write(folder / f"fleurs_{language}.jsonl", [0], rows=rows, word=language)
        given.append(f"{system}={folder}")
    (tmp_path / "table.tex").write_text(cli("table", *given, "--languages-from-names", "--latex").out, encoding="utf-8")
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout


def lay_out(folder, files):
    """Each file is given as its path, and the word that makes its references differ from those of other words."""
    for file in files.split():
        path, word = file.split(":")
        write(folder / f"{path}.jsonl", [0], word=word)
    return folder


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("fr/a:x fr/b:x th/a:y th/b:y", {"a": ["fr", "th"], "b": ["fr", "th"]}),
        ("fr/a:x fr/b:x th/a:y", {"a": ["fr", "th"], "b": ["fr"]}),
        ("clean/a:x clean/b:x noisy/a:x noisy/b:x th/a:y", {"a": ["clean", "noisy", "th"], "b": ["clean", "noisy"]}),
        ("a/clean:x a/noisy:x a/th:y b/clean:x b/noisy:x", {"a": ["clean", "noisy", "th"], "b": ["clean", "noisy"]}),
        ("a/clean:x a/noisy:x b/clean:x b/noisy:x", {"a": ["clean", "noisy"], "b": ["clean", "noisy"]}),
        ("a/clean:x a/noisy:x a/th:y", {"a": ["clean", "noisy", "th"]}),
    ],
)
def test_the_references_show_the_layout(table, tmp_path, files, expected):
    assert cells(table(lay_out(tmp_path, files))) == expected


@pytest.mark.parametrize("files", ["p/a:x q/a:y", "p/a:x p/b:x q/c:y"])
def test_a_layout_that_could_be_either_must_be_named(cli, table, tmp_path, files):
    refused = cli("table", lay_out(tmp_path, files))
    assert refused.status == 2
    assert "--layout system/set or --layout set/system" in refused.err
    assert "a" in cells(table(tmp_path, "--layout", "system/set"))["p"]
    assert "p" in cells(table(tmp_path, "--layout", "set/system"))["a"]


def test_few_speakers_do_not_hide_a_bad_system(table, results):
    result = table(results, "--id-pattern", r"u(?P<speaker>\d)", "--level", 0.999)
    assert "bad" not in result["marks"]["sets"]["calls"]["not_clearly_worse"]
    assert any("hold for this audio" in note for note in result["notes"])


def test_leaderboard_names(cli, table, tmp_path):
    write(tmp_path / "MODEL_org-a_b_DATASET_hf-audio-esb_librispeech_test.clean.jsonl", [0])
    assert cells(table(tmp_path)) == {"org-a_b": ["hf-audio-esb_librispeech_test.clean"]}
    assert " librispeech_test.clean " in cli("table", tmp_path).out


def test_each_split_of_a_benchmark_run_is_a_set(table, tmp_path):
    first, second = json_lines(RUN)
    path = tmp_path / "run.jsonl"
    path.write_text(f"{json.dumps(first)}\n{json.dumps(second | {'split': 'test-other'})}\n")
    result = table(path, "--normalizer", "en")
    assert cells(result) == {"openai/whisper-tiny": ["librispeech test-clean", "librispeech test-other"]}
    assert result["systems"]["openai/whisper-tiny"]["mean"] == 0.5
    assert any("could not be read" in note for note in result["notes"])


def test_named_files_share_a_set_by_their_references(table, tmp_path):
    a, b = (write(tmp_path / "dev" / f"{name}.jsonl", [0]) for name in "ab")
    assert cells(table(f"old={a}", f"new={b}")) == {"old": ["dev"], "new": ["dev"]}
    assert cells(table(f"one={a.parent}")) == {"one": ["a", "b"]}


def test_a_lost_row_makes_no_other_set(table, tmp_path):
    a, b = write(tmp_path / "dev" / "a.jsonl", [0]), write(tmp_path / "dev" / "b.jsonl", [0], rows=39)
    assert cells(table(a, b)) == cells(table(f"a={a}", f"b={b}")) == {"a": ["dev"], "b": ["dev"]}
    assert cells(table(tmp_path)) == {"dev": ["a", "b"]}


def test_predictions_with_references(table, tmp_path):
    for name, text in {"dev": "a b", "x": "a b", "y": "a c"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    result = table(tmp_path / "x.txt", f"z={tmp_path / 'y.txt'}", "--references", tmp_path / "dev.txt")
    assert cells(result) == {"x": ["dev"], "z": ["dev"]}


def test_two_files_for_one_cell_are_refused(cli, results):
    result = cli("table", results, f"good={results / 'bad' / 'calls.jsonl'}")
    assert result.status == 2
    assert "both hold the system 'good' on the set 'calls'" in result.err


def test_other_files_are_noted_but_damaged_results_are_refused(cli, table, results):
    (results / "README.md").write_text("Hello")
    (results / "good" / "config.json").write_text('{"beam": 5}')
    notes = " ".join(table(results)["notes"])
    assert "README.md" in notes
    assert "good/config.json" in notes
    assert str(results) not in notes
    (results / "good" / "calls.jsonl").write_text('{"reference": ')
    assert cli("table", results).status == 2


def test_names_stay_text_in_every_form(cli, results, tmp_path):
    given = f"[<i>a|b_&%\x1b={results / 'good'}", results / "close"
    assert r"[<i>a|b_&%\x1b" in cli("table", *given, "--html", tmp_path / "t.html").out
    assert "[&lt;i&gt;a|b_&amp;%" in (tmp_path / "t.html").read_text(encoding="utf-8")
    assert r"| \[\<i\>a\|b\_\&%\\x1b | **2.50** |" in cli("table", *given, "--markdown").out
    latex = cli("table", *given, "--latex").out
    assert r"{[}\textless{}i\textgreater{}a\textbar{}b\_\&\%\textbackslash{}x1b & \textbf{2.50}" in latex
    assert "% signature: asrscore:" in latex


def test_a_page_may_be_written_again_among_the_results(cli, results):
    assert [cli("table", results, "--html", results / "t.html").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("command", ["table", "compare"])
def test_system_names(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "lr=0.1.jsonl", [0])
    write(tmp_path / "b.jsonl", [1])
    systems = json.loads(cli(command, "lr=0.1.jsonl", "beam=5=b.jsonl", "--json").out)["systems"]
    assert "beam=5" in systems
    assert "lr" not in systems
    assert "would overwrite an input" in cli(command, "lr=0.1.jsonl", "new=b.jsonl", "--html", "b.jsonl").err
    assert "There is no file" in cli(command, "b.jsonl", "new=absent.jsonl").err
    assert cli(command, "x=b.jsonl", "x=b.jsonl").status == 2
