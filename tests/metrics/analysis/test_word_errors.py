"""`Scores.errors`: every word error, with its place in the texts as they were given."""

import itertools
import json
import pickle
from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

import asrscore
from asrscore import InputError, Normalizer
from asrscore.metrics.alignment.aligners import ALIGNERS
from asrscore.metrics.alignment.edits import edits_along, tally_of
from asrscore.metrics.alignment.units import WORD_UNITS
from support import json_lines, shared_pairs

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

PHRASES = (
    *("the", "The", "cat,", "cats", "white paper", "whitepaper", "well-known", "I'm", "I am", "um,", "[noise]", "Dr."),
    *("$5", "five dollars", "1990", "nineteen ninety", "21", "vingt et un", "été", "e\u0301te\u0301", "İ", "..."),
    *("你好", "二十一", "3个", "ภาษา", "\u200b", "\x1c", "(uh)", "fi-", "fish", "{ a / b c / @ }", "{the/cat}"),
)
TEXT = st.lists(st.sampled_from(PHRASES), max_size=7).flatmap(
    lambda parts: st.sampled_from(" \n").map(lambda gap: gap.join(parts))
)
NORMALIZERS = (
    *("none", "lowercase", "basic", "en", "fr", "zh", "th"),
    Normalizer("en", replacements={"cats": "many a cat"}, add=["remove_diacritics", "remove_repetitions"]),
    lambda text: "so " + text.upper().replace("-", " ")[::-1],
)
NOTATION = st.sampled_from(
    [{}, {"delete_hyphens": True}, dict.fromkeys(("alternations", "optional_words", "fragments"), True)]
)


def written(reference, prediction, **options):
    """Each error's words as scored, and the stretches that its spans point to."""
    errors = asrscore.score(references=[reference], predictions=[prediction], **options).errors()
    return [
        (
            error.reference,
            error.prediction,
            error.reference_span and reference[slice(*error.reference_span)],
            error.prediction_span and prediction[slice(*error.prediction_span)],
        )
        for error in errors
    ]


def check_errors(scores, references, predictions):
    errors = scores.errors()
    kinds = Counter(error.kind for error in errors)
    counts = scores.words
    assert kinds == Counter(substitution=counts.substitutions, deletion=counts.deletions, insertion=counts.insertions)
    assert [error.row for error in errors] == sorted(error.row for error in errors)
    for row, of_row in itertools.groupby(errors, lambda error: error.row):
        own = list(of_row)
        for side, text, absent in (
            ("reference", references[row], "insertion"),
            ("prediction", predictions[row], "deletion"),
        ):
            spans = [getattr(error, f"{side}_span") for error in own]
            assert [span is None for span in spans] == [error.kind == absent for error in own]
            assert [not getattr(error, side) for error in own] == [error.kind == absent for error in own]
            spans = list(filter(None, spans))
            assert all(0 <= start <= end <= len(text) for start, end in spans)
            assert all(a[0] <= b[0] and a[1] <= b[1] for a, b in itertools.pairwise(spans))


@pytest.mark.parametrize("units", WORD_UNITS)
@pytest.mark.parametrize("align", ALIGNERS)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=2), st.sampled_from(NORMALIZERS), NOTATION)
def test_there_is_a_record_for_each_error_and_its_spans_are_in_order(align, units, rows, normalizer, notation):
    references, predictions = map(list, zip(*rows, strict=True))
    # Phones take no normalizer that is for spelling.
    options = {"align": align, "units": units, "normalizer": None if units == "phones" else normalizer, **notation}
    check_errors(asrscore.score(references=references, predictions=predictions, **options), references, predictions)


# Phones are respelled even without a normalizer, and test_phones.py has their spans.
@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from(sorted(set(WORD_UNITS) - {"phones"})))
@example("", "\x1f", "mixed")
def test_without_a_normalizer_a_span_holds_its_very_word(reference, prediction, units):
    for reference_word, prediction_word, *stretches in written(reference, prediction, units=units):
        assert stretches == [reference_word or None, prediction_word or None]


@pytest.mark.parametrize(
    ("file", "normalizer"),
    [
        ("librispeech-test-clean/pairs-whisper-tiny-raw.jsonl", "en"),
        ("earnings21/pairs-google.jsonl", "en"),
        ("fleurs/fr-whisper1.jsonl", "fr"),
    ],
)
def test_on_real_output_nearly_every_span_holds_its_word(file, normalizer):
    pairs = shared_pairs(file)
    scores = asrscore.score(**pairs, normalizer=normalizer)
    check_errors(scores, *pairs.values())
    stretches = [
        (getattr(error, side), pairs[f"{side}s"][error.row][slice(*span)])
        for error in scores.errors()
        for side, span in (("reference", error.reference_span), ("prediction", error.prediction_span))
        if span
    ]
    # The others took another reading from the reference, such as "has" for the "'s" of "it's".
    held = sum(word in asrscore.normalize(stretch, normalizer).split() for word, stretch in stretches)
    assert held / len(stretches) > 0.97


