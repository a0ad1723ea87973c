import pickle
import random
import re
from dataclasses import replace
from pathlib import Path

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

import asrscore
from asrscore import AsrscoreWarning, InputError, Normalizer, normalize
from asrscore.normalizers.loading.files import described_codes
from support import hub_model, shared_pairs

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def errors(reference, prediction, normalizer):
    return asrscore.score(references=reference, predictions=prediction, normalizer=normalizer).words.errors


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Don’t—stop,” she said…", "don't stop she said"),
        ("par-dessus", "par dessus"),
        ("Cafe\u0301 soft\u00adware\u200b \ufeff", "café software"),
        ("−5, 1,5 and 3.5% of $10 at 12:30.", "-5 1,5 and 3.5% of $10 at 12:30"),
        ("10² .5 10-20", "10² .5 10 20"),
        ("he [said no] (twice)", "he said no twice"),
        ("मुझे दिन पसंद है।", "मुझे दिन पसंद है"),
        ("Ọjọ́ dára, mẹ́ta", "ọjọ́ dára mẹ́ta"),
        ("你好，今天很冷。", "你好今天很冷"),
        ("İstanbul", "istanbul"),
    ],
)
def test_basic(text, expected):
    assert normalize(text, "basic") == expected


def test_none_and_lowercase_do_only_that():
    assert normalize("Hi, Zoé!") == normalize("Hi, Zoé!", "none") == "Hi, Zoé!"
    assert normalize("Hi, Zoé!", "lowercase") == "hi, zoé!"


def test_whisper_presets_call_the_originals():
    hub_model("openai/whisper-tiny")
    assert normalize("Mr. Grey's colour, the cause of twenty-one", "whisper-english") == (
        "mister gray is color the cause of 21"
    )
    assert normalize("Hello (aside), World!", "whisper-basic") == "hello world"


def test_a_language_never_falls_back_to_another_language():
    assert normalize("3", "fi") == "kolme"
    assert normalize("3", "fil") == "tatlo"
    with pytest.warns(AsrscoreWarning, match="no number words for 'bm'"):
        assert Normalizer("bm")("Den 3!") == "den 3"


@pytest.mark.parametrize(
    ("reference", "prediction", "expected"),
    [
        ("in 1990 we left", "in one thousand nine hundred and ninety one we left", 1),
        ("in 1990 we left", "in one thousand eight hundred and ninety we left", 1),
        ("in one thousand nine hundred and ninety we left", "in 1991 we left", 1),
        ("it cost $25.50", "it cost twenty six dollars and fifty cents", 1),
        ("it cost $25", "it cost", 3),
        ("we sold 1,250", "we sold bananas", 5),
        ("the <unk> left", "the left", 0),
        ("the left", "the <unk> left", 1),
        ("the <unk> left", "the <unk> left", 0),
        ("the <unk> left", "the left <unk>", 1),
    ],
)
def test_an_error_is_as_large_as_the_words_that_differ(reference, prediction, expected):
    assert errors(reference, prediction, "en") == expected


def test_readings_match_throughout_a_long_document():
    years = range(1901, 1999)
    written = " ".join(f"and then in {year} it rained" for year in years) + " " + ", ".join(map(str, years[:20]))
    spoken = re.sub(r"\d+", lambda year: normalize(f"{int(year[0]):,}", "en"), written)
    assert "one thousand nine hundred" in spoken
    assert errors(written, spoken, "en") == errors(spoken, written, "en") == 0
    assert errors(written, spoken.replace("fifty five", "fifty six"), "en") == 1


def test_en_beats_whispers_normalizer_with_one_n_for_all_systems():
    # Whisper's normalizer gives 0.0182, 0.0501 and 0.0747.
    measured = {"large-v3": 0.0135, "base": 0.0440, "tiny": 0.0678}
    scores = {
        system: asrscore.score(
            **shared_pairs(f"librispeech-test-clean/pairs-whisper-{system}-raw.jsonl"), normalizer="en"
        )
        for system in measured
    }
    assert all(scores[system].wer <= measured[system] for system in measured)
    assert len({result.words.reference_length for result in scores.values()}) == 1


@pytest.mark.parametrize(
    ("name", "measured"),
    [
        *(("fr-whisper1", 265), ("fr-deepgram", 329), ("de-whisper1", 113), ("es-whisper1", 105)),
        *(("en-whisper1", 124), ("ru-whisper1", 109), ("vi-whisper1", 562), ("ko-whisper1", 277)),
        *(("ja-whisper1", 520), ("zh-whisper1", 521), ("zh-deepgram", 534)),
        *(("th-whisper1", 2770), ("th-deepgram", 1873)),
    ],
)
def test_fleurs_has_no_more_errors_than_were_measured(name, measured):
    pairs, unspaced = shared_pairs(f"fleurs/{name}.jsonl"), Normalizer(name[:2]).unspaced
    own, basic = (asrscore.score(**pairs, normalizer=preset, ignore_spaces=unspaced) for preset in (name[:2], "basic"))
    level = "characters" if unspaced else "words"
    assert getattr(own, level).errors <= measured < getattr(basic, level).errors


