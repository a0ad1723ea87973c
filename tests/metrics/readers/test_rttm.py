"""RTTM and UEM, and the other formats beside RTTM."""

import pytest

import asrscore
from asrscore.metrics.measures.der import DiarizationErrors
from asrscore.metrics.results.scores import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def rttm(*turns, name="talk", channel=1):
    return "".join(f"SPEAKER {name} {channel} {a} {b - a} <NA> <NA> {who} <NA> <NA>\n" for who, a, b in turns)


TURNS = ("ann", 0, 6), ("bob", 8, 12)
TWO, ONE = rttm(*TURNS), rttm(("x", 0, 12))
STM = "talk 1 ann 0 6 Hello.\ntalk 1 inter_segment_gap 6 8\ntalk 1 bob 8 12 Hi.\n"
CTM = "talk 1 0 6 hello 1 lex ann\ntalk 1 8 4 hi 1 lex bob\n"
SAME_TURNS = {
    "talk.rttm": TWO,
    "talk.txt": f"# A comment\n{TWO.replace(' ', chr(9))}",
    "talk.stm": STM,
    "talk.ctm": CTM,
    "talk.vtt": "WEBVTT\n\n00:00.000 --> 00:06.000\n<v ann>Hello.\n\n00:08.000 --> 00:12.000\n<v bob>Hi.\n",
    "talk.json": [
        {"session_id": "talk", "speaker": s, "start_time": a, "end_time": b, "words": "a"} for s, a, b in TURNS
    ],
    "whisper.json": {
        "text": "a a",
        "segments": [{"speaker": s, "start": a, "end": b, "text": "a"} for s, a, b in TURNS],
    },
    "talk.csv": "speaker,start,end,text\nann,0,6,Hello.\nbob,8,12,Hi.\n",
    "talk.TextGrid": 'File type = "ooTextFile"\n"TextGrid" 0 12 2 "IntervalTier" "ann" 0 12 2 0 6 "a" 6 12 "" '
    '"IntervalTier" "bob" 0 12 2 0 8 "" 8 12 "b"',
}


def der(references, predictions, missing="error", **options):
    return asrscore.score_files(references=references, predictions=predictions, missing=missing).measure(
        "der", **options
    )


@pytest.mark.parametrize("name", SAME_TURNS)
def test_any_format_against_rttm(name, save):
    two, one = save(name, SAME_TURNS[name]), save("one.rttm", ONE)
    assert der(two, one)["der"] == (2 + 4) / 10
    assert der(one, two)["der"] == (2 + 4) / 12
    assert der(two, save("empty.rttm", ""))["der_missed"] == 1
    assert der(save("other.stm", STM), two)["der"] == 0


def test_a_pause_between_timed_words_is_silence(save):
    assert der(save("a.rttm", TWO), save("a.ctm", CTM.replace("bob", "ann")))["der_false_alarm"] == 0


def test_rttm_gives_no_wer(save):
    with pytest.raises(asrscore.InputError, match="--metrics der"):
        _ = asrscore.score_files(references=save("a.stm", STM), predictions=save("a.rttm", ONE)).wer


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rttm", f"{TWO}NOSCORE talk 1 6 2 <NA> <NA> <NA> <NA> <NA>\n"),
        ("a.stm", STM.replace("inter_segment_gap 6 8", "excluded_region 6 8 ignore_time_segment_in_scoring")),
    ],
)
def test_only_the_reference_ignores_stretches(name, text, save):
    ignoring, one = save(name, text), save("one.rttm", ONE)
    assert der(ignoring, one)["der"] == 0.4
    assert der(ignoring, save("one.stm", "talk 1 x 0 12 so\n"))["der"] == 0.4
    assert der(one, ignoring)["der"] == 0.5


def test_rows_that_are_segments_share_the_counts(save):
    scores = asrscore.score_files(references=save("a.stm", STM), predictions=save("a.ctm", CTM.replace("bob", "ann")))
    ratio = DiarizationErrors()(rows_of(scores)).ratios["der"]
    assert (ratio.numerators / 1e6).tolist() == [0, 0, 4]
    assert (ratio.denominators / 1e6).tolist() == [6, 0, 4]


