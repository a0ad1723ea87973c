"""Several references, and sclite's alternations, optional words and fragments."""

import pickle
import random
import re
from dataclasses import astuple
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.errors import InputError
from asrscore.metrics.alignment.aligners import ALIGNERS
from sctk import sclite_rows

MARKS = {"alternations": True, "optional_words": True, "fragments": True}
PLAIN = "a b c d e"
MARKED = f"{PLAIN} (a) (b) ab bc abc a- ab- -c (a-) (-c) - -a-"
HAN = "a ab 我 你 我你 我a a-b 我- (我) (我你) (a) a- é -"


def score(reference, prediction, normalizer="none", **options):
    return asrscore.score(references=[reference], predictions=[prediction], normalizer=normalizer, **options)


def random_text(rng, words, share, depth=0):
    def token():
        if depth == 2 or rng.random() >= share:
            return rng.choice(words.split())
        branches = [random_text(rng, words, share, depth + 1) or "@" for _ in range(rng.randint(2, 3))]
        return "{ " + " / ".join(branches) + " }"

    return " ".join(token() for _ in range(rng.randint(0, 2 if depth else 12)))


@pytest.mark.parametrize(
    ("words", "shares", "flags", "options"),
    [
        (PLAIN, (0, 0), "", {}),
        (PLAIN, (0.25, 0), "", {}),
        (MARKED, (0.25, 0.2), "", {}),
        (MARKED, (0.2, 0.1), "-D", {"optional_words": True}),
        (MARKED, (0.2, 0.1), "-F", {"fragments": True}),
        (MARKED, (0.2, 0.1), "-F -D", MARKS),
        (HAN, (0, 0), "-c NOASCII", {"units": "non-ascii"}),
        (HAN, (0, 0), "-F -D -c NOASCII DH", {"units": "non-ascii", "delete_hyphens": True, **MARKS}),
    ],
)
def test_random_rows_have_sclites_counts(tmp_path, words, shares, flags, options):
    rng = random.Random(0)
    said, heard = ([random_text(rng, words, share) for _ in range(400)] for share in shares)
    options = {"align": "sclite", "normalizer": "lowercase", "alternations": True} | options
    scores = asrscore.score(references=said, predictions=heard, **options)
    expected = sclite_rows(tmp_path, said, heard, *flags.split())
    assert scores.row_counts().tolist() == expected
    assert [list(astuple(scores.alignment(row).counts)) for row in range(len(scores))] == expected


phrases = st.lists(st.sampled_from("abc"), max_size=3).map(" ".join)


@pytest.mark.filterwarnings("ignore:A list in references")
@pytest.mark.parametrize("align", ["minimal", "jiwer"])
@given(st.lists(st.lists(phrases, min_size=1, max_size=3), max_size=4), st.lists(phrases, max_size=3).map(" ".join))
def test_alternations_have_the_errors_of_their_best_path(align, groups, prediction):
    marked = "a " + " ".join("{ " + " / ".join(branch or "@" for branch in group) + " }" for group in groups)
    best = score([" ".join(["a", *path]) for path in product(*groups)], prediction).words
    found = score(marked, prediction, alternations=True, align=align).words
    assert found == best if align == "minimal" else found.errors == best.errors


@pytest.mark.parametrize("align", ALIGNERS)
@pytest.mark.parametrize("normalizer", ["basic", "en", lambda text: re.sub(r"[^a-z ]", "", text.lower())])
def test_marks_are_read_before_any_normalizer(align, normalizer):
    reference = "We { will / shall {@/not} } (really) fi- go {home/@}"
    scores = score(reference, "we shall not find GO", normalizer, align=align, **MARKS)
    assert astuple(scores.words) == astuple(scores.alignment(0).counts) == (6, 0, 0, 0)
    assert scores.cer == 0
    assert scores.texts.references == ["We shall not really fi- go"]


@pytest.mark.parametrize("align", ALIGNERS)
def test_a_branch_is_judged_with_all_its_readings(align):
    prediction = "in one thousand nine hundred and ninety"
    scores = score("in { one thousand nine hundred and nine / 1990 }", prediction, "en", align=align, alternations=True)
    assert scores.wer == 0


def test_a_phrase_may_span_two_alternations():
    assert score("so { will / can not } { @ / not }", "so won't", "en", alternations=True).wer == 0


def test_a_late_branch_is_judged_with_all_its_readings():
    reference = "{ so / well } " * 120 + "in { one thousand nine hundred and nine / 1990 }"
    prediction = "so " * 120 + "in one thousand nine hundred and ninety"
    assert score(reference, prediction, "en", alternations=True).wer == 0


