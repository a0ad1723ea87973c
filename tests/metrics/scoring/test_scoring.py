"""The counts and rates of `asrscore.score`, against their definition, jiwer and published figures."""

import json
import pickle
from functools import partial

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import Counts, InputError
from support import hub_model, json_lines, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

WORDS = st.sampled_from(["a", "b", "c", "ab", "é", "你好", "\ud800"])

TEXT = st.lists(WORDS, max_size=9).map(" ".join)

ROWS = st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=6)

LOOSE_TEXT = st.text(alphabet="ab é\t\n\u00a0\u3000\x1c\0", max_size=14)


def score(rows, **options):
    return asrscore.score(references=[r for r, _ in rows], predictions=[p for _, p in rows], **options)


def by_definition(reference, prediction):
    """Fewest errors, then most hits, by the textbook table. A cell is (errors, -hits, S, D, I)."""
    row = [(j, 0, 0, 0, j) for j in range(len(prediction) + 1)]
    for reference_unit in reference:
        above, row = row, [tuple(np.add(row[0], (1, 0, 0, 1, 0)))]
        for j, prediction_unit in enumerate(prediction):
            diagonal = (0, -1, 0, 0, 0) if reference_unit == prediction_unit else (1, 0, 1, 0, 0)
            moves = [(above[j], diagonal), (above[j + 1], (1, 0, 0, 1, 0)), (row[j], (1, 0, 0, 0, 1))]
            row.append(min(tuple(a + b for a, b in zip(*move, strict=True)) for move in moves))
    _, hits, *errors = row[-1]
    return Counts(-hits, *errors)


RENARD = (
    "Le rapide renard brun saute par-dessus le chien paresseux",
    "Le rapide renard brun saut par-dessus un chien pareseux",
)

RIVAGE = ("Elle vend des coquillages sur le rivage", "Elle vend des coquillage sur rivage aujourd'hui")


@pytest.mark.parametrize(
    ("pair", "options", "expected"),
    [
        (RENARD, {}, {"wer": 3 / 9}),
        (RENARD, {"normalizer": "basic"}, {"wer": 3 / 10}),
        (RENARD, {"normalizer": "fr"}, {"wer": 3 / 10}),
        (RIVAGE, {}, {"wer": 3 / 7, "mer": 3 / 8, "wil": 24 / 49, "wip": 25 / 49, "ser": 1}),
        (
            ("le modèle reconnaît la parole", "le modèle reconnaît la parole correctement"),
            {},
            {"wer": 1 / 5, "mer": 1 / 6, "wil": 1 / 6, "cer": 13 / 29},
        ),
        (("Oui, absolument", "Oui, certainement"), {}, {"wer": 1 / 2}),
        (("a b c", "b c d"), {}, {"mer": 1 / 2, "wil": 5 / 9}),
        (("", ""), {}, {"wer": 0, "cer": 0, "mer": 0, "wil": 0, "ser": 0}),
        (("a", ""), {}, {"wer": 1, "mer": 1, "wil": 1}),
        (("ice cream", "icecream"), {"ignore_spaces": True}, {"cer": 0}),
        (("दिन", "दान"), {}, {"cer": 1 / 3}),
        (("दिन", "दान"), {"graphemes": True}, {"cer": 1 / 2}),
        (("我用 new iPhone", "你用new iPhone"), {"units": "mixed"}, {"wer": 1 / 4}),
    ],
)
def test_worked_examples(pair, options, expected):
    scores = score([pair], **options)
    assert {name: getattr(scores, name) for name in expected} == pytest.approx(expected)


def test_ties_go_to_the_most_hits_unless_jiwer_is_asked_for():
    assert score([RIVAGE]).words == Counts(5, 1, 1, 1)
    assert score([RIVAGE], align="jiwer").words == Counts(4, 3, 0, 0)


@pytest.mark.parametrize(
    ("system", "normalizer", "percent", "counts"),
    [
        ("rnnt-baseline", "none", "3.6538", (50850, 1501, 225, 195)),
        ("rnnt-nnlm", "none", "2.7902", (51305, 1084, 187, 196)),
        ("rnnt-deepbias100", "none", "1.9819", (51665, 751, 160, 131)),
        ("whisper-large-v3-raw", "whisper-english", "1.82", (52179, 707, 141, 116)),
        ("whisper-base-raw", "whisper-english", "5.01", (50730, 2012, 285, 360)),
        ("whisper-tiny-raw", "whisper-english", "7.47", (49700, 2950, 377, 632)),
    ],
)
def test_published_librispeech_figures(cli, system, normalizer, percent, counts):
    path = shared(f"data/librispeech-test-clean/pairs-{system}.jsonl")
    if normalizer != "none":
        hub_model("openai/whisper-tiny")
    result = json.loads(cli("score", path, "--normalizer", normalizer, "--json").out)
    assert f"{100 * result['wer']:.{len(percent) - 2}f}" == percent
    assert Counts(**result["words"]) == Counts(*counts)


