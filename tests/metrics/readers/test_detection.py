"""Ids are never scored as words, nor words taken for ids."""

import pytest

from asrscore.errors import InputError
from asrscore.metrics.readers.contents import read
from asrscore.metrics.readers.detection import AmbiguousFormatError
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.kaldi import read_by_known_ids
from support import json_lines, shared


def entries(path, format=None):
    return [(row.id, row.reference.text) for row in read(Source(str(path), "references", format=format)).rows]


@pytest.mark.parametrize(
    "names",
    [
        ("utt1", "utt2", "utt10"),
        ("u1", "u2", "u3"),
        ("1089-134686-0000", "1089-134686-0001", "118-721-0000"),
        ("spk_a", "spk_b", "other_c"),
        ("BAC009S0002W0122", "BAC009S0002W0123", "4T0C0201"),
        ("clips/a1.wav", "clips/b2.wav", "c.WAV"),
        ("été_1", "说话人1_001", "说话人2_001"),
    ],
)
@pytest.mark.parametrize("line", ["{0} {1}\n", "{0}\t{1}\r\n", "{1} ({0})\n", "{0}   {1}\n\n"])
def test_ids_are_found(names, line, save):
    expected = list(zip(names, ["good morning", "", "21 again"], strict=True))
    assert entries(save("a.txt", "".join(line.format(*entry) for entry in expected))) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["hello world", "", "good morning", ""],
        ["21"],
        ["21", "22", "23"],
        ["100 euros"],
        ["1,5 litre", "2,5 litres"],
        ["21 ans", "100 euros", "3,5 litres"],
        ["1st place", "2nd place", "3rd place"],
        ["10:30 is late", "10am is fine"],
        ["COVID-19 spreads", "wash your hands", "stay home"],
        ["2008年北京奥运会", "3月5日"],
        ["he left (laughs)", "she stayed (laughs)"],
        ["[noise] hello", "{ a / b } c"],
        ["{laugh} hello", "one, two"],
        ["Text, he said, is all", "well, yes"],
        ["text", ""],
        ["good morning", "Send the audio, text, speaker, and more", "bye now, my friend"],
        ["Send the audio, text, speaker, and more", "thank you"],
        ["1 2 3 4 5", "1 2 9 4 6"],
        ["a\x0cb\u2028c", "d"],
    ],
)
def test_speech_is_left_whole(lines, save):
    assert entries(save("a.txt", "".join(f"{line}\n" for line in lines))) == [(None, line) for line in lines]


@pytest.mark.parametrize(
    ("name", "text", "other"),
    [
        ("a.txt", "1 hello world\n2 good morning\n", "kaldi"),
        ("a.txt", "1. hello world\n2. good morning\n", "kaldi"),
        ("a.txt", "1984 was a year\n2001 was a film\n", "kaldi"),
        ("a.txt", "007 is a spy\n042 is not\n", "kaldi"),
        ("a.txt", "B12 is a vitamin\nMP3 is a format\n", "kaldi"),
        ("a.txt", "mp3 is a format\nmp4 is a container\n", "kaldi"),
        ("a.txt", "q1 was good\nq2 was bad\nq3 was flat\n", "kaldi"),
        ("a.txt", "BA007 cleared to land\n", "kaldi"),
        ("a.txt", "555-123-4567 is mine\n212-765-4321 is not\n", "kaldi"),
        ("a.txt", "My results\nutt1 hello\nutt2 world\n", "kaldi"),
        ("a.txt", "clip-a hello\nclip-b world\n", "kaldi"),
        ("a.txt", "utt1: hello\nutt2: world\n", "kaldi"),
        ("text", "alpha hello\nbeta world\n", "kaldi"),
        ("a.txt", "ann\thello\nbob\tworld\n", "tsv"),
        ("a.txt", "utt1,hello there\nutt2,world\n", "csv"),
        ("a.txt", "My results\nid, text, my notes\nu1, hello, none\n", "csv"),
        ("a.txt", "Transcript\nhello\n", "csv"),
        ("a.txt", "hello (1)\nworld (2)\n", "trn"),
        ("a.txt", "hello (utt1 -1234)\nworld (utt2 -56)\n", "trn"),
        ("a.txt", "utt1 hello (noise_1)\nutt2 world (noise_2)\n", "trn"),
        ("a.txt", "a.wav|hello\nb.wav|good day\n", "csv"),
    ],
)
def test_a_file_that_could_be_either_needs_the_flag(name, text, other, save, sides):
    path = save(name, text)
    with pytest.raises(InputError, match=f"--format {other} .*--format text"):
        entries(path)
    assert sides(path, path, "--format", "text").references == text.splitlines()
    assert [spoken for _, spoken in entries(path, other)] != text.splitlines()


def test_words_that_are_the_other_sides_ids_are_ids(save, sides):
    ids = save("b.json", '{"cid": "three", "ann": "one", "bob": "two"}')
    lines = save("a.txt", "ann one\nbob two\ncid three\n")
    for rows in (sides(lines, ids), sides(ids, lines)):
        assert rows.references == rows.predictions
        assert sorted(rows.references) == ["one", "three", "two"]


def test_openings_that_are_mostly_the_other_sides_ids_are_ids(save, sides):
    lines = save("a.txt", "ann one\nbob two\n7 three\ndee four\n")
    rows = sides(lines, save("b.json", {"bob": "two", "7": "three", "dee": "four"}), "--missing", "empty")
    assert (rows.references, rows.predictions) == (["one", "two", "three", "four"], ["", "two", "three", "four"])


