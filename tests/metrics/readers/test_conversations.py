"""Speakers and times reach the segments from every format, on each side."""

import json

import pytest

import asrscore
from asrscore import InputError
from asrscore.metrics.readers.reading import read_systems
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

TURNS = [("ann", 0, 2, "one two"), ("bob", 2, 4, "three"), ("ann", 4, 6, "four")]
SEGLST = [{"session_id": "talk", "speaker": s, "start_time": a, "end_time": b, "words": w} for s, a, b, w in TURNS]
STM = "".join(f"talk 1 {s} {a} {b} {w}\n" for s, a, b, w in TURNS)


def lines(pattern, turns=TURNS):
    return "".join(pattern.format(s=s, a=a, b=b, w=w, n=n, d=b - a) + "\n" for n, (s, a, b, w) in enumerate(turns, 1))


def srt(speaker):
    return lines("{n}\n00:00:0{a},000 --> 00:00:0{b},000\n{w}\n", [turn for turn in TURNS if turn[0] == speaker])


def turns(transcript):
    return [(segment.speaker, segment.start, segment.end, segment.text) for segment in transcript.segments]


def speakers(transcript):
    return [segment.speaker for segment in transcript.segments]


FILES = {
    "talk.stm": STM,
    "talk.vtt": "WEBVTT\n\n" + lines("00:0{a}.000 --> 00:0{b}.000\n<v {s}>{w}\n"),
    "talk.srt": lines("{n}\n00:00:0{a},000 --> 00:00:0{b},000\n{s}: {w}\n"),
    "talk.txt": lines("[00:0{a}.000 --> 00:0{b}.000] {s}: {w}"),
    "whisperx.json": {"segments": [{"speaker": s, "start": a, "end": b, "text": w} for s, a, b, w in TURNS]},
    "by speaker.csv": "recording,speaker,start,end,text\n" + lines("talk,{s},{a},{b},{w}", sorted(TURNS)),
    "seglst.csv": "session_id,speaker,start_time,end_time,words\n" + lines("talk,{s},{a},{b},{w}"),
    "files.tsv": "file\tspeaker\tstart\tend\ttext\n" + lines("talk.wav\t{s}\t{a}\t{b}\t{w}"),
    "clock.csv": "Meeting;Speaker;Start Time;End Time;Transcript\n" + lines("talk;{s};00:00:0{a},0;00:00:0{b},0;{w}"),
    "unnamed.csv": "speaker,start_ms,end_ms,text\n" + lines("{s},{a}000,{b}000,{w}"),
    "channels.csv": "call_id,channel,start,end,text\n" + lines("talk,{s},{a},{b},{w}"),
    "supervisions.jsonl": lines(
        '{{"id": "u{n}", "recording_id": "talk", "start": {a}, "duration": {d}, "speaker": "{s}", "text": "{w}"}}'
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_side_has_its_speakers_and_times(save, sides, name):
    path, other = save(name, FILES[name]), save("other.json", SEGLST)
    assert turns(sides(path, other).row(0).reference) == TURNS
    assert turns(sides(other, path).row(0).prediction) == TURNS


def test_a_stamp_with_an_end_holds_for_the_lines_of_its_turn(save, sides):
    path = save("a.txt", "Speaker 1 (00:01 - 00:05):\none\ntwo\nSpeaker 2: three\n")
    expected = [("Speaker 1", 1, 5, "one"), ("Speaker 1", 1, 5, "two"), ("Speaker 2", None, None, "three")]
    assert turns(sides(path, path, "--format", "document").row(0).reference) == expected


def test_whispers_tsv_is_in_milliseconds(save, sides):
    rows = sides(save("a.json", SEGLST), save("a.tsv", "start\tend\ttext\n0\t2500\tone two\n2500\t6000\tthree\n"))
    assert turns(rows.row(0).prediction) == [(None, 0, 2.5, "one two"), (None, 2.5, 6, "three")]


CTM = "talk A 0 1 one\ntalk A 1 1 two\ntalk A 4 2 four\ntalk B 2 2 three\n"


def test_a_ctms_channels_are_its_speakers(save, sides):
    ctm = save("a.ctm", CTM)
    whole = sides(save("a.json", SEGLST), ctm).row(0).prediction
    assert turns(whole) == [("A", 0, 2, "one two"), ("B", 2, 4, "three"), ("A", 4, 6, "four")]
    rows = sides(save("a.stm", "talk A 1 0 2 one two\ntalk A 1 4 6 four\ntalk B 1 2 4 three\n"), ctm)
    assert [speakers(row.prediction) for row in rows] == [["A"], ["A"], ["B"]]
    assert [speakers(row.reference) for row in rows] == [["A:1"], ["A:1"], ["B:1"]]
    assert rows.metadata["recording"] == ["talk"] * 3


def test_a_ctm_of_one_channel_says_nothing_of_speakers(save, sides):
    assert speakers(sides(save("a.json", SEGLST), save("a.ctm", CTM.replace("B", "A"))).row(0).prediction) == [None]


def deepgram(*channels):
    alternatives = [{"transcript": " ".join(word["word"] for word in words), "words": words} for words in channels]
    return {"results": {"channels": [{"alternatives": [best]} for best in alternatives]}}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [({}, {}, ["0", "1"]), ({"speaker": 0}, {"speaker": 0}, ["0:0", "1:0"]), ({}, {"speaker": 0}, ["0", "1:0"])],
)
def test_a_vendors_channels_never_merge(save, sides, first, second, expected):
    result = deepgram([{"word": "a", "start": 0, "end": 1, **first}], [{"word": "b", "start": 1, "end": 2, **second}])
    assert speakers(sides(save("a.json", SEGLST), save("b.json", result)).row(0).prediction) == expected


def test_a_channel_is_a_speaker_though_the_other_is_silent(save, sides):
    result = deepgram([], [{"word": "a", "start": 0, "end": 1}])
    assert speakers(sides(save("a.json", SEGLST), save("b.json", result)).row(0).prediction) == ["1"]


@pytest.mark.parametrize("pattern", ["talk_{}.srt", "talk/{}.srt"])
@pytest.mark.parametrize(("name", "content"), [("a.json", SEGLST), ("a.stm", STM), ("b.csv", FILES["seglst.csv"])])
def test_a_file_for_each_speaker_is_one_recording(save, sides, tmp_path, pattern, name, content):
    for speaker in ("ann", "bob"):
        save("split/" + pattern.format(speaker), srt(speaker))
    rows = sides(tmp_path / "split", save(name, content))
    assert (rows.ids, turns(rows.row(0).reference)) == (["talk"], TURNS)
    assert "read as the speakers" in " ".join(rows.notes)
    assert turns(sides(tmp_path / name, tmp_path / "split").row(0).prediction) == TURNS


def test_both_sides_may_have_files_for_their_own_speakers(save, sides, tmp_path):
    for speaker, label in (("ann", "SPEAKER_01"), ("bob", "SPEAKER_00")):
        save(f"ref/talk_{speaker}.srt", srt(speaker))
        save(f"hyp/talk_{label}.srt", srt(speaker))
    (row,) = sides(tmp_path / "ref", tmp_path / "hyp")
    assert turns(row.reference) == TURNS
    assert speakers(row.prediction) == ["SPEAKER_01", "SPEAKER_00", "SPEAKER_01"]


@pytest.mark.parametrize(
    ("references", "predictions"),
    [
        (["set_1", "set_2"], ["set_3", "set_4"]),
        (["talk_part1", "talk_part2"], ["talk"]),
        (["talk_ann", "talk_bob"], ["talk_ann", "talk_cy"]),
        (["talk_ann", "talk_bob"], ["other"]),
        (["ann", "bob"], ["cy", "di"]),
    ],
)
def test_other_files_are_not_taken_for_speakers(save, sides, tmp_path, references, predictions):
    for folder, names in (("a/test", references), ("b/test", predictions)):
        for name in names:
            save(f"{folder}/{name}.txt", "one two")
    with pytest.raises(InputError, match="have no prediction"):
        sides(tmp_path / "a/test", tmp_path / "b/test")


def test_doubtful_speakers_files_are_noted(save, sides, tmp_path):
    text = " ".join(f"word{number}" for number in range(30))
    for name in ("ref/talk.txt", "hyp/talk_ann.txt", "hyp/talk_bob.txt"):
        save(name, f"so {text}")
    notes = " ".join(sides(tmp_path / "ref", tmp_path / "hyp").notes)
    assert all(doubt in notes for doubt in ("lack times", "much the same words"))


def test_numbered_files_may_be_pieces(save, sides, tmp_path):
    reference = save("ref/talk.txt", "yes no").parent
    for number, text in ((1, "no"), (2, "yes")):
        cue = f"1\n00:00:0{3 - number},000 --> 00:00:05,000\n{text}\n"
        save(f"numbered/talk_{number}.srt", cue)
        save(f"renamed/talk_spk{number}.srt", cue)
    with pytest.raises(InputError, match=r"differ only by a number.*write spk1 for 1"):
        sides(reference, tmp_path / "numbered")
    assert sides(reference, tmp_path / "renamed").predictions == ["yes no"]


@pytest.mark.parametrize("other", ["multitalker.seglst.json", "whisper"])
def test_primock57_as_published(sides, other):
    data = shared("data/primock57")
    rows = sides(data / "textgrids", data / other, "--missing", "skip")
    assert rows.ids == ["day1_consultation01", "day1_consultation02"]
    for row in rows:
        starts = [segment.start for segment in row.reference.segments]
        assert (set(speakers(row.reference)), starts) == ({"doctor", "patient"}, sorted(starts))


HEADER = "recording,language,speaker,start,end,text\n"
TABLE = HEADER + "a,en,ann,0,2,one two\na,en,bob,2,4,three\nb,fr,ann,0,1,un\n"


def test_tables_that_are_cut_alike_keep_their_rows(save, sides):
    rows = sides(save("a.csv", TABLE), save("b.csv", TABLE))
    assert rows.metadata["recording"] == ["a", "a", "b"]
    assert turns(rows.row(1).reference) == turns(rows.row(1).prediction) == [("bob", 2, 4, "three")]


@pytest.mark.parametrize(
    "body",
    [
        "a,en,x,0,1,one\na,en,y,1,4,two three\nb,fr,x,0,1,un\n",
        "b,fr,x,0,1,un\na,en,x,0,4,one two three\n",
        "b,fr,x,0,1,un\na,en,x,0,2,one two\na,en,y,2,4,three\n",
    ],
)
def test_tables_that_are_cut_otherwise_are_scored_by_recording(save, sides, body):
    rows = sides(save("a.csv", TABLE), save("b.csv", HEADER + body))
    assert rows.references == rows.predictions == ["one two three", "un"]
    assert (rows.ids, rows.metadata["language"]) == (["a", "b"], ["en", "fr"])


def test_one_system_of_whole_recordings_has_all_compared_on_them(save, flags):
    table, whole = save("a.csv", TABLE), save("b.csv", "id,text\nb,un\na,one two three\n")
    readings = read_systems([str(table), str(whole)], str(table), flags()).values()
    assert [reading.corpus.predictions for reading in readings] == [["one two three", "un"]] * 2


def test_a_start_that_is_a_date_is_only_metadata(save, sides):
    path = save("a.csv", "id,start,text\nu1,2024-05-01,one\n")
    assert sides(path, path).segments is None


def test_the_cells_of_pairs_may_be_segments(save, pairs):
    entries = [{"reference": SEGLST, "prediction": SEGLST[::-1]}, {"reference": SEGLST, "prediction": []}]
    path = save("a.jsonl", "\n".join(map(json.dumps, entries)))
    assert [(turns(row.reference), turns(row.prediction)) for row in pairs(path)] == [(TURNS, TURNS), (TURNS, [])]
    assert asrscore.score_files(path).wer == 0.5


@pytest.mark.parametrize("last", ["Bob: three\nBob: four\n", "Bob: three four\n"])
def test_a_file_of_labelled_turns_is_one_recording(save, last):
    references = save("ref.txt", "Ann: one\nBob: two\nAnn: three\nBob: four\n")
    predictions = save("hyp.txt", f"Ann: one\nBob: two\n{last}")
    scores = asrscore.score_files(references=references, predictions=predictions, speaker_labels=True)
    assert (scores.wer, scores.measure("cpwer")["cpwer"]) == (0, 0.5)


def test_the_lines_of_a_turn_divide_its_time(save):
    text = save("a.txt", "[00:00] Ann: one\ntwo\n[00:40] Bob: three\n[00:41] Ann: four\n")
    references = [("Ann", 5, 6, "one"), ("Ann", 30, 31, "two"), ("Bob", 40, 41, "three"), ("Ann", 41, 42, "four")]
    for predictions in (text, save("a.stm", lines("talk 1 {s} {a} {b} {w}", references))):
        scores = asrscore.score_files(references=text, predictions=predictions)
        assert scores.measure("tcpwer", collar=1)["tcpwer"] == 0
