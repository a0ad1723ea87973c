"""Scores.select takes positions or a mask, and nothing else."""

import numpy as np
import pandas
import pytest

from asrscore import InputError, score

SCORES = score(references=list("abc"), predictions=list("abx"), ids=list("pqr"))
MASK = [True, False, True]


@pytest.mark.parametrize(
    "rows", [MASK, np.array(MASK), list(np.array(MASK)), pandas.Series(MASK), [0, -1], np.array([0, 2]), range(0, 3, 2)]
)
def test_masks_and_positions_pick_the_same_rows(rows):
    assert SCORES.select(rows).ids == ["p", "r"]


@pytest.mark.parametrize(
    "rows", [[True, False], [0, True], [3], [-4], [1.0], ["p"], "p", 1, [False] * 3, pandas.Series(MASK, [2, 0, 1])]
)
def test_anything_else_is_refused(rows):
    with pytest.raises(InputError):
        SCORES.select(rows)
