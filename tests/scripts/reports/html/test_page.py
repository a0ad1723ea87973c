"""What --html writes, read without a browser."""

import json
import re
from collections import Counter
from html import unescape

import pytest

import asrscore
from asrscore.metrics.analysis.row_selection import rows_by_error, rows_by_rate
from asrscore.metrics.analysis.word_errors import CATEGORIES
from asrscore.metrics.measures.catalog import MEASURES
from asrscore.metrics.results.scores import rows_of
from asrscore.scripts.reports.html import utterances
from asrscore.scripts.reports.options import ReportOptions
from asrscore.scripts.reports.score import show_results
from support import ROOT, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
TINY, WAV2VEC2 = ROOT / "examples/whisper-tiny.jsonl", ROOT / "examples/wav2vec2.jsonl"


class Page:
    def __init__(self, path):
        self.size, self.html = path.stat().st_size, path.read_text(encoding="utf-8")
        self.sheets = [json.loads(data) for data in re.findall(r'application/json">(.*?)</script>', self.html)]
        self.about, self.rows = self.sheets[0]["about"], self.sheets[0]["rows"]
        prose = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", self.html, flags=re.DOTALL)
        self.text = " ".join(unescape(prose).split())


@pytest.fixture
def report(cli, tmp_path):
    def write(*arguments):
        result = cli(*arguments, "--html", tmp_path / "report.html")
        assert result.status == 0, result.err
        page = Page(tmp_path / "report.html")
        page.out = result.out
        return page

    return write


@pytest.fixture
def pairs(tmp_path):
    def write(rows, name="pairs"):
        rows = [row if isinstance(row, dict) else {"reference": row[0], "prediction": row[1]} for row in rows]
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / f"{name}.jsonl"

    return write


def test_the_page_has_the_figures_of_the_json_and_does_not_change_it(report, cli):
    flags = ("score", TINY, "--normalizer", "en", "--json")
    page = report(*flags)
    result = json.loads(page.out)
    assert page.out == cli(*flags).out
    for name, interval in result["intervals"].items():
        assert f"{result[name]:.2%} {interval['low']:.2%} to {interval['high']:.2%}" in page.text
    assert result["signature"] in page.text
    for title in ("Error types", "Spread per utterance", "WER by speaker", "WER by length"):
        assert title in page.text
    assert "these 3 speakers only" in page.text
    counts = [row["outputs"][0]["counts"] for row in page.rows]
    assert list(map(sum, zip(*counts, strict=True))) == list(result["words"].values())


def test_columns_that_tell_rows_apart_are_charted_worst_first(report, pairs):
    rows = [("a b", "uk", 1), ("a", "us", 7)] * 2
    path = pairs([{"reference": "a b", "prediction": p, "accent": a, "duration": d, "set": "x"} for p, a, d in rows])
    text = report("score", path).text
    assert "WER us 2 50.00% uk 2 0.00%" in text
    assert "WER 0-2 s 2 0.00% 5-10 s 2 50.00%" in text
    assert "by set" not in text
    assert "WIP us 2 50.00% uk 2 100.00%" in report("score", path, "--metric", "wip").text


def test_normalization_is_shown_step_by_step(report, pairs):
    path = pairs([("A b c", "a b c."), ("?", "")])
    text = report("score", path, "--normalizer", "basic").text
    assert "as given 3 lowercase 2 −1 remove punctuation 0 −2" in text
    assert "remove punctuation reference 1" in text
    assert "scored as given" in report("score", path).text


def test_a_comparison_has_its_verdict_and_each_system(report):
    page = report("compare", WAV2VEC2, TINY, "--normalizer", "en", "--json", "--by", "speaker")
    result = json.loads(page.out)
    assert result["pairs"][0]["verdict"] in page.text
    for each in result["ranking"]:
        assert f"{each['rank']}. {each['name']} {each['value']:.2%} {each['low']:.2%} to" in page.text
    assert page.about["systems"] == ["wav2vec2", "whisper-tiny"]
    assert {len(row["outputs"]) for row in page.rows} == {2}


