"""Tone error rate. Every value is worked out from the definition."""

import json
from unicodedata import normalize

import pytest

import asrscore
from asrscore import InputError, Normalizer
from asrscore.metrics.measures.tone_spellings import SPELLINGS

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def tones(references, predictions, normalizer=None, languages=None, **options):
    scores = asrscore.score(references=references, predictions=predictions, normalizer=normalizer, languages=languages)
    return scores.measure("tones", **options)


def rate(*arguments, **options):
    return tones(*arguments, **options)["tone_error_rate"]


def table(result):
    return [(line["tone"], line["became"], line["errors"]) for line in result["tables"][0]["lines"]]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("yo", "ọkọ ọkọ́ ọ̀kọ̀", "mid mid mid high low low"),
        ("yo", "o\u0329ko\u0329\u0301 s\u0329e\u0329\u0300", "mid high low"),
        ("yo", "Wọ́n ń lọ", "high high mid"),
        ("yo", "ǹjẹ́ m̄ n̄ n m", "low high mid mid mid mid"),
        ("yo", "nǹkan nkan òrombó", "mid low mid mid mid low mid mid high"),
        ("yo", "n'ílé Ògúnbọ̀ ẹran", "high high low high low mid mid"),
        ("yo", "dáadáa akẹ́kọ̌ yî", "high mid high mid mid high rising falling"),
        ("ee", "lɔ̃ lɔ̃́ ɖɛ̀ tó", "unmarked high low high"),
        ("ee", "ŋdí nyɔ́nu mlɔ́ dzoḿ", "unmarked high high unmarked high unmarked high"),
        ("ig", "ụ́lọ̀ ị̄ ṅụ́ ñụ n̄ụ", "high low downstep high unmarked unmarked"),
        ("ig", "ńné nne nwá ǹkè m̄", "high high unmarked unmarked high low low downstep"),
        ("ig", "n'ụ́lọ̀ dúm ányá", "high low high unmarked high high"),
        ("vi", "ma mà má mả mã mạ", "ngang huyền sắc hỏi ngã nặng"),
        ("vi", "đâu ăn ê ô ơ ư", "ngang ngang ngang ngang ngang ngang"),
        ("vi", "hòa hoà người giữa quyển Việt", "huyền huyền huyền ngã hỏi nặng"),
        ("zh", "mā má mǎ mà ma", "first second third fourth neutral"),
        ("zh", "ma1 ma2 ma³ ma4 ma5 ma0", "first second third fourth neutral neutral"),
        ("zh", "Xī'ān Xīān xiān xi1an1", "first first first first first first first"),
        ("zh", "nǐhǎo péngyou peng2you5 xiǎo", "third third second neutral second neutral third"),
        ("zh", "lǜ lü4 lv4 lu:4 nü nǚ'ér", "fourth fourth fourth fourth neutral third second"),
        ("zh", "nǎr nar3 na3 r5 ǹg ng4 你好", "third third third fourth fourth"),
    ],
)
def test_the_tones_of_each_spelling(language, text, expected):
    for written in (normalize("NFC", text), normalize("NFD", text), text.upper()):
        assert [syllable.tone for syllable in SPELLINGS[language].syllables(written)] == expected.split()


@pytest.mark.parametrize(
    ("language", "reference", "prediction", "expected"),
    [
        ("yo", "Ọkọ̀ mi dé.", "ọkọ́ mi dé", 1 / 4),
        ("yo", "Ọkọ̀ mi dé.", "okò mu té", 0),
        ("yo", "Wọ́n ń lọ", "wọ́n lọ", 1 / 3),
        ("yo", "Wọ́n ń lọ", "", 1),
        ("ee", "Mélɔ̃̀ wò", "melɔ̀ wò", 1 / 3),
        ("ig", "Ọ́ dị̀ ḿmā", "ó dì ḿmá", 1 / 4),
        ("vi", "Tôi đi học ở Hòa Bình", "toi di hóc ở hoà bình", 1 / 6),
        ("zh", "Nǐ hǎo, péngyou!", "ni3hao3 peng2you3", 1 / 4),
        ("zh", "ni3 hao3 ma5", "ni2 hao3 ma", 1 / 3),
        ("zh", "nǐ hǎo", "你好", 1),
    ],
)
@pytest.mark.parametrize("normalizer", ["own", "none", "basic", "en", "bare"])
def test_no_normalizer_changes_a_tone(language, reference, prediction, expected, normalizer):
    if normalizer in ("own", "bare"):
        own = Normalizer(language, add=["remove_diacritics"] * (normalizer == "bare"))
        assert rate(reference, prediction, own) == expected
    else:
        assert rate(reference, prediction, normalizer, language=language) == expected


def test_whispers_normalizer_is_left_out():
    pytest.importorskip("transformers")
    assert rate("ọ̀rọ̀ náà", "ọ́rọ̀ náà", "whisper-basic", language="yo") == 1 / 4


@pytest.mark.parametrize("tag", ["zh-Latn", "cmn", "Mandarin"])
def test_pinyin_has_several_tags(tag):
    assert rate("ni3 hao3", "nǐ háo", tag) == rate("ni3 hao3", "nǐ háo", language=tag) == 1 / 2


def test_a_number_has_the_tones_of_its_reading():
    assert rate("có 5 trận", "có năm trận", "vi") == 0
    assert rate("có 5 trận", "có 4 trận", "vi") == 1 / 3


