"""An English word equals the same word in an Indic script, and no other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrscore import Normalizer
from asrscore.normalizers.steps.loanwords import is_transliteration

# A loanword, its English spelling, and near words. Model-labelled.
LOANWORDS = {
    "hi": """कार्ड card cart cord cards, कार्ड्स cards card, बैग bag back bug beg, प्राइस price prize, प्राइज़ prize price,
        बिल bill bell ball, बेल bell bill ball, बॉल ball bell bowl, शिप ship shop sheep, पेन pen pin pan, सीट seat sit,
        फुल full fool, फ़ोन phone fan fun, सपोर्ट support sport, फ़ॉर्म form farm firm, लास्ट last lost, नोट note not,
        मेडल medal middle model, कलर color collar, थैंक्स thanks tanks, कॉफ़ी coffee copy, कन्फर्म confirm conform,
        स्टेटस status states, मैसेज message massage, प्रोडक्ट product project, ऑनलाइन online offline, बस bus boss,
        एटीएम atm, ओटीपी otp, टीवी tv, एसएमएस sms mms, कंप्यूटर computer commuter, पासवर्ड password passport""",
    "mr": "बँक bank bunk, ॲप app up, व्हिडिओ video, साइझ size",
    "bn": "কার্ড card cart, বাস bus boss, ব্যাগ bag back, কল call cool, টিভি tv, মিটিং meeting, ওয়েবসাইট website",
    "pa": "ਕਾਰਡ card cart cord, ਸਕੂਲ school skill, ਬਿੱਲ bill bell, ਸਟੇਸ਼ਨ station, ਨੰਬਰ number member",
    "gu": "કાર્ડ card cart, બેંક bank bunk, ઓનલાઈન online, સાઇઝ size",
    "or": "କାର୍ଡ card cart, ବ୍ୟାଙ୍କ bank bunk, ଷ୍ଟେସନ station, ଟିଭି tv",
    "ta": "கார்டு card cart, ஃபைல் file pile, டிக்கெட் ticket, மீட்டிங் meeting, லைட் light late",
    "te": "కార్డు card cart, బస్సు bus boss, ఏటీఎం atm, టెస్ట్ test taste",
    "kn": "ಕಾರ್ಡ್ card cart cord, ಬ್ಯಾಂಕ್ bank bunk, ಸಿಸ್ಟಂ system, ಪ್ರೈಸ್ price prize, ಪಾಯಿಂಟ್ point paint",
    "ml": "കാർഡ് card cart, ടിക്കറ്റ് ticket, നമ്പർ number member, ടൈം time team, പേയ്മെന്റ് payment",
}


def scored(language, reference, prediction):
    return Normalizer(f"{language}+en").pair(reference=reference, prediction=prediction)


def is_forgiven(language, one, other):
    outcomes = {len(set(scored(language, *sides))) == 1 for sides in ((one, other), (other, one))}
    assert len(outcomes) == 1, (one, other)
    return outcomes.pop()


@pytest.mark.parametrize("language", LOANWORDS)
def test_a_loanword_equals_its_english_spelling_and_no_near_word(language):
    for entry in LOANWORDS[language].split(","):
        loanword, english, *near_words = entry.split()
        assert [word for word in (english, *near_words) if is_forgiven(language, loanword, word)] == [english]


def test_a_native_word_is_no_english_word():
    pairs = "दो do, तो to, दिल deal, है hey, में main, और or, से say, हम hum, पर per, कम come, सब sub, की key, पानी water"
    assert [pair for pair in pairs.split(",") if is_transliteration(*pair.split())] == []


@pytest.mark.parametrize(
    ("indic", "english", "is_equal"),
    [
        ("मेरा क्रेडिट कार्ड खो गया", "मेरा credit card खो गया", True),
        ("वह ऑन लाइन है", "वह online है", True),
        ("के वाई सी करो", "KYC करो", True),
        ("मन की बात", "monkey बात", False),
        ("मेरा अकाउंट", "मेरा a count", False),
        ("कार्ड कार्ड", "card", False),
    ],
)
def test_sentences(indic, english, is_equal):
    assert is_forgiven("hi", indic, english) == is_equal


def test_the_reference_keeps_its_words():
    assert scored("hi", "मेरा card और फोन", "मेरा कार्ड और fan") == ("मेरा card और फोन", "मेरा card और fan")


@given(
    st.text("abcdefghijklmnopqrstuvwxyz'", max_size=40),
    st.text(st.characters(min_codepoint=0x900, max_codepoint=0xD7F)),
)
def test_any_two_words_get_one_answer_in_either_order(english, indic):
    assert is_transliteration(english, indic) == is_transliteration(indic, english)
