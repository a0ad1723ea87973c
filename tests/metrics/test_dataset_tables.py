"""A data set's CSV and TSV files are read as other tables are, and a Series by its index."""

import gzip

import datasets
import pandas
import pytest

from asrscore import InputError, score_dataset

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.normalizers.errors.AsrscoreWarning")

TSV = 'path\tsentence\tpred\n1.mp3\t"a b\tx\n2.mp3\tc"\ty\n'
CSV = 'path;sentence;pred\r\n1.mp3;"""a b";x\r\n2.mp3;"c""";y\r\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("test.tsv", TSV.encode()),
        ("test.tsv", TSV.encode("utf-16")),
        ("test.tsv.gz", gzip.compress(TSV.encode(), mtime=0)),
        ("test.csv", CSV.encode("utf-8-sig")),
    ],
)
def test_cells_are_split_as_in_any_file(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert score_dataset(tmp_path, split="test").texts.references == ['"a b', 'c"']


def test_only_the_chosen_split_is_read_and_its_notes_are_kept(tmp_path):
    (tmp_path / "test.csv").write_text("March\nid,said,heard\n1,a,#N/A\nTotal,,\n")
    (tmp_path / "train.csv").write_text("id,text,pred\n1,a\n")
    notes = " ".join(score_dataset(tmp_path, split="test", reference="said", prediction="heard").notes)
    assert all(text in notes for text in ("March", "Total", "#N/A"))
    with pytest.raises(InputError, match="line 2: the row has 2 cells"):
        score_dataset(tmp_path, split="train")


def test_a_function_gets_an_audio_folders_cells_undamaged(tmp_path):
    (tmp_path / "test").mkdir()
    for name in "ab":
        (tmp_path / f"test/{name}.wav").write_bytes(b"noise")
    (tmp_path / "test/metadata.csv").write_text("file_name;text\na.wav;NA\nb.wav;007\n")

    def echo(batch):
        assert "audio" in batch
        return batch["text"]

    assert score_dataset(tmp_path, split="test", prediction=echo).texts.references == ["NA", "007"]


def test_ids_are_not_scored_as_references():
    split = datasets.Dataset.from_dict({"Ref": ["A-1", "A-2"], "Transcript": ["a", "b"], "pred": ["a", "b"]})
    with pytest.raises(InputError, match="--reference-column 'Transcript'"):
        score_dataset(split)
    assert score_dataset(split, reference="Transcript").wer == 0


def scored(ids, texts, index=None):
    split = datasets.Dataset.from_dict({"id": ids, "text": ["a", "b"]})
    return score_dataset(split, prediction=pandas.Series(list(texts), index=index))


def test_a_series_is_joined_by_an_index_of_ids_and_else_taken_in_order():
    for scores in (scored([7, 9], "ba", [9, 7]), scored([0, 1], "ba", [1, 0]), scored([1, 2], "ab")):
        assert (scores.wer, list(scores.notes)) == (0, [])
    for scores in (scored([1, 0], "ab"), scored([7, 9], "ab", [3, 5])):
        assert scores.wer == 0
        assert "taken in order" in scores.notes[0]


@pytest.mark.parametrize("index", [[1, 0], [7, 8], [7, 7]])
def test_an_unclear_index_is_refused(index):
    with pytest.raises(InputError, match="tolist"):
        scored([7, 9], "ab", index)
