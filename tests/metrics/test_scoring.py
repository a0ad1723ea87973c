import json
import pickle
from functools import partial

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import AsrscoreWarning, Counts, InputError
from asrscore.metrics.alignment import aligners as minimal
from asrscore.metrics.alignment import pieces
from asrscore.metrics.alignment.aligners import _align_minimal, _tally_minimal
from support import hub_model, json_lines, shared, shared_pairs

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
    for said in reference:
        above, row = row, [tuple(np.add(row[0], (1, 0, 0, 1, 0)))]
        for j, heard in enumerate(prediction):
            diagonal = (0, -1, 0, 0, 0) if said == heard else (1, 0, 1, 0, 0)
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
    theirs = jiwer.process_words(references, predictions)
    assert score(rows).wer == pytest.approx(theirs.wer)
    assert score(rows).cer == pytest.approx(jiwer.cer(references, predictions))
    assert score(rows, align="jiwer").words == Counts(
        theirs.hits, theirs.substitutions, theirs.deletions, theirs.insertions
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


@given(st.text("abc", max_size=120), st.text("abc", max_size=120))
def test_cutting_long_texts_keeps_the_error_total(reference, prediction):
    exact = Counts(*_tally_minimal(reference, prediction))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(minimal, "MAX_PIECE", 7)
        patch.setattr(minimal, "_USUAL_CELLS", 9)
        patch.setattr(minimal, "_LARGEST_CELLS", 49)
        patch.setattr(pieces, "CHARACTER_ANCHOR", 2)
        cut = Counts(*_tally_minimal(reference, prediction))
        assert [edit.kind for edit in _align_minimal(reference, prediction)].count("hit") == cut.hits
    assert (cut.errors, cut.reference_length, cut.prediction_length) == (exact.errors, len(reference), len(prediction))


def test_long_calls_get_the_exact_counts(monkeypatch):
    calls = {name: texts[:2] for name, texts in shared_pairs("earnings21/pairs-google.jsonl").items()}
    in_pieces = asrscore.score(**calls, normalizer="basic").words
    monkeypatch.setattr(minimal, "MAX_PIECE", 10**6)
    assert in_pieces == asrscore.score(**calls, normalizer="basic").words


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


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictions": ["a", None]}, "predictions, row 1: expected text, got None"),
        ({"predictions": ["a", float("nan")]}, "predictions, row 1: expected text, got NaN"),
        ({"predictions": ["a", ["b"]]}, "predictions, row 1: expected text, got list"),
        ({"references": ["a", 7]}, "references, row 1: expected text, got int 7"),
        ({"references": ["a", b"b"]}, "references, row 1: expected text, got bytes"),
        ({"references": ["a", []]}, "references, row 1: the list of alternative references is empty"),
        ({"references": ["a"]}, "1 references and 2 predictions"),
        ({"references": {"a", "b"}}, "in order, not a set"),
        ({"references": [], "predictions": []}, "no rows"),
        ({"ids": ["x"]}, "ids has 1 values for 2 rows"),
        ({"normaliser": "en"}, "Did you mean 'normalizer'"),
        ({"normalizer": "frnch"}, "Did you mean 'french'"),
        ({"align": "sclit"}, "Did you mean 'sclite'"),
        ({"graphemes": "no"}, "graphemes must be True or False"),
        ({"predictions": ["a", "b" * 1_000_001]}, "predictions, row 1: .* raise max_length"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        asrscore.score(**{"references": ["a", "b"], "predictions": ["a", "b"], **arguments})


@pytest.mark.parametrize(
    "options",
    [
        {"predictions": ["a", "a", None]},
        {"max_length": 1},
        {"max_length": 1, "languages": ["fr", "en", "fr"]},
        {"languages": ["fr", "en", "?"]},
        {"alternations": True},
        {"normalizer": {"a": "a"}.get},
        {"normalizer": {"a": "a"}.get, "references": ["a", ["a", "a"], ["a", "a"]]},
    ],
)
def test_an_error_carries_its_row(options):
    with pytest.raises(InputError, match=r"[Rr]ow 2: ") as raised:
        asrscore.score(**{"references": ["a"] * 3, "predictions": ["a", "a", "{ row 7"], **options})
    assert raised.value.row == pickle.loads(pickle.dumps(raised.value)).row == 2


@pytest.mark.parametrize(
    ("pair", "options", "message"),
    [
        (("Hello, World!", "hello world"), {}, "case or punctuation"),
        (("", "thank you"), {}, "Every reference is empty"),
        (("今天很冷", "今天很热"), {}, "Use CER"),
        ((["close", "the", "door"], "close the door"), {}, "join them with spaces"),
    ],
)
def test_advice(pair, options, message):
    with pytest.warns(AsrscoreWarning, match=message):
        assert score([pair], **options).wer > 0


@pytest.mark.filterwarnings("error")
def test_no_advice_where_the_user_chose_or_the_errors_are_real():
    assert score([("Hello, World!", "hello world")], normalizer="none").wer == 1
    assert score([("Open the red gate.", "Opens a bed gate")]).wer == 1
    assert score([("今天很冷", "今天很热")], units="mixed").wer == 1 / 4


@given(ROWS | st.lists(st.tuples(LOOSE_TEXT, LOOSE_TEXT), min_size=1, max_size=6), st.sampled_from([1, 30]))
def test_the_modules_equal_the_plain_path_with_and_without_counts(rows, repeats):
    plain = score(rows)
    references, predictions = (list(side) * repeats for side in zip(*rows, strict=True))
    for name, counts in (("wer", plain.words), ("cer", plain.characters)):
        expected = sum([counts] * repeats, Counts())
        compute = partial(asrscore.load(name).compute, references=references, predictions=predictions)
        assert compute() == expected.error_rate
        assert compute(details=True).items() >= expected.to_dict().items()


def test_a_row_that_is_too_long_to_align_whole_has_a_note():
    assert score([("a" * 140_000, "b" * 140_000)], normalizer="none").notes == ()
    (note,) = score([("a", "b"), ("a" * 150_000, "b" * 150_000)], normalizer="none").notes
    assert note.endswith("more errors in parts: 'row 1'.")
