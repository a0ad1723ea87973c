"""The chunks of a long recording are joined into one row."""

import json

import pytest

from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def manifest(*chunks):
    names = ("parent_id", "chunk_index", "text", "pred_text")
    rows = (dict(zip(names, chunk, strict=True), duration=2, time=0.5) for chunk in chunks)
    return "".join(json.dumps({"audio_filepath": f"{n}.wav", **row}) + "\n" for n, row in enumerate(rows))


@pytest.mark.parametrize("references", [("a b", "a b"), ("a", "b"), ("a b", "")])
def test_chunks_are_joined_in_order(save, pairs, sides, references):
    path = save("a.jsonl", manifest(("c", 1, references[1], "y"), (None, None, "z", "z"), ("c", 0, references[0], "x")))
    for rows in (pairs(path), sides(path, path)):
        assert (rows.ids, rows.references, rows.predictions) == (["c", "1.wav"], ["a b", "z"], ["x y", "z"])
        assert (rows.metadata["duration"], rows.metadata["time"]) == ([4, 2], [1, 0.5])
        assert "chunks were joined" in rows.notes[0]


def test_chunks_that_are_missing_or_repeated(save, pairs):
    assert "missing" in pairs(save("a.jsonl", manifest(("c", 0, "a", "a"), ("c", 2, "a", "b")))).notes[0]
    with pytest.raises(InputError, match="comes twice"):
        pairs(save("a.jsonl", manifest(("c", 0, "a", "a"), ("c", 0, "a", "b"))))


def test_stored_rows_of_chunks_are_not_joined(save, pairs):
    stored = "id,reference,prediction,normalized_prediction,parent_id,chunk_index\n1,a b,a,a,c,0\n2,a b,b,b,c,1\n"
    assert len(pairs(save("a.csv", stored))) == 2


def test_a_sum_of_seconds_is_unknown_if_one_of_them_is(save, pairs):
    text = manifest(("c", 0, "a", "a"), ("c", 1, "b", "b")).replace("0.5", "NaN", 1)
    assert pairs(save("a.jsonl", text)).metadata["time"] == [None]