def test_ids_that_look_like_words_show_beside_the_other_file(save, sides):
    files = save("a.txt", "ann one\nbob two\ncid three\n"), save("b.txt", "cid three\nann one\nbob two\n")
    with pytest.raises(InputError, match="--format kaldi"):
        sides(*files)
    rows = sides(*files, "--format", "kaldi")
    assert rows.references == rows.predictions == ["one", "two", "three"]


def test_times_are_not_scored_as_words(save):
    assert entries(save("a.txt", "call 1 0.0 0.5 4\ncall 1 0.5 0.5 2\n")) == [("call", "4 2")]
    assert entries(save("a.txt", "[00:00.000 --> 00:02.000]  hello\n")) == [(None, "hello")]


def test_an_utterance_that_is_a_column_name_is_no_header(save):
    assert entries(save("a.tsv", "u1\ttext\nu2\tsentence\n")) == [("u1", "text"), ("u2", "sentence")]


@pytest.mark.parametrize("text", ["clip\twords\nu1\thello\n", "good day\tgood bay\n", "u1\thello\tyellow\n", "hello\n"])
def test_a_table_without_a_known_header_must_be_ids_and_texts(text, save):
    with pytest.raises(InputError, match="--reference-column"):
        entries(save("a.tsv", text))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("sctk/csrnab.ref", "trn"),
        ("sctk/tests.hyp", "trn"),
        ("sctk/lvc_ref.stm", "stm"),
        ("sctk/test.cantonese.stm", "stm"),
        ("sctk/lvc_hyp.ctm", "ctm"),
        ("earnings21/rev-kaldi-4386541.ctm", "ctm"),
        ("earnings21/txt/google/4386541.txt", "text"),
        ("subtitles/TOS-en.srt", "srt"),
        ("subtitles/elephantsdream.ja.vtt", "vtt"),
        ("librispeech-test-clean/text", "kaldi"),
        ("librispeech-test-clean/rnnt-baseline.tsv", "tsv"),
        ("librispeech-test-clean/whisper-large-v3.json.gz", "json"),
    ],
)
def test_real_files_are_known_without_their_names(file, expected, save):
    assert read(Source(str(save("unnamed", shared(f"data/{file}").read_bytes())), "references")).is_in(expected)


def test_real_sentences_in_any_language_are_plain_text(save):
    for path in shared("data/fleurs").glob("*.jsonl"):
        for side in ("reference", "prediction"):
            lines = [" ".join(row[side].split()) for row in json_lines(path)]
            for size in (1, 2, 3, 50, 200):
                for start in range(0, 200 if size > 3 else 12, size):
                    part = lines[start : start + size]
                    assert entries(save("a.txt", "\n".join(part) + "\n")) == [(None, line) for line in part]


@pytest.mark.parametrize(
    "content",
    [
        "[utt1] go on\n[utt2] stop\n",
        "001 go on\n",
        "запись1 да\nзапись2 нет\n",
        "go on spk_1\nstop spk_2\n",
        "{\\rtf1\\ansi go on}\n",
        '<?xml version="1.0"?>\n<p>go on</p>\n',
    ],
)
def test_labels_and_markup_are_never_scored_unasked(save, sides, content):
    path = save("a.txt", content)
    with pytest.raises(InputError, match=r"--format text|plain text"):
        sides(path, path)
    assert sides(path, path, "--format", "text").references == content.splitlines()


def test_made_up_words_are_not_ids(save, sides):
    path = save("a.txt", "w1 w7 w3\nw2 w9\n")
    assert sides(path, path).references == ["w1 w7 w3", "w2 w9"]


def test_a_header_above_kaldi_lines_is_not_a_row(save, sides):
    path = save("a.txt", "id text\nu1 go on\n")
    assert sides(path, path, "--format", "kaldi").ids == ["u1"]


@pytest.mark.parametrize("line", ["Take {}: {}", "Take {}\t{}", "José-0{} {}", "录音{} {}", "录音 {}：{}", "utt{}: {}"])
def test_following_the_advice_joins_by_ids_of_any_kind(line, save, sides):
    lines = [line.format(1, "go on") + "\n", line.format(2, "he said: stop") + "\n"]
    files = save("a.txt", "".join(lines)), save("b.txt", "".join(reversed(lines)))
    with pytest.raises(AmbiguousFormatError) as refusal:
        entries(files[0])
    rows = sides(*files, "--format", str(refusal.value).split("--format ")[1].split()[0])
    assert rows.references == rows.predictions == ["go on", "he said: stop"]


@pytest.mark.parametrize("separator", [": ", " "])
def test_names_of_audio_files_may_hold_spaces(separator, save):
    expected = [("My take.wav", "go on"), ("Take 2.wav", "")]
    assert entries(save("a.txt", "\n".join(map(separator.join, expected)))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('no way: go on\n\nyes,"a, b"\nno\n', [("no way", "go on"), ("yes", "a, b"), ("no", "")]),
        ("u1\n", [("u1", "")]),
        ("yes\nno\n", None),
        ("yes please\n", None),
        ("yes a\nyes b\n", None),
        ("yes a\nnot b\n", None),
        ("yes|a|a\nno|b|b\n", None),
        ("", None),
    ],
)
def test_the_other_sides_ids_are_ids(text, expected, save):
    rows = read_by_known_ids(Source(str(save("a.txt", text)), "references"), ["yes", "no", "no way", "u1"])
    assert (rows and [(row.id, row.reference.text) for row in rows]) == expected
