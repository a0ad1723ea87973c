"""Rows that wait for `compute`: on disk, after a refused call, and in other processes."""

import copy
import json
import pickle
import subprocess
import sys

import pytest

import asrscore
from asrscore import InputError
from asrscore.metrics.huggingface.modules import pending_rows

REFERENCES = ["this is the reference", "there is another one"]
PREDICTIONS = ["this is the prediction", "there is an other sample"]
PAIRS = {"references": REFERENCES, "predictions": PREDICTIONS}


def test_added_rows_count_once_and_spill_to_disk_whole(monkeypatch):
    monkeypatch.setattr(pending_rows, "BATCH_ROWS", 3)
    module = asrscore.load("wer", details=True)
    for _ in range(5):
        module.add(reference=REFERENCES[0], prediction=PREDICTIONS[0])
        module.add_batch(references=REFERENCES[1:], predictions=PREDICTIONS[1:])
    assert len(module) == 10
    for twin in (pickle.loads(pickle.dumps(module)), copy.deepcopy(module), module):
        result = twin.compute(**PAIRS)
        assert result == {
            "wer": 0.5,
            "hits": 30,
            "substitutions": 18,
            "deletions": 0,
            "insertions": 6,
            "utterances": 12,
        }
        assert len(twin) == 0


def test_a_refused_call_leaves_the_module_as_it_was():
    module = asrscore.load("wer")
    module.add_batch(**PAIRS)
    for refused in (
        lambda: module.add_batch(references=["a", "b"], predictions=["a", None]),
        lambda: module.add(reference="a"),
        lambda: module.compute(references=["a"], predictions=[]),
        lambda: module.compute(references=["a"], predictions=["b"], normalizer="klingonese"),
        lambda: module.compute(references=["a"], predictions=["b"], normalizer=lambda text: None),
        lambda: module.compute(references=["a"], predictions=["b"], max_length=3),
    ):
        with pytest.raises(InputError):
            refused()
    assert module.compute() == 0.5
    with pytest.raises(InputError, match="no rows"):
        module.compute()


def test_one_process_writes_no_cache(tmp_path):
    module = asrscore.load("wer", cache_dir=str(tmp_path / "cache"), experiment_id="run/1", keep_in_memory=True)
    assert module.compute(**PAIRS) == 0.5
    assert list(tmp_path.iterdir()) == []


WORKER = """
import json, sys
sys.modules["transformers"] = None  # evaluate takes seconds to import it
import evaluate, asrscore
rank, cache = int(sys.argv[1]), sys.argv[2]
module = evaluate.load(asrscore.path("wer"), num_process=2, process_id=rank, cache_dir=cache, experiment_id="x")
results = []
for round in range(1, 6):
    if round != 3 or rank == 0:
        module.add(reference="a b c d", prediction="a b c d" + " x" * round * rank)
    results.append(module.compute())
print(json.dumps(results))
"""


def test_two_processes_over_several_rounds_ignore_a_crashed_run(tmp_path):
    stale = tmp_path / "asrscore-wer/default/x-2/request-stale"
    stale.mkdir(parents=True)
    (stale / "1.jsonl").write_text('{"references": ["old"], "predictions": ["rows"]}\n')
    workers = [
        subprocess.Popen([sys.executable, "-c", WORKER, str(rank), str(tmp_path)], stdout=subprocess.PIPE)
        for rank in (0, 1)
    ]
    results = [json.loads(worker.communicate(timeout=120)[0]) for worker in workers]
    assert results == [[1 / 8, 2 / 8, 0, 4 / 8, 5 / 8], [None] * 5]


def test_a_missing_process_is_an_error_not_a_partial_score(tmp_path):
    module = asrscore.load("wer", num_process=2, process_id=0, cache_dir=str(tmp_path), timeout=0.1)
    with pytest.raises(InputError, match="the other processes"):
        module.compute(**PAIRS)
