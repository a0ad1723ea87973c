"""cpWER and tcpWER, against meeteval and against their definitions."""

import json
import pickle
import random

import datasets
import evaluate
import pytest

import asrscore
from asrscore import InputError
from support import ROOT, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


@pytest.fixture(scope="module")
def peer():
    wer = pytest.importorskip("meeteval").wer

    def errors(reference, prediction, collar):
        # meeteval needs a name for the unnamed speaker.
        prediction = [segment | {"speaker": str(segment["speaker"])} for segment in prediction]
        if collar is None:
            return wer.cp_word_error_rate(reference, prediction).errors
        return wer.time_constrained_minimum_permutation_word_error_rate(reference, prediction, collar=collar).errors

    return errors


def turn(speaker, words, start=None, end=None):
    return {"speaker": speaker, "words": words, "start_time": start, "end_time": end}


def measured(name, reference, prediction, normalizer="none", **options):
    scores = asrscore.score(references=[reference], predictions=[prediction], normalizer=normalizer)
    return scores.measure(name, **options)


def own_errors(reference, prediction, collar):
    name, options = ("cpwer", {}) if collar is None else ("tcpwer", {"collar": collar})
    result = measured(name, reference, prediction, **options)
    assert result[name] == result[f"{name}_errors"] / result[f"{name}_reference_words"]
    assert asrscore.load(name).compute(references=[reference], predictions=[prediction], **options) == result[name]
    return result[f"{name}_errors"]


def recordings(name):
    sessions = {}
    for segment in json.loads(shared(f"data/primock57/{name}.seglst.json").read_bytes()):
        sessions.setdefault(segment["session_id"], []).append(segment)
    return list(sessions.values())


def drawn(draw, speakers):
    """Speakers overlap each other and themselves."""
    segments = []
    for _ in range(draw.randint(1, 12)):
        words = " ".join(draw.choices(["a", "bb", "ccc", "dddd"], k=draw.randint(1, 8)))
        start = draw.uniform(0, 30)
        segments.append(turn(draw.choice(speakers), words, start, start + draw.uniform(0.1, 8)))
    return segments


def test_primock57_has_the_published_count():
    files = {"references": "reference", "predictions": "multitalker"}
    scores = asrscore.score_files(**{side: shared(f"data/primock57/{n}.seglst.json") for side, n in files.items()})
    result = scores.measure("cpwer")
    assert (result["cpwer_errors"], result["cpwer_reference_words"]) == (4792, 12586)
    assert scores.interval("cpwer").value == 4792 / 12586


@pytest.mark.parametrize("collar", [None, 0.5, 5])
def test_primock57_and_a_disturbed_copy_equal_meeteval(peer, collar):
    draw = random.Random(0)
    for reference, system in list(zip(recordings("reference"), recordings("multitalker"), strict=True))[:3]:
        disturbed = []
        for segment in reference:
            words = " ".join(draw.choice([word] * 8 + ["", "uh"]) for word in segment["words"].split())
            speaker = draw.choice([segment["speaker"]] * 5 + ["doctor", "other"])
            shift = draw.gauss(0, 2)
            disturbed.append(segment | turn(speaker, words, segment["start_time"] + shift, segment["end_time"] + shift))
        for prediction in (system, disturbed):
            assert own_errors(reference, prediction, collar) == peer(reference, prediction, collar)


@pytest.mark.parametrize("collar", [None, 0, 1, 100])
def test_drawn_meetings_equal_meeteval(peer, collar):
    for seed in range(60):
        draw = random.Random(seed)
        reference = [*drawn(draw, "ABCD"[: draw.randint(1, 4)]), turn("A", "a", 3, 4)]
        prediction = [*drawn(draw, [None, 1, 2, 3, 4][: draw.randint(1, 5)]), turn(1, "a", 3, 4)]
        assert own_errors(reference, prediction, collar) == peer(reference, prediction, collar), seed


MEETING = [turn("ann", "shall we start", 0, 3), turn("bob", "yes", 3, 4), turn("ann", "good", 4, 5)]


