"""Where each normalized word stood in the raw text."""

import re

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asrscore import Normalizer
from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.engine.writing import mixed_units
from support import hub_model

from .drawn_texts import AWKWARD, LANGUAGES, long_pair, normalizers, text_pairs

WORDS = ["a", "b", "ab", "AB", "colour", "color", "it's", "is", "é", "e", "1", "2", "(", ")", " ", " ", *AWKWARD]
ANY_TEXT = st.lists(st.sampled_from(WORDS), max_size=12).map("".join) | st.text(max_size=8)


def sources(raw, traced):
    """Each unit, with its raw text in brackets where that differs: "pay five[$5] dollars[$5]"."""
    shown = []
    end = 0
    for unit in mixed_units(traced.text):
        start = traced.text.index(unit, end)
        end = start + len(unit)
        source = raw[slice(*traced.span(start, end))]
        shown.append(unit if source == unit else f"{unit}[{source}]")
    return " ".join(shown)


def trace(normalizer, reference, prediction):
    return normalizer.trace(TracedText.of(reference), TracedText.of(prediction))


def check_invariants(raw, traced):
    characters = [traced.span(start, start + 1) for start in range(len(traced.text))]
    words = [traced.span(*word.span()) for word in re.finditer(r"\s*\S+", traced.text)]
    for spans in (characters, words):
        for edges in zip(*spans, strict=True):
            assert list(edges) == sorted(edges)
        for start, end in spans:
            assert 0 <= start <= end <= len(raw)
            assert raw[start:end] == raw[start:end].strip()
            assert start < end or not raw.strip()


def check_pair(normalizer, reference, prediction):
    traced = trace(normalizer, reference, prediction)
    assert tuple(side.text for side in traced) == normalizer.pair(reference=reference, prediction=prediction)
    check_invariants(reference, traced[0])
    check_invariants(prediction, traced[1])


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=40)
@given(data=st.data())
def test_traced_texts_are_the_scored_ones_and_their_spans_are_sound(language, data):
    check_pair(data.draw(normalizers(language)), *data.draw(text_pairs(language)))


@pytest.mark.parametrize("language", ["en", "ko", "zh", "th"])
def test_a_row_of_many_windows(language):
    check_pair(Normalizer(language), *long_pair(language))


@pytest.mark.parametrize("preset", ["none", "lowercase", "basic"])
@settings(max_examples=50)
@given(reference=ANY_TEXT, prediction=ANY_TEXT)
def test_presets_without_a_language(preset, reference, prediction):
    check_pair(Normalizer(preset), reference, prediction)


@settings(max_examples=400)
@given(raw=ANY_TEXT, rewrites=st.lists(ANY_TEXT, max_size=3))
def test_spans_are_sound_whatever_a_function_returns(raw, rewrites):
    traced = TracedText.of(raw)
    check_invariants(raw, traced)
    for text in rewrites:
        traced = traced.rewritten(text)
        assert traced.text == text
        check_invariants(raw, traced)


@given(raw=ANY_TEXT, cuts=st.lists(st.integers(0, 20), max_size=6))
def test_excerpts_have_exact_origins(raw, cuts):
    cuts = sorted(min(cut, len(raw)) for cut in cuts)
    spans = list(zip(cuts[::2], cuts[1::2], strict=False))
    chosen = TracedText.of(raw).excerpts(spans)
    assert chosen.text == " ".join(raw[start:end] for start, end in spans)
    expected = [(i, i + 1) for span in spans for i in range(*span) if not raw[i].isspace()]
    assert [chosen.span(*character.span()) for character in re.finditer(r"\S", chosen.text)] == expected
    check_invariants(raw, chosen)


@pytest.mark.parametrize(
    ("preset", "raw", "expected"),
    [
        ("basic", "“Hello,”  World!", "hello[Hello] world[World]"),
        ("basic", "Cafe\u0301, soft\u00adware İz", "café[Cafe\u0301] software[soft\u00adware] iz[İz]"),
        ("en", "Dr. Grey paid $5.", "doctor[Dr] gray[Grey] paid five[$5] dollars[$5]"),
        ("en", "\u200b(5%), it’s", "five[5%] percent[5%] it's[it’s]"),
        ("en", "a Well-known colour", "a well[Well] known color[colour]"),
        ("fr", "L’œuvre, à 21 ans", "l[L] oeuvre[œuvre] à vingt[21] et[21] un[21] ans"),
        ("de", "Die Straße, 3 km", "die[Die] strasse[Straße] drei[3 km] kilometer[3 km]"),
        ("zh", "他們，有25个。", "他 们[們] 有 二[25] 十[25] 五[25] 个"),
        ("ja", "えっと、ＡＩは、すごい", "ai[ＡＩ] は す ご い"),
        ("th", "มี 2 คน", "ม ี ส[2] อ[2] ง[2] ค น"),
        ("ko", "사과, 100%", "사과 백[100%] 퍼센트[100%]"),
    ],
)
def test_spans_in_a_reference(preset, raw, expected):
    reference, _ = trace(Normalizer(preset), raw, "")
    assert sources(raw, reference) == expected