def test_reported_cases():
    for case in json_lines(shared("reported-cases.jsonl")):
        inputs = {name: case[name] for name in ("references", "predictions", "normalizer")}
        compute = asrscore.load(case["metric"]).compute
        if case["expected"] == "error":
            with pytest.raises(InputError):
                compute(**inputs)
        elif case["expected"] == "above zero":
            assert compute(**inputs) > 0, case["kind"]
        else:
            assert compute(**inputs) == pytest.approx(case["expected"]), case["kind"]


@given(ROWS.filter(lambda rows: all(reference for reference, _ in rows)))
def test_rates_equal_jiwers(rows):
    references, predictions = map(list, zip(*rows, strict=True))
    by_jiwer = jiwer.process_words(references, predictions)
    assert score(rows).wer == pytest.approx(by_jiwer.wer)
    assert score(rows).cer == pytest.approx(jiwer.cer(references, predictions))
    assert score(rows, align="jiwer").words == Counts(
        by_jiwer.hits, by_jiwer.substitutions, by_jiwer.deletions, by_jiwer.insertions
    )


@given(ROWS | st.lists(st.tuples(LOOSE_TEXT, LOOSE_TEXT), min_size=1, max_size=6))
def test_counts_equal_the_definition(rows):
    scores = score(rows)
    for index, (reference, prediction) in enumerate(rows):
        words = reference.split(), prediction.split()
        assert Counts(*scores.row_counts("words")[index]) == by_definition(*words)
        assert Counts(*scores.row_counts("characters")[index]) == by_definition(*map(" ".join, words))


@given(ROWS, ROWS)
def test_any_split_into_batches_gives_the_same_result(head, tail):
    assert (score(head) + score(tail)).to_dict() == score(head + tail).to_dict()


@given(TEXT, TEXT, st.sampled_from(["minimal", "jiwer"]), st.sampled_from(["words", "characters"]))
def test_alignments_agree_with_counts(reference, prediction, align, level):
    scores = score([(reference, prediction)], align=align)
    alignment = scores.alignment(0, level)
    joiner = " " if level == "words" else ""
    assert alignment.counts == getattr(scores, level)
    assert joiner.join(edit.reference for edit in alignment if edit.kind != "insertion") == reference
    assert joiner.join(edit.prediction for edit in alignment if edit.kind != "deletion") == prediction
    assert all((edit.kind == "hit") == (edit.reference == edit.prediction) for edit in alignment)


def test_more_distinct_words_than_unicode_has_characters():
    references = [" ".join(map(str, range(start, start + 1000))) for start in range(0, 1_120_000, 1000)]
    predictions = ["x" + text for text in references]
    assert asrscore.score(references=references, predictions=predictions).words == Counts(1_118_880, 1120, 0, 0)


def test_adding_different_signatures_is_refused():
    with pytest.raises(InputError, match="norm is none against basic"):
        score([("a", "a")]) + score([("a", "a")], normalizer="basic")


def test_scores_survive_pickle_and_json():
    scores = score([("21 ans", "vingt ans")], normalizer="fr")
    assert pickle.loads(pickle.dumps(scores)).to_dict() == json.loads(json.dumps(scores.to_dict()))


@given(ROWS | st.lists(st.tuples(LOOSE_TEXT, LOOSE_TEXT), min_size=1, max_size=6), st.sampled_from([1, 30]))
def test_the_modules_equal_the_plain_path_with_and_without_counts(rows, repeats):
    plain = score(rows)
    references, predictions = (list(side) * repeats for side in zip(*rows, strict=True))
    for name, counts in (("wer", plain.words), ("cer", plain.characters)):
        expected = sum([counts] * repeats, Counts())
        compute = partial(asrscore.load(name).compute, references=references, predictions=predictions)
        assert compute() == expected.error_rate
        assert compute(details=True).items() >= expected.to_dict().items()
