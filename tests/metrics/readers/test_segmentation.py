"""Timed segments against a document, or against other boundaries."""

import pytest

import asrscore
from asrscore import InputError
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

STM = "talk 2 bob 2 4 three four\ntalk 1 ann 0 2 one two\ntalk 1 ann 4 6 five\n"
IGNORING = "talk 1 ann 0 2 one two\ntalk 1 gap 2 4 ignoretimesegmentinscoring\ntalk 1 ann 4 6 five\n"


def errors(references, predictions, **options):
    scores = asrscore.score_files(references=references, predictions=predictions, **options)
    return [(error.reference, error.prediction, error.speaker) for error in scores.errors()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("out.txt", "one two three for five"),
        ("out.txt", "one two three\nfor five\n"),
        ("out.srt", "1\n00:00:00,000 --> 00:00:03,000\none two three\n\n2\n00:00:03,000 --> 00:00:06,000\nfor five\n"),
        ("out.json", {"text": "one two three for five"}),
        ("out.stm", "talk 1 x 3 6 for five\ntalk 1 x 0 3 one two three\n"),
        ("out.csv", "id,prediction\ntalk.wav,one two three for five\n"),
        ("out/talk.txt", "one two three for five"),
    ],
)
def test_an_stm_scores_against_any_other_cut_of_its_recording(save, name, content):
    other = save(name, content)
    other = other.parent if "/" in name else other
    assert errors(save("talk.stm", STM), other) == [("four", "for", "bob")]
    if not name.endswith(".csv"):
        assert [error[:2] for error in errors(other, save("talk.stm", STM))] == [("for", "four")]


def test_recordings_are_joined_by_name(save):
    references = save("all.stm", STM + "other 1 cy 0 1 six\n")
    folder = save("out/talk.txt", "one two three four five").parent
    with pytest.raises(InputError, match=r"1 of 2 references have no prediction \('other'\)"):
        errors(references, folder)
    assert errors(references, folder, missing="empty") == [("six", "", "cy")]


def test_the_same_segments_still_score_one_by_one(save):
    references = save("a.stm", STM)
    assert len(asrscore.score_files(references=references, predictions=save("b.stm", STM))) == 3
    fewer = save("c.stm", STM.split("\n", 1)[1])
    assert len(asrscore.score_files(references=references, predictions=fewer, missing="skip")) == 2


def test_speech_in_an_ignored_stretch_is_no_error(save):
    references = save("a.stm", IGNORING)
    assert (
        errors(references, save("b.ctm", "talk 1 0 1 one\ntalk 1 1 1 two\ntalk 1 2.5 1 noise\ntalk 1 4 1 five\n")) == []
    )
    words = "token|speaker|ts|endTs\none|1|0|1\ntwo|1|1|2\nnoise|1|2.5|3\nfive|1|4|5\n"
    assert errors(references, save("b.nlp", words)) == []
    assert (
        errors(references, save("b.stm", "talk 1 x 0 1.9 one two\ntalk 1 x 2.1 3.5 noise\ntalk 1 x 4 5 five\n")) == []
    )
    untimed = asrscore.score_files(references=references, predictions=save("b.txt", "one two noise five"))
    assert (untimed.words.insertions, "lack word times" in untimed.notes[-1]) == (1, True)


def test_nists_own_references_score_nothing_against_themselves_cut_otherwise(save):
    path = shared("data/sctk/lvc_ref.stm")
    lines = [line.split() for line in path.read_text().splitlines() if line.strip() and not line.startswith(";;")]
    shifted = "\n".join(" ".join([*line[:4], str(float(line[4]) + 0.01), *line[5:]]) for line in lines)
    scores = asrscore.score_files(references=path, predictions=save("b.stm", shifted))
    assert (len(scores), scores.words.errors) == (len({line[0] for line in lines}), 0)
