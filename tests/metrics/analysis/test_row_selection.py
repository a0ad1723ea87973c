"""Rows and errors picked out of a result."""

import pytest

import asrscore
from asrscore.metrics.analysis.confusions import Confusion, confusions
from asrscore.metrics.analysis.row_selection import without_short_rows, worst_rows
from asrscore.metrics.results.scores import Scores, rows_of

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def scored(*pairs, **options):
    return asrscore.score(references=[r for r, _ in pairs], predictions=[p for _, p in pairs], **options)


def table(*pairs, **options):
    return rows_of(scored(*pairs, **options))


def test_short_rows_are_left_out_with_a_note():
    scores = Scores(without_short_rows(table(("a", "x"), ("a b c", "a b c")), 3))
    assert (scores.wer, scores.notes) == (0, ("Left out 1 of 2 utterances with fewer than 3 words.",))


def test_confusions_and_worst_rows():
    scores = table(("a b", "a b"), ("in it in", "and it and"), ("in the box", "and box"), ("go", "go on"))
    found = confusions(scores, limit=1)
    assert found["substitutions"][0].prediction == "and"
    assert found["insertions"] == [Confusion("", "on", 1, (3,))]
    for level in ("words", "characters"):
        totals = {kind: sum(c.count for c in listed) for kind, listed in confusions(scores, level).items()}
        assert totals.items() <= getattr(scores, level).to_dict().items()
    assert worst_rows(scores) == [1, 2, 3]
