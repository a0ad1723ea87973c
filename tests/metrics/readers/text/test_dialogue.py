"""Speaker labels, time stamps and turn marks in plain text are not speech."""

import json

import pytest

import asrscore
from asrscore.metrics.readers.contents import read
from asrscore.metrics.readers.source import Source

SPOKEN = ["go on", "stop there", "why not"]


@pytest.fixture
def contents(save):
    return lambda text, format=None: read(Source(str(save("a.txt", text)), "references", format))


@pytest.mark.parametrize("format", [None, "text", "document"])
@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("{name}: {text}", ("Speaker 1", "Speaker 2")),
        ("{name}: {text}\n", ("John Smith", "DR. LEE")),
        ("{name}:\t{text}", ("Q", "A")),
        ("{name}: {text}", ("doctor", "patient")),
        ("{name} : {text}", ("Иван", "राम")),
        ("{name}：{text}", ("张三", "李四")),
        ("[{name}]: {text}", ("SPEAKER_00", "SPEAKER_01")),
        ("{name} {text}", ("SPEAKER_00", "SPEAKER_01")),
        ("{name}\t{text}", ("Speaker 1", "Speaker 2")),
        ("({name}) {text}", ("speaker 0", "speaker 1")),
        ("**{name}:** {text}", ("Ann", "Bob")),
        (">> {name}: {text}", ("ANN", "BOB")),
        ("{name}:\n{text}\n", ("Ann", "Bob")),
        ("{name}  0:0{time}\n{text}\n", ("Ann Lee", "Speaker 2")),
        ("{name} 0:0{time}\n{text}\n", ("Ann Lee", "Bob")),
        ("{name} (00:0{time}):\n{text}\n", ("Ann Lee", "Bob")),
        ("{name} [00:0{time}]: {text}", ("Ann Lee", "Bob")),
        ("[{name}] 00:00:0{time}\n{text}\n", ("Ann Lee", "Bob")),
        ("[00:00:0{time}] {name}: {text}", ("Ann", "Bob")),
        ("00:00:0{time} {name}\n{text}", ("Speaker 1", "Speaker 2")),
        ("[00:0{time}.000 --> 00:09.000]  {text}", (None, None)),
        ("[{time}.00s -> 9.00s] {text}", (None, None)),
        ("00:0{time} {text}", (None, None)),
        ("0:0{time}\n{text}", (None, None)),
        ("{text} [SPEAKER_TURN]", (None, None)),
        ("- {name}: {text}", ("Ann", "Bob")),
        ("{name}\t{text}", ("Ann", "Bob")),
        ("{name}: {text}", ("Ann Lee", "bob's iPhone")),
        ("{name}: {text}", ("P01", "Interviewer 2")),
        ("{name}\n{text}\n", ("Ann Lee", "Bob")),
        ("[{name}] 00:00:0{time}\n{text}\n", ("ann lee", "bob")),
    ],
)
def test_structure_becomes_speakers_and_times(line, names, format, contents):
    lines = [line.format(name=names[n % 2], time=n, text=text) for n, text in enumerate(SPOKEN)]
    found = contents("\n".join(lines) + "\n", format)
    assert found.texts == ([" ".join(SPOKEN)] if format == "document" else SPOKEN)
    segments = [segment for row in found.rows for segment in row.reference.segments]
    assert [segment.speaker for segment in segments] == [*names, names[0]]
    assert [segment.start for segment in segments] == ([0, 1, 2] if "{time}" in line else [None] * 3)
    assert "Read as structure" in found.notes[0]


def test_a_speaker_holds_until_the_next(contents):
    rows = contents("Speaker 1: a\nb Speaker 2: c\nWarning: d\n").rows
    found = [[(segment.speaker[-1], segment.text) for segment in row.reference.segments] for row in rows]
    assert found == [[("1", "a")], [("1", "b"), ("2", "c")], [("2", "Warning: d")]]


