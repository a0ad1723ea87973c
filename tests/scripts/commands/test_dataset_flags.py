import json

import pytest

from hub_layout import write_repository


@pytest.fixture
def repository(tmp_path):
    def row(name, text, pred, accent):
        return {"id": name, "audio": {"bytes": b"", "path": ""}, "sentence": text, "pred": pred, "accent": accent}

    test = [row("a", "One two.", "one two", "north"), row("b", "Three four.", "three", "south")]
    dev = [row("c", "Five.", "six", "north"), row("d", "Six.", "six", "north")]
    return write_repository(tmp_path / "speech", {"en": {"test": test, "dev": dev}})


def result(cli, *arguments):
    done = cli("score", "--normalizer", "basic", "--json", "--no-interval", *arguments)
    assert done.status == 0, done.err
    return json.loads(done.out)


def test_one_split_with_a_breakdown(cli, repository):
    found = result(cli, "--dataset", repository, "--split", "test", "--by", "accent", "--by", "length")
    assert (found["wer"], list(found["by"])) == (1 / 4, ["accent", "length"])


def test_all_splits_by_default(cli, repository):
    found = result(cli, "--dataset", repository, "--config", "en")
    assert {name: each["wer"] for name, each in found.items()} == {"test": 1 / 4, "dev": 1 / 2}


def test_one_file_of_predictions_is_joined_to_several_splits(cli, repository, tmp_path):
    saved = tmp_path / "saved.tsv"
    saved.write_text("id\tprediction\nd\tsix\nc\tfive\nb\t\na\tone two\n")
    found = result(cli, "--dataset", repository, "--split", "dev,test", "--predictions", saved)
    assert {name: each["wer"] for name, each in found.items()} == {"dev": 0, "test": 1 / 2}


def test_ids_that_splits_share_are_refused(cli, tmp_path):
    rows = [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]
    repository = write_repository(tmp_path / "speech", {"en": {"test": rows, "dev": rows}})
    (tmp_path / "saved.tsv").write_text("id\tprediction\n1\ta\n2\tb\n")
    done = cli("score", "--dataset", repository, "--predictions", tmp_path / "saved.tsv")
    assert done.status == 2
    assert "more than one row" in done.err


def test_a_wrong_split_is_bad_input(cli, repository):
    done = cli("score", "--dataset", repository, "--split", "tst")
    assert (done.status, done.out) == (2, "")
    assert "Did you mean 'test'" in done.err