def test_one_speaker_for_a_whole_call_has_no_wer_but_a_cpwer():
    result = measured("cpwer", MEETING, [turn("x", "shall we start yes good", 0, 5)])
    assert (result["cpwer"], result["speaker_error_rate"]) == (2 / 5, 1 / 5)
    assert (result["missed_speakers"], result["extra_speakers"]) == (1, 0)
    lines = [(line["speaker"], line["predicted_speaker"], line["cpwer"]) for line in result["tables"][0]["lines"]]
    assert lines == [("ann", "x", 1 / 4), ("bob", "(missed)", 1)]


def test_a_shift_shows_as_the_time_offset():
    late = [turn(s["speaker"], s["words"], s["start_time"] + 20, s["end_time"] + 20) for s in MEETING]
    result = measured("tcpwer", MEETING, late)
    assert result["tcpwer"] == 2
    assert result["time_offset_median"] == result["time_offset_p95"] == pytest.approx(20)
    assert measured("tcpwer", MEETING, late, collar=21)["tcpwer"] == 0


def test_readings_match_across_overlapping_speech_and_share_their_tokens_time():
    reference = [turn("ann", "It was $1,500 in 2005.", 0, 4), turn("bob", "Um, really?", 1, 2)]
    words = "it was fifteen hundred dollars in two thousand and five"
    prediction = [turn(1, "really", 0.9, 2), turn(2, words, 1, 4)]
    for name in ("cpwer", "tcpwer"):
        result, silent = measured(name, reference, prediction, "en"), measured(name, reference, [], "en")
        assert (result[name], silent[name]) == (0, 1)
        assert result[f"{name}_reference_words"] == silent[f"{name}_reference_words"]
    amount = [turn("ann", "$1,500", 0, 60)]
    assert measured("tcpwer", amount, [turn(1, "fifteen hundred dollars", 58, 59)], "en", collar=0)["tcpwer"] == 0


def test_a_users_function_and_an_unspaced_language():
    shouted = [{**segment, "words": segment["words"].upper()} for segment in MEETING]
    assert measured("tcpwer", MEETING, shouted, str.lower, collar=0.1)["tcpwer"] == 0
    reference = [turn("甲", "我们有3个问题。", 0, 7), turn("乙", "好", 7, 8)]
    result = measured("tcpwer", reference, [turn(0, "我们有三个", 0, 5), turn(1, "问题好", 5, 8)], "zh", collar=1)
    assert (result["tcpwer_errors"], result["tcpwer_reference_words"]) == (4, 8)


def test_the_lines_of_an_stm_file_are_one_recording(tmp_path):
    (tmp_path / "ref.stm").write_text("call A ann 0 2 hello { there / dear }\ncall A bob 2 4 good morning\n")
    (tmp_path / "hyp.stm").write_text("call A x 0 2 hello dear\ncall A x 2 4 good morning\n")
    scores = asrscore.score_files(references=tmp_path / "ref.stm", predictions=tmp_path / "hyp.stm")
    assert (scores.wer, scores.measure("cpwer")["cpwer"], scores.measure("tcpwer")["tcpwer"]) == (0, 1, 1)


@pytest.mark.parametrize(
    ("name", "reference", "prediction", "message"),
    [
        ("cpwer", MEETING, "yes", "but the predictions have no speakers"),
        ("cpwer", "yes", MEETING, "but the references have no speakers"),
        ("tcpwer", [turn("a", "yes")], "yes", "references have no times, and the predictions have no speakers and no"),
        ("tcpwer", MEETING, [turn("a", "so", 0, 1), turn("a", "yes")], r"prediction's segment 1 .*'yes'.* no start"),
        ("cpwer", MEETING, [turn("a", "yes", 2, 1)], "segment 0: it ends at 1, before"),
        ("cpwer", MEETING, [turn("a", "yes", "soon", 1)], "segment 0: start_time must be a number"),
        ("cpwer", MEETING, [turn(n, "yes") for n in range(201)], "201 speakers, and the limit is 200"),
        ("cpwer", MEETING[0], MEETING, "one list of them for each recording"),
    ],
)
def test_what_is_missing_is_named(name, reference, prediction, message):
    with pytest.raises(InputError, match=message):
        asrscore.load(name).compute(references=[reference], predictions=[prediction])