def test_one_systems_columns_group_the_others(report, pairs):
    rows = [{"reference": "a b", "prediction": "a b", "speaker": speaker} for speaker in "xxyy"]
    page = report("compare", pairs([("a b", "a"), *[("a b", "a b")] * 3], "old"), pairs(rows, "new"))
    assert "x 2 25.00% 0.00% y 2 0.00% 0.00%" in page.text


def test_each_split_of_a_benchmark_has_a_sheet(report, pairs, tmp_path):
    for split, speaker in (("test-clean", "1"), ("test-other", "2")):
        folder = tmp_path / "LibriSpeech" / split / speaker / "5"
        folder.mkdir(parents=True)
        (folder / f"{speaker}-5.trans.txt").write_text(f"{speaker}-5-0000 GOOD MORNING\n")
    saved = pairs([{"id": "1-5-0000", "prediction": "good morning"}, {"id": "2-5-0000", "prediction": "good"}])
    page = report("benchmark", "librispeech", "--data", tmp_path / "LibriSpeech", "--predictions", saved)
    assert "test-clean 1 0.00%" in page.text
    assert "test-other 1 50.00%" in page.text
    assert [sheet["rows"][0]["id"] for sheet in page.sheets] == ["1-5-0000", "2-5-0000"]


@pytest.mark.parametrize("systems", [1, 2])
def test_further_measures_show_their_figures_and_tables(report, pairs, tmp_path, systems):
    (tmp_path / "terms.txt").write_text("aspirin\n")
    rows = [("take aspirin now", "take asprin now"), ("", "thanks for watching this"), ("aspirin", "aspirin")]
    command = ("score", pairs(rows)) if systems == 1 else ("compare", pairs(rows), pairs(rows, "other"))
    page = report(
        *command, "--keywords", tmp_path / "terms.txt", "--metrics", "hallucination", "--metric", "keyword_wer"
    )
    assert "Keyword recall Of the terms that were said, the share that are wholly right. 50.00%" in page.text
    assert "Error rate on keywords by length" in page.text
    assert "other_wer" not in page.text
    assert "thanks for watching this" in page.text
    assert [1] in [link["rows"] for link in page.about["links"] if link["topic"].startswith("Text over silence")]


@pytest.mark.parametrize("measure", MEASURES.values())
def test_a_measure_names_in_words_every_key_that_it_declares(measure):
    assert measure.title
    assert {*measure.rates, *measure.headline, *measure.higher_is_better} <= measure.meanings.keys()
    assert all(title and line.endswith(".") for title, line, _ in measure.meanings.values())


def test_every_figure_in_a_page_has_a_line_on_its_meaning(report, pairs, tmp_path):
    (tmp_path / "terms.txt").write_text("aspirin\n")
    row = {"reference": "Take, UM, aspirin now...", "prediction": "take asprin now.", "duration": 2}
    measures = ("--metrics", "hallucination", "punctuation", "disfluency", "bleu", "keyword_wer", "entities")
    plain = report("score", pairs([row]), *measures, "--keywords", tmp_path / "terms.txt", "--json")
    sides = ("--references", ROOT / "examples/calls/reference", "--predictions", ROOT / "examples/calls/vendor-a")
    timed = report("score", *sides, "--normalizer", "en", "--metrics", "cpwer", "tcpwer", "--json")
    for page in (plain, timed):
        for name, result in json.loads(page.out)["measures"].items():
            for key in result.keys() - {"signature", "tables"}:
                assert " ".join(MEASURES[name].meanings[key][:2]) in page.text


def test_the_categories_are_those_of_the_json_and_mark_each_error(report):
    page = report("score", TINY, "--normalizer", "en", "--categories", "--json")
    counts = {name: count for name, count in json.loads(page.out)["error_categories"].items() if count}
    numbers = (number for row in page.rows for number in row["outputs"][0].get("categories", ()))
    assert Counter(list(CATEGORIES)[number] for number in numbers) == counts
    for name, count in counts.items():
        assert f"{CATEGORIES[name]} {count} {count / sum(counts.values()):.1%}" in page.text
    assert "Word errors by category" not in report("score", TINY, "--no-categories").text


def test_unspaced_languages_are_aligned_by_character(report, pairs):
    page = report("score", pairs([("今天天气很好", "今天天汽很好")]), "--normalizer", "zh")
    assert page.rows[0]["outputs"][0]["edits"] == ["今天天", ["S", "气", "汽"], "很好"]
    assert "CER says more" in page.text


