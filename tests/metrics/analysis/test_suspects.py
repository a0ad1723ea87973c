import runpy

import pytest

import asrscore
from support import ROOT, json_lines, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def suspects(references, *predictions, **options):
    systems = {
        name: asrscore.score(references=references, predictions=own, **options)
        for name, own in zip("abcde", predictions, strict=False)
    }
    return asrscore.compare(systems, resamples=100).suspect_references()


def places(*arguments, **options):
    return [(suspect.context, suspect.correction) for suspect in suspects(*arguments, **options)]


@pytest.mark.parametrize("align", ["minimal", "jiwer", "sclite", "compounds"])
@pytest.mark.parametrize("normalizer", ["en", "whisper-english", "lowercase", str.lower])
@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("We open the Old Red gate", ("We open the [Old Red] gate", "big blue")),
        ("We open the gate", ("We open the[] gate", "big blue")),
        ("We open the big blue iron gate", ("We open the big blue [iron] gate", "")),
    ],
)
def test_a_changed_dropped_or_added_word(reference, expected, align, normalizer):
    if normalizer == "whisper-english":
        pytest.importorskip("transformers")
    said = "we open the big blue gate"
    assert places(reference, said, said.replace("we", "he"), align=align, normalizer=normalizer) == [expected]


def test_half_of_the_systems_and_two_must_agree():
    assert places("a b c", "a x c", "a y c") == []
    assert places("a b c", "a x c", "a x c", "a b c", "a y c", "a b c") == []
    (suspect,) = suspects("a b c", "a y c", "a x c", "a x c")
    assert (suspect.agreeing, suspect.systems, suspect.reference_span) == (2, ("b", "c"), (2, 3))


def test_an_error_of_one_system_beside_the_place_does_not_hide_it():
    assert places("one red gate here", "one blue gate here", "one blue late here") == [("one [red] gate here", "blue")]
    assert places("open the red gate", "open a green gate", "open the green gate") == [("open the [red] gate", "green")]
    assert places("so red anna left", "so ana left", "so anne left") == [("so [red] anna left", "")]


@pytest.mark.parametrize(
    ("reference", "first", "second"),
    [
        ("mc laren", "mclaren", "maclaren"),
        ("mc ardle", "macurdy", "mccarthy"),
        ("mc laren", "mclaren", "laren"),
        ("a sure", "ensure", "insure"),
        ("van der berg", "vanderberg", "vandenburg"),
        ("mclaren", "mc laren", "mc larren"),
        ("mclaren", "mac laren", "mick laren"),
        ("a nice", "an ice", "an eyes"),
    ],
)
def test_a_part_of_a_split_or_a_join_is_no_correction(reference, first, second):
    texts = [f"we saw {words} win" for words in (reference, first, second)]
    assert places(*texts) == []
    (suspect,) = suspects(*texts, texts[1])
    assert (suspect.reference, suspect.correction, suspect.systems) == (reference, first, ("a", "c"))


def test_the_place_is_the_same_however_the_reference_is_read():
    spoken, written = "in twenty twenty it rained", "in two thousand and twenty it rained"
    assert places("In 2020 it snowed.", spoken, written, normalizer="en") == [("In 2020 it [snowed].", "rained")]


def test_systems_that_follow_different_references_do_not_agree():
    assert places([["a b c d", "a b e f"]], ["a x c d"], ["a x e f"]) == []


@pytest.mark.parametrize("options", [{"units": "words"}, {"normalizer": "zh"}])
def test_without_spaces_a_place_is_characters(options):
    assert places("今天天气很好", "今天天气不好", "明天天气不好", **options) == [("今天天气[很]好", "不")]


@pytest.mark.parametrize(
    ("references", "first", "second"),
    [
        (["a cat", "a dog"], ["a cap", "a hen"], ["a cap", "a hen"]),
        (["a b cat", "a b dog"], ["x b hen", "a b hen"], ["y b hen", "a b hen"]),
        (["a cat", "a dog", "a cat"], ["a hen"] * 3, ["a hen"] * 3),
    ],
    ids=["unlike", "clean", "rare"],
)
def test_what_makes_a_place_likelier(references, first, second):
    assert suspects(references, first, second)[0].reference == "dog"


def test_speaker_and_time():
    turns = [
        {"speaker": "ann", "words": "are you ready", "start_time": 0, "end_time": 2},
        {"speaker": "bob", "words": "not now", "start_time": 62, "end_time": 63},
    ]
    (suspect,) = suspects([turns], ["are you ready not yet"], ["are you ready not yet"], ids=["call"])
    assert (suspect.id, suspect.speaker, suspect.time) == ("call", "bob", 62)


def test_planted_mistakes_come_early():
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "suspects.py"))
    language, prefix, names = benchmark["SETS"]["LibriSpeech, 3 systems"]
    files = {name: {row["id"]: row for row in json_lines(shared(f"data/{prefix}{name}.jsonl"))} for name in names}
    _, listed, in_first_20, in_first_50 = benchmark["trial"](language, files, seed=7, alike=False)
    assert listed >= in_first_50 >= 18
    assert in_first_20 >= 12
