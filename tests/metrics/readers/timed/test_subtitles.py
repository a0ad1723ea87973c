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
        ([(0, 1, "a"), (0, 1, "a"), (1, 2, "a")], "a a"),
        ([(5, 6, "b"), (1, 2, "a")], "a b"),
        (["No.", "No.", "No. Go."], "No. No. No. Go."),
        (["la\nla", "la\nla", "la\nla"], "la la la la la la"),
        (["- Hi. - Hello.\n-Go", "-5 degrees", "\u202b&rlm;yes"], "Hi. Hello. Go -5 degrees yes"),
        (["Come in.", "Warning: wet.", "JOHN: Mind it."], "Come in. Warning: wet. JOHN: Mind it."),
        (["JOHN: Come in.", "It is wet.", "ANN: Oh.", "So", "JOHN: Mind it."], "Come in. It is wet. Oh. So Mind it."),
        (["We lost", "-$5 million"], "We lost -$5 million"),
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


def paced(seconds, *texts):
    return srt(*((n * seconds, (n + 1) * seconds, text) for n, text in enumerate(texts)))


GROWING = ["the", "the ferry", "the ferry leaves", "the ferry leaves now"]
ROLLING = ["the ferry leaves", "the ferry leaves\nbefore noon", "before noon\nso pack now"]
WRAPPING = ["the", "the ferry", "the ferry\nleaves", "the ferry\nleaves at", "leaves at\nten", "leaves at\nten now"]


@pytest.mark.parametrize(
    ("content", "spoken"),
    [
        (paced(2, "one", "one two", "one two three", "go"), "one one two one two three go"),
        (paced(0.3, "one", "one two", "one two three", "go"), "one two three go"),
        (paced(0.5, *GROWING), "the ferry leaves now"),
        (srt(*((n, n + 0.3, text) for n, text in enumerate(GROWING))), "the ferry leaves now"),
        (srt(*((0, n + 2, text) for n, text in enumerate(GROWING))), "the ferry leaves now"),
        (paced(0.3, "渡轮", "渡轮中午", "渡轮中午出发"), "渡轮中午出发"),
        (paced(0.05, *("go on now"[:n] for n in (1, 2, 4, 5, 7, 8, 9))), "go on now"),
        (srt((1, 2, "<v Ann>Yes"), (1, 3, "<v Bob>Yes I agree")), "Yes Yes I agree"),
        (paced(0.3, *WRAPPING), "the ferry leaves at ten now"),
        (paced(0.1, "a", "ant", "in", "the", "then", "we", "go"), "a ant in the then we go"),
        (paced(0.02, "thank you", "thank you", "thank you"), "thank you thank you thank you"),
        (paced(0.8, *ROLLING), "the ferry leaves before noon so pack now"),
        (paced(3, *ROLLING, "so pack now\nand go"), "the ferry leaves before noon so pack now and go"),
        (paced(3, "Go.", "Go.\nNow."), "Go. Go. Now."),
    ],
)
def test_times_tell_text_that_is_shown_again_from_text_that_is_said_again(content, spoken, transcript):
    assert transcript(content).text == spoken


@pytest.mark.parametrize(
    ("content", "once", "said"),
    [
        (paced(1, *GROWING), "the ferry leaves now", GROWING),
        (srt(*((0, 0, text) for text in GROWING)), "the ferry leaves now", GROWING),
        (srt((1, 2, "yes"), (1, 3, "yes I agree")), "yes I agree", ["yes", "yes I agree"]),
        (paced(2, *ROLLING), "the ferry leaves before noon so pack now", ROLLING),
    ],
)
def test_the_user_is_asked_where_times_do_not_tell(content, once, said, save, advised):
    cues = save("a.srt", content)
    text = save("a.txt", once)
    assert advised("--reference-format roll-up", "--references", cues, "--predictions", text) == (0, len(once.split()))
    words = " ".join(said).split()
    text = save("a.txt", " ".join(words))
    assert advised("--prediction-format pop-on", "--references", text, "--predictions", cues) == (0, len(words))


