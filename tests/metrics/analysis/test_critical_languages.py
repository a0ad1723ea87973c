"""The tables in critical/, one for each language. Their lines are model-written and model-labelled.

A line is `reference | prediction`. The heading above it is the kind of its critical errors, or `none`.
"""

from pathlib import Path

import pytest

import asrscore

TABLES = sorted(Path(__file__).with_name("critical").glob("*.txt"))


def cases(path):
    kind = None
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            reference, prediction = map(str.strip, line.split("|"))
            yield reference, prediction, kind


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)
def test_each_line_has_its_kind(path):
    references, predictions, kinds = zip(*cases(path), strict=True)
    scores = asrscore.score(references=references, predictions=predictions, normalizer=path.stem)
    found = [set() for _ in references]
    for error in scores.errors():
        found[error.row] |= {error.critical} - {None}
    wrong = [
        f"{reference} | {prediction}: {own or 'none'}, not {kind}"
        for reference, prediction, kind, own in zip(references, predictions, kinds, found, strict=True)
        if own != {kind} - {"none"}
    ]
    assert not wrong, "\n".join(wrong)
