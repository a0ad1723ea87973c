"""The cleaning that depends on the script alone, and so holds in `basic` and in every language."""

import pytest

from asrscore import normalize
from asrscore.normalizers.engine.writing import close_up, mixed_units

EQUAL = [
    ("അവര്\u200d നമ്മള്\u200d", "അവർ നമ്മൾ"),
    ("എന്\u200dറെ എൻ്റെ", "എന്റെ എന്റെ"),
    ("दुसर्\u200dया", "दुसऱ्या"),
    ("হঠাত্\u200d", "হঠাৎ"),
    ("ශ්\u200dරී", "ශ්රී"),
    ("ஸ்ரீ", "ஶ்ரீ"),
    ("अ\u093eज अ\u093e\u0948र", "आज और"),
    ("בז׳", "בז'"),
    ("'בית'", "בית"),
    ('צה"ל צה”ל', "צה״ל צה״ל"),
    ("\ufb1f \u05f0", "יי\u05b7 וו"),
    ("\ufefb", "لا"),
    ("ﬁn Ĳs ǈubav coŀlegi ŉ Ａb", "fin ijs ljubav col·legi 'n ab"),
    ("և", "եւ"),
    ("Hawaiʻi donʼt", "Hawai'i don't"),
    ("σ᾽ αγαπώ", "σ' αγαπώ"),
    ("น\u0e4d\u0e49า น\u0e49\u0e4dา น\u0e33\u0e49 เเม", "น้ำ น้ำ น้ำ แม"),
    ("ຄ\u0ecdາ ໜ", "ຄຳ ຫນ"),
    ("\u1044င်း \u1040ါ", "၎င်း ဝါ"),
    ("ｶﾞ", "ガ"),
    ("ᲡᲐᲥᲐᲠᲗᲕᲔᲚᲝ", "საქართველო"),
    ("བཀྲ་ཤིས་བདེ་ལེགས།", "བཀྲ་ཤིས་ བདེ་ལེགས་"),
]
DIFFERENT = [
    *((f"သူ{particle} အိမ်", "သူ အိမ်") for particle in "၏၌၍၎"),
    ("അവന്\u200d", "അവന്"),
    ("आचार्\u200dयास", "आचार्यास"),
    ("זה בז׳", "זה בז"),
    ("ג'ל", "גל"),
    ("ʻai", "ai"),
    ("loʼ", "lo"),
    ("αʹ", "α"),
    ("ལ་ག", "ལག"),
    ("٥؉", "٥"),
    ("10²", "102"),
]


@pytest.mark.parametrize(("one", "other"), EQUAL)
def test_encodings_of_one_text_are_equal(one, other):
    cleaned = normalize(one, "basic")
    assert cleaned == normalize(other, "basic")
    assert cleaned == normalize(cleaned, "basic")


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_words_stay_apart_even_without_spaces(one, other):
    assert close_up(normalize(one, "basic")) != close_up(normalize(other, "basic"))


@pytest.mark.parametrize("text", ["ཀག", "ꆈꌠ", "ᨠᨡ", "ᥐᥑ", "ᦀᦁ"])
def test_scripts_without_spaces_are_split_into_characters(text):
    assert mixed_units(text) == list(text)
