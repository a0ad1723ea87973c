"""A time that cannot be right is mended with a warning, or refused where its format is strict."""

import pytest

import asrscore
from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

SEGLST = [{"session_id": "talk", "speaker": "ann", "start_time": 0, "end_time": 6, "words": "one two"}]


def deepgram(words):
    return {"results": {"channels": [{"alternatives": [{"transcript": "a", "words": words}]}]}}


def cut(**times):
    supervision = {"id": "s1", "text": "a", **times}
    return {"id": "talk", "type": "MonoCut", "duration": 5, "supervisions": [supervision]}


GRID = 'File type = "ooTextFile"\nObject class = "TextGrid"\n0 5 <exists> 1 "IntervalTier" "Ann" 0 5 1 {} "hi"\n'
BAD_TIMES = [
    ("a.ctm", "talk A nan 1 a\n", "line 1: 'nan' is not a time"),
    ("a.stm", "talk A s 2 1 a\n", "line 1: the segment ends before"),
    ("a.jsonl", {"id": "talk", "hyp": [{"words": "a", "start": 2, "end": 1}]}, "'hyp', segment 0: it ends at 1"),
]
MENDED_TIMES = [
    ("a.srt", "1\n00:00:02,000 --> 00:00:01,000\na\n", "line 2", (2, 2)),
    ("a.txt", "[00:00.0 --> 00:01.0] b\n[00:03.0 --> 00:02.0] a\n", "line 2", (3, 3)),
    ("a.ctm", "talk A 2 -1 a\n", "parts: line 1", (2, 2)),
    ("a.nlp", "token|speaker|ts|endTs\na|1|2|1\n", "line 2", (2, 2)),
    ("a.TextGrid", GRID.format("2 1"), "interval 'hi'", (2, 2)),
    ("a.TextGrid", GRID.format("2 1e999"), "interval 'hi'", (2, None)),
    ("a.csv", "start,end,text\n0,1,b\n3,2,a\n", "line 3", (3, 3)),
    ("a.csv", "start,end,text\n0,1,b\ninf,2,a\n", "line 3", (None, 2)),
    ("a.json", cut(start=2, duration=-1), "supervision 's1'", (2, 2)),
    ("a.json", cut(start="soon", duration=1), "supervision 's1'", (None, None)),
    ("a.json", {"segments": [{"start": 2, "end": 1, "text": "a"}]}, "segment 1 ('a')", (2, 2)),
    ("a.json", deepgram([{"word": "a", "start": 2, "end": 1}]), "word 1 ('a')", (2, 2)),
    ("a.json", deepgram([{"word": "a", "start": float("nan"), "end": 1, "speaker": 0}]), "word 1 ('a')", (None, None)),
]


@pytest.mark.parametrize(("name", "content", "place", "times"), MENDED_TIMES)
def test_a_bad_time_is_mended_and_its_place_noted(save, sides, name, content, place, times):
    with pytest.warns(asrscore.AsrscoreWarning, match="end before they start"):
        corpus = sides(save("ref.json", SEGLST), save(name, content))
    assert place in " ".join(corpus.notes)
    last = corpus.row(0).prediction.segments[-1]
    assert (last.start, last.end) == times


def test_only_the_first_bad_times_are_named(save, sides):
    notes = " ".join(sides(save("ref.json", SEGLST), save("a.ctm", "talk A 2 -1 a\n" * 99)).notes)
    assert "in 99 of its parts" in notes
    assert "line 5; ..." in notes


@pytest.mark.parametrize(("name", "content", "message"), BAD_TIMES)
def test_a_bad_time_is_refused_with_its_place(save, sides, name, content, message):
    with pytest.raises(InputError, match=message):
        sides(save("ref.json", SEGLST), save(name, content))


def test_the_marks_of_an_alternation_have_no_time_to_mend(save, sides):
    ctm = save("a.ctm", "talk A -1 -1 <ALT_BEGIN>\ntalk A 0 1 a\ntalk A -1 -1 <ALT>\ntalk A -1 -1 <ALT_END>\n")
    assert sides(save("ref.json", SEGLST), ctm).notes == ()
