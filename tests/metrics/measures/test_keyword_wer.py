import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.metrics.measures.catalog import build_measures
from asrscore.metrics.results.scores import rows_of
from support import json_lines, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
RATES = ("keyword_wer", "other_wer", "keyword_recall", "keyword_precision")


def compute(references, predictions, **options):
    return asrscore.load("keyword_wer").compute(references=references, predictions=predictions, **options)


def rates(*texts, **options):
    result = compute(*texts, **options)
    return tuple(result[name] for name in RATES)


@pytest.mark.parametrize("align", ["sclite", "minimal"])
def test_published_figures(align):
    folder = shared("data/librispeech-test-clean")
    lines = [line.split("\t") for line in (folder / "ref.rare-words.tsv").read_text(encoding="utf-8").splitlines()]
    keywords = {name: json.loads(terms) for name, _, terms in lines}
    rows = json_lines(folder / "pairs-rnnt-baseline.jsonl")
    texts = [[row[side] for row in rows] for side in ("reference", "prediction")]
    result = compute(*texts, keywords=[keywords[row["id"]] for row in rows], align=align)
    assert (f"{result['keyword_wer']:.4%}", f"{result['other_wer']:.4%}") == ("14.0774%", "2.3710%")
    assert (result["keyword_words"], result["other_words"]) == (5761, 46815)


@pytest.mark.parametrize(
    ("reference", "prediction", "keywords", "expected"),
    [
        ("call ada now", "call aida now", ["ada"], (1, 0, 0, 0)),
        ("call ada now", "call ada ada now", ["ada"], (1, 0, 1, 1 / 2)),
        ("call ada now", "call ada uh now", ["ada"], (0, 1 / 2, 1, 1)),
        # A substitution belongs to its reference word, even if a keyword took its place.
        ("call ada now", "ada ada now", ["ada"], (0, 1 / 2, 1, 1 / 2)),
        ("a new car in new york", "a blue car in new yolk", ["new york"], (1 / 2, 1 / 4, 0, 0)),
        ("in new york", "in new uh york", ["new york"], (0, 1, 0, 0)),
        ("in new york", "in old york", ["new york", "york"], (1 / 2, 0, 1 / 2, 1)),
        ("a b", "a b", ["c"], (0, 0, 0, 0)),
    ],
)
def test_worked_examples(reference, prediction, keywords, expected):
    assert rates([reference], [prediction], keywords=keywords) == pytest.approx(expected)


def test_terms_are_normalized_like_the_text():
    texts = ["Dr. Roux prescrit 5 mg."], ["docteur roux prescrit cinq milligrammes"]
    result = compute(*texts, keywords=["Dr ROUX", "5 mg"], normalizer="fr")
    assert (result["keyword_words"], result["keyword_wer"], result["keyword_recall"]) == (4, 0, 1)


def test_terms_are_found_inside_text_without_spaces():
    assert rates(["我住在北京"], ["我住在背京"], keywords=["北京"], normalizer="zh") == (1 / 2, 0, 0, 0)


@pytest.mark.parametrize("texts", [(["an ice cream"], ["an icecream"]), (["an icecream"], ["an ice cream"])])
def test_a_compound_that_counts_as_a_hit_is_a_right_keyword(texts):
    assert rates(*texts, keywords=["ice cream", "icecream"], align="compounds") == (0, 0, 1, 1)


@given(st.lists(st.sampled_from("abcd"), max_size=9), st.lists(st.sampled_from("abcd"), max_size=9))
def test_keyword_and_other_errors_add_up_to_all_errors(reference, prediction):
    texts = [" ".join(reference)], [" ".join(prediction)]
    result = compute(*texts, keywords=["a", "b c"])
    errors = sum(result[f"{part}_wer"] * max(result[f"{part}_words"], 1) for part in ("keyword", "other"))
    assert errors == pytest.approx(asrscore.score(references=texts[0], predictions=texts[1]).words.errors)
    assert result["keyword_words"] == reference.count("a") + 2 * texts[0][0].count("b c")


def test_tables_show_each_term_and_each_changed_critical_word():
    texts = ["take aspirin", "do not take aspirin", "it is safe"], ["take aspirin", "do take asprin", "it is not safe"]
    result = compute(*texts, keywords=["aspirin"], critical_words=["not"], report=True)
    terms, changes = (table["lines"] for table in result["tables"])
    assert terms == [
        {"term": "aspirin", "occurrences": 2, "missed": 1, "false alarms": 0, "recall": 0.5, "precision": 1.0}
    ]
    assert result["critical_rows"] == 2
    assert changes == [
        {"row": 1, "term": "not", "reference": "do [not] take aspirin", "prediction": "do[] take asprin"},
        {"row": 2, "term": "not", "reference": "it is[] safe", "prediction": "it is [not] safe"},
    ]


@pytest.mark.parametrize(
    "prediction", ["take 25 mg", "take 0.5 mg", "take twenty five milligrams", "take 105 mg", "take 2.5 mg"]
)
def test_a_term_is_not_part_of_a_number(prediction):
    result = compute(["take 5 mg"], [prediction], critical_words=["5 mg"], normalizer="en", report=True)
    assert (result["keyword_recall"], result["critical_rows"], result["other_wer"]) == (0, 1, 0)
    assert result["keyword_wer"] > 0
    assert result["tables"][1]["lines"][0]["prediction"] == f"take [{prediction.removeprefix('take ')}]"
    backwards = compute([prediction, "5 mg"], ["take 5 mg", "5 mg"], keywords=["5 mg"], normalizer="en")
    assert (backwards["keyword_recall"], backwards["keyword_precision"]) == (1, 1 / 2)


