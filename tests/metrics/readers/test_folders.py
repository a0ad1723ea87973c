"""A folder is read as a file for each recording."""

import unicodedata

import pytest

from asrscore import AsrscoreWarning, InputError
from support import needs_symlinks


def test_folders_join_by_file_name(save, sides, tmp_path):
    for name, content in {
        "references/été.txt": "one\ntwo\n",
        "references/été.wav": b"RIFF",
        "references/b.v2.txt": "three",
        "references/c.txt": "four",
        "references/.DS_Store": b"\0",
        unicodedata.normalize("NFD", "predictions/été.wav.json"): {"text": "1 2"},
        "predictions/b.v2.srt": "1\n00:00:01,000 --> 00:00:02,000\n3\n",
        "predictions/c.txt": "",
    }.items():
        save(name, content)
    rows = sides(tmp_path / "references", tmp_path / "predictions")
    assert (rows.references, rows.predictions) == (["three", "four", "one two"], ["3", "", "1 2"])
    assert rows.metadata["audio"] == [None, None, str(tmp_path / "references" / "été.wav")]


@pytest.mark.parametrize("slashes", ["/", "//"])
def test_a_slash_after_a_folder_changes_nothing(slashes, save, sides):
    audio = save("plain/a.wav", b"RIFF")
    plain = str(save("plain/a.txt", "one").parent) + slashes
    assert sides(plain, plain).metadata["audio"] == [str(audio)]
    save("mls/segments.txt", "1_2_000011\thttp://example.org/a.mp3\t1.0\t3.0\n")
    mls = str(save("mls/transcripts.txt", "1_2_000011\toui\n").parent) + slashes
    assert sides(mls, mls).references == ["oui"]


def test_a_folder_of_several_formats_needs_a_choice(save, sides):
    references = save("references/a.txt", "hello").parent
    for name, content in {
        "a.txt": "text",
        "a.json": {"text": "json"},
        "a.tsv": "start\tend\ttext\n0\t1\tt\n1\t2\tsv",
    }.items():
        predictions = save(f"predictions/{name}", content).parent
    with pytest.raises(InputError, match=r"duplicate ids.*--format"):
        sides(references, predictions)
    chosen = [
        sides(references, predictions, "--prediction-format", name).predictions[0] for name in ("text", "json", "tsv")
    ]
    assert chosen == ["text", "json", "t sv"]


def test_subfolders_tell_equal_names_apart_and_unread_files_are_named(save, sides, tmp_path):
    for name in ("x/1.txt", "y/1.txt", "notes.pdf"):
        save(name, "hello")
    with pytest.warns(AsrscoreWarning, match=r"notes\.pdf"):
        assert sides(tmp_path, tmp_path).ids == ["x/1", "y/1"]


@needs_symlinks
def test_what_a_folder_leaves_out_is_in_the_notes(save, sides, tmp_path):
    folder = save("refs/a.txt", "one").parent
    save("refs/b.srt", "1\n00:00:01,000 --> 00:00:02,000\ntwo\n")
    for name in ("c.pdf", "a.json", ".e.txt", ".old/f.txt"):
        save(f"refs/{name}", "three")
    (folder / "more").symlink_to(save("elsewhere/d.txt", "four").parent)
    with pytest.warns(AsrscoreWarning):
        notes = " ".join(sides(folder, save("predictions/a.txt", "one").parent, "--reference-format", "text").notes)
    assert "6 in all: 'b.srt', 'c.pdf', 'more', '.e.txt', '.old', ..." in notes


@pytest.mark.parametrize("own", ["text", "1-2.trans.txt"])
def test_files_beside_a_corpus_own_transcripts_are_in_the_notes(own, save, sides):
    folder = save(f"refs/{own}", "1-2-0000 one\n").parent
    save("refs/talk.txt", "two")
    with pytest.warns(AsrscoreWarning):
        assert "1 in all: 'talk.txt'" in sides(folder, save("b.json", {"1-2-0000": "one"})).notes[0]