@pytest.mark.parametrize("label", ["Speaker\xa01:", "[Speaker\xa01]"])
def test_a_no_break_space_in_a_label_is_a_space(label, contents):
    rows = contents(f"{label} go\xa0on\nSpeaker 2: stop\nSpeaker 1: why\n").rows
    found = [(segment.speaker, segment.text) for row in rows for segment in row.reference.segments]
    assert found == [("Speaker 1", "go\xa0on"), ("Speaker 2", "stop"), ("Speaker 1", "why")]


def test_a_dialogue_may_run_on_in_one_line(contents):
    assert contents("Doctor: Hi. Patient: Hello. Doctor: Note: rest.").texts == ["Hi. Hello. Note: rest."]
    assert contents("Agent: hi Customer: hello Agent: bye").texts == ["hi hello bye"]


def test_only_speech_makes_rows_in_an_export(contents):
    assert contents("Ann  0:03\nHello\n\nTranscribed by https://otter.ai\n").texts == ["Hello"]
    assert contents("\n[00:00.000 --> 00:02.000] Hello\n\n").texts == ["Hello"]
    assert contents("Hello [00:03]\nthere\n").texts == ["Hello", "there"]


def test_an_empty_utterance_stays_a_row(contents):
    assert contents("Speaker 1: a\nSpeaker 2:\nSpeaker 1: b\n\nSpeaker 2: c\n").texts == ["a", "", "b", "", "c"]


def test_a_terminals_colours_are_not_speech(contents):
    assert contents("\x1b[38;5;71mgo\x1b[0m on\nstop\n").texts == ["go on", "stop"]
    assert contents("00:01.000 --> 00:02.000\n\x1b[31mgo\x1b[0m on\n").texts == ["go on"]


def test_timit_gives_times_in_samples(contents):
    (segment,) = contents("0 48000 She had it.\n").rows[0].reference.segments
    assert (segment.text, segment.start, segment.end) == ("She had it.", 0, 3)


@pytest.mark.parametrize(
    "lines",
    [
        ["He said: go", "She said: no", "He said: why"],
        ["Warning: wet", "Warning: hot"],
        ["Diagnosis: flu", "Plan: rest", "Allergies: none"],
        ["答案是：三", "问题是：为什么"],
        ["他说：我们走吧", "她问：去哪里", "他说：回家"],
        ["John 3:16", "a", "Romans 8:28", "b", "John 11:35", "c"],
        ["0:45 left on the clock", "1:30 is the record"],
        ["Guest 2: a table for four"],
        ["- go on", "- stop"],
        ["2:01:09 is the record", "2:03:59 was"],
        ["10:30 is late", "11:45 is later"],
        ["Take 1 go on", "Take 2 stop"],
        ["[Ann] go on", "[Bob] stop"],
        ["1914 1918 was a war", "1939 1945 was too", "1950 1953 as well"],
    ],
)
def test_beginnings_that_may_be_speech_stay(lines, contents):
    assert contents("\n".join(lines), "text").texts == lines


@pytest.mark.parametrize("text", ["John 3:16\nis a verse\n", "At 10:30\nwe left\n", "0:01\n0:02\n", "- one\ntwo\n"])
def test_speech_that_looks_like_a_header_stays(text, contents):
    assert contents(text).texts == text.splitlines()


def test_labels_after_ids_are_read(contents):
    assert contents("utt1 Speaker 1: go\nutt2 Speaker 2: stop\n").texts == ["go", "stop"]


def test_the_note_lists_the_labels(contents):
    assert "the speaker labels 'Ann', 'Bob'" in contents("Ann: a\nBob: b\nAnn: c\n").notes[0]


def test_names_strewn_among_utterances_do_not_take_turns(contents):
    lines = [text for opening in ("Note: a", "Tip: b", "Note: c") for text in (opening, *["go on"] * 30)]
    assert contents("\n".join(lines)).texts == lines


TURNS = "Ann Lee: go on\nBob: stop there\nAnn Lee: why not\n"