def test_marks_survive_a_normalizer_that_looks_beyond_a_word():
    scores = score("(so) twenty one ca- cats", "twenty one cat cats", lambda t: t.replace("twenty one", "21"), **MARKS)
    assert astuple(scores.words) == (4, 0, 0, 0)


def test_a_branch_is_judged_with_its_compounds():
    assert score("{ gelato / ice cream }", "icecream", align="compounds", alternations=True).wer == 0


def test_characters_choose_where_words_cannot():
    for reference in ("我 { 讨厌 / 喜欢 } 你", ["我讨厌你", "我喜欢你们"]):
        assert score(reference, "我喜欢你", alternations=True, ignore_spaces=True).characters.hits == 4


def test_marks_are_text_unless_asked_for():
    assert astuple(score("{ a / @ } (b) c-", "a b cd").words) == (1, 2, 4, 0)
    assert astuple(score("a / b me@home (c)", "a b me", alternations=True).words) == (2, 1, 2, 0)
    assert astuple(score("{ a (b)", "a", optional_words=True).words) == (2, 0, 1, 0)


@pytest.mark.parametrize(("text", "cause"), [("a { b / c", "never closed"), ("a } b", "closes no alternation")])
def test_unbalanced_braces_name_the_row(text, cause):
    with pytest.raises(InputError, match=f"Row 1: .*{cause}"):
        asrscore.score(references=["a", text], predictions=["a", "a"], alternations=True)


@pytest.mark.filterwarnings("ignore:Every reference")
@given(st.text("ab{}/@()- ", max_size=16), st.text("ab{}/@()- ", max_size=8), st.sampled_from(list(ALIGNERS)))
def test_any_markup_is_scored_or_refused(reference, prediction, align):
    try:
        scores = score(reference, prediction, "basic", align=align, **MARKS)
    except InputError:
        assert {"{", "}"} & set(reference + prediction)
    else:
        assert scores.alignment(0).counts == scores.words
        assert scores.words.reference_length == len(scores.texts.normalized_references[0].split())


@pytest.mark.parametrize("option", [*MARKS, "delete_hyphens"])
def test_the_signature_holds_each_switch(option):
    pair = {"references": ["{ a / b } (c) d- e-f"], "predictions": ["b dd ef"]}
    plain, signed = (asrscore.score(**pair, normalizer="none", **{option: on}) for on in (False, True))
    assert signed.signature == f"{plain.signature}|{option}:yes"
    assert asrscore.score(**pair, signature=signed.signature).words == signed.words != plain.words
    with pytest.raises(InputError, match=option):
        asrscore.score(**pair, signature=plain.signature, **{option: True})


def test_forgiven_words_survive_pickling_adding_and_selecting():
    scores = score("b (c) d", "b e", align="sclite", **MARKS)
    carried = pickle.loads(pickle.dumps(scores + scores)).select([1])
    assert list(carried.alignment(0)) == [("hit", "b", "b"), ("hit", "c", ""), ("substitution", "d", "e")]


def test_deep_nesting_is_scored_or_refused_by_name():
    assert score("{" * 20_000 + "b" + "}" * 20_000, "b", alternations=True).wer == 0
    nested = "{ a / " * 5000 + "b" + " }" * 5000
    assert score(nested, "b", alternations=True).wer == 0
    with pytest.raises(InputError, match="raise max_length"):
        score(nested, nested, alternations=True)


@pytest.mark.parametrize("align", ["minimal", "sclite"])
def test_a_long_document_with_marks(align):
    reference = " ".join(f"a{n} b c d e f {{ x / y z / @ }} g (h) i" for n in range(300))
    prediction = " ".join(f"a{n} b c d e f {('x', 'y z', '')[n % 3]} g wrong" for n in range(300))
    assert astuple(score(reference, prediction, align=align, **MARKS).words) == (2700, 300, 0, 0)


@pytest.mark.parametrize("align", ALIGNERS)
def test_of_several_references_the_fewest_errors_count_in_any_order(align):
    for choices in permutations(["a b c d", "a x", "a b y", "q"]):
        scores = score(list(choices), "a b c", align=align)
        assert (astuple(scores.words), scores.texts.references) == ((3, 0, 1, 0), ["a b c d"])


def test_the_modules_take_several_references_and_alternations():
    wer = asrscore.load("wer", alternations=True)
    assert wer.compute(references=[["x y", "a { b / c }"], "{ @ / d } e"], predictions=["a c", "f"]) == 1 / 3
