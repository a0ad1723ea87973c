"""A split's chunks of long recordings are joined, as those of a file are."""

import json

import datasets
import pytest

from asrscore import InputError, score_dataset
from asrscore.metrics.huggingface.datasets.batches import BATCH_ROWS

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def chunks(references=("open gate 5", "open gate 5")):
    columns = {"id": ["b", "a"], "parent_id": ["call"] * 2, "chunk_index": [1, 0], "duration": [2, 3]}
    return datasets.Dataset.from_dict({**columns, "text": list(references), "pred": ["five", "open door"]})


@pytest.mark.parametrize("references", [("open gate 5", "open gate 5"), ("5", "open gate"), ("", "open gate 5")])
@pytest.mark.parametrize("prediction", [None, {"a": "open door", "b": "five"}, lambda batch: batch["pred"]])
def test_chunks_count_as_their_recording(references, prediction):
    scores = score_dataset(chunks(references), prediction=prediction, languages=["en", "en"], batch_size=1)
    assert (scores.wer, scores.ids, scores.metadata["duration"]) == (1 / 3, ["call"], [5])
    assert "chunks were joined" in scores.notes[0]


def test_a_streams_chunks_may_lie_far_apart():
    calls = list(range(BATCH_ROWS))
    columns = {"parent_id": calls * 2, "chunk_index": [0] * BATCH_ROWS + [1] * BATCH_ROWS}
    texts = {"text": ["a b"] * 2 * BATCH_ROWS, "pred": ["a"] * BATCH_ROWS + ["b"] * BATCH_ROWS}
    scores = score_dataset(datasets.Dataset.from_dict(columns | texts).to_iterable_dataset(), keep_texts=False)
    assert (scores.wer, len(scores)) == (0, BATCH_ROWS)


def test_a_named_column_of_ids_keeps_chunks_apart():
    assert score_dataset(chunks(("5", "open gate")), id_column="id").ids == ["b", "a"]


def test_a_recording_has_one_language():
    with pytest.raises(InputError, match="languages"):
        score_dataset(chunks(), languages=["en", "fr"])


def test_a_file_of_chunks_meets_a_split_of_chunks(cli, tmp_path):
    chunks().remove_columns("pred").to_parquet(tmp_path / "calls" / "test.parquet")
    chunks().remove_columns("text").to_json(tmp_path / "predictions.jsonl")
    flags = "--split", "test", "--predictions", tmp_path / "predictions.jsonl", "--normalizer", "en", "--json"
    assert json.loads(cli("score", "--dataset", tmp_path / "calls", *flags).out)["wer"] == 1 / 3
