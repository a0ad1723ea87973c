"""Several systems get the same rows."""

import pytest

from asrscore import InputError
from asrscore.metrics.readers.reading import read_systems

KALDI = "u1 one\nu2 two\nu3 three\n"


def test_systems_get_the_same_rows_and_distinct_names(save, flags):
    paths = [str(save("old/hyp.txt", "u3 c\nu1 a\n")), str(save("new/hyp.txt", "u2 y\nu3 z\n"))]
    systems = read_systems(paths, str(save("text", KALDI)), flags("--missing", "skip"))
    assert {name: rows.corpus.predictions for name, rows in systems.items()} == {"old": ["c"], "new": ["z"]}
    assert list(read_systems(paths[:1] * 2, paths[0], flags())) == ["hyp (1)", "hyp (2)"]


def test_files_of_pairs_must_agree_on_the_references(save, flags):
    texts = {"a": "u1,one,a\nu2,two,b", "b": "u2,two,y\nu1,one,x", "c": "u2,too,y\nu1,one,x", "d": "u2,two,z"}
    a, b, c, d = (str(save(f"{name}.csv", f"id,ref,hyp\n{text}")) for name, text in texts.items())
    assert read_systems([a, b], None, flags())["b"].corpus.predictions == ["x", "y"]
    assert read_systems([d, a], None, flags("--missing", "empty"))["d"].corpus.predictions == ["z", ""]
    with pytest.raises(InputError, match=r"different references in 1 rows \('u2'\)"):
        read_systems([a, c], None, flags())
    with pytest.raises(InputError, match="--missing"):
        read_systems([a, d], None, flags())
