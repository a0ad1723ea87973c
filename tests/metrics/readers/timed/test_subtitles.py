"""Subtitles give each spoken word once."""

import re

import pytest

from asrscore.errors import AsrscoreWarning, InputError
from asrscore.metrics.readers.contents import read
from asrscore.metrics.readers.source import Source
from support import shared

SPOKEN = "Hello there. 42 R&D <unk>"

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>Hello</i>
<font color="#ff0">there.</font>

2
00:00:02,000 --> 00:00:03,000 X1:1 X2:2
42

3
00:00:03,000 --> 00:00:04,000

4
00:00:04,000 --> 00:00:05,000
R&D <unk>
"""
VTT = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

NOTE a comment
of two lines

opening cue
00:01.000 --> 00:02.000 align:start
<v Ann Lee>Hello <c.loud>there.</c></v>

00:02.000 --> 00:03.000
42

NOTE 7

00:03.000 --> 00:04.000
<ruby>R&amp;D<rt>are and dee</rt></ruby> &lt;unk&gt;
"""
SCROLLING = """WEBVTT

00:01.000 --> 00:02.000
 \nHello<00:01.500><c> there.</c>

00:02.000 --> 00:02.010
Hello there.
 \n
00:02.010 --> 00:03.000
Hello there.
42<00:02.500><c> R&amp;D</c> &lt;unk&gt;
"""
SBV = "0:00:01.000,0:00:02.000\nHello[br]there.\n42\n0:00:02.000,0:00:03.000\n>> R&D <unk>\n"
SUBTITLES = {
    "a.srt": SRT,
    "windows.srt": SRT.replace("\n", "\r\n").encode("utf-16"),
    "spaced.srt": SRT.replace("\n", "\n\n"),
    "cramped.srt": SRT.replace("\n\n", "\n"),
    "a.vtt": VTT,
    "scrolling.vtt": SCROLLING,
    "a.sbv": SBV,
    "sbv.txt": SBV,
    "one-line.txt": "00:00:01 --> 00:00:02 Hello there.\n00:00:02 --> 00:00:03 42 R&D <unk>\n",
}


def srt(*cues):
    """A cue is its text, which lasts the next second, or its start, end and text."""
    timed = [(n, n + 1, cue) if isinstance(cue, str) else cue for n, cue in enumerate(cues)]
    return "".join(f"{n}\n00:00:{a:06.3f} --> 00:00:{b:06.3f}\n{text}\n\n" for n, (a, b, text) in enumerate(timed, 1))


@pytest.fixture
def transcript(save):
    return lambda content: read(Source(str(save("a.srt", content)), "references")).rows[0].reference


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_are_their_spoken_text(name, save, sides):
    rows = sides(save("references.txt", "Hello\nthere\n"), save(name, SUBTITLES[name]))
    assert (rows.references, rows.predictions) == (["Hello there"], [SPOKEN])


@pytest.mark.parametrize(
    ("cues", "spoken"),
    [
        (["<u>no</u> no", "no no", "no <u>no</u>", "<u>no</u> no", "no <u>no</u>"], "no no no no"),
        (
            [(0, 1, " \nno"), (1, 1.01, "no\n "), (1.01, 2, "no\nno"), (2, 2.01, "no\n "), (2.01, 3, " \nno")],
            "no no no",
        ),
        (["a b", "a b\nc d", "c d\ne f", "e f\ne f"], "a b c d e f e f"),
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], "a b c d"),
        (["a", "a b", "a b c", "d", "d e"], "a b c d e"),
        (["a", "a b", "a b\nc", "a b\nc d", "c d\ne", "c d\ne f"], "a b c d e f"),
        ([(0, 1, "a"), (0, 1, "a"), (1, 2, "a")], "a a"),
        ([(5, 6, "b"), (1, 2, "a")], "a b"),
        (["No.", "No.", "No. Go."], "No. No. No. Go."),
        (["la\nla", "la\nla", "la\nla"], "la la la la la la"),
        (["- Hi. - Hello.\n-Go", "-5 degrees", "\u202b&rlm;yes"], "Hi. Hello. Go -5 degrees yes"),
        (
            ["Come in.", "Warning: wet.", "JOHN: Mind it.", "Achtung: nass."],
            "Come in. Warning: wet. Mind it. Achtung: nass.",
        ),
        (["Ann Lee: a", "bob's iPhone: b", "Ann Lee: Warning: c"], "a b Warning: c"),
        (["<ruby>漢<rp>(</rp><rt.a>かん</rt><rp>)</rp></ruby>字"], "漢字"),
    ],
)
def test_each_word_counts_as_often_as_it_was_said(cues, spoken, transcript):
    assert transcript(srt(*cues)).text == spoken


@pytest.mark.parametrize(
    "cues",
    [
        ["[SPEAKER_00]: <u>go</u> on", "[SPEAKER_00]: go <u>on</u>"],
        [(0, 2, "<v SPEAKER_00>go<00:00:01.000><c> on</c>")],
    ],
)
def test_word_times_are_kept(cues, transcript):
    (segment,) = transcript(srt(*cues)).segments
    assert (segment.text, segment.speaker, segment.start, segment.end) == ("go on", "SPEAKER_00", 0, 2)
    assert [(word.text, word.start, word.end) for word in segment.words] == [("go", 0, 1), ("on", 1, 2)]


def test_concatenated_files_are_not_shuffled_together(transcript):
    with pytest.warns(AsrscoreWarning, match="start again"):
        assert transcript(srt("a", "b") + srt("c", "d")).text == "a b c d"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", SRT.replace("02,000 --> 00:00:03", "02,000 - 00:00:03"), "line 6"),
        ("a.srt", SRT + "\n5\n00:00:0", "line 17"),
        ("a.srt", "hello\n", "line 1.*no cue"),
    ],
)
def test_a_broken_cue_is_not_scored_as_speech(name, content, cause, save, sides):
    with pytest.raises(InputError, match=cause):
        sides(save("a.txt", "hello"), save(name, content))


@pytest.mark.parametrize(
    "name", ["TOS-en.srt", "TOS-fr-Goofy.srt", *(f"elephantsdream.{x}.vtt" for x in ("en", "ja", "ar"))]
)
def test_real_subtitles_give_the_lines_under_each_timing(name, sides):
    path = shared(f"data/subtitles/{name}")
    cues = [
        block.split("-->")[1].partition("\n")[2] for block in path.read_text("utf-8").split("\n\n") if "-->" in block
    ]
    assert sides(path, path).references[0].split() == re.sub(r"(?m)^-", "", "\n".join(cues)).split()
