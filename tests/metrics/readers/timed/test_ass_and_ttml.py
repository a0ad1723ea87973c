"""ASS and TTML give their speech once, with its speakers and times."""

import pytest

from asrscore.errors import InputError
from asrscore.metrics.readers.contents import read
from asrscore.metrics.readers.source import Source

pytest.importorskip("pysubs2")

USUAL_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"


def ass(*events, fields=USUAL_FIELDS):
    styles = "[V4+ Styles]\nFormat: Name, Fontsize, Fontname\nStyle: Default,20,Arial"
    return f"[Script Info]\nTitle: Boats\n\n{styles}\n\n[Events]\nFormat: {fields}\n" + "\n".join(events) + "\n"


def event(text, start=0, end=2, name="", layer=0, effect="", kind="Dialogue"):
    return f"{kind}: {layer},0:00:{start:05.2f},0:00:{end:05.2f},Default,{name},0,0,0,{effect},{text}"


def in_turn(*texts):
    return [event(text, n, n + 1) for n, text in enumerate(texts)]


def ttml(body, attributes="", head="", namespace="http://www.w3.org/ns/ttml"):
    prefixes = f'xmlns:ttm="{namespace}#metadata" xmlns:tts="{namespace}#styling" xmlns:ttp="{namespace}#parameter"'
    root = f'<tt xmlns="{namespace}" {prefixes} {attributes}>'
    return f'<?xml version="1.0"?>\n<!-- a - b -->\n{root}<head>{head}</head><body><div>{body}</div></body></tt>'


@pytest.fixture
def transcript(save):
    return lambda content, name="talk": read(Source(str(save(name, content)), "references")).rows[0].reference


ASS = ass(event(r"Well, go\Nnow.", 1, 2.5, "Ann Lee"), event("Yes.", 3, 4, "Bob"))
AGENTS = '<metadata><ttm:agent xml:id="a"><ttm:name>Ann Lee</ttm:name></ttm:agent></metadata>'
TALK = '<p begin="1s" end="2.5s" ttm:agent="a">Well, go<br/>now.</p><p begin="3s" dur="1s" ttm:agent="Bob">Yes.</p>'
TTML = ttml(TALK, head=AGENTS)
FILES = {
    "a.ass": ASS,
    "ass.srt": ASS,
    "ass.txt": ASS.replace("[Events]", "[EVENTS]").encode("utf-16"),
    "a.ssa": ASS.replace("V4+", "V4").replace("Layer", "Marked").replace("Dialogue: 0", "Dialogue: Marked=0"),
    "short.ass": ass(
        r"Dialogue: Ann Lee,0:00:1.00,0:00:2.50,Well, go\Nnow.",
        "Dialogue: Bob,0:00:03.00,0:00:04.00,Yes.",
        fields="Actor, Start, End, Text",
    ),
    "a.ttml": TTML,
    "a.xml": TTML,
    "ttml.txt": TTML.encode("utf-16"),
    "a.itt": ttml(f"<div><div>{TALK}</div></div>", head=AGENTS),
    "a.dfxp": ttml(TALK, head=AGENTS, namespace="http://www.w3.org/2006/10/ttaf1"),
}


@pytest.mark.parametrize("name", FILES)
def test_speakers_and_times(name, transcript):
    assert [(own.speaker, own.start, own.end, own.text) for own in transcript(FILES[name], name).segments] == [
        ("Ann Lee", 1, 2.5, "Well, go"),
        ("Ann Lee", 1, 2.5, "now."),
        ("Bob", 3, 4, "Yes."),
    ]


