import json
import runpy

import pytest

import asrscore
from asrscore.metrics.corpus.timeline import cut_segments
from asrscore.metrics.corpus.transcript import Segment, Tags
from asrscore.metrics.measures.entities import EntityErrors
from asrscore.metrics.results.scores import rows_of
from asrscore.normalizers.entities.detection import Entity
from support import ROOT, shared


def measured(reference, prediction, normalizer="en", **options):
    scores = asrscore.score(references=reference, predictions=prediction, normalizer=normalizer, **options)
    return EntityErrors()(rows_of(scores))


def wrong(result):
    return [line[1:] for table in result.tables[1:] for line in table.lines]


def test_each_class_counts_its_own_words():
    values = measured(
        "On May 3 at 5:30 Ada Lee ran 3 km, paid $15 and lost 2% of 40 coins.",
        "on may third at five thirteen ava lee ran three miles paid fifteen dollars and lost two of forty coins",
    ).values
    rates = {name: values[f"{name}_wer"] for name in ("date", "time", "name", "quantity", "money", "percent")}
    assert rates == {"date": 0, "time": 0.5, "name": 0.5, "quantity": 0.5, "money": 0, "percent": 0.5}
    assert (values["amounts"], values["amount_accuracy"], values["other_number_words"]) == (6, 0.5, 1)


@pytest.mark.parametrize(
    ("prediction", "errors"),
    [
        ("we sold twenty five cars", []),
        ("we sold about 25 new cars", []),
        ("we sold 25 million cars", [("other number", "25", "25 million")]),
        ("we sold one hundred twenty five cars", [("other number", "25", "one hundred twenty five")]),
        ("we sold twenty or five cars", [("other number", "25", "twenty or five")]),
        ("we sold cars", [("other number", "25", "")]),
    ],
)
def test_an_amount_is_right_only_as_a_whole(prediction, errors):
    result = measured("We sold 25 cars.", prediction)
    assert wrong(result) == errors
    assert result.values["amount_accuracy"] == (not errors)


def test_a_word_beside_a_name_is_not_its_error():
    assert measured("We met Lee.", "We met Anna Lee.").values["name_wer"] == 0


def test_what_the_normalizer_removes_is_no_entity():
    assert measured("we met [Loud Music] them", "we met them").values["names"] == 0


def test_characters_are_words_in_chinese():
    values = measured("他花了300元", "他花了五百元", "zh").values
    assert (values["money_words"], values["money_wer"]) == (3, 1 / 3)


def test_the_reference_that_counts_is_searched():
    assert wrong(measured([["it is far", "we ran 5 km today"]], ["we ran 9 km today"])) == [
        ("quantity", "5 km", "9 km")
    ]


@pytest.mark.parametrize(
    ("reference", "normalizer", "note"),
    [
        ("WE MET ADA", "en", "no names in 1 of 1 rows"),
        ("We met twenty", "basic", "only numbers in digits"),
        ("Wir sahen Berlin", "de", "Every noun has a capital"),
        ("We met Ada", "en", "nothing to count for amount_accuracy, money_wer"),
    ],
)
def test_what_cannot_be_found_is_said(reference, normalizer, note):
    assert note in " ".join(measured(reference, reference, normalizer).notes)


NLP = """token|speaker|ts|endTs|punctuation|case|tags|wer_tags
Today|0||||UC|[]|['0']
acme|0||||LC|[]|['1']
paid|0||||LC|[]|[]
Bob|0|||.|UC|[]|[]
$20|1||||LC|['2:MONEY']|['2']
billion|1|||.|LC|[]|['3']
"""
CLASSES = json.dumps({str(id): {"entity_type": name} for id, name in enumerate(["DATE", "ORG", "MONEY", "CARDINAL"])})


def tagged(folder, class_file, classes=CLASSES):
    files = {"reference/call.nlp": NLP, "system/call.txt": "to day acne paid rob $20 million", class_file: classes}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    scores = asrscore.score_files(references=folder / "reference", predictions=folder / "system", normalizer="basic")
    return EntityErrors()(rows_of(scores))


@pytest.mark.parametrize("folder", ["reference", "wer_tags"])
def test_the_references_own_tags_are_used(tmp_path, folder):
    result = tagged(tmp_path, f"{folder}/call.wer_tag.json")
    assert [line[:2] for line in wrong(result)] == [("money", "$20 billion"), ("date", "Today"), ("name", "acme")]
    assert result.values["amounts"] == 1
    assert "own tags" in result.notes[0]


def test_without_the_classes_capitals_tell_the_names(tmp_path):
    result = tagged(tmp_path, "elsewhere.json")
    assert wrong(result) == [("name", "Bob", "rob")]
    assert "capitals tell them" in result.notes[0]


@pytest.mark.parametrize("classes", ["{", "[]", '{"0": 1}', '{"0": {}}'])
def test_damaged_classes_get_a_warning(tmp_path, classes):
    with pytest.warns(asrscore.AsrscoreWarning, match="call.wer_tag.json was left out"):
        tagged(tmp_path, "wer_tags/call.wer_tag.json", classes)


def test_tags_follow_their_words_when_a_segment_is_cut():
    segment = Segment("ask Ada or Bob", tags=Tags((Entity(4, 7, "name"), Entity(11, 14, "name")), True))
    pieces = cut_segments(segment.text, (segment,), [7])
    assert [[own.text[start:end] for start, end, _ in own.tags.entities] for (own,) in pieces] == [["Ada"], ["Bob"]]


def test_detection_agrees_with_the_tags_of_earnings_21():
    agreement = runpy.run_path(str(ROOT / "benchmarks/entities.py"))["agreement"]
    found = agreement(shared("data/earnings21/nlp/reference"))
    floors = {
        "money": (0.96, 0.96),
        "percent": (0.99, 0.99),
        "date": (0.97, 0.2),
        "time": (0.99, 0.08),
        "number": (0.38, 0.58),
        "name": (0.59, 0.91),
        "any number": (0.95, 0.56),
    }
    for name, (precision, recall) in floors.items():
        assert found[name][2] >= precision, name
        assert found[name][3] >= recall, name