def test_folders_and_files_of_several_recordings(save, tmp_path):
    both = save("all.rttm", TWO + rttm(*TURNS, name="call"))
    save("hyp/first.rttm", ONE)
    with pytest.raises(asrscore.InputError, match=r"no prediction \('call'\)"):
        der(both, tmp_path / "hyp")
    assert der(both, tmp_path / "hyp", "empty")["der"] == 0.8
    save("hyp/call.rttm", "")
    save("hyp/talk.uem", "talk 1 0 6\n")
    save("hyp/more/call.uem", ";; A comment\ncall 1 0 2\ncall 1 8 10\n")
    assert der(both, tmp_path / "hyp")["der"] == 0.8
    assert der(both, tmp_path / "hyp", uem=tmp_path / "hyp")["der"] == 0.4


def test_rttm_beside_transcripts_is_read_only_when_asked_for(save, tmp_path):
    save("out/talk.rttm", ONE)
    save("out/talk.txt", "hello")
    sides = {"references": tmp_path / "out", "predictions": tmp_path / "out"}
    assert asrscore.score_files(**sides).wer == 0
    assert asrscore.score_files(**sides, format="rttm").measure("der")["der_reference_seconds"] == 12


def test_recordings_of_other_names_are_refused(save, tmp_path):
    with pytest.raises(asrscore.InputError, match=r"'talk'.*'call'.*second field"):
        der(save("a.rttm", TWO), save("b.rttm", rttm(*TURNS, name="call")))
    for name in ("ref/day_1", "ref/day_2", "hyp/day_a", "hyp/day_b"):
        save(f"{name}.rttm", rttm(*TURNS, name=name[4:]))
    with pytest.raises(asrscore.InputError, match="share no recording"):
        der(tmp_path / "ref", tmp_path / "hyp")


def test_channels(save):
    apart = save("apart.rttm", rttm(("x", 0, 6), channel="A") + rttm(("x", 8, 12), channel="B"))
    swapped = save("swapped.rttm", rttm(("x", 0, 6), channel="b") + rttm(("x", 8, 12), channel="a"))
    assert der(apart, swapped)["der"] == 1
    assert der(save("a.rttm", TWO), apart)["der"] == 0
    assert der(save("a.rttm", TWO), save("b.rttm", rttm(*TURNS, channel=0)))["der"] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SPEAKER talk 1 2 -1 <NA> <NA> ann <NA> <NA>", "duration is negative"),
        ("SPEAKER talk 1 2,5 1 <NA> <NA> ann <NA> <NA>", "'2,5' is not a time"),
        ("SPEAKER talk 1 2 nan <NA> <NA> ann <NA> <NA>", "'nan' is not a time"),
        ("SPEAKER talk 1 2 1 <NA> <NA> Speaker 1 <NA> <NA>", "without spaces"),
        ("SPEAKER talk 1 2 1 <NA> <NA> Ann Lee <NA>", "without spaces"),
        ("SPEAKER talk 2 1 2 1 <NA> <NA> ann <NA>", "without spaces"),
        ("SPEAKER talk 1 2 1", "must be like"),
        ("SPEKER talk 1 2 1 <NA> <NA> ann <NA> <NA>", "must be like"),
    ],
)
def test_bad_rttm(line, message, save):
    with pytest.raises(asrscore.InputError, match=f"bad.rttm, line 2: .*{message}"):
        der(save("a.rttm", TWO), save("bad.rttm", ONE + line))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("talk 1 5 2", "line 1: the stretch must end after"),
        ("talk 1 0 end", "line 1: 'end' is not a time"),
        ("talk 0 12", "line 1: a UEM line must be like"),
        ("", "no UEM lines"),
    ],
)
def test_bad_uem(text, message, save):
    with pytest.raises(asrscore.InputError, match=f"a.uem.*{message}"):
        der(save("a.rttm", TWO), save("b.rttm", ONE), uem=save("a.uem", text))
