import json

import datasets
import jiwer
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import InputError
from support import json_lines, shared

REFERENCES = ["open the red gate", 'it\'s "late" / 𠮷', "yes"]
LISTS = [["open the gate", "open the red gate"], ["it is", 'it\'s "late" / 𠮷', "it"], []]
TEXTS = st.lists(st.sampled_from(["a", "b", "cc"]), min_size=1, max_size=5).map(" ".join)


def test_the_shared_lists_give_the_measured_rates(cli):
    path = shared("data/nbest/common-voice.jsonl")
    rows = json_lines(path)
    lists = asrscore.score_nbest(references=[r["reference"] for r in rows], predictions=[r["nbest"] for r in rows])
    assert (f"{lists.first.wer:.2%}", f"{lists.oracle.wer:.2%}") == ("15.44%", "11.32%")
    result = json.loads(cli("score", path, "--json", "--no-categories", "--no-interval").out)
    assert (result["wer"], result["oracle_wer"]) == (lists.first.wer, lists.oracle.wer)


@given(st.lists(st.tuples(TEXTS, st.lists(TEXTS, min_size=1, max_size=4)), min_size=1, max_size=4))
def test_errors_are_jiwers_and_the_oracle_takes_the_earliest_of_the_fewest(rows):
    def errors(reference, text):
        counts = jiwer.process_words(reference, text)
        return counts.substitutions + counts.deletions + counts.insertions

    references, lists = zip(*rows, strict=True)
    result = asrscore.score_nbest(references=references, predictions=lists)
    assert result.errors == [[errors(reference, text) for text in texts] for reference, texts in rows]
    best = [texts[own.index(min(own))] for texts, own in zip(lists, result.errors, strict=True)]
    assert result.oracle.texts.predictions == best
    assert result.first.texts.predictions == [texts[0] for texts in lists]


def test_each_row_keeps_its_id_and_language_and_chinese_goes_by_characters():
    result = asrscore.score_nbest(
        references=["21 ans", "今天天气很好"],
        predictions=np.array([["vingt ans", "vingt et un ans"], ["明日下雨", "今天天气真好"]]),
        ids=["a", "b"],
        metadata={"speaker": ["x", "y"]},
        languages=["fr", "zh"],
    )
    assert result.oracle.texts.predictions == ["vingt et un ans", "今天天气真好"]
    assert (result.oracle.ids, result.oracle.metadata) == (["a", "b"], {"speaker": ["x", "y"]})
    assert result.oracle.signature == result.first.signature


@pytest.mark.parametrize(
    ("second", "message"),
    [("b", "expected a list of texts"), (["b", None], "expected text, got None"), (["b", "b" * 11], "over the limit")],
)
def test_a_bad_list_is_named_by_its_row(second, message):
    with pytest.raises(InputError, match=f"predictions, row 1: .*{message}"):
        asrscore.score_nbest(references=["a", "b"], predictions=[["a", "a", "a"], second], max_length=10)


def test_score_points_to_score_nbest():
    with pytest.raises(InputError, match="score_nbest"):
        asrscore.score(references=["a"], predictions=[["a", "b"]])


def as_csv(lists):
    return lambda frame, path: frame.assign(prediction=lists).to_csv(path, index=False)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("lists.jsonl", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
        ("lists.parquet", lambda frame, path: frame.to_parquet(path)),
        ("python.csv", as_csv(LISTS)),
        ("json.csv", as_csv(list(map(json.dumps, LISTS)))),
        ("tuples.csv", as_csv([tuple(texts) or ("",) for texts in LISTS])),
        ("scalars.csv", as_csv([list(np.array(texts)) for texts in LISTS])),
        ("numpy.csv", as_csv([str(np.array(texts)) for texts in LISTS])),
    ],
)
def test_the_command_adds_the_oracle_however_the_lists_were_saved(cli, tmp_path, name, save):
    save(pd.DataFrame({"reference": REFERENCES, "prediction": LISTS}), tmp_path / name)
    result = json.loads(cli("score", tmp_path / name, "--json").out)
    assert (result["wer"], result["oracle_wer"], result["oracle_cer"]) == (6 / 9, 1 / 9, 3 / 35)
    assert "WER 11.11% and CER 8.57%" in cli("score", tmp_path / name).out


def test_lists_follow_their_ids_and_the_rows_that_are_kept(cli, tmp_path):
    (tmp_path / "references.json").write_text(json.dumps(dict(zip("abc", REFERENCES, strict=True))))
    (tmp_path / "lists.json").write_text(json.dumps({"c": ["no", "yes"], "b": ["it"], "a": LISTS[0]}))
    files = ["--references", tmp_path / "references.json", "--predictions", tmp_path / "lists.json", "--json"]
    assert json.loads(cli("score", *files).out)["oracle_wer"] == 4 / 9
    assert json.loads(cli("score", *files, "--min-words", 2).out)["oracle_wer"] == 4 / 8


def test_a_data_set_may_hold_lists(cli, tmp_path):
    datasets.Dataset.from_dict({"text": REFERENCES, "nbest": LISTS}).to_parquet(tmp_path / "test.parquet")
    result = json.loads(cli("score", "--dataset", tmp_path, "--json").out)
    assert (result["wer"], result["oracle_wer"]) == (6 / 9, 1 / 9)


@pytest.mark.parametrize(
    ("reference", "parts"),
    [
        ("open the red gate", ["open", "the", "gate"]),
        ("Hello there. How are you?", ["Hello there.", "Who are you?"]),
        ("今天天气很好", ["今天", "天气", "很好"]),
    ],
)
def test_the_parts_of_one_transcript_are_no_nbest_list(cli, tmp_path, reference, parts):
    (tmp_path / "parts.jsonl").write_text(json.dumps({"id": "a", "reference": reference, "prediction": parts}))
    result = cli("score", tmp_path / "parts.jsonl")
    assert (result.status, "Join them into one text" in result.err) == (2, True)


def test_a_written_list_is_never_scored_as_its_letters(cli, tmp_path):
    pd.DataFrame({"reference": ["it rains"], "prediction": [["it rains", None]]}).to_csv(tmp_path / "a.csv")
    result = cli("score", tmp_path / "a.csv")
    assert (result.status, "line 2: the list ['it rains', None] holds more than texts" in result.err) == (2, True)
    with pytest.raises(InputError, match="score_nbest"):
        asrscore.score_batch({"text": "it rains", "pred": '["it rains", "it reigns"]'})


@pytest.mark.parametrize("speech", ['("Hello")', "[it's John's]", "[...]", "[noise] 'yes' [noise]", "(None)"])
def test_brackets_and_quotes_in_speech_are_no_list(tmp_path, speech):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "reference": "yes", "prediction": speech}))
    assert asrscore.score_files(tmp_path / "a.jsonl", normalizer="none").texts.predictions == [speech]


def test_lists_are_not_joined_into_a_recording(cli, tmp_path):
    rows = [{"parent_id": "a", "chunk_index": n, "reference": "x y", "prediction": ["x", "z"]} for n in range(2)]
    (tmp_path / "chunks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = cli("score", tmp_path / "chunks.jsonl")
    assert (result.status, "cannot be joined" in result.err) == (2, True)
