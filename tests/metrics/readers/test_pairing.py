"""The references of one file get their predictions from another."""

import io
import json
import sys

import pytest

import asrscore
from asrscore.errors import AsrscoreWarning, InputError
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.reading import join_predictions
from support import json_lines, shared

KALDI = "u1 one\nu2 two\nu3 three\n"


def counts(rows, **options):
    scores = asrscore.score(references=rows.references, predictions=rows.predictions, **options)
    return tuple(scores.words.to_dict().values())


def test_ids_join_in_any_order_and_any_format(save, sides):
    rows = sides(save("text", KALDI), save("b.json", {"u3": "c", "u1": "a", "u2": ""}))
    assert (rows.ids, rows.predictions, rows.notes) == (["u1", "u2", "u3"], ["a", "", "c"], ())


def test_ids_on_one_side_need_a_choice_which_the_result_states(save, sides):
    files = save("text", KALDI), save("b.tsv", "u3\tc\nu9\tz\n")
    with pytest.raises(InputError, match=r"2 of 3 references .*'u1', 'u2'.*1 of 2 predictions .*'u9'.*--missing"):
        sides(*files)
    empty, skip = (sides(*files, "--missing", choice) for choice in ("empty", "skip"))
    assert (empty.references, empty.predictions) == (["one", "two", "three"], ["", "", "c"])
    assert (skip.references, skip.predictions) == (["three"], ["c"])
    assert "deletions" in empty.notes[0]
    assert all("left out" in note for note in (empty.notes[1], *skip.notes))


def test_sides_that_share_no_id_are_refused_whatever_missing_says(save, sides):
    with pytest.raises(InputError, match="share no id"):
        sides(save("text", KALDI), save("b.json", {"x1": "a"}), "--missing", "empty")


@pytest.mark.parametrize(
    ("name", "note"), [("U{}", "case"), ("/data/u{}.wav", "file name"), ("C:\\a\\U{}.WAV", "file name")]
)
def test_ids_written_another_way_match_with_a_note(name, note, save, sides):
    rows = sides(save("text", KALDI), save("b.json", {name.format(n): str(n) for n in (3, 2, 1)}))
    assert rows.predictions == ["1", "2", "3"]
    assert note in rows.notes[0]


def test_ids_that_differ_only_in_case_or_folder_are_not_merged(save, sides):
    rows = sides(save("a.json", {"a": "1", "A": "2"}), save("b.json", {"A": "2", "a": "1"}))
    assert rows.references == rows.predictions
    with pytest.raises(InputError, match=r"x/2\.wav"):
        sides(save("a.json", {"x/1.wav": "", "x/2.wav": ""}), save("b.json", {"x/1.wav": "", "y/2.wav": ""}))


def test_without_ids_rows_pair_in_order(save, sides):
    assert "in order" in sides(save("text", KALDI), save("b.txt", "a\n\nc")).notes[0]
    with pytest.raises(InputError, match=r"2 references .* 3 predictions.*empty lines"):
        sides(save("a.txt", "a\nb\n"), save("b.txt", "a\n\nb\n"))
    padded = sides(save("a.txt", "a\nb\n"), save("b.txt", "a\n\n\n \n"))
    assert (padded.predictions, padded.notes) == (
        ["a", ""],
        ("2 empty lines at the end of the predictions were left out.",),
    )
    assert sides(save("a.txt", "a\nb\n"), save("b.txt", "a b"), "--format", "document").references == ["a b"]


def test_standard_input_is_read_once(save, sides, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(KALDI.encode())))
    assert sides(save("text", KALDI), "-").predictions == ["one", "two", "three"]
    with pytest.raises(InputError, match="Only one"):
        sides("-", "-")


@pytest.mark.parametrize("files", [{}, {"references": "a"}, {"references": "a", "pairs": "b"}])
def test_one_file_of_pairs_or_two_sides(files):
    with pytest.raises(InputError, match="either one file of pairs"):
        asrscore.score_files(**files)


def test_speakers_come_from_utt2spk(save, sides):
    text = save("data/text", KALDI)
    save("data/utt2spk", "u2 bob\nu1 ann\nu3 ann\n")
    for references in (text, text.parent):
        assert sides(references, text).metadata["speaker"] == ["ann", "bob", "ann"]
    with pytest.warns(AsrscoreWarning, match="no speaker for 2 of 3"):
        assert sides(text, text, "--utt2spk", save("other", "u2 cid\n")).metadata["speaker"] == [None, "cid", None]


