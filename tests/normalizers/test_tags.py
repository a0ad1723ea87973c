"""The tags and names under which models and corpora list languages."""

import pytest
from babel import Locale

from asrscore import AsrscoreWarning, InputError, Normalizer, normalize
from asrscore.normalizers.loading.codes import is_unspaced, parse_tag
from asrscore.scripts.benchmark.language_names import name_for, names_a_language

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

CODES = {
    "Whisper": "jw:jv tl:fil no:no nn:nn myanmar:my bengali:bn maori:mi",
    "FLEURS": "cmn_hans_cn:zh yue_hant_hk:yue es_419:es ast_es:ast nb_no:nb ckb_iq:ckb fil_ph:fil luo_ke:luo",
    "Common Voice": "nan-tw:nan rm-sursilv:rm rm-vallader:rm sv-SE:sv zh-HK:zh kmr:ku mhr:chm cnh:cnh nhi:nhi",
    "MMS": "cmn-script_simplified:zh azj-script_latin:az urd-script_arabic:ur cak-dialect_santamaríadejesús:cak",
    "Omnilingual": "eng_Latn:en cmn_Hant:zh ell_Grek_cypr1249:el raw_Latn:raw lld_Latn_gherd:lld",
    "standard members": "swh:sw zlm:ms npi:ne ory:or pes:fa arb:ar uzn:uz khk:mn ekk:et lvs:lv als:sq",
    "other members": "azb:azb arz:arz quy:quy",
}


@pytest.mark.parametrize("tag", ["fr", "FR", "fr-BE", "fr_fr", "french", "French", "fra"])
def test_ways_to_name_a_language(tag):
    assert Normalizer(tag) == Normalizer("fr")


@pytest.mark.parametrize("tag", ["xx", "fr-NOWHERE", "franch", "", "en_words", "en-US-GB"])
def test_an_unknown_tag_is_an_error(tag):
    with pytest.raises(InputError, match="Unknown normalizer"):
        Normalizer(tag)


def test_a_region_matters_where_its_decimal_mark_differs():
    assert normalize("1,500", "es-MX") == normalize("1.500", "es") == "mil quinientos"


@pytest.mark.parametrize("pair", " ".join(CODES.values()).split())
def test_a_tag_gives_its_language(pair):
    tag, code = pair.split(":")
    assert Normalizer(tag).preset.split("-")[0] == code


def test_every_name_and_code_of_whisper():
    whisper = pytest.importorskip("transformers.models.whisper.tokenization_whisper")
    for name, code in whisper.TO_LANGUAGE_CODE.items():
        assert parse_tag(name)[0] == parse_tag(code)[0]


def test_a_code_parses_to_itself():
    # Signatures hold the code, and are read back.
    codes = {parsed[0] for parsed in map(parse_tag, Locale("en").languages) if parsed}
    assert [code for code in codes if parse_tag(code) != (code, None)] == []


@pytest.mark.parametrize(("typo", "name"), [("englsh", "english"), ("frnch", "french"), ("bengaly", "bengali")])
def test_a_typo_gets_a_suggestion(typo, name):
    with pytest.raises(InputError, match=f"Did you mean '{name}'"):
        Normalizer(typo)


@pytest.mark.parametrize("word", ["WER", "cer", "off", "all", "und", "mis", "qaa", "en-script", "-script_x"])
def test_a_setting_or_a_special_code_is_no_language(word):
    assert parse_tag(word) is None


@pytest.mark.parametrize(("code", "name"), [("non", "Old Norse"), ("enq", "Enga"), ("raw", "Rawang")])
def test_the_warning_names_the_language_that_a_code_was_taken_for(code, name):
    with pytest.warns(AsrscoreWarning, match=name):
        Normalizer(code)


def test_languages_without_spaces():
    unspaced = "zh ja th km lo my yue nan wuu hak cdo gan hsn cjy cpx czo mnp lzh shn mnw ksw bo dz adx khg nod tts ii"
    assert all(map(is_unspaced, unspaced.split()))
    assert not any(map(is_unspaced, ["en", "ko", "vi", "am", "jv", "kac", "za", "xx"]))


def test_benchmarks_tell_languages_from_other_configs():
    assert name_for("ms_my", ["zlm", "ind"], "adapter", "--language") == "zlm"
    assert name_for("jv_id", ["ja", "jw"], "language", "--language") == "jw"
    assert all(map(names_a_language, ["fr_fr", "german", "en_accented", "nan-tw", "cak_Latn"]))
    assert not any(map(names_a_language, ["all", "ami", "sdm", "dev", "dev_clean", "clean"]))


@pytest.mark.parametrize(("written", "simplified"), [("蒐集", "搜集"), ("們打坏了", "们打坏了"), ("㑮", "𫝈")])
def test_chinese_is_one_language_in_either_script(written, simplified):
    assert normalize(written, "zh-Hant") == normalize(simplified, "zh-Hans")