@pytest.mark.parametrize(
    ("events", "spoken"),
    [
        ([event(r"{\an8\pos(1,2)}{\k20}fer{\kf30}ry{a remark}\hto\nsea <unk>")], "ferry to sea <unk>"),
        ([event("a remark", kind="Comment"), event(r"{\p1}m 0 0 l 9 9"), event(r"{\p2}m 0 0{\p0}go")], "go"),
        ([event(r"{\bord4}go on"), event(r"{\bord0}go on", layer=1), event("go on", 0.5, 1, layer=2)], "go on"),
        ([event("yes", name="Ann"), event("yes", name="Bob")], "yes yes"),
        ([event("No", 1, 2), event("Nobody knows", 1, 3)], "No Nobody knows"),
        ([event("no", 0, 1), event("no", 1, 2, layer=1)], "no no"),
        (in_turn(r"{\c&HFF&}go{\r} on", "go on", r"go {\c&HFF&}on{\r}", r"{\c&HFF&}go{\r} on"), "go on go on"),
        (in_turn(r"{\c&HFF&}go {\c&H00&}on", r"{\c&H00&}go {\c&HFF&}on"), "go on"),
        (in_turn(r"{\k20}go {\k30}on", r"{\k25}go {\k35}on"), "go on go on"),
        (in_turn(r"go {\t(0,200,\fscx120)}on", r"go {\t(0,300,\fscx120)}on"), "go on go on"),
        ([event(r"{\k9}go {\k9}on", effect="karaoke", kind="Comment"), event("go", effect="fx")], "go on"),
        ([event("the", 0, 0.2), event("the ferry", 0.2, 0.5), event("the ferry leaves", 0.5, 0.9)], "the ferry leaves"),
        ([], ""),
    ],
)
def test_only_the_speech_of_events_counts(events, spoken, transcript):
    assert transcript(ass(*events)).text == spoken


def test_the_user_says_which_styles_are_speech(save, sides):
    others = [event("EXIT").replace("Default", "Signs"), event("geh", 0, 2).replace("Default", "German")]
    spoken = [event("go"), event("on", 2, 3).replace("Default", "Italics")]
    files = save("a.ass", ass(*others, *spoken)), save("b.txt", "go on")
    with pytest.raises(InputError, match=r"'German' has 'geh'.*'Signs' has 'EXIT'.*--reference-column"):
        sides(*files)
    for styles in ("Default,Italics", "*,!Signs,!German"):
        assert sides(*files, "--reference-column", styles).references == ["go on"]
    assert sides(*files, "--reference-column", "*").references == ["EXIT geh go on"]


def test_styles_that_take_turns_are_speech_unless_their_name_is_in_doubt(transcript):
    assert transcript(ass(event("go", 0, 2), event("on", 2, 3).replace("Default", "Italics"))).text == "go on"
    for start, style in ((2, "Signs"), (0, "German")):
        with pytest.raises(InputError, match="which of its styles are speech"):
            transcript(ass(event("go", 0, 2), event("other", start, 3).replace("Default", style)))


def test_a_layer_in_another_style_is_no_second_style(transcript):
    assert transcript(ass(event("go"), event("go", layer=1).replace("Default", "Glow"))).text == "go"


RUBY = '<span tts:ruby="container">\n <span tts:ruby="base">漢</span>\n <span tts:ruby="text">かん</span>\n</span>'


@pytest.mark.parametrize(
    ("content", "spoken"),
    [
        ("<span>the <span>fer</span>ry</span>\n  <span>leaves</span><br/>now", "the ferry leaves now"),
        ("R&amp;D &lt;unk&gt; <![CDATA[a<b]]> <i>so</i>", "R&D <unk> a<b so"),
        ("<metadata><x>checked</x></metadata><ttm:desc>a dock</ttm:desc>go<!-- sic --> on", "go on"),
        (f'{RUBY}字<span style="big reading">じ</span>', "漢字"),
        ('<span xmlns:p="p"><span p:unit="word">go</span><span p:unit="word">on</span></span>', "go on"),
        ('go<span ttm:role="x-bg">away</span><span ttm:role="x-translation">geh</span>', "go away"),
    ],
)
def test_only_the_speech_of_paragraphs_counts(content, spoken, transcript):
    head = '<styling><style xml:id="reading" tts:ruby="text"/></styling>'
    assert transcript(ttml(f'<p begin="1s" end="2s">{content}</p>', head=head)).text == spoken


def test_two_languages_over_the_same_times_are_refused(transcript):
    english = '<div xml:lang="en"><p begin="1s" end="2s">hello</p></div>'
    french = '<div xml:lang="fr"><p begin="1.1s" end="2s">salut</p></div>'
    with pytest.raises(InputError, match=r"'en' and in 'fr'.*Remove the paragraphs.*remove xml:lang"):
        transcript(ttml(english + french))
    assert transcript(ttml(english)).text == "hello"
    assert transcript(ttml((english + french).replace("xml:lang", "id"))).text == "hello salut"
    assert transcript(ttml(english + french.replace('"1.1s" end="2s"', '"2s" end="3s"'))).text == "hello salut"