def fragments(language):
    """The words of a language's cases, and things that sit badly beside them."""
    table = (Path(__file__).parent / "cases" / f"{language}.txt").read_text(encoding="utf-8")
    awkward = [
        *"0 00 1/0 -.5 24:00 ½ I x A. ' \" , . - % $ € ² İ ß ʼ \ud800 \u0301 \0 ٣ 你".split(),  # noqa: SIM905
        *"ﬁn ĳs ŉ coŀlegi և ﻻ Ａb ʻai loʼ aʻa בז' 'בז' ײ ཀ ཀ་ག เเ ໜ ൻറ ၏".split(),  # noqa: SIM905
        "9" * 15,
        "7" * 400,
    ]
    return st.lists(st.sampled_from(sorted({*table.split(), *awkward})) | st.just(" "), max_size=9)


@pytest.mark.parametrize("language", described_codes())
@settings(max_examples=60)
@given(data=st.data())
def test_any_text_normalizes_and_the_reference_alone_fixes_n(language, data):
    normalizer = Normalizer(language)
    reference, prediction = (joiner.join(data.draw(fragments(language))) for joiner in ("", " "))
    for said, heard in ((reference, prediction), (prediction, reference)):
        assert normalizer.pair(reference=said, prediction=heard)[0] == normalizer(said)
        assert len(set(normalizer.pair(reference=said, prediction=said))) == 1


@pytest.mark.parametrize("language", described_codes())
@settings(max_examples=60)
@given(data=st.data())
def test_the_word_cache_changes_nothing(language, data):
    pipeline = Normalizer(language).base.pipeline
    words = [word for word in data.draw(fragments(language)) if not re.search(r"\d", word)]
    reference, prediction = " ".join(words), " ".join(words[1:]).title()
    assert pipeline.pair(reference, prediction) == replace(pipeline, word_cache=None).pair(reference, prediction)


@pytest.mark.parametrize("language", described_codes())
def test_giant_words_are_left_whole(language):
    for word in ("a" * 100_000, "1" * 100_000):
        assert normalize(word, language) == word


def test_strict_keeps_fillers_and_spelling_and_still_reads_numbers():
    assert Normalizer("en", strict=True)("Um, the the colour, 5 mg") == "um the the colour five milligrams"
    assert Normalizer("en")("Um, the the colour, 5 mg") == "the the color five milligrams"


def test_steps_can_be_left_out_and_added():
    assert Normalizer("fr", skip="read_numbers")("À 21 ans") == "à 21 ans"
    assert Normalizer("fr", skip="lowercase")("À Paris!") == "À Paris"
    assert Normalizer("fr", add=["remove_diacritics", str.upper])("À 1 €") == "A UN EURO"
    with pytest.raises(InputError, match="Did you mean 'read_numbers'"):
        Normalizer("fr", skip="read_number")


@pytest.mark.parametrize("replacements", [["a"], "ab", 5])
def test_replacements_that_are_not_pairs_are_refused(replacements):
    with pytest.raises(InputError, match="replacements must map each phrase"):
        Normalizer("en", replacements=replacements)


def test_replacements_take_whole_phrases_in_any_case():
    normalizer = Normalizer("en", replacements={"can": "may", "New York": "NYC", "5": "V"})
    assert normalizer("Can we scan new  york? We can't, 5.5") == "may we scan nyc we can't five point five"


def test_equivalents_leave_the_reference_its_own_words():
    normalizer = Normalizer("en", equivalents=[("NYC", "New York City"), ("COVID-19", "coronavirus")])
    said, heard = normalizer.pair(reference="New York City has COVID-19", prediction="NYC has coronavirus")
    assert said == heard == "new york city has covid nineteen"


def test_functions_and_jiwer_transforms_are_normalizers():
    assert errors("a-b", "A B", lambda text: text.lower().replace("-", " ")) == 0
    assert errors("Hi, you", "hi you", jiwer.Compose([jiwer.ToLowerCase(), jiwer.RemovePunctuation()])) == 0
    assert errors("I won't go", "i will not go", jiwer.wer_standardize) == 0
    with pytest.raises(InputError, match=r"Row 1: .*returned NoneType"):
        errors(["a", "b"], ["a", "b"], {"a": "a"}.get)


def test_a_signature_rebuilds_the_scorer():
    normalizer = Normalizer("en", strict=True, skip="read_hyphens", add="remove_diacritics", replacements={"a|b": "é"})
    normalizer = replace(normalizer, equivalents=[("Kyiv", "Kiev")])
    pair = {"references": "um, 5 cafés in Kyiv", "predictions": "five cafes in Kiev"}
    first = asrscore.score(**pair, normalizer=normalizer, align="jiwer", units="mixed", graphemes=True)
    assert asrscore.score(**pair, signature=first.signature).to_dict() == first.to_dict()
    assert first.words.errors == 1
    assert pickle.loads(pickle.dumps(normalizer)) == normalizer


@pytest.mark.parametrize("frame", ["in {} it rained.", "{} then"])
def test_hundreds_of_years_in_one_row_score_as_their_sentences_do(frame):
    years = random.Random(0).choices(range(1100, 2000), k=400)
    written = " ".join(frame.format(year) for year in years)
    spoken = " ".join(frame.format(num2words(year)) for year in years)
    assert errors(written, spoken, "en") == errors(spoken, written, "en") == 0


@pytest.mark.parametrize("space", [" ", "\t"])
def test_an_apostrophe_between_han_characters_goes_however_the_text_is_spaced(space):
    assert Normalizer("en")(f"he said{space}你'好") == "he said 你好"
