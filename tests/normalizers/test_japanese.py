"""The two steps of Japanese that see both sides. The listed spellings have their cases in cases/ja.txt."""

import pickle
import subprocess
import sys
from collections import Counter

import pytest

import asrscore
from asrscore import InputError, Normalizer
from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.loading.files import built_in_tables

KANA, KANJI = "すずめが窓から見ている", "雀がまどから見ている"


@pytest.fixture(scope="module")
def readings():
    return Normalizer("ja", add=["match_readings"])


def errors_both_ways(normalizer, a, b):
    scores = asrscore.score(references=[a, b], predictions=[b, a], normalizer=normalizer)
    return scores.row_counts("characters")[:, 1:].sum(axis=1).tolist()


def test_no_form_is_in_two_groups():
    forms = Counter(form for group in built_in_tables("ja")["equivalents"] for form in group.split("|"))
    assert [form for form, count in forms.items() if count > 1] == []


def test_strict_keeps_spellings():
    assert min(errors_both_ways(Normalizer("ja", strict=True), "プリンタを下さい", "プリンターをください")) > 1


def test_an_error_beside_a_spelling_still_counts():
    assert errors_both_ways("ja", "色々な店", "いろいろの店") == [1, 1]


def test_a_language_file_lists_its_own_spellings(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('like = "ja"\nspelling_variants = { "薔薇" = "バラ", "hoge" = "hogeh" }', encoding="utf-8")
    assert errors_both_ways(path, "hoge 赤い薔薇を下さい", "hogeh 赤いバラをください") == [0, 0]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (KANA, KANJI),
        ("でんしゃにのってがっこうへいく", "電車に乗って学校へ行く"),
        ("としょかんで読む", "図書館で読む"),
        ("はなが咲いている", "花が咲いている"),
        ("ヒマワリが咲く", "向日葵が咲く"),
        ("どきどきする", "ドキドキする"),
        ("薬を飲み込む", "薬を飲込む"),
        ("ねつ造された", "捏造された"),
    ],
)
def test_one_word_in_two_scripts_is_equal(readings, a, b):
    assert errors_both_ways(readings, a, b) == [0, 0]
    assert min(errors_both_ways("ja", a, b)) > 0


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("公園で待つ", "講演で待つ"),
        ("写真を撮る", "写真を取る"),
        ("明日は行かない", "明日は行けない"),
        ("おばさんが来た", "おばあさんが来た"),
        ("今日は", "こんにちは"),
        ("勉強した", "勉強下"),
        ("私は痛い", "私歯痛い"),
        ("家にいる", "家に要る"),
        ("ジムに行く", "事務に行く"),
        ("ヨウ素を含む", "要素を含む"),
        ("渡辺さんが来た", "わたなべさんが来た"),
        ("ゆきさんが来た", "雪さんが来た"),
        ("斉藤が来た", "さいとうが来た"),
        ("ウォン・カンセン副首相", "ウォン幹線副首相"),
    ],
)
def test_another_word_or_spelling_of_a_name_is_an_error(readings, a, b):
    assert min(errors_both_ways(readings, a, b)) > 0


def test_a_respelled_word_keeps_its_place(readings):
    _, prediction = readings.trace(TracedText.of("その窓を開ける"), TracedText.of("その「まど」を開けた"))
    assert prediction.text == "その窓を開けた"
    assert [prediction.written(2, 3), prediction.written(6, 7)] == ["まど", "た"]


def test_readings_are_matched_before_the_other_added_steps():
    normalizer = Normalizer("ja", add=["remove_diacritics", "match_readings"])
    assert normalizer == Normalizer("ja", add=["match_readings", "remove_diacritics"])
    *_, before, after, last = normalizer.pairs_by_step([KANA], [KANJI])
    assert (before[2], after, last[0]) == ([KANJI], ("match_readings", [KANA], [KANA]), "remove_diacritics")
    assert normalizer.explain(KANJI)[-2] == ("match_readings", KANJI)


def test_it_is_pickled(readings):
    assert pickle.loads(pickle.dumps(readings)).pair(reference=KANA, prediction=KANJI) == (KANA, KANA)


def test_the_signature_rebuilds_it_and_notes_another_dictionary(readings):
    texts = {"references": [KANA], "predictions": [KANJI]}
    signature = asrscore.score(**texts, normalizer=readings).signature
    assert "|add:match_readings|sudachipy:" in signature
    assert asrscore.score(**texts, signature=signature).cer == 0
    with pytest.warns(asrscore.AsrscoreWarning, match="other versions"):
        asrscore.score(**texts, signature=signature.replace("sudachidict-small:20", "sudachidict-small:19"))


def test_a_row_may_be_longer_than_sudachi_takes(readings):
    reference, prediction = readings.pair(reference="その窓が割れたよ" * 2500, prediction="そのまどが割れたよ" * 2500)
    assert reference == prediction


@pytest.mark.parametrize("odd", ["\ud800", "\0", "㌚" * 3000, "ア" * 3000, "😀"], ids=range(5))
def test_odd_characters_shift_nothing(readings, odd):
    reference, prediction = readings.pair(reference=f"{odd}と窓がある", prediction=f"{odd}とまどがある")
    assert reference == prediction


@pytest.mark.parametrize("preset", ["basic", "zh"])
def test_it_is_refused_for_another_language(preset):
    with pytest.raises(InputError, match=f"only for Japanese, not for '{preset}'"):
        Normalizer(preset, add="match_readings")


@pytest.mark.parametrize("module", ["sudachipy", "sudachidict_small"])
def test_only_the_added_step_needs_the_extra(module):
    program = f"""if True:
        import sys, asrscore
        sys.modules[{module!r}] = None
        print(len(set(asrscore.Normalizer("ja").pair(reference="下さい", prediction="ください"))))
        asrscore.Normalizer("ja", add="match_readings")
    """
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert finished.stdout == "1\n"
    assert 'pip install ".[ja]"' in finished.stderr


def test_only_the_japanese_rows_of_several_languages_get_it():
    rows = {"references": ["窓を磨く", "a cat"], "predictions": ["まどをみがく", "a cat"], "languages": ["ja+en", "en"]}
    assert asrscore.score(**rows, normalizer="ja").cer > 0
    assert asrscore.score(**rows, normalizer=asrscore.Normalizer("ja", add="match_readings")).cer == 0


def test_no_word_crosses_a_comma():
    normalizer = asrscore.Normalizer("ja", add="match_readings")
    assert asrscore.cer(references="はい、そうです", predictions="配送です", normalizer=normalizer) > 0
