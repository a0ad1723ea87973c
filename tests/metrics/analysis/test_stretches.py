"""A verdict from a few long recordings."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import asrscore
from asrscore.metrics.analysis.matched_systems import in_stretches, join_stretches
from asrscore.metrics.results.comparison import compare_counts
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.rates import RateCounts
from simulation_of_stretches import bursty, errors_by_word, mixed, steady, verdicts
from support import shared_pairs

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

LABEL = "on this audio, which says nothing of new speakers"


def texts(*one_wrong_in, words=1000):
    """A recording for each number."""
    return {
        "references": [" ".join(f"w{n}" for n in range(words))] * len(one_wrong_in),
        "predictions": [" ".join(f"w{n}" if n % every else "x" for n in range(words)) for every in one_wrong_in],
    }


def calls(*one_wrong_in, words=1000, **options):
    return asrscore.score(**texts(*one_wrong_in, words=words), **options)


def counts_only(*one_wrong_in):
    return Scores(rows_of(calls(*one_wrong_in)).without_texts())


@pytest.fixture
def files(tmp_path):
    def write(**systems):
        for name, rates in systems.items():
            rows = enumerate(zip(*texts(*rates).values(), strict=True))
            lines = (json.dumps({"id": f"call{n}", "reference": r, "prediction": p}) for n, (r, p) in rows)
            (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        return [tmp_path / f"{name}.jsonl" for name in systems]

    return write


def test_four_real_calls_name_the_better_system():
    names = "kaldi-librispeech", "google"
    systems = {name: asrscore.score(**shared_pairs(f"earnings21/pairs-{name}.jsonl")) for name in names}
    with pytest.warns(asrscore.AsrscoreWarning, match="this audio only"):
        comparison = asrscore.compare(systems)
    (pair,) = comparison.pairs
    assert (pair.better, pair.this_audio_only) == ("google", True)
    assert pair.verdict.endswith(LABEL)
    assert "over 40 stretches" in comparison.method
    assert comparison.wins == {"kaldi-librispeech": 0, "google": 4}


@pytest.mark.parametrize("metric", ["wer", "cer", "wip"])
def test_one_recording_has_a_verdict_and_no_interval(metric):
    comparison = asrscore.compare({"a": calls(4), "b": calls(20)}, metric)
    (pair,) = comparison.pairs
    assert pair.better == comparison.recordings[0].winner == "b"
    assert comparison.blocks == 1
    assert [(each.low, each.high) for each in (pair, *comparison.ranking)] == [(-1, 1), (0, 1), (0, 1)]
    assert LABEL in comparison._repr_html_()


def test_each_recording_has_its_rates_and_a_tie_has_no_winner():
    comparison = asrscore.compare({"<a>": calls(4, 10, 20), "b": calls(20, 10, 10)})
    assert [(each.values, each.winner) for each in comparison.recordings] == [
        ({"<a>": 0.25, "b": 0.05}, "b"),
        ({"<a>": 0.1, "b": 0.1}, None),
        ({"<a>": 0.05, "b": 0.1}, "<a>"),
    ]
    assert comparison.pairs[0].better is None
    assert "1 of 3" in comparison._repr_html_()
    assert "<a>" not in comparison._repr_html_()


def test_enough_recordings_are_tested_whole():
    comparison = asrscore.compare({"a": calls(*[4] * 6), "b": calls(*[20] * 6)})
    assert (comparison.pairs[0].verdict, comparison.pairs[0].this_audio_only) == ("b is better than a in WER", False)
    assert comparison.wins == {"a": 0, "b": 6}


def test_the_utterances_of_two_speakers_are_joined_into_stretches():
    metadata = {"speaker": ["ann"] * 50 + ["bo"] * 50}
    systems = {name: calls(*[every] * 100, words=20, metadata=metadata) for name, every in (("a", 4), ("b", 20))}
    comparison = asrscore.compare(systems, block="speaker")
    assert comparison.pairs[0].verdict == f"b is better than a in WER {LABEL}"
    assert [each.id for each in comparison.recordings] == ["ann", "bo"]


@pytest.mark.parametrize("scores", [partial(calls, words=599), counts_only])
def test_what_cannot_be_cut_into_enough_stretches_is_too_little(scores):
    (pair,) = asrscore.compare({"a": scores(4), "b": scores(20)}).pairs
    assert (pair.better, pair.this_audio_only) == (None, False)
    assert "too little data" in pair.verdict


def test_the_p_values_have_holms_correction():
    pairs = asrscore.compare({"a": calls(2, 2), "b": calls(5, 5), "c": calls(50, 50)}).pairs
    assert min(pair.p_value for pair in pairs) == pytest.approx(3 * min(pair.uncorrected_p_value for pair in pairs))


def test_stretches_add_up_to_the_whole():
    parts = [texts(3, words=words) for words in (7, 450, 0, 99, 1234)]
    scored = rows_of(asrscore.score(**{side: [part[side][0] for part in parts] for side in parts[0]}))
    whole = scored.rate_counts("wer")
    (cut,) = in_stretches([scored], [whole])
    assert len(cut.rows) == 1 + 4 + 1 + 1 + 12
    assert join_stretches(cut, 7).rows.sum(axis=0).tolist() == whole.rows.sum(axis=0).tolist()


def test_a_measure_may_give_its_own_stretches():
    rows = dict.fromkeys("ab", rows_of(calls(4)))
    whole = {name: RateCounts("own", np.array([[40 * n, 1000]])) for n, name in enumerate(rows)}
    cut = {name: replace(own, by_stretch=np.repeat(own.rows // 40, 40, axis=0)) for name, own in whole.items()}
    assert compare_counts(rows, whole, Bootstrap()).pairs[0].better is None
    assert compare_counts(rows, cut, Bootstrap()).pairs[0].better == "a"


@pytest.mark.parametrize("words", [4000, 25_000])
@pytest.mark.parametrize("run", [25, 100, 400])
def test_errors_in_runs_seldom_make_equal_systems_differ(words, run):
    either, gate = verdicts(bursty(), words, run, trials=300)
    assert gate <= either <= 0.04


def test_distant_systems_mixed_in_long_runs_seldom_differ():
    draw = mixed(*(errors_by_word(name) for name in ("google", "kaldi-librispeech")))
    assert verdicts(draw, 4000, run=400, trials=4000)[0] <= 0.07


def test_a_steady_gap_of_three_points_is_found_on_one_call():
    assert verdicts(steady(0.10, 0.13), 4000, run=1, trials=300)[1] >= 0.87


def test_google_beats_kaldi_on_each_call_alone():
    names = "kaldi-librispeech", "google"
    systems = {n: asrscore.score(**shared_pairs(f"earnings21/pairs-{n}.jsonl"), normalizer="en") for n in names}
    for call in range(4):
        assert asrscore.compare({name: own.select([call]) for name, own in systems.items()}).pairs[0].better == "google"


def test_the_turns_of_a_recording_are_not_taken_as_independent():
    """One system is poor for 40 turns on end, which is one event and not forty."""
    wrong_in = {"a": [20] * 200, "b": [20] * 80 + [4] * 40 + [20] * 80}
    for metadata, better in (({"recording": ["call"] * 200}, None), (None, "a")):
        systems = {name: calls(*own, words=20, metadata=metadata) for name, own in wrong_in.items()}
        assert asrscore.compare(systems).pairs[0].better == better


@pytest.mark.parametrize("rates", [(4,), (4, 4)])
def test_every_report_of_compare_has_the_label(cli, files, tmp_path, rates):
    paths, page = files(old=rates, new=[20] * len(rates)), tmp_path / "page.html"
    reports = cli("compare", *paths, "--html", page).out, cli("compare", *paths, "--markdown").out, page.read_text()
    for report in reports:
        assert f"new is better than old in WER {LABEL}" in report
        assert ("95% interval" in report) == ("0 of 2" in report) == (len(rates) == 2)
    result = json.loads(cli("compare", *paths, "--json").out)
    assert result["pairs"][0]["this_audio_only"]
    assert result["recordings"][0] == {"id": "call0", "values": {"old": 0.25, "new": 0.05}, "winner": "new"}


def test_the_marks_of_a_table_rest_on_stretches(cli, files):
    result = json.loads(cli("table", *files(poor=(4, 4), best=(20, 25)), "--json").out)
    assert result["marks"]["mean"]["best"] == ["best"]
    assert not result["marks"]["mean"]["not_clearly_worse"]
    assert result["marks"]["mean"]["this_audio_only"]
    assert any("nothing of new speakers" in note for note in result["notes"])