def test_tcpwer_refuses_milliseconds():
    in_milliseconds = [turn("a", "shall we start", 0, 1200)]
    with pytest.raises(InputError, match=r"the reference's segment 0 .* lasts 1200, which cannot be seconds"):
        measured("tcpwer", in_milliseconds, in_milliseconds)
    with pytest.raises(InputError, match=r"the prediction's segment 0 .* cannot be seconds"):
        measured("tcpwer", MEETING, in_milliseconds)


@pytest.mark.parametrize("collar", [-1, float("nan"), "5", True])
def test_a_collar_is_seconds(collar):
    with pytest.raises(InputError, match="collar must be"):
        asrscore.load("tcpwer", collar=collar)


@pytest.mark.parametrize(
    ("prediction", "note"),
    [
        ([turn("a", "I", 0, 30)], "other units: the prediction's segment 0"),
        ([turn("a", "shall we start", 0, 0.02)], "other units"),
        ([turn("a", "shall we start", 0), turn("b", "yes", 3)], "without an end"),
        ([turn("a", "shall we start", 0, 3), turn(None, "yes", 3, 4)], "name no speaker"),
    ],
)
def test_doubts_are_noted(prediction, note):
    assert measured("tcpwer", MEETING, MEETING)["notes"] == []
    (given,) = measured("tcpwer", MEETING, prediction)["notes"]
    assert note in given


@pytest.mark.parametrize("name", ["cpwer", "tcpwer"])
def test_the_module_takes_a_data_sets_columns_and_added_rows(name):
    rows = datasets.Dataset.from_dict({"reference": [MEETING, MEETING], "prediction": [MEETING, MEETING[:1]]})
    module = evaluate.load(asrscore.path(name))
    assert module.compute(references=rows["reference"], predictions=rows["prediction"]) == 2 / 10
    for row in rows:
        module.add(**row)
    assert pickle.loads(pickle.dumps(module)).compute(details=True)[f"{name}_deletions"] == 2


def test_times_that_put_every_word_near_every_other_are_refused():
    speech = [turn("a", "so " * 23_000, 0, 1)]
    with pytest.raises(InputError, match="Check that the times are in seconds"):
        asrscore.load("tcpwer").compute(references=[speech], predictions=[speech])


CALLS = ("--references", ROOT / "examples/calls/reference", "--normalizer", "en")
VENDORS = ROOT / "examples/calls/vendor-a", ROOT / "examples/calls/vendor-b"


def test_the_command_names_cpwer_once_unless_it_was_asked_for(cli):
    plain = cli("score", *CALLS, "--predictions", VENDORS[0])
    assert (plain.out + plain.err).count("--metrics cpwer") == 1
    asked = json.loads(cli("score", *CALLS, "--predictions", VENDORS[0], "--metrics", "cpwer,tcpwer", "--json").out)
    assert asked["notes"] == []
    assert asked["cpwer"] == asked["tcpwer"] == 455 / 735


def test_overlap_is_noted():
    def notes(start):
        reference = [turn("ann", "well", 0, 2), turn("bob", "no", start, 3)]
        return asrscore.score(references=[reference], predictions=["well no"]).notes

    assert notes(2) == ()
    assert "plain WER depends on the order" in notes(1)[0]


def test_the_gate_judges_by_cpwer(cli):
    assert cli("score", *CALLS, "--predictions", VENDORS[0], "--fail-above", "cpwer=10%").status == 1
    assert cli("score", *CALLS, "--predictions", VENDORS[1], "--fail-above", "cpwer=10%").status == 0
    assert cli("compare", *VENDORS[::-1], *CALLS, "--fail-if-worse").status == 0
    assert cli("compare", *VENDORS[::-1], *CALLS, "--fail-if-worse", "--metric", "cpwer").status == 1
