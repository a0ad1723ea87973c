"""What must hold of whole sentences: no error against themselves, and no great cost for a small one."""

import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

import asrscore
from asrscore import Normalizer
from asrscore.normalizers.engine.rules import Rule
from asrscore.normalizers.language import Language, pipeline_for
from asrscore.normalizers.loading.files import described_codes
from support import json_lines, shared

from .drawn_texts import cases


def errors(reference, prediction, normalizer="en"):
    return asrscore.score(references=[reference], predictions=[prediction], normalizer=normalizer).words.errors


def plain(text, normalizer):
    """In lower case, without sentence punctuation. Thai has none: its full stops belong to abbreviations."""
    lower = normalizer.base.language.lowercase(text)
    return lower if normalizer.preset == "th" else re.sub(r"[.,;:!?]+(?!\S)", "", lower)


def changed_by_case_or_punctuation(texts, language):
    normalizer = Normalizer(language)
    changed = []
    for text in texts:
        bare = plain(text, normalizer)
        for reference, prediction in ((text, text), (text, bare), (bare, text)):
            said, heard = normalizer.pair(reference=reference, prediction=prediction)
            if said != heard and not (normalizer.unspaced and said.replace(" ", "") == heard.replace(" ", "")):
                changed.append((reference, prediction))
    return changed


@pytest.mark.parametrize("language", described_codes())
@settings(max_examples=50)
@given(data=st.data())
def test_a_text_has_no_error_against_its_own_plain_form(language, data):
    phrases = data.draw(st.lists(st.sampled_from([side for case in cases(language) for side in case]), max_size=3))
    joiner = data.draw(st.sampled_from([". Zorp ", " zorp, ", "? Zorp! "]))
    assert changed_by_case_or_punctuation([joiner.join(phrases)], language) == []


@pytest.mark.parametrize("language", ["de", "en", "es", "fr", "ja", "ko", "ru", "th", "vi", "zh"])
def test_nor_has_any_text_of_fleurs(language):
    rows = json_lines(shared(f"data/fleurs/{language}-whisper1.jsonl"))
    assert changed_by_case_or_punctuation([row["reference"] for row in rows], language) == []


def test_nor_has_an_earnings_call_or_a_consultation():
    calls = [path.read_text() for path in shared("data/earnings21/txt/reference").iterdir()]
    grids = [path.read_text() for path in shared("data/primock57/textgrids").iterdir()]
    turns = [turn for grid in grids for turn in re.findall(r'text = "(.+)"', grid)]
    turns += [segment["words"] for segment in json.loads(shared("data/primock57/reference.seglst.json").read_bytes())]
    assert len(turns) > 1000
    assert changed_by_case_or_punctuation([*calls, *turns], "en") == []


def test_a_telephone_number_matches_in_any_groups_and_a_lost_digit_costs_one_word():
    draw = random.Random(0)
    for _ in range(100):
        digits = str(draw.randrange(2 * 10**9, 10**10))
        grouped = f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"
        place = draw.randrange(1, 10)
        assert errors(f"call {grouped}", f"call {digits}") == errors(f"call {digits}", f"call {grouped}") == 0
        assert errors(f"call {grouped}", f"call {digits[:place]}{digits[place + 1 :]}") == 1


@pytest.mark.parametrize(("language", "frame"), [("en", "in {} it rained."), ("en", "{} then"), ("de", "im Jahr {}.")])
def test_a_long_document_scores_as_its_sentences_do(language, frame):
    draw = random.Random(1)
    years = [draw.randint(1100, 1999) for _ in range(400)]
    written = " ".join(frame.format(year) for year in years)
    spoken = " ".join(frame.format(num2words(y, lang=language, to=draw.choice(["year", "cardinal"]))) for y in years)
    assert errors(written, spoken, language) == errors(spoken, written, language) == 0


def test_one_wrong_part_of_an_address_costs_one_word():
    assert errors("visita www.esempio.it", "visita vu vu vu punto esenpio punto it", "it") == 1


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
@pytest.mark.parametrize(
    ("language", "apart", "joined"),
    [("en", "court yard", "courtyard"), ("nl", "zieken huis", "ziekenhuis"), ("ko", "할 수 있다", "할수있다")],
)
def test_strict_counts_spacing(language, apart, joined):
    assert errors(apart, joined, language) == errors(joined, apart, language) == 0
    assert errors(apart, joined, Normalizer(language, strict=True)) > 0
    assert errors(apart, joined, Normalizer(language, skip="unify_spacing")) > 0


def test_a_rule_that_the_word_cache_would_skip_fails_to_load():
    rule = Rule("old town", lambda _: "city", clue="old town", example="old town")
    with pytest.raises(ValueError, match="word cache would skip"):
        pipeline_for(Language("xx", cased_rules=(rule,)))


def test_a_context_that_does_not_exist_fails_to_load():
    with pytest.raises(asrscore.InputError, match="at_sea"):
        pipeline_for(Language("xx", abbreviations={"nm": "nautical miles if at_sea"}))