@pytest.mark.parametrize(
    ("options", "raw", "last_word"),
    [
        ({}, "[noise] noise", (8, 13)),
        ({}, "noise [noise]", (0, 5)),
        ({}, "um, umbrella", (4, 12)),
        ({"replacements": {"go go": ""}}, "go go go", (6, 8)),
        ({"replacements": {"New York": "NYC"}}, "in new  york!", (3, 12)),
    ],
)
def test_what_a_step_removes_is_not_taken_for_what_stays(options, raw, last_word):
    reference, _ = trace(Normalizer("en", **options), raw, "")
    assert reference.span(reference.text.rfind(" ") + 1, len(reference.text)) == last_word


@pytest.mark.parametrize(
    ("language", "reference", "raw", "expected"),
    [
        ("en", "in twenty oh five too", "In 2005, too", "in[In] twenty[2005] oh[2005] five[2005] too"),
        ("en", "a 100 b", "a a hundred b", "a one[a hundred] hundred[a hundred] b"),
        ("en", "1990", "one thousand nine hundred eighty", "nineteen[one thousand nine hundred] eighty"),
        ("en", "well-known", "wellknown", "well known"),
        ("zh", "有两个", "有，2个", "有 两[2] 个"),
    ],
)
def test_spans_in_a_prediction_that_takes_the_wording_of_the_reference(language, reference, raw, expected):
    _, prediction = trace(Normalizer(language), reference, raw)
    assert sources(raw, prediction) == expected


@pytest.mark.parametrize(
    ("raw", "rewritten", "expected"),
    [
        ("Um, the colour!", "the color", "the color[colour]"),
        ("uh every one left", "everyone left", "everyone[every one] left"),
        ("we had uh twenty one cats", "we had 21 cats", "we had 21[twenty one] cats"),
        ("up 20 percent", "up 20%", "up 20%[20 percent]"),
        ("I won't, Sir", "i will not sir", "i[I] will[won't] not[won't] sir[Sir]"),
        ("a well-known U.S.A. fact", "a wellknown usa fact", "a wellknown[well-known] usa[U.S.A] fact"),
        ("Yes, sir", "yes comma sir", "yes[Yes] comma[,] sir"),
        ("a b", "x a b y", "x[a] a b y[b]"),
        ("(Noise) noise here", "noise here", "noise here"),
        ("(The cat) the dog", "the cat the dog", "the[The] cat the dog"),
        ("“Élan,” he said.", '"elan," he said', '"elan,"[“Élan,”] he said'),
        ("好，，我有25个", "好我有二十五个人", "好 我 有 二[25] 十[25] 五[25] 个 人[个]"),
    ],
)
def test_spans_recovered_by_comparison(raw, rewritten, expected):
    assert sources(raw, TracedText.of(raw).rewritten(rewritten)) == expected


def test_a_long_run_of_punctuation_comes_from_the_words_that_it_replaced():
    assert TracedText.of("a secret b").rewritten(f"a {'*' * 2000} b").span(2, 2002) == (2, 8)


def test_an_added_function_is_not_run():
    calls = []
    reference, _ = trace(Normalizer("basic", add=calls.append), "A, b", "")
    assert (reference.text, calls) == ("a b", [])


def test_a_jiwer_transform():
    raw = "He's  [laughs] sure we can't"
    normalizer = Normalizer("none", add=jiwer.wer_standardize)
    reference, _ = trace(normalizer, raw, "")
    assert sources(raw, reference.rewritten(normalizer(raw))) == "he[He's] is[He's] sure we can[can't] not[can't]"


def test_whispers_english_normalizer():
    hub_model("openai/whisper-tiny")
    raw = "Um, Mr. Grey (the elder) paid the twenty-one dollars."
    reference, _ = trace(Normalizer("whisper-english"), raw, "")
    assert sources(raw, reference) == "mister[Mr] gray[Grey] paid the $21[twenty-one dollars]"