def test_only_sclite_formats_have_alternations(save):
    trn, text = save("a.trn", "{ a / b } (u1)\n"), save("a.txt", "{ a / b }\n")
    assert "alternations:yes" in asrscore.score_files(references=trn, predictions=trn).signature
    assert "alternations" not in asrscore.score_files(references=text, predictions=text).signature


def test_references_in_memory_join_like_a_file(save, flags):
    predictions = save("b.jsonl", json.dumps({"id": "u2", "reference": "old", "prediction": "b", "speaker": "bob"}))
    records = [Row("u1", Transcript("one")), Row("u2", Transcript("two"), metadata={"speaker": "ann"})]
    rows = join_predictions(records, str(predictions), flags("--missing", "skip")).corpus
    assert (rows.references, rows.predictions, rows.metadata) == (["two"], ["b"], {"speaker": ["ann"]})
    assert rows.row(0).prediction.segments[0].speaker == "bob"
    with pytest.raises(InputError, match="duplicate ids, 2 in all"):
        join_predictions(records * 2, str(predictions), flags())


def test_librispeech_predictions_give_the_published_counts(sides):
    folder = shared("data/librispeech-test-clean")
    assert counts(sides(folder / "text", folder / "rnnt-baseline.tsv")) == (50850, 1501, 225, 195)


def test_whisper_predictions_give_the_published_counts(sides):
    pytest.importorskip("transformers")
    folder = shared("data/librispeech-test-clean")
    rows = sides(folder / "text", folder / "whisper-large-v3.json.gz")
    assert counts(rows, normalizer="whisper-english") == (52179, 707, 141, 116)


def test_a_leaderboard_manifest_is_a_file_of_pairs(pairs):
    path = shared("data/manifests/leaderboard-whisper-large-v3-test-clean.jsonl")
    rows = pairs(path)
    assert list(zip(rows.ids, rows.references, rows.predictions, rows.metadata["duration"], strict=True)) == [
        (line["audio_filepath"], line["text"], line["pred_text"], line["duration"]) for line in json_lines(path)
    ]


def test_a_librispeech_folder_joins_its_manifest(sides):
    folder = shared("data/librispeech-audio")
    rows = sides(folder / "LibriSpeech" / "test-other", folder / "manifest-test-other.jsonl")
    assert [text.lower() for text in rows.references] == rows.predictions
    assert len(set(rows.metadata["speaker"])) == 10


def test_earnings_folders_and_ctm(sides):
    folder = shared("data/earnings21")
    rows = sides(folder / "txt" / "reference", folder / "txt" / "google")
    expected = sorted(json_lines(folder / "pairs-google.jsonl"), key=lambda row: row["id"])
    assert (rows.references, rows.predictions) == (
        [r["reference"] for r in expected],
        [r["prediction"] for r in expected],
    )
    ctm = folder / "rev-kaldi-4386541.ctm"
    words = [line.split()[4] for line in ctm.read_text().splitlines()]
    for references in (folder / "txt" / "reference", folder / "txt" / "reference" / "4386541.txt"):
        rows = sides(references, ctm, "--missing", "skip")
        assert (rows.ids, rows.predictions) == (["4386541"], [" ".join(words)])


@pytest.mark.parametrize(("heading", "column"), [("clip", "clip"), ("", "index")])
def test_a_column_that_shows_another_order_is_not_ignored(save, sides, heading, column):
    predictions = save("predictions.csv", f"{heading},text\nu2,b\nu1,a\n")
    for references in (save("references.csv", f"{heading},text\nu1,a\nu2,b\n"), save("text", "u1 a\nu2 b\n")):
        with pytest.raises(InputError, match=f"--id-column '{column}'"):
            sides(references, predictions)
        assert sides(references, predictions, "--id-column", column).predictions == ["a", "b"]
        assert sides(references, predictions, "--id-column", "none").predictions == ["b", "a"]


