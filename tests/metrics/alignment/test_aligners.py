"""The sclite and compounds aligners, against the programs whose counts they promise."""

import json
import random
from dataclasses import astuple

import kaldialign
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.errors import AsrscoreWarning
from asrscore.metrics.alignment.aligners import ALIGNERS
from sctk import sclite_rows
from support import shared_pairs

texts = st.lists(st.sampled_from(["a", "b", "c", "ab", "ba", "aa", "bc", "abc", "aab"]), max_size=12).map(" ".join)


def score(references, predictions, align, normalizer="none"):
    return asrscore.score(references=references, predictions=predictions, align=align, normalizer=normalizer)


def kaldialign_counts(reference, prediction):
    found = kaldialign.edit_distance(reference.split(), prediction.split(), merge_compounds=True)
    return [found["ref_len"] - found["sub"] - found["del"], found["sub"], found["del"], found["ins"]]


def test_sclite_need_not_find_the_fewest_errors():
    assert astuple(score("a b c d e", "x y z a b", "sclite").words) == (2, 0, 3, 3)
    assert score("a b c d e", "x y z a b", "minimal").words.errors == 5


@pytest.mark.parametrize(
    ("system", "normalizer", "published"),
    [
        ("rnnt-baseline", "none", (50850, 1501, 225, 195)),
        ("rnnt-nnlm", "none", (51305, 1084, 187, 196)),
        ("rnnt-deepbias100", "none", (51665, 751, 160, 131)),
        ("whisper-large-v3-raw", "whisper-english", (52179, 707, 141, 116)),
        ("whisper-base-raw", "whisper-english", (50730, 2012, 285, 360)),
        ("whisper-tiny-raw", "whisper-english", (49700, 2950, 377, 632)),
    ],
)
def test_sclite_gives_the_published_librispeech_counts(system, normalizer, published):
    if normalizer != "none":
        pytest.importorskip("transformers")
    pairs = shared_pairs(f"librispeech-test-clean/pairs-{system}.jsonl")
    assert astuple(score(**pairs, align="sclite", normalizer=normalizer).words) == published


def test_sclite_counts_characters_as_its_c_option_does(tmp_path):
    rng = random.Random(0)
    references, predictions = (["".join(rng.choices("abcd ", k=30)) for _ in range(200)] for _ in range(2))
    scores = asrscore.score(references=references, predictions=predictions, align="sclite", ignore_spaces=True)
    assert scores.row_counts("characters").tolist() == sclite_rows(tmp_path, references, predictions, "-c")


@given(texts.filter(bool), texts)
def test_compounds_agrees_with_kaldialign(reference, prediction):
    assert score(reference, prediction, "compounds").row_counts().tolist() == [kaldialign_counts(reference, prediction)]


def test_compounds_agrees_with_kaldialign_on_librispeech():
    pairs = shared_pairs("librispeech-test-clean/pairs-rnnt-baseline.jsonl")
    assert score(**pairs, align="compounds").row_counts().tolist() == list(map(kaldialign_counts, *pairs.values()))


def test_a_compound_leaves_the_reference_its_length():
    scores = score(["white paper", "whitepaper"], ["whitepaper", "white paper"], "compounds")
    assert list(scores.alignment(0)) == [("hit", "white", "whitepaper"), ("hit", "paper", "")]
    assert list(scores.alignment(1)) == [("hit", "whitepaper", "white paper")]
    assert scores.characters.errors == 2


@pytest.mark.parametrize("align", ["sclite", "compounds"])
@given(texts.filter(bool), texts)
def test_the_alignment_has_the_scores_counts_and_both_texts(align, reference, prediction):
    scores = score(reference, prediction, align)
    assert scores.alignment(0).counts == scores.words
    assert scores.alignment(0, "characters").counts == scores.characters
    _, reference_units, prediction_units = zip(*scores.alignment(0), strict=True)
    assert " ".join(reference_units).split() == reference.split()
    assert " ".join(prediction_units).split() == prediction.split()


def test_a_call_that_is_cut_into_pieces_has_the_peers_counts(tmp_path):
    pairs = shared_pairs("earnings21/pairs-google.jsonl")
    calls = zip(*(map(asrscore.Normalizer("basic"), side) for side in pairs.values()), strict=True)
    reference, prediction = min((call for call in calls if len(call[1].split()) > 3500), key=lambda call: len(call[0]))
    by_sclite, by_compounds = (score(reference, prediction, align) for align in ("sclite", "compounds"))
    assert by_sclite.row_counts().tolist() == sclite_rows(tmp_path, [reference], [prediction])
    assert by_compounds.row_counts().tolist() == [kaldialign_counts(reference, prediction)]
    assert by_compounds.cer <= by_sclite.cer < 1.02 * by_compounds.cer


@pytest.mark.parametrize("align", ["sclite", "compounds"])
def test_long_unrelated_texts_are_aligned_in_parts_with_a_warning(align):
    reference, prediction = (" ".join(f"{side}{n}" for n in range(7000)) for side in "rp")
    with pytest.warns(AsrscoreWarning, match="aligned in parts"):
        assert astuple(score(reference, prediction, align).words) == (0, 7000, 0, 0)


@pytest.mark.parametrize("align", ALIGNERS)
def test_empty_sides_and_a_loop(align):
    scores = score(["", "a b", "", "thank you"], ["a b", "", "", "thank you " * 10_000], align)
    assert scores.row_counts().tolist() == [[0, 0, 0, 2], [0, 0, 2, 0], [0, 0, 0, 0], [2, 0, 0, 19_998]]


def test_the_leaderboards_recipe_takes_a_normalizer_class_by_name(cli, tmp_path, monkeypatch):
    (tmp_path / "board.py").write_text("class English:\n    def __call__(self, text):\n        return text.lower()\n")
    (tmp_path / "pairs.jsonl").write_text('{"text": "A White Paper here", "pred_text": "a whitepaper there"}\n')
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    result = cli("score", "pairs.jsonl", "--normalizer", "board:English", "--align", "compounds", "--json")
    assert json.loads(result.out)["wer"] == 1 / 4
