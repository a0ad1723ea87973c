import csv
import json
import math
import runpy

import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

import asrscore
from support import ROOT, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

CLINIC = ROOT / "examples/clinic"
SYSTEMS = CLINIC / "system-a", CLINIC / "system-b", "--references", CLINIC / "reference", "--normalizer", "en"


def scored(reference, prediction, language="en", **options):
    return asrscore.score(references=[reference], predictions=[prediction], normalizer=language, **options)


def weights(reference, prediction, language="en"):
    return [error.weight for error in scored(reference, prediction, language).errors()]


def rarity(word, language="en"):
    return (-math.log10(wordfreq.get_frequency_dict(language, "small")[word]) - 1) / 5


def turn(speaker, start, end, words):
    return {"speaker": speaker, "start_time": start, "end_time": end, "words": words}


@pytest.mark.parametrize(
    ("reference", "prediction", "language", "weight"),
    [
        ("a bad rash", "a bad", "en", 2 / 3 * rarity("rash")),
        ("a bad", "a bad rash", "en", 1 / 3 * rarity("rash")),
        ("a bad rash", "a bad rush", "en", (2 / 3 * rarity("rash") + 1 / 3 * rarity("rush")) * (0.2 + 0.8 / 4)),
        ("a bad bad rash", "a bad rash", "en", 2 / 3 * rarity("bad") / 4),
        ("take dapagliflozin", "take", "en", 2 / 3),
        ("it is not", "it is", "en", 1),
        # One letter in five differs, and no sound.
        ("mes chats", "mes chat", "fr", (2 / 3 * rarity("chats", "fr") + 1 / 3 * rarity("chat", "fr")) * 0.28),
        # These have no frequencies.
        ("ina kwana", "ina", "ha", 2 / 3 * 5 / 8),
        ("a bad rash", "a bad", "none", 2 / 3 * 4 / 8),
    ],
)
def test_a_weight_follows_the_rules(reference, prediction, language, weight):
    assert weights(reference, prediction, language) == [pytest.approx(weight, abs=0.001)]


def test_a_split_word_is_compared_whole():
    assert sum(weights("the apothecary", "the a pothecary")) < 0.25 < sum(weights("the apothecary", "the a merchant"))