NTSC = 'ttp:timeBase="smpte" ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"'


@pytest.mark.parametrize(
    ("body", "attributes", "times"),
    [
        ('<p begin="00:00:01:12" end="50f">a</p>', 'ttp:frameRate="25"', [1.48, 2]),
        ('<p begin="15000000t" end="20000000t">a</p>', 'ttp:tickRate="10000000"', [1.5, 2]),
        ('<p begin="00:16:40:00" dur="30f">a</p>', NTSC, [1001, 1002.001]),
        ('<p begin="00:00:01:500" end="0.05m">a</p>', "", [1.5, 3]),
        ('<div begin="10s" end="20s"><p begin="1s" dur="500ms">a</p><p>b</p></div>', "", [10, 20, 11, 11.5]),
        ('<div begin="50.5" end="1:10"><p begin="50.5" end="1:01.5">a</p></div>', "", [50.5, 61.5]),
        ('<div timeContainer="seq"><p dur="2s">a</p><p begin="1s" dur="2s">b</p></div>', "", [0, 2, 3, 5]),
        ('<p begin="1s">a</p><p begin="4s">b</p>', "", [1, 4, 4, 4]),
        ("<p>a</p><p>a</p>", "", [None] * 4),
    ],
)
def test_ttml_times(body, attributes, times, transcript):
    segments = transcript(ttml(body, attributes)).segments
    assert [time for own in segments for time in (own.start, own.end)] == pytest.approx(times)


def test_a_folder_of_xml_files(save, sides):
    rows = sides(save("ref/a.ass", ASS).parent, save("hyp/a.xml", TTML).parent, "--prediction-format", "ttml")
    assert rows.references == rows.predictions == ["Well, go now. Yes."]


def test_times_count_from_the_start_of_the_programme(transcript):
    head = "<metadata><documentStartOfProgramme>10:00:00:00</documentStartOfProgramme></metadata>"
    (segment,) = transcript(ttml('<p begin="10:00:01:00" end="10:00:02:00">a</p>', head=head)).segments
    assert (segment.start, segment.end) == (1, 2)


def test_spans_give_times_of_words_and_speakers(transcript):
    spans = '<span end="1s">go</span> <span begin="1s" end="2s">on</span><span begin="3s" ttm:agent="b">yes</span>'
    segments = transcript(ttml(f'<p begin="10s" end="14s" ttm:agent="a">{spans}</p>')).segments
    words = [(own.speaker, word.text, word.start, word.end) for own in segments for word in own.words]
    assert words == [("a", "go", 10, 11), ("a", "on", 11, 12), ("b", "yes", 13, 14)]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("a.ass", "0:00:03.00", "soon", "line 11.*a start and an end"),
        ("a.ass", ",Default,Bob,0,0,0,,", ",", "line 11.*10 fields"),
        ("a.ass", r"\N", "\n", "line 11.*in no event"),
        ("a.ass", "Effect, Text", "Text, Effect", "line 9.*end with Text"),
        ("a.ass", ASS[ASS.index("[Events]") :], "", "cut short"),
        ("a.ttml", "</tt>", "", "damaged.*line 3"),
        ("a.ttml", '"3s"', '"soon"', "a time such as.*'soon'"),
        ("a.ttml", "<tt ", '<tt ttp:frameRate="0" ', "frameRate"),
        ("a.ttml", "</p><p", "</p>so<p", "'so' is in no paragraph"),
        ("a.ttml", "<!-- a - b -->", '<!DOCTYPE tt [<!ENTITY a "b">]>', "entities"),
        ("a.ttml", TALK, '<div backgroundImage="a.png"/>', "images"),
        ("a.ttml", TTML, "<timedtext><p>go</p></timedtext>", "root element is 'timedtext'"),
        pytest.param("a.ttml", "Yes.", "<span>" * 5000 + "</span>" * 5000, "too deeply", id="nested"),
    ],
)
def test_damage_is_refused_with_its_cause(name, right, wrong, cause, transcript):
    with pytest.raises(InputError, match=cause):
        transcript(FILES[name].replace(right, wrong), name)