def test_a_users_function_may_supply_the_tones():
    to_pinyin = Normalizer("zh", add=lambda text: text.translate({ord("妈"): "ma1 ", ord("马"): "ma3 "}))
    assert rate("妈妈", "妈马", to_pinyin) == 1 / 2


@pytest.mark.parametrize(
    ("reference", "prediction", "expected", "name"),
    [
        ("Tôi đi học ở trường", "Tôi đi hoc ở trường", 1 / 5, "Vietnamese"),
        ("Ọmọ náà ṣiṣẹ́", "Omo náà ṣiṣẹ̀", 1 / 6, "Yoruba"),
        ("Ɖevi la lɔ̃́ dɔ", "Ɖevi la lɔ̀ dɔ", 1 / 5, "Ewe"),
        ("Ụ́lọ̀ ányị̄", "Ụ́lọ̀ ányị́", 1 / 4, "Igbo"),
        ("ni3 hao3", "ni3 hao4", 1 / 2, "pinyin"),
        ("bàbá", "bàbà", 1 / 2, "Yoruba or Ewe or Igbo or pinyin"),
    ],
)
def test_the_text_can_settle_the_language(reference, prediction, expected, name):
    result = tones(reference, prediction)
    assert result["tone_error_rate"] == expected
    assert result["notes"] == [f"No language is named, so the tones were read as those of {name}."]


@pytest.mark.parametrize(("text", "normalizer"), [("lọ bá", None), ("Où êtes-vous déjà", "basic"), ("lọ bá", "fr")])
def test_an_unsettled_language_is_refused_with_a_cure(text, normalizer):
    with pytest.raises(InputError, match="--tones-language"):
        tones(text, "lo bá", normalizer)
    assert rate("lọ bá", "lo bá", normalizer, language="yo") == 0
    assert rate("lọ bá", "lo bá", normalizer, language="vi") == 1 / 2


@pytest.mark.parametrize("language", ["fr", "elvish", 3])
def test_the_option_is_checked(language):
    with pytest.raises(InputError, match=r"yo \(Yoruba\)"):
        asrscore.load("tones", language=language)


@pytest.mark.parametrize(
    ("reference", "normalizer"),
    [
        ("ọmọ ṣiṣẹ", "yo"),
        ("ọmọ 5", "yo"),
        ("", "yo"),
        ("lɔ̃", "ee"),
        ("tôi đi", "vi"),
        ("你好", "zh"),
        ("我用A4纸", "zh"),
        ("ni hao", "zh"),
        ("open the gate", None),
        ("ọmọ́", Normalizer("yo", add=lambda text: "omo")),
    ],
)
def test_references_that_mark_no_tone_are_refused(reference, normalizer):
    with pytest.raises(InputError, match=r"mark no tone.*Give references"):
        tones(reference, "má", normalizer)


def test_the_whole_corpus_is_judged_and_not_a_batch():
    module = asrscore.load("tones", "yo")
    module.add_batch(references=["ọmọ"], predictions=["ọmọ́"])
    module.add_batch(references=["bàbá", ""], predictions=["bàbá", "ni"])
    assert module.compute() == {"tone_error_rate": 2 / 4}


def test_each_row_has_its_own_language():
    rows = ["lọ bá", "lọ bá", "café", "你好"], ["lo bá", "lo bá", "cafe", "ni3"]
    result = tones(*rows, languages=["yo", "vi", "fr", "zh"])
    assert result["tone_error_rate"] == 1 / 4
    assert table(result) == [("nặng", "ngang", 1)]
    assert "leaves out 2 of 4 rows" in result["notes"][0]


def test_sparse_marks_get_a_note():
    assert "Only 1 of the 7 syllables" in tones("ọmọ ṣiṣẹ lọ sí ni", "ọmọ", "yo")["notes"][0]


def test_the_table_pairs_syllables_by_their_letters():
    assert table(tones("bá dà", "bà dá", "yo")) == [("high", "low", 1), ("low", "high", 1)]
    assert table(tones(["bá dà", "bá dà", "bá"], ["bá", "bá", "bá lọ"], "yo")) == [
        ("low", "(none)", 2),
        ("(none)", "mid", 1),
    ]


def test_the_rate_is_that_of_the_tones_alone():
    # Letter by letter all four are wrong, but one deletion and one insertion will do.
    assert rate("bá dà fá gà", "bà dá fà gá", "yo") == 2 / 4


def test_the_command_groups_compares_and_reports(cli, tmp_path):
    for name, prediction in (("a", "ọmọ́"), ("b", "ọmọ")):
        rows = [
            {"id": "1", "reference": "bàbá", "prediction": "bàbá", "group": "marked"},
            {"id": "2", "reference": "ọmọ", "prediction": prediction, "group": "plain"},
        ]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    a, b, page = tmp_path / "a.jsonl", tmp_path / "b.jsonl", tmp_path / "page.html"
    flags = ("--tones-language", "yo", "--by", "group")
    assert "Which tone became which" in cli("score", a, *flags, "--html", page).out
    assert "Which tone became which" in page.read_text(encoding="utf-8")
    result = json.loads(cli("score", a, *flags, "--json").out)
    assert result["tone_error_rate"] == 1 / 4
    assert "tone_error_rate" in result["intervals"]
    assert cli("score", a, *flags, "--fail-above", "tone_error_rate=30%").status == 0
    compared = json.loads(cli("compare", a, b, *flags, "--metric", "tone_error_rate", "--json").out)
    assert [standing["value"] for standing in compared["ranking"]] == [0, 1 / 4]