@pytest.mark.parametrize(
    ("reference", "prediction", "options", "expected"),
    [
        (
            "Hello, big  World!",
            "hello word",
            {"normalizer": "basic"},
            [("big", "", "big", None), ("world", "word", "World", "word")],
        ),
        ("It costs $15.", "Um, it costs $50!", {"normalizer": "en"}, [("fifteen", "fifty", "$15", "$50")]),
        ("[noise] noise here", "nose here", {"normalizer": "en"}, [("noise", "nose", "noise", "nose")]),
        (
            "In 1990 we met.",
            "in one thousand nine hundred ninety we meet",
            {"normalizer": "en"},
            [("met", "meet", "met", "meet")],
        ),
        ("我有3个苹果。", "我有四个苹果", {"normalizer": "zh", "units": "mixed"}, [("三", "四", "3", "四")]),
        (
            "A Well-Known CAT",
            "a well known hat",
            {"normalizer": lambda text: text.lower().replace("-", " ")},
            [("cat", "hat", "CAT", "hat")],
        ),
        ("a white paper now", "a whitepaper cow", {"align": "compounds"}, [("now", "cow", "now", "cow")]),
        (
            "{ a b / a c } (uh) fi- dog",
            "a c fish dig",
            dict.fromkeys(("alternations", "optional_words", "fragments"), True),
            [("dog", "dig", "dog", "dig")],
        ),
    ],
)
def test_spans_point_into_the_text_as_it_was_given(reference, prediction, options, expected):
    assert written(reference, prediction, **options) == expected


def test_the_given_texts_keep_the_marks_that_spans_count():
    scores = asrscore.score(references="I { um / @ } went", predictions="I want", alternations=True)
    assert scores.texts.given_references[0][slice(*scores.errors()[0].reference_span)] == "went"


def test_a_prediction_without_segments_is_silence():
    assert asrscore.score(references=["a b"], predictions=[[]]).words.deletions == 2


def test_a_bad_cell_of_a_file_carries_its_row(tmp_path):
    (tmp_path / "p.jsonl").write_text('{"ref": "a", "hyp": "a"}\n\n{"ref": "a", "hyp": null}')
    with pytest.raises(InputError, match="line 3") as raised:
        asrscore.score_files(tmp_path / "p.jsonl")
    assert raised.value.row == 1


def test_spans_point_into_the_reference_that_counts():
    (error,) = asrscore.score(references=[["x y z", "one two three"]], predictions=["one too three"]).errors()
    assert error.reference_span == (4, 7)


@pytest.mark.parametrize("align", ALIGNERS)
@pytest.mark.parametrize(
    ("reference", "prediction", "expected"),
    [
        ("a big house here", "a mouse here", "a [-big] [house -> mouse] here"),
        ("a house big here", "a mouse here", "a [house -> mouse] [-big] here"),
        ("il a dit", "il y à dit", "il [+y] [a -> à] dit"),
        ("the cat the dog", "the cats", "the [cat -> cats] [-the] [-dog]"),
        ("dog the cat the", "cats the", "[-dog] [-the] [cat -> cats] the"),
    ],
)
def test_words_that_look_alike_are_paired(align, reference, prediction, expected):
    alignment = asrscore.score(references=reference, predictions=prediction, align=align).alignment(0)
    assert str(alignment) == expected


def paths(n, p):
    if not n or not p:
        return [["deletion"] * n + ["insertion"] * p]
    moves = (("pair", 1, 1), ("deletion", 1, 0), ("insertion", 0, 1))
    return [[move, *rest] for move, i, j in moves for rest in paths(n - i, p - j)]


def likeness(edits):
    return sum(Indel.normalized_similarity(r, p) for kind, r, p in edits if kind == "substitution")


@given(*[st.lists(st.sampled_from(["a", "ab", "abc", "b", "cd", "d"]), max_size=5)] * 2)
def test_no_alignment_with_the_same_counts_has_more_alike_pairs(reference, prediction):
    found = asrscore.score(references=" ".join(reference), predictions=" ".join(prediction)).alignment(0).edits
    for path in paths(len(reference), len(prediction)):
        edits = [
            edit._replace(kind="hit" if edit.reference == edit.prediction else "substitution")
            if edit.kind == "pair"
            else edit
            for edit in edits_along(path, reference, prediction)
        ]
        assert tally_of(edits) != tally_of(found) or likeness(edits) < likeness(found) + 0.01