@pytest.mark.parametrize(
    ("above", "below", "left_out"),
    [
        ("Weekly call\nMarch 4, 2026\n\n", "", "Weekly call"),
        ("Weekly call\n", "", "Weekly call"),
        ("Date: March 4\nPresent: Ann, Bob\n\n", "", "Date: March 4"),
        ("Date: March 4\n", "", "Date: March 4"),
        ("Call\nAttendees\n" + "Cy Dee, " * 20 + "Ann Lee\n", "", "Attendees"),
        ("", "\nEnd of transcript\n", "End of transcript"),
        ("", "[Recording ended]", "Recording ended"),
        ("Call - Transcript\n00:00:00\n \n", "Meeting ended after 00:00:16 👋\nIt may have errors.", "Meeting ended"),
    ],
)
def test_lines_around_the_turns_are_not_speech(above, below, left_out, save, sides):
    rows = sides(save("a.txt", " ".join(SPOKEN)), save("b.txt", above + TURNS + below))
    assert rows.predictions == rows.references == [" ".join(SPOKEN)]
    assert left_out in rows.notes[0]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        (TURNS + "and so on\n", "go on stop there why not and so on"),
        (TURNS + "\nTake two a day.\n", "go on stop there why not Take two a day."),
        (TURNS + "\n每天吃两片\n", "go on stop there why not 每天吃两片"),
        (TURNS + "and I stopped transcription\n", "go on stop there why not and I stopped transcription"),
        ("Host: Welcome to show 4.\n\n" + TURNS, "Welcome to show 4. go on stop there why not"),
        ("Take two a day.\n[00:30] a\n[01:00] b", "Take two a day. a b"),
        ("Ann: a\n\nb\n\nBob: c\n\nAnn: d\n\ne\n", "a b c d e"),
        ("Operator: welcome\n\n" + TURNS.replace("\n", "\n\n"), "welcome go on stop there why not"),
        ("word " * 40 + "\n\n[00:30] a\n\n[01:00] b", "word " * 40 + "a b"),
    ],
)
def test_speech_at_the_edge_of_the_turns_stays(text, spoken, contents):
    assert contents(text, "document").texts == [spoken]


def test_teams_names_each_cue_on_a_line_of_its_own(contents):
    names = ["Ann Lee", "Bob", "Ann Lee"]
    cues = (f"0:0:{n}.0 --> 0:0:{n}.5\n{name}\n{SPOKEN[n]}\n" for n, name in enumerate(names))
    (row,) = contents("".join(cues)).rows
    assert [(own.speaker, own.text) for own in row.reference.segments] == list(zip(names, SPOKEN, strict=True))


@pytest.mark.parametrize("stamps", [("", "", ""), ("0:01 ", "0:04 ", "0:09 "), ("10:26 ", "10:27 ", "10:28 ")])
def test_a_cell_may_hold_a_conversation(stamps, save):
    cell = "\n".join(map(str.__add__, stamps, TURNS.splitlines()))
    rows = [
        {"reference": cell, "prediction": "Speaker 1: go on Speaker 2: stop there why not"},
        {"reference": "Diagnosis: flu\nPlan: rest", "prediction": "Prognosis: flu\nPlan: rest"},
    ]
    scores = asrscore.score_files(save("a.json", json.dumps(rows)))
    assert scores.wer == 1 / 10
    assert asrscore.score_files(save("b.json", json.dumps(rows[:1]))).measure("cpwer")["cpwer"] == 4 / 6


def test_rows_that_were_scored_are_read_as_they_are(cli, save, tmp_path):
    path = save("a.json", [{"reference": TURNS, "prediction": TURNS.replace("Bob", "Rob")}])
    cli("score", path, "--speaker-labels", "no", "--per-utterance", tmp_path / "rows.jsonl")
    assert asrscore.score_files(tmp_path / "rows.jsonl").wer == 1 / 11
