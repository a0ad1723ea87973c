import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.metrics.measures.semdist import Piece, fitting_pieces
from support import ROOT, hub_model, shared

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture(scope="module")
def semdist():
    pytest.importorskip("sentence_transformers")
    return asrscore.load("semdist", model=hub_model(MODEL), per_utterance=True)


def test_equals_one_minus_the_librarys_cosine(semdist):
    from sentence_transformers import SentenceTransformer

    references = ["the flight leaves at noon"] * 3 + ["", "il pleut"]
    predictions = ["the flight departs at noon", "the fight leaves at noon", "", "", "il pleut"]
    encoder = SentenceTransformer(MODEL)
    cosines = encoder.similarity_pairwise(encoder.encode(references), encoder.encode(predictions))
    result = semdist.compute(references=references, predictions=predictions)
    assert result["distances"] == pytest.approx((1 - cosines).tolist(), abs=1e-5)
    assert result["distances"][3:] == [0, 0]
    assert result["semdist"] == pytest.approx(sum(result["distances"]) / 5)
    assert MODEL in semdist.signature


def test_agrees_with_people_on_hats(semdist):
    agreement = runpy.run_path(str(ROOT / "benchmarks/hats.py"))["agreement"]
    rows, shares = agreement(shared("data/hats-fr/hats.txt"), model=MODEL)
    assert rows == 371
    assert shares["semdist"] >= 0.74


def test_text_beyond_the_window_counts(semdist):
    start = "we talked about the harvest and the weather " * 30
    endings = ["and then the patient recovered " * 20, "stock prices fell in tokyo " * 20]
    with pytest.warns(asrscore.AsrscoreWarning, match="window of 128 tokens"):
        result = semdist.compute(references=[start + endings[0]], predictions=[start + endings[1]])
    assert 0.1 < result["semdist"] < 0.5


@given(st.text("ab 中", max_size=60), st.text("ab 中", max_size=60), st.integers(1, 20))
def test_pieces_fit_the_window_and_lose_nothing(reference, prediction, window):
    found = list(fitting_pieces([Piece(0, reference, prediction)], lambda texts: list(map(len, texts)), window))
    assert all(size <= window for _, size in found)
    for side, text in ((1, reference), (2, prediction)):
        assert sorted("".join(piece[side] for piece, _ in found).replace(" ", "")) == sorted(text.replace(" ", ""))


def test_bad_input_is_refused(semdist, tmp_path):
    with pytest.raises(asrscore.InputError, match="Row 1: it holds a lone surrogate"):
        semdist.compute(references=["a", "b"], predictions=["a", "\ud800"])
    with pytest.raises(asrscore.InputError, match="Cannot load the sentence encoder"):
        semdist.compute(references=["a"], predictions=["b"], model=tmp_path)