def test_each_side_keeps_its_segments_through_selecting_adding_and_pickling():
    reference = [
        {"speaker": "bob", "words": "Fine, thanks.", "start_time": 5, "end_time": 7},
        {"speaker": "ann", "words": "How are you?", "start_time": 1, "end_time": 3},
    ]
    prediction = [{"speaker": "0", "words": "who are you fine tanks", "start_time": 0.5, "end_time": 7}]
    talk = asrscore.score(references=[reference], predictions=[prediction], normalizer="en")
    other = asrscore.score(references="yes", predictions="no", normalizer="en", metadata={"speaker": ["cy"]})
    errors = pickle.loads(pickle.dumps(other + talk)).select([1, 0]).errors()
    assert [(e.row, e.reference, e.speaker, e.time) for e in errors] == [
        (0, "how", "ann", 1),
        (0, "thanks", "bob", 5),
        (1, "yes", "cy", None),
    ]


@pytest.mark.parametrize(
    ("segment", "message"),
    [
        ({"text": "a"}, 'segment 1: expected its text under "words"'),
        ({"words": "a", "start_time": "soon"}, "segment 1: start_time must be a number"),
        ({"words": "a", "start_time": 2, "end_time": 1}, "segment 1: it ends at 1, before its start"),
    ],
)
def test_a_bad_segment_is_named(segment, message):
    with pytest.raises(InputError, match=f"references, row 1: {message}") as raised:
        asrscore.score(references=["a", [{"words": "a"}, segment]], predictions=["a", "a"])
    assert raised.value.row == 1


@pytest.mark.parametrize(
    ("references", "predictions", "expected"),
    [
        ("t.stm", "t.ctm", [("two", "ann", 1.5), ("four", "bob", 4.25)]),
        ("t.vtt", "t.txt", [("two", "ann", 1), ("four", "bob", 3)]),
    ],
)
def test_files_give_speakers_and_times(tmp_path, references, predictions, expected):
    files = {
        "t.stm": "t A ann 1 2 one two\nt A bob 3 5 three four\n",
        "t.ctm": "t A 1.0 0.2 one\nt A 1.5 0.2 too\nt A 3.5 0.2 three\nt A 4.25 0.2 for\n",
        "t.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v ann>one\ntwo\n\n00:03.000 --> 00:05.000\n<v bob>three four\n",
        "t.txt": "one too three for\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    errors = asrscore.score_files(references=tmp_path / references, predictions=tmp_path / predictions).errors()
    assert [(error.reference, error.speaker, error.time) for error in errors] == expected


def test_the_command_writes_the_errors_with_ids_and_context(cli, tmp_path):
    rows = [{"id": "u1", "reference": "It costs $15 now.", "prediction": "=it costs fifty dollars"}]
    (tmp_path / "pairs.json").write_text(json.dumps(rows))
    for name in ("errors.jsonl", "errors.csv", "errors.parquet"):
        assert cli("score", tmp_path / "pairs.json", "--normalizer", "en", "--errors", tmp_path / name).status == 0
    substitution, *_, deletion = json_lines(tmp_path / "errors.jsonl")
    assert substitution.items() >= {"id": "u1", "row": 0, "reference_span": [9, 12], "prediction": "fifty"}.items()
    assert deletion["reference_context"] == "It costs $15 [now]."
    assert deletion["prediction_context"] == "=it costs fifty dollars[]"
    assert '"=' not in (tmp_path / "errors.csv").read_text()


def test_scores_without_texts_cannot_list_their_errors():
    datasets = pytest.importorskip("datasets")
    scores = asrscore.score_dataset(datasets.Dataset.from_dict({"text": ["a"], "pred": ["a"]}), keep_texts=False)
    with pytest.raises(InputError, match="keep_texts=True"):
        scores.errors()


def test_rows_with_the_same_raw_texts_keep_their_own_errors_when_results_are_added():
    def scored(word):
        return asrscore.score(
            references=["the cat sat"], predictions=["the dog sit"], normalizer=lambda text: text.replace("cat", word)
        )

    with pytest.warns(asrscore.AsrscoreWarning):
        both = scored("dog") + scored("cow")
    assert [(error.row, error.reference) for error in both.errors()] == [(0, "sat"), (1, "cow"), (1, "sat")]


def test_listing_the_errors_does_not_make_a_pickle_larger():
    scores = asrscore.score(references=["a b c"] * 50, predictions=[f"a b {row}" for row in range(50)])
    assert scores.words.errors == 50
    size = len(pickle.dumps(scores))
    scores.errors()
    assert len(pickle.dumps(scores)) == size