WORDS = st.lists(
    st.sampled_from(["no", "not", "yes", "yeah", "the", "a", "rash", "5", "25", "mg", "days", "twice", "?", ",", "."]),
    max_size=12,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(WORDS, WORDS)
def test_the_rate_is_the_weights_over_those_of_deleting_everything(reference, prediction):
    reference, prediction = " ".join(reference), " ".join(prediction)
    scores = scored(reference, prediction)
    errors, result = scores.errors(), scores.measure("severity")
    assert all(0 < error.weight <= 1 and (error.weight == 1 or not error.critical) for error in errors)
    whole = sum(weights(reference, "")) or 1
    assert result["weighted_wer"] == pytest.approx(sum(error.weight for error in errors) / whole)
    assert bool(result["critical_errors"]) == any(error.critical for error in errors)


def test_an_amount_counts_once_and_each_lost_one_counts():
    assert scored("Take 5 mg.", "Take 0.5 mg.").measure("severity")["critical_errors"] == 1
    assert scored("No, no. Take 5 mg now and 10 mg later.", "").measure("severity")["critical_errors"] == 3


def test_a_term_is_critical_only_if_it_is_listed():
    scores = scored("I have hyperthyroidism", "I have hypothyroidism")
    assert scores.errors()[0].critical is None
    for terms in (["hyperthyroidism"], ["Hypothyroidism"]):
        assert [(error.critical, error.weight) for error in scores.errors(critical_words=terms)] == [("term", 1)]
        assert scores.measure("severity", critical_words=terms)["critical_errors"] == 1
    assert scores.measure("severity", critical_words=terms)["signature"] != scores.measure("severity")["signature"]


def test_a_phrase_of_an_unspaced_script_has_the_weights_of_its_characters():
    texts = "我没有发烧 头很痛", "我有发烧 头很疼", "zh"
    phrases, characters = scored(*texts).errors(), scored(*texts, units="mixed").errors()
    assert {error.critical for error in phrases} >= {"negation"}
    assert sum(error.weight for error in phrases) <= sum(error.weight for error in characters)
    assert [error.critical for error in characters] == ["negation", None]


def test_a_mixed_tag_has_the_negations_and_amounts_of_both_languages():
    assert [error.critical for error in scored("dama bëgg pas", "dama bëgg", "wo+fr").errors()] == ["negation"]
    assert [error.critical for error in scored("am na deux jours", "am na trois jours", "wo+fr").errors()] == ["amount"]


@pytest.mark.parametrize(("measure", "option"), [("severity", "critical_words"), ("keyword_wer", "keywords")])
def test_a_note_names_the_terms_that_no_reference_has(measure, option):
    scores = scored("I take warfarin in Kyiv", "I take heparin in Kyiv")
    notes = scores.measure(measure, **{option: ["warfarin (Coumadin)", "Kyiv"]})["notes"]
    assert "Listed terms that no reference has in that form (1 of 2): 'warfarin (Coumadin)'." in notes


@pytest.mark.parametrize(("start", "critical_errors"), [(2, 0), (7, 2)])
def test_words_may_change_places_only_where_two_people_speak_at_once(start, critical_errors):
    reference = [turn("doctor", 0, 6, "so when did it start was it last month"), turn("patient", start, 8, "four days")]
    scores = scored(reference, "so when did it start four days was it last month")
    assert scores.measure("severity")["critical_errors"] == critical_errors


@pytest.mark.parametrize(("speaker", "critical_errors"), [("doctor", 0), ("patient", 1)])
def test_an_amount_that_the_other_speaker_says_back_may_be_lost(speaker, critical_errors):
    reference = [turn("patient", 0, 3, "I take 5 mg at noon"), turn(speaker, 3, 6, "and 5 mg then")]
    assert scored(reference, "I take 5 mg at noon and then").measure("severity")["critical_errors"] == critical_errors


@pytest.mark.parametrize(
    ("language", "doubt"), [("none", "Without a language"), ("fi", "No negations are listed for 'fi'")]
)
def test_a_language_without_negations_gets_a_warning(language, doubt):
    with pytest.warns(asrscore.AsrscoreWarning, match=doubt):
        result = scored("5 a", "6 a", language).measure("severity")
    assert result["critical_errors"] == 1
    assert any(doubt in note for note in result["notes"])


def test_a_language_file_can_list_negations(tmp_path):
    path = tmp_path / "finnish.toml"
    path.write_text('like = "fi"\n[severity]\nnegations = ["ei|en"]\n')
    assert [error.critical for error in scored("se ei satu", "se satu", str(path)).errors()] == ["negation"]
    path.write_text('like = "fi"\n[severity]\nnegations = ["(ei"]\n')
    with pytest.raises(asrscore.InputError, match=r"severity\.negations"):
        scored("a", "a", str(path))


def test_an_interval_without_errors_is_as_wide_as_the_words_warrant():
    """Thousandths of a weight are no independent trials."""
    scores = asrscore.score(references=["a bad rash"] * 10, predictions=["a bad rash"] * 10, normalizer="en")
    assert scores.interval("weighted_wer").high >= scores.interval("wer").high


def test_one_long_recording_is_compared_by_its_stretches():
    reference = "the patient reports a persistent cough and some fatigue " * 200
    systems = {"good": scored(reference, reference), "bad": scored(reference, reference.replace("cough", "golf"))}
    assert asrscore.compare(systems, metric="weighted_wer").pairs[0].better == "good"


def test_critical_errors_lead_the_list_with_speaker_time_and_both_texts(cli, tmp_path):
    terms = "--critical-words", CLINIC / "drugs.txt"
    done = cli("compare", *SYSTEMS, *terms, "--errors", tmp_path / "errors.csv")
    assert done.out.index("Critical errors of system-b") < done.out.index("Word errors by category")
    lines = list(csv.DictReader((tmp_path / "errors.csv").read_text(encoding="utf-8").splitlines()))
    assert [line["critical"] for line in lines[:6]] == ["amount", "amount", "negation", "term", "amount", ""]
    assert not any(line["critical"] for line in lines[5:])
    assert (lines[4]["system"], lines[4]["speaker"], lines[4]["time"]) == ("system-b", "Doctor", "28.3")

    alone = "score", CLINIC / "reference", CLINIC / "system-b", "--normalizer", "en", *terms
    assert cli(*alone).out.index("Critical errors") < cli(*alone).out.index("Word errors by category")
    result = json.loads(cli(*alone, "--json").out)
    assert (result["critical_errors"], result["critical_rows"]) == (3, 1)
    dose = result["measures"]["severity"]["tables"][0]["lines"][-1]
    assert (dose["speaker"], dose["time"]) == ("Doctor", 28.3)
    assert "[15 mg]" in dose["reference"]
    assert "[50 mg]" in dose["prediction"]


@pytest.mark.parametrize(
    ("limit", "status"),
    [
        (["--fail-above", "critical_errors=1"], 1),
        (["--fail-above", "critical_errors=2"], 0),
        (["--max-regression", "critical_errors=0"], 1),
        (["--max-regression", "critical_errors=1"], 0),
        (["--fail-above", "weighted_wer=1%"], 1),
        (["--fail-above", "weighted_wer=5%"], 0),
    ],
)
def test_both_keys_can_gate_a_release(cli, limit, status):
    assert cli("compare", *SYSTEMS, *limit).status == status


def test_agreement_with_people():
    data = shared("data")
    benchmark = runpy.run_path(ROOT / "benchmarks/severity.py")
    assert benchmark["hats"](data, 0)[1]["weighted_wer"] > 0.93
    assert benchmark["hats"](data, 1)[1]["weighted_wer"] > 0.91
    assert benchmark["clinical_impact"](data)[1]["weights"] > 0.82
