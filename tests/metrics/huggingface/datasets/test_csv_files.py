"""A data set's CSV and TSV files are read as other tables are."""

import gzip

import pytest

from asrscore import InputError, score_dataset, score_files

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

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
    (tmp_path / "test.csv").write_text("March\nid,said,heard\n1,a,#N/A\nTotal of all,,\n")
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


@pytest.mark.parametrize(
    ("cells", "durations"),
    [(["1,5", "1,234"], [1.5, 1.234]), (["2", "1,234"], [2, "1,234"]), (["n/a", "0:03"], [None, 3])],
)
def test_durations_are_read_as_in_any_file(tmp_path, cells, durations):
    (tmp_path / "test.csv").write_text("text;pred;duration\n" + "".join(f"a;a;{cell}\n" for cell in cells))
    assert score_files(tmp_path / "test.csv").metadata["duration"] == durations
    assert score_dataset(tmp_path, split="test").metadata["duration"] == durations


@pytest.mark.parametrize(("name", "pack"), [("test.csv", bytes), ("test.csv.gz", gzip.compress)])
def test_a_file_has_the_size_limit_of_any_other(tmp_path, cli, name, pack):
    (tmp_path / name).write_bytes(pack(b"text,pred\n" + (b"a " * 500 + b",a\n") * 1100))
    with pytest.raises(InputError, match=f"{name}: it holds more than the limit of 1 MB"):
        score_dataset(tmp_path, max_file_size=1)
    assert len(score_dataset(tmp_path, split="test", max_file_size=2)) == 1100
    for predictions in ((), ("--predictions", tmp_path / "absent.txt")):
        assert "limit of 1 MB" in cli("score", "--dataset", tmp_path, "--max-file-size", 1, *predictions).err


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("test.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-9], "the gzip file is damaged or cut short"),
        ("test.csv", "text,pred\nété,a\n".encode("cp1252"), "it is not utf-8 text. Save it as UTF-8"),
        ("test.csv", CSV.encode("utf-16-le"), "it is not utf-8 text. Save it as UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        score_dataset(tmp_path)