@pytest.mark.parametrize(
    ("term", "text"),
    [("milligrams", "take 25 mg"), ("25", "take 25 mg"), ("5 mg", "take 2, 5 mg each"), ("type 2", "type 2 5 mg")],
)
def test_a_term_may_stand_beside_a_number(term, text):
    assert compute([text], [text], keywords=[term], normalizer="en")["keyword_recall"] == 1


@pytest.mark.parametrize(
    ("term", "reference", "language"),
    [
        ("mg", "take 5 mg", "en"),
        ("mg", "take 1 mg", "en"),
        ("mg", "take five mg", "en"),
        ("mL", "take 5 mL", "en"),
        ("mg/kg", "take 5 mg/kg", "en"),
        ("MW", "a load of 5 MW", "en"),
        ("$", "pay $5", "en"),
        ("5 mg", "a five milligram tablet", "en"),
        ("мг", "примите 2 мг", "ru"),
        ("mg", "吃5mg", "zh"),
    ],
)
def test_a_unit_is_found_as_it_is_read(term, reference, language):
    result = compute([reference, reference], [reference, ""], critical_words=[term], normalizer=language)
    assert (result["keyword_recall"], result["keyword_precision"], result["critical_rows"]) == (1 / 2, 1, 1)


def test_a_name_is_no_unit():
    text = ["Min told the SEC in 5 minutes and 2 seconds"]
    assert compute(text, text, keywords=["Min", "SEC"], normalizer="en")["keyword_words"] == 2


def test_a_symbol_and_its_name_may_both_be_listed():
    text = ["five mg or 6 mg"]
    result = compute(text, text, keywords=["milligrams", "mg"], normalizer="en", report=True)
    assert {line["term"]: line["occurrences"] for line in result["tables"][0]["lines"]} == {"mg": 1, "milligrams": 1}


def test_a_korean_term_is_right_with_another_particle():
    texts = ["아스피린을 드세요", "와파린은 안 됩니다"], ["아스피린은 드세요", "와플은 안 됩니다"]
    result = compute(*texts, keywords=["아스피린", "와파린"], normalizer="ko")
    assert (result["keyword_recall"], result["keyword_words"]) == (1 / 2, 2)


def test_boosts_are_no_part_of_terms_that_are_given_directly():
    texts = ["Kyiv and Lviv"], ["Kiev and Lviv"]
    assert compute(*texts, keywords=["Kyiv:3", "Lviv"])["keyword_recall"] == 1 / 2
    assert compute(*texts, keywords=[["Kyiv:3", "Lviv"]])["keyword_recall"] == 1 / 2
    with pytest.raises(asrscore.InputError, match="no such file"):
        compute(*texts, keywords="missing.csv")


def test_every_way_to_give_keywords_agrees():
    texts = {"references": ["a b", "a b"], "predictions": ["x b", "x b"]}
    per_row = [["a"], ["b"]]
    expected = asrscore.load("keyword_wer").compute(**texts, keywords=per_row)
    assert expected["keyword_wer"] == expected["other_wer"] == 1 / 2
    assert asrscore.load("keyword_wer", keywords=np.array(per_row)).compute(**texts) == expected

    module = asrscore.load("keyword_wer", keywords=(term for term in "b"))
    module.add_batch(**texts, keywords=per_row)
    assert module.compute() == expected
    module.add_batch(**texts)
    assert module.compute(keywords=per_row) == expected
    module.add(reference="a b", prediction="x b", keywords=["a"])
    module.add(reference="a b", prediction="x b")
    assert module.compute() == expected
    module.add_batch(references=["a b"], predictions=["x b"], keywords=["a"])
    assert module.compute(references=["a b"], predictions=["x b"], keywords=[["b"]]) == expected


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (None, "needs keywords"),
        ([], "is empty"),
        (["a", ["b"]], "mixes both"),
        ([["a"], ["b"]], "2 values for 1 rows"),
        ([[["a"]]], "row 0: expected a term"),
        ([7], "row 0"),
    ],
)
def test_bad_keywords_are_refused(keywords, message):
    with pytest.raises(asrscore.InputError, match=message):
        compute(["a"], ["a"], keywords=keywords)


@pytest.mark.parametrize(("keywords", "message"), [(["rome"], "No keyword occurs"), (["paris", "!"], "'!' is left")])
def test_terms_that_cannot_count_are_reported(keywords, message):
    with pytest.warns(asrscore.AsrscoreWarning, match=message):
        compute(["Paris!"], ["Paris!"], keywords=keywords, normalizer="basic")


def test_terms_may_come_as_a_file_or_as_pandas_saves_a_list(tmp_path):
    texts = {"references": ["meet Ada Byron"], "predictions": ["meet Ava Byron"]}
    (tmp_path / "terms").write_text("Ada\nByron\n", encoding="utf-16")
    for path in (tmp_path / "terms", str(tmp_path / "terms")):
        assert asrscore.load("keyword_wer").compute(**texts, keywords=path)["keyword_wer"] == 0.5
    with pytest.raises(asrscore.InputError, match="Cannot read"):
        asrscore.load("keyword_wer", keywords=str(tmp_path / "absent.txt"))
    scores = asrscore.score(**texts, metadata={"keywords": ["['Ada', 'Byron']"]})
    assert build_measures("keyword_wer", {})[0](rows_of(scores)).values["keyword_wer"] == 0.5
