"""SegLST's segments and Lhotse's cuts."""

import json

import pytest
from vendor_samples import CUTS, MONO_CUT, SEGLST, as_lines, supervision

from asrscore.errors import InputError
from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import Source
from support import shared


@pytest.fixture
def read(save):
    """The rows of a file of predictions."""
    return lambda content: read_json(Source(str(save("talk.json", content)), "predictions"))


@pytest.mark.parametrize("saved", [list, as_lines])
def test_seglst_has_a_row_for_each_recording(saved, read):
    rows = read(saved(SEGLST))
    assert [(row.id, row.prediction.text) for row in rows] == [("m1", "hello hi"), ("m2", "bye")]
    assert all(row.is_recording for row in rows)
    assert [(one.speaker, one.start) for one in rows[0].prediction.segments] == [("ann", 9), ("bob", 10.5)]


def test_real_seglst_keeps_every_word():
    for path in shared("data/primock57").glob("*.seglst.json"):
        entries, rows = json.loads(path.read_text("utf-8")), read_json(Source(str(path), "references"))
        assert {row.id for row in rows} == {entry["session_id"] for entry in entries}
        assert sum(len(row.reference.text.split()) for row in rows) == sum(len(e["words"].split()) for e in entries)


def test_a_cut_is_a_row(read):
    rows = read(as_lines(CUTS))
    assert [(row.id, row.prediction.text, row.metadata) for row in rows] == [
        ("u1", "shut it", {"duration": 2, "speaker": "ann"}),
        ("u2", "oh no shut it", {"duration": 5, "speaker": None}),
        ("u3", "", {"duration": 1}),
    ]
    assert [(one.speaker, one.start) for one in rows[1].prediction.segments] == [("cy", 0), ("bob", 1), ("ann", 3.5)]


@pytest.mark.parametrize(
    ("supervisions", "cause"), [([supervision(None, 0, "ann")], "has no text"), ([], "no supervisions")]
)
def test_a_cut_without_its_text_is_refused(supervisions, cause, read):
    with pytest.raises(InputError, match=cause):
        read(MONO_CUT | {"supervisions": supervisions})
