"""Long rows, which are cut into pieces to be aligned."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import Counts
from asrscore.metrics.alignment import aligners, pieces
from support import shared_pairs

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def score(rows, **options):
    return asrscore.score(references=[r for r, _ in rows], predictions=[p for _, p in rows], **options)


@given(st.text("abc", max_size=120), st.text("abc", max_size=120))
def test_cutting_long_texts_keeps_the_error_total(reference, prediction):
    exact = Counts(*aligners.MINIMAL.tally(reference, prediction))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aligners, "_MAX_PIECE", 7)
        patch.setattr(aligners, "_USUAL_CELLS", 9)
        patch.setattr(aligners, "_LARGEST_CELLS", 49)
        patch.setattr(pieces, "CHARACTER_ANCHOR", 2)
        cut = Counts(*aligners.MINIMAL.tally(reference, prediction))
        assert [edit.kind for edit in aligners.MINIMAL.align(reference, prediction)].count("hit") == cut.hits
    assert (cut.errors, cut.reference_length, cut.prediction_length) == (exact.errors, len(reference), len(prediction))


def test_long_calls_get_the_exact_counts(monkeypatch):
    calls = {name: texts[:2] for name, texts in shared_pairs("earnings21/pairs-google.jsonl").items()}
    in_pieces = asrscore.score(**calls, normalizer="basic").words
    monkeypatch.setattr(aligners, "_MAX_PIECE", 10**6)
    assert in_pieces == asrscore.score(**calls, normalizer="basic").words


def test_a_row_that_is_too_long_to_align_whole_has_a_note():
    assert score([("a" * 140_000, "b" * 140_000)], normalizer="none").notes == ()
    (note,) = score([("a", "b"), ("a" * 150_000, "b" * 150_000)], normalizer="none").notes
    assert note.endswith("more errors in parts: 'row 1'.")