def test_first_words_that_change_places_may_be_ids(save, sides):
    references = save("references.txt", "ann go on\nbob stop it\ncy wait here\n")
    with pytest.raises(InputError, match="--format kaldi"):
        sides(references, save("predictions.txt", "bob stop it\nann go on\ndee wait here\n"))
    assert sides(references, save("predictions.txt", "\nbob stop it\ncy wait here\n")).ids is None


def test_a_join_by_row_numbers_that_the_file_names_contradict_is_refused(save, sides):
    references = save("r.csv", "id,path,sentence\n0,clips/a.wav,one\n1,clips/b.wav,two\n")
    predictions = save("p.csv", "id,path,prediction\n0,b.wav,two\n1,a.wav,one\n")
    with pytest.raises(InputError, match="Say --id-column 'path'"):
        sides(references, predictions)
    assert sides(references, predictions, "--id-column", "path").predictions == ["one", "two"]
    assert sides(references, predictions, "--id-column", "id").predictions == ["two", "one"]
    assert sides(references, save("q.csv", "id,path,prediction\n1,b.flac,two\n0,a.flac,one\n")).predictions == [
        "one",
        "two",
    ]


def test_each_side_has_its_own_encoding(save, sides):
    references, predictions = save("r.txt", "très élevée".encode("cp1252")), save("p.txt", "très élevée")
    with pytest.raises(InputError, match="--reference-encoding"):
        sides(references, predictions)
    right = sides(references, predictions, "--reference-encoding", "windows-1252")
    assert (right.references, right.notes) == (right.predictions, ())
    assert sides(predictions, references, "--prediction-encoding", "cp1252").predictions == right.predictions
    assert "--reference-encoding" in sides(references, predictions, "--encoding", "windows-1252").notes[0]


@pytest.mark.parametrize(
    ("reference", "prediction"),
    [
        (("a.csv", "id,text\ntalk,go on home\n"), ("b.json", {"r1": "go on", "r2": "home"})),
        (("a.csv", "id,text\ntalk,go on home\n"), ("b.txt", "go on\nhome\n")),
        (("a.csv", "text,start,end\ngo,0,1\non,1,2\nhome,2,3\n"), ("b.txt", "go on home\n")),
        (("a.csv", "text\n[SPEAKER_00] go on\n[SPEAKER_01] home\n"), ("b.txt", "go on home\n")),
        (("a.txt", "go on home\n"), ("b.tsv", "r1\tgo on\nr2\thome\n")),
    ],
)
def test_a_table_as_a_document_is_its_rows(save, sides, reference, prediction):
    files = save(*reference), save(*prediction)
    with pytest.raises(InputError, match="one whole transcript") as error:
        sides(*files)
    rows = sides(*files, *str(error.value).rpartition(" say ")[2].rstrip(".").split())
    assert [text.split() for text in (*rows.references, *rows.predictions)] == [["go", "on", "home"]] * 2


def test_lines_with_ids_are_not_offered_as_a_document(save, sides):
    with pytest.raises(InputError, match=r"paired in order\.$"):
        sides(save("text", KALDI), save("b.txt", "one two three\n"))


def test_rows_of_words_are_gathered_by_their_id(save, sides):
    words = save("a.csv", "id,text,start,end\nu1,go,0,1\nu1,on,1,2\nu2,home,0,1\n")
    predictions = save("b.json", {"u1": "go on", "u2": "home"})
    with pytest.raises(InputError, match="give its own name as --id-column"):
        sides(words, predictions)
    assert sides(words, predictions, "--id-column", "id").references == ["go on", "home"]


def test_segments_without_words_are_a_diarization(save):
    turns = [{"start": 0, "end": 3, "speaker": "A"}, {"start": 3, "end": 4, "speaker": "B"}]
    reference = save("a.json", {"file": "talk.wav", "segments": turns})
    prediction = save("b.json", {"segments": [{"start": 0, "end": 4, "speaker": "X"}]})
    assert asrscore.score_files(references=reference, predictions=prediction).measure("der")["der"] == 1 / 4


def test_ignored_stretches_are_no_metadata(save, sides):
    stm = save("a.stm", "f A ann 0 1 go\nf A gap 1 2 ignore_time_segment_in_scoring\n")
    rows = sides(stm, save("b.ctm", "f A 0.2 0.5 go\n"))
    assert set(rows.metadata) == {"speaker", "recording", "channel", "start", "end", "duration"}
    assert rows.ignored == [((1, 2),)]
