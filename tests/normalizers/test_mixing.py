"""Tags such as "wo+fr". Their pairs are in cases/, under that name."""

import pickle
from dataclasses import replace

import pytest
from datasets import Dataset
from hypothesis import given, settings
from hypothesis import strategies as st

import asrscore
from asrscore import InputError, Normalizer
from support import json_lines, shared

from .drawn_texts import cases, text_pairs

PAIR = {"references": ["dama am 25 ans"], "predictions": ["dama am vingt-cinq ans"]}


def test_the_signature_names_both_languages_and_scores_again():
    scores = asrscore.score(**PAIR, normalizer="Wolof + fr_FR")
    rules, wolof = Normalizer("wo").base.rules.split(".")
    french = Normalizer("fr").base.language.version
    assert f"|norm:wo+fr|rules:{rules}.{wolof}+{french}|" in scores.signature
    assert scores.wer == asrscore.score(**PAIR, signature=scores.signature).wer == 0
    assert asrscore.score(**PAIR, normalizer="wo").wer > 0


def test_a_row_may_have_a_mixed_language():
    rows = {"reference": PAIR["references"] * 2, "prediction": PAIR["predictions"] * 2, "language": ["wo+fr", "wo"]}
    scores = asrscore.score_dataset(Dataset.from_dict(rows), languages="language")
    assert (scores.row_rates("wer") > 0).tolist() == [False, True]
    assert "norm:wo/wo+fr|" in scores.signature


def test_a_language_file_may_be_like_a_mix(tmp_path):
    path = tmp_path / "clinic.toml"
    path.write_text('like = "wo+fr"\nabbreviations = { ans = "at" }', encoding="utf-8")
    assert asrscore.score(references="am 25 ans", predictions="am vingt-cinq at", normalizer=path).wer == 0


def test_the_command_names_both(cli):
    assert "Wolof and French" in cli("languages", "wo+fr").out


@pytest.mark.parametrize("tag", ["wo+", "+fr", "wo+elvish", "wo+basic", "basic+fr"])
def test_each_part_must_be_a_language(tag):
    with pytest.raises(InputError, match=r"mixed such as 'wo\+fr'"):
        Normalizer(tag)


def test_a_language_mixed_with_itself_is_that_language():
    assert Normalizer("fr+french") == Normalizer("fr")


def test_it_pickles():
    assert pickle.loads(pickle.dumps(Normalizer("wo+fr"))).pair(reference="2", prediction="deux") == ("ñaar", "ñaar")


def test_strict_counts_the_other_languages_spellings():
    pair = {"references": "suka colour itu", "predictions": "suka color itu"}
    assert asrscore.score(**pair, normalizer="ms+en").wer == 0
    assert asrscore.score(**pair, normalizer=Normalizer("ms+en", strict=True)).wer > 0


@pytest.mark.parametrize("tag", ["de+en", "fr+en", "en+fr", "vi+en", "ko+en", "zh+en", "ru+de"])
def test_a_reference_is_read_as_in_the_main_language(tag):
    main = tag.partition("+")[0]
    texts = [row["reference"] for row in json_lines(shared(f"data/fleurs/{main}-whisper1.jsonl"))]
    assert list(map(Normalizer(tag), texts)) == list(map(Normalizer(main), texts))


@pytest.mark.parametrize("tag", ["hi+en", "wo+fr", "ms+en"])
def test_what_is_equal_in_the_main_language_stays_so(tag):
    main = tag.partition("+")[0]
    references, predictions = map(list, zip(*cases(main), strict=True))
    alone, mixed = (asrscore.score(references=references, predictions=predictions, normalizer=n) for n in (main, tag))
    assert (mixed.row_rates("cer") == 0).tolist() == (alone.row_rates("cer") == 0).tolist()


@settings(max_examples=50)
@given(pair=st.one_of(text_pairs("en"), text_pairs("fr")))
def test_the_word_cache_changes_nothing(pair):
    pipeline = Normalizer("fr+en").base.pipeline
    assert pipeline.pair(*pair) == replace(pipeline, word_cache=None).pair(*pair)


def test_tones_are_those_of_the_main_language():
    scores = asrscore.score(references="mo rí ọkọ̀", predictions="mo rí ọkọ́", normalizer="yo+en")
    assert scores.measure("tones")["tone_error_rate"] == 1 / 4