def test_a_hit_keeps_both_sides_where_they_differ(report, pairs):
    page = report("score", pairs([("a notebook here", "a note book here")]), "--align", "compounds")
    assert page.rows[0]["outputs"][0]["edits"] == ["a", ["H", "notebook", "note book"], "here"]


def test_a_large_set_keeps_the_worst_and_says_what_it_left_out(report, pairs):
    rows = [("a b c", "a b c")] * 2000 + [("a b c", "a b x")] * 10_100 + [("a b c", "")]
    page = report("score", pairs(rows), "--normalizer", "lowercase")
    assert page.rows[0]["row"] == 12_100
    assert len(page.rows) == 10_000
    clean = sum(row["row"] < 2000 for row in page.rows)
    assert f"leaves out {2000 - clean:,} without errors and {101 + clean} with at most 1 error each" in page.text
    assert "one utterance in 2" in page.text
    assert all(link.get("rows") != [] for link in page.about["links"])


def test_rows_stop_at_the_bound_on_bytes(report, pairs, monkeypatch):
    monkeypatch.setattr(utterances, "MAX_BYTES", 10_000)
    page = report("score", pairs([("word " * 200, "word " * 199)] * 50))
    assert len(page.rows) == 3  # Each holds its thousand characters three times.
    assert "holds 3 of the 50 utterances" in page.text


def test_a_very_long_row_is_cut_and_its_counts_are_whole(report, pairs):
    page = report("score", pairs([("thank you", "thank you for watching " * 10_000)]))
    (output,) = page.rows[0]["outputs"]
    assert output["counts"] == [2, 0, 0, 39_998]
    shown = sum(len(edit.split()) if isinstance(edit, str) else 1 for edit in output["edits"])
    assert shown + output["cut"] == 40_000
    assert output["prediction"].endswith("[30,000 more characters are left out]")
    assert page.size < 1_000_000


@pytest.mark.parametrize("row", [("", ""), ("", "a"), ("a", "")])
def test_empty_sides(report, pairs, row):
    for page in (report("score", pairs([row] * 3)), report("compare", pairs([row] * 3), pairs([row] * 3, "b"))):
        assert len(page.rows) == 3
        assert ("Every reference is empty" in page.text) == (not row[0])


def test_scores_without_texts_show_their_counts(tmp_path):
    scores = rows_of(asrscore.score(references=["a b", "c"], predictions=["a", "c"])).without_texts()
    show_results({"": scores}, ReportOptions(html=str(tmp_path / "report.html")))
    page = Page(tmp_path / "report.html")
    assert [row["outputs"] for row in page.rows] == [[{"counts": [1, 0, 1, 0]}], [{"counts": [1, 0, 0, 0]}]]
    assert "--keep-texts" in page.text


def test_the_page_names_no_folder_of_the_inputs(report, pairs, tmp_path):
    (tmp_path / "a#1.wav").touch()
    row = {"reference": "a", "prediction": "a", "duration": 2, "offset": 1.5}
    page = report("score", pairs([row | {"id": "x", "audio": "a#1.wav"}, row | {"id": "y", "audio": "absent.wav"}]))
    assert [row.get("audio") for row in page.rows] == ["a%231.wav#t=1.500,3.500", None]
    assert str(tmp_path) not in page.html


def test_test_clean_is_whole_in_under_3_mb(report):
    path = shared("data/librispeech-test-clean/pairs-whisper-tiny-raw.jsonl")
    page = report("score", path, "--normalizer", "en", "--id-pattern", "^[^-]+")
    assert len(page.rows) == 2620
    assert page.size < 3_000_000


def test_a_band_of_the_spread_holds_its_upper_end():
    said = " ".join("abcdefghij")
    scores = rows_of(asrscore.score(references=[said] * 4, predictions=[said, said[2:], "", "x " * 11]))
    bands = {band: rows for band, rows in rows_by_rate(scores, "wer").items() if rows}
    assert bands == {"no errors": [0], "5-10%": [1], "50-100%": [2], "over 100%": [3]}
    assert rows_by_error(scores, "words") == {"substitutions": [3], "deletions": [1, 2], "insertions": [3]}
