import random
import warnings

import pytest
from rapidfuzz.distance import Levenshtein

import asrscore
from asrscore import Counts
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.normalizers.engine import long_pairs


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(long_pairs, "WHOLE_CELLS", 4000**2)
    monkeypatch.setattr(long_pairs, "_PART", 1000)
    monkeypatch.setattr(long_pairs, "_NEIGHBOURS", 4)
    monkeypatch.setattr(long_pairs, "_LONGEST_GAP", 500)


def speech(seed, length=12_000):
    return "".join(random.Random(seed).choices("abcdefghijklmnop", k=length))


def misheard(text, seed=0):
    draw = random.Random(seed)
    return "".join(draw.choice(["", "x", letter + "y"]) if draw.random() < 0.03 else letter for letter in text)


REFERENCE = speech(0)
CLOSE = {
    "misheard": (REFERENCE, misheard(REFERENCE)),
    "repeated": (REFERENCE[:1200] * 10, misheard(REFERENCE[:1200] * 10)),
    "same loop": ("ab" * 6000, "ab" * 6000),
    "odd characters": (REFERENCE + "\ud800\0😀", misheard(REFERENCE) + "\ud800😀"),
}
APART = {
    "unrelated": (REFERENCE, speech(1)),
    "loop": (REFERENCE, misheard(REFERENCE[:6000]) + "abc" * 2000),
    "gap": (REFERENCE, misheard(REFERENCE[:4000] + REFERENCE[8000:])),
    "one letter": ("a" * 12_000, "a" * 9000),
}


@pytest.mark.parametrize("name", CLOSE)
def test_close_texts_get_the_exact_distance_without_a_warning(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert long_pairs.distance(*CLOSE[name]) == Levenshtein.distance(*CLOSE[name])


@pytest.mark.parametrize("name", APART)
def test_a_stretch_without_matches_is_told_and_costs_few_errors(name):
    exact = Levenshtein.distance(*APART[name])
    with pytest.warns(asrscore.AsrscoreWarning, match="aligned in parts"):
        assert exact <= long_pairs.distance(*APART[name]) <= 1.02 * exact


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
@pytest.mark.parametrize("name", CLOSE | APART)
def test_the_path_leads_to_the_prediction_with_that_many_errors(name):
    reference, prediction = (CLOSE | APART)[name]
    path = long_pairs.opcodes(reference, prediction)
    rebuilt = "".join(
        reference[i:end_i] if tag == "equal" else prediction[j:end_j] for tag, i, end_i, j, end_j in path.as_list()
    )
    assert rebuilt == prediction
    assert len(path.as_editops()) == long_pairs.distance(reference, prediction)


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
@pytest.mark.parametrize("level", ["words", "characters"])
@pytest.mark.parametrize("name", ["unrelated", "loop", "gap"])
def test_the_rate_alone_agrees_with_the_counts_and_the_alignment(name, level):
    reference, prediction = (" ".join(text) if level == "words" else text for text in APART[name])
    scores = asrscore.score(references=[reference], predictions=[prediction])
    counts = getattr(scores, level)
    assert counts.errors == Counts(*MINIMAL.tally(*APART[name], rate_only=True)).errors
    assert scores.alignment(0, level).counts == counts


def test_a_pair_within_the_limit_stays_whole():
    assert len(long_pairs.parts(speech(0, 4000), speech(1, 4000))) == 1
