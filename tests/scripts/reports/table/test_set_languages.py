"""`asrscore table --languages-from-names`."""

import json
import shutil

import pytest

from asrscore.errors import InputError
from asrscore.normalizers.presets import find_preset
from asrscore.scripts.reports.table.set_languages import language_in_name
from support import ROOT, json_lines, shared

RUN = ROOT / "tests/scripts/benchmark_run_format_1.jsonl"
FLAG = "--languages-from-names"
NAMES = {
    "fr": ["fr", "fra", "French", "fleurs_fr_fr", "fleurs fr test", "cv_fr", "fr_cv", "fr_ca", "fleurs_fr_no_punct"],
    "zh": ["cmn", "cmn_hans_cn", "fleurs_cmn_hans_cn_test", "common_voice_zh-TW", "mandarin_chinese"],
    "it": ["it", "it_it", "mls_it", "common_voice_17_0_it_test", "asr-leaderboard-datasets_mcv_it_test", "it_italian"],
    "en": ["en_uk", "VoiceArena-Monsoon_en_IN_test", "speech_to_text_en", "ami_english"],
    "de": ["mls_german", "dev_de", "mls_de", "ami_de"],
    "ru": ["cv_ru"],
    "es-419": ["fleurs_es_419", "latin_american_spanish"],
    "yue": ["yue_hant_hk"],
    None: ["test", "dev", "val", "ami", "cv", "mls", "in_domain", "hf-audio-esb_ami_test", "voxpopuli_cleaned_aa_test"],
}


@pytest.mark.parametrize(("name", "code"), [(name, code) for code, names in NAMES.items() for name in names])
def test_the_language_in_a_name(name, code):
    tag = language_in_name(name)
    assert (tag and find_preset(tag).name) == code


@pytest.mark.parametrize(
    "name",
    ["speech_to_text", "it_helpdesk", "calls_uk", "set_id", "voice_id", "cv_no_noise", "fleurs_new", "tel_calls"],
)
def test_a_word_that_may_be_no_language_is_refused(name):
    with pytest.raises(InputError, match="may or may not mean"):
        language_in_name(name)


@pytest.mark.parametrize("name", ["en_de", "fr_en", "it_en", "covost_fr_en", "chinese_accented_english"])
def test_two_languages_are_refused(name):
    with pytest.raises(InputError, match="more than one language"):
        language_in_name(name)


@pytest.fixture
def table(cli):
    def run(*arguments):
        result = cli("table", *arguments, "--json", "--resamples", 500)
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def fleurs(folder, path="{system}/{language}.jsonl"):
    for system in ("whisper1", "deepgram"):
        for language in ("fr", "th", "zh"):
            rows = json_lines(shared(f"data/fleurs/{language}-{system}.jsonl"))
            file = folder / path.format(system=system, language=language)
            file.parent.mkdir(exist_ok=True)
            file.write_text("".join(json.dumps(row | {"language": language}) + "\n" for row in rows))
    return folder


@pytest.mark.parametrize(
    ("path", "flags"),
    [
        ("{system}/{language}.jsonl", [FLAG]),
        ("{language}/{system}.jsonl", [FLAG]),
        ("{system}/{language}.jsonl", ["--language-column", "language"]),
        ("{system}/{language}.jsonl", ["--language-column", "code", "--id-pattern", "(?P<code>..)_"]),
    ],
)
def test_each_language_is_ranked_by_its_own_rate(table, tmp_path, path, flags):
    result = table(fleurs(tmp_path, path), *flags)
    assert (result["metric"], result["metrics"]) == (None, {"fr": "wer", "th": "cer", "zh": "cer"})
    rows = result["systems"]
    figures = {
        system: [round(100 * rate, 2) for rate in (row["rates"]["th"], row["mean"])] for system, row in rows.items()
    }
    assert figures == {"deepgram": [7.7, 6.95], "whisper1": [11.43, 7.74]}
    assert all(row["mean_interval"]["low"] < row["mean"] < row["mean_interval"]["high"] for row in rows.values())
    assert result["marks"]["sets"]["th"]["best"] == result["marks"]["mean"]["best"] == ["deepgram"]
    assert result["marks"]["sets"]["fr"]["best"] == ["whisper1"]


def write(folder, *sets, text="the door is open"):
    for system in "ab":
        (folder / system).mkdir()
        for name in sets:
            row = {"reference": f"{text} {name}", "prediction": text}
            (folder / system / f"{name}.jsonl").write_text(json.dumps(row))
    return folder


@pytest.mark.parametrize("style", [[], ["--markdown"], ["--latex"]])
def test_headings_name_the_rates_and_each_signature_comes_once(cli, tmp_path, style):
    out = cli("table", write(tmp_path, "fr", "mls_french", "th"), FLAG, *style).out.replace("\\_", "_")
    assert [out.count(text) for text in ("fr (WER)", "th (CER)", "norm:fr", "norm:th")] == [1, 1, 1, 1]
    assert "fr, mls_french: asrscore:" in out
    assert "% signature" not in out


def test_a_named_metric_is_for_all_sets(table, tmp_path):
    result = table(write(tmp_path, "fr", "th"), FLAG, "--metric", "cer")
    assert (result["metric"], result["metrics"]) == ("cer", {"fr": "cer", "th": "cer"})


def test_the_normalizer_is_for_sets_without_a_language(cli, table, tmp_path):
    refused = cli("table", write(tmp_path, "ami_dev", "fr"), FLAG)
    assert refused.status == 2
    assert "ami_dev" in refused.err
    assert "--normalizer" in refused.err
    pytest.importorskip("transformers")
    sets = table(tmp_path, FLAG, "--normalizer", "whisper-english")["systems"]["a"]["sets"]
    assert [cell["signature"].split("|")[1] for cell in sets.values()] == ["norm:whisper-english", "norm:fr"]


def test_other_settings_hold_for_every_language(cli, table, tmp_path):
    signatures = table(write(tmp_path, "en", "zh"), FLAG, "--strict", "--skip-step", "read_acronyms")["signatures"]
    assert ["strict:yes" in signature for signature in signatures] == [True, True]
    assert ["read_acronyms" in signature for signature in signatures] == [True, False]
    assert cli("table", tmp_path, FLAG, "--skip-step", "no_such_step").status == 2


@pytest.mark.parametrize("flag", ["--normalizer", "--language-column", "--signature"])
def test_a_flag_that_would_go_unused_is_refused(cli, tmp_path, flag):
    refused = cli("table", write(tmp_path, "fr"), FLAG, flag, "en")
    assert refused.status == 2
    assert flag in refused.err


def test_a_benchmark_run_knows_its_language(table, tmp_path):
    row = json_lines(RUN)[0]
    row["run"] |= {"benchmark": "custom", "data": "helpdesk.csv", "language": "it"}
    (tmp_path / "run.jsonl").write_text(json.dumps(row))
    assert "|norm:it|" in table(tmp_path / "run.jsonl", FLAG)["signatures"][0]


@pytest.mark.parametrize("flags", [[], ["--metric", "cer"], ["--normalizer", "basic"]])
def test_a_script_without_spaces_is_not_ranked_without_its_language(cli, tmp_path, flags):
    refused = cli("table", write(tmp_path, "zh", text="今天天气很好"), *flags)
    assert refused.status == 2
    assert "zh: The references are in a script with no spaces" in refused.err
    assert FLAG in refused.err
    assert [cli("table", tmp_path, *cure).status for cure in ([FLAG], ["--units", "mixed"])] == [0, 0]
    shutil.rmtree(tmp_path / "b")
    assert cli("table", tmp_path, *flags).status == 0
