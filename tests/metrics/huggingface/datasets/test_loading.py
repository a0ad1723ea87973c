"""Hub ids, through datasets itself: on local repositories, and against a local server that plays the Hub."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import datasets
import pytest

from asrscore import InputError, score_dataset
from asrscore.metrics.huggingface.datasets.loading import Repository
from hub_layout import write_repository


def row(name, text, pred):
    return {"id": name, "audio": {"bytes": b"noise", "path": f"{name}.wav"}, "text": text, "pred": pred}


@pytest.fixture
def repository(tmp_path):
    right, wrong = [row("a", "x y", "x y"), row("b", "z", "z")], [row("c", "x y", "x"), row("d", "z w", "z w")]
    return write_repository(tmp_path, {"clean": {"test": right, "train": wrong}, "other": {"test": wrong}})


def test_config_and_split_choose_the_rows(repository):
    assert score_dataset(repository, config="other", split="test").wer == 1 / 4
    results = score_dataset(str(repository), config="clean")
    assert {name: (scores.ids, scores.wer) for name, scores in results.items()} == {
        "test": (["a", "b"], 0),
        "train": (["c", "d"], 1 / 4),
    }


def test_no_other_split_is_built(repository):
    (repository / "clean/train-00001-of-00002.parquet").write_bytes(b"damaged")
    assert score_dataset(repository, config="clean", split="test").wer == 0
    with pytest.raises(InputError, match="Cannot load the data set"):
        score_dataset(repository, config="clean", split="train")


def test_audio_is_not_even_read_from_parquet(repository):
    assert Repository(str(repository), "clean").load()["test"].column_names == ["id", "text", "pred"]


def test_csv_cells_stay_as_they_are_written(tmp_path):
    (tmp_path / "test.csv").write_text(
        "id,text,pred,duration\n007,Null,null,1.5\n008,NA,,2\n009,007,7,\n010,nan,nan,1\n"
    )
    scores = score_dataset(tmp_path, split="test", normalizer="none")
    assert scores.ids == ["007", "008", "009", "010"]
    assert scores.texts.references == ["Null", "NA", "007", "nan"]
    assert scores.texts.predictions == ["null", "", "7", "nan"]
    assert scores.metadata["duration"] == [1.5, 2, None, 1]


def test_cells_that_the_csv_loader_has_already_damaged_are_refused(tmp_path):
    (tmp_path / "test.csv").write_text("text,pred\neins,eins\nNull,null\n")
    with pytest.raises(InputError, match=r"row 1: expected text, got None.*CSV"):
        score_dataset(datasets.load_dataset(str(tmp_path), split="test", cache_dir=str(tmp_path / "cache")))


def test_an_audio_folder_needs_no_decoder(tmp_path):
    (tmp_path / "test").mkdir()
    for name in "abc":
        (tmp_path / f"test/{name}.wav").write_bytes(b"noise")
    (tmp_path / "test/metadata.csv").write_text("file_name,text,pred\na.wav,null,null\nb.wav,x,y\nc.wav,007,007\n")
    scores = score_dataset(tmp_path, split="test")
    assert (scores.ids, scores.texts.references, scores.wer) == (
        ["a.wav", "b.wav", "c.wav"],
        ["null", "x", "007"],
        1 / 3,
    )


def test_a_folder_that_save_to_disk_wrote(tmp_path):
    split = datasets.Dataset.from_dict({"text": ["a b"], "pred": ["a"]})
    split.save_to_disk(tmp_path / "one")
    datasets.DatasetDict(dev=split).save_to_disk(tmp_path / "several")
    assert score_dataset(tmp_path / "one").wer == score_dataset(tmp_path / "several")["dev"].wer == 1 / 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"several configs\. Choose with config= \(--config\) from: clean, other"),
        ({"config": "dirty"}, "no config 'dirty'.*clean, other"),
        ({"config": "clean", "split": "dev"}, "Unknown split 'dev'.*test, train"),
        ({"config": "clean", "revision": "v1"}, "local folder"),
    ],
)
def test_wrong_choices_say_what_there_is(repository, options, message):
    with pytest.raises(InputError, match=message):
        score_dataset(repository, **options)


def test_an_unreachable_hub_says_what_to_do(monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"The Hub cannot be reached.*local copy"):
        score_dataset("asrscore-tests/speech", split="test")


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (401, "GatedRepo", "It is gated: accept its terms.*hf auth login"),
        (403, "", "The Hub cannot be reached"),
        (404, "RepoNotFound", "Check the name"),
        (404, "RevisionNotFound", "Revision 'v2' doesn't exist"),
    ],
)
def test_the_hubs_refusals_say_what_to_do(status, code, message, monkeypatch):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.end_headers()

        do_GET = do_HEAD  # What older releases of datasets ask with.

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(datasets.config, "HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
        try:
            with pytest.raises(InputError, match=message):
                score_dataset("asrscore-tests/speech", split="test", revision="v2")
        finally:
            server.shutdown()
    assert asked[0] in (
        "/datasets/asrscore-tests/speech/resolve/v2/README.md",
        "/api/datasets/asrscore-tests/speech/revision/v2",
    )


@pytest.mark.parametrize("name", ["csv", "audiofolder"])
def test_a_folder_may_have_the_name_of_a_loader_of_datasets(name, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    (tmp_path / name / "test.csv").write_text("reference,prediction\nopen the gate now,open the gate\n")
    monkeypatch.chdir(tmp_path)
    assert score_dataset(name, split="test").wer == 0.25