@pytest.mark.parametrize(
    "texts",
    [
        ["the ferry leaves at", "ferry leaves at ten", "leaves at ten or", "at ten or later"],
        [f"{text}..." for text in GROWING],
        ["the", "the fairy", "the fairy leaves", "the ferry leaves at", "the ferry leaves at ten"],
    ],
    ids=["sliding", "dots", "revised"],
)
def test_brief_cues_that_cannot_be_merged_are_refused(texts, save, advised):
    said = " ".join(texts)
    files = "--references", save("a.srt", paced(0.3, *texts)), "--predictions", save("a.txt", said)
    assert advised("--reference-format pop-on", *files) == (0, len(said.split()))


@pytest.mark.parametrize(
    ("content", "spoken"),
    [
        ("WEBVTT\n\n00:00.000 --> 00:02.000 region:r#1/a line:-1,end unknown\nhello", "hello"),
        ("00:00:00,000 --> 00:00:02,000 region:r#1/a X1: 5\nhello", "hello"),
        ("00:00:00 --> 00:00:02 Note: hello there", "Note: hello there"),
        ("WEBVTT\n\n00:00.000 --> 00:02.000\nit was\n2:01:09.5 in Berlin", "it was 2:01:09.5 in Berlin"),
        (srt("2:01:09.5 won", "then\n02:01:39,000"), "2:01:09.5 won then 02:01:39,000"),
        ("WEBVTT\n\n0.0 --> 1.2000000000000002\ngo\n\n59.000 --> 01:01.000\non<60.000> now", "go on now"),
        ("WEBVTT\n\n00:00.000\t-->\t00:02.000\nNOTE this\n\nNOTE\n1:02.5 is wrong", "NOTE this"),
    ],
)
def test_settings_are_not_speech_and_clock_times_may_be(content, spoken, transcript):
    assert transcript(content).text == spoken


MEETINGS = {
    "teams": "WEBVTT\n\n3f2a-77c1/9-0\n00:00:01.050 --> 00:00:04.480\n<v Lee, Ann>Shall we\nstart?</v>\n\n"
    "3f2a-77c1/12-0\n00:01:02.000 --> 00:01:03.009\n<v Bob>Yes.</v>\n",
    "unpadded": "0:0:1.50 --> 0:0:4.480\n<v Lee, Ann>Shall we\nstart?</v>\n0:1:2.0 --> 0:1:3.9\n<v Bob>Yes.</v>\n",
    "webex": 'WEBVTT\n\n1 "Lee, Ann" (123456)\n00:00:01.050 --> 00:00:04.480\nShall we\nstart?\n\n'
    '2 "Bob" (654321)\n00:01:02.000 --> 00:01:03.009\nBob: Yes.\n',
}


@pytest.mark.parametrize("name", MEETINGS)
def test_meetings_keep_their_speakers_and_times(name, transcript):
    assert [(own.speaker, own.start, own.end, own.text) for own in transcript(MEETINGS[name]).segments] == [
        ("Lee, Ann", 1.05, 4.48, "Shall we"),
        ("Lee, Ann", 1.05, 4.48, "start?"),
        ("Bob", 62, 63.009, "Yes."),
    ]


def test_concatenated_files_are_not_shuffled_together(transcript):
    with pytest.warns(AsrscoreWarning, match="start again"):
        assert transcript(srt("a", "b") + srt("c", "d")).text == "a b c d"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", SRT.replace("02,000 --> 00:00:03", "02,000 - 00:00:03"), "line 6"),
        ("a.srt", SRT + "\n5\n00:00:0", "line 17"),
        ("a.srt", "hello\n", "line 1.*no cue"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\na\n2\n00:00:02,0", "line 5.*timing"),
        ("a.vtt", VTT.replace("02.000 --> 00:03", "02.000 - 00:03"), "line 14.*timing"),
        ("a.vtt", VTT.replace("00:02.000 -->", "-00:02.000 -->"), "line 14.*timing"),
        ("a.vtt", VTT + "\nlast cue\n00:04.0", "line 23.*timing"),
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
