"""What a machine or a transcriber adds is not speech, and bracketed speech is."""

import warnings

import pytest

from asrscore import Normalizer, normalize, score
from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.steps.nonspeech import GAP_TAG, GAPS, SOUND_TAG, SOUNDS


@pytest.mark.parametrize("preset", ["basic", "en", "fr"])
@pytest.mark.parametrize(
    "text",
    [
        "<|startoftranscript|><|en|><|0.00|> Shut the gate.<|1.52|><|1.52|>Now.<|endoftext|>",
        "<s>shut the<blank>gate now</s>" + "<pad>" * 600,
        "[CLS] shut the gate [SEP] now [PAD] <eos>",
        "[_BEG_] Shut the gate now.[_TT_150]",
        "language English<asr_text>Shut the gate now.",
        "<eng><asr><0.00> Shut the gate now<2.10>",
        "▁shut▁the▁gate▁now",
        "<SIL> SHUT THE GATE <COMMA> NOW <EXCLAMATIONPOINT> <OTHER>",
        "[SPEAKER_00]: Shut the gate. [SPEAKER_01]: Now.",
        "[S1] Shut the gate (speaker 0) now",
        "Speaker 1: shut the gate Speaker 2: now",
        "Speaker A: Shut the gate.\nSpeaker I: Now.",
        "speaker 1: shut the gate. speaker 2: now",
        "**Speaker 1:** Shut the gate. **Speaker 2**: Now.",
        "Speaker 1 (12:03): Shut the gate. SPEAKER_02 Now.",
        "Locuteur 1 : Shut the gate. Спикер 2: Now.",
        ">> Shut the gate. [SPEAKER_TURN] >>> Now.",
        "[00:00.000 --> 00:02.000]  Shut the gate.\n[2.00s -> 3.10s] Now.",
        "[12:04] Shut the gate (00:12:06) now <00:12:07.100>",
        "00:00:01,000 --> 00:00:02,500\nShut the gate now",
        "## Shut the **gate**\n> now",
        "```text\nShut the [gate](https://example.com/1) now\n```",
        '<i>Shut</i><i>the</i> <font color="#ff0">g</font>ate<br/><UNSURE>now</UNSURE>',
        "<think>\nThe clip is short.\n</think>\n\nShut the gate now.",
        "<thinking></thinking><answer>Shut the gate <reasoning>Or is it a grate?</reasoning> now.</answer>",
        "The template opened this block.\n</think>Shut the gate now.",
        "<think>" + "Wait. " * 2000 + "</think>[0:01] Shut the gate now.",
        '<text><whisper>Shut</whisper> <lang:en>the</lang:en> <term id="4">gate</term><break time="1s"/> now</text>',
        "🎼Shut the gate😡now 👍🏽 🇸🇳 👩\u200d⚕\ufe0f 🤷\u200d♂\ufe0f❓",
        "(0:00) Shut (0:30) the (1:02) gate (10:02) now",
        "Speaker 1 [0:12] Shut the gate. [0:14] Speaker 2: Now.",
        "Speaker 1: [0:12] Shut the gate >> (0:15) now",
    ],
)
def test_tokens_are_not_speech(preset, text):
    assert normalize(text, preset) == "shut the gate now"


@pytest.mark.parametrize(
    "text",
    [
        "Speaker 3 has a loose wire.",
        "Unplug speaker 3: it hums.",
        "The loudspeaker 2: a review",
        "Madam Speaker: thank you.",
        "Note: the lid is hot.",
        "if a < b and c > d, then n >> k",
        "> 5 mg is too much",
        "# 9 is my bus",
        "We open (9:00-17:00) and she ran it (2:19:04).",
        "The last bus (leaving at 10:30) is full.",
        "He walk[s] the spine (S1) model.",
        "It is 2**8, said <unk>.",
        "a < b > c and x <y> z",
        "<think>Shut the gate",
        "It ended (0:12) at home, [2:10] away and [21:19] after (0:3).",
        "Read John [3:16] and [3:17-3:18].",
        "Bid 4♥ → 5♠, ➕ 2 or #3 © Acme™ ♀",
    ],
)
def test_speech_stays(text):
    assert Normalizer("none", add="remove_machine_tokens")(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<|zh|>我们<|1.20|> <|1.20|>走吧", "我们走吧"),
        ("说话人1：好的。说话人2：走吧", "好的走吧"),
        ("雨です <sc> はい", "雨ですはい"),
        ("🎼我们😊走吧👏", "我们走吧"),
        ("[00:04] John [3:16] says", "john 3:16 says"),
        ("<think>a</think>b</think>c", "b c"),
        ("so [inaudible 00:03:10] then", "so inaudible then"),
    ],
)
def test_what_basic_leaves(text, expected):
    assert normalize(text, "basic") == expected


def test_words_keep_their_places():
    raw = "<|en|>Speaker 1: en route (leaving at 10:30)"
    traced, _ = Normalizer("basic").trace(TracedText.of(raw), TracedText.of(""))
    assert traced.text == "en route leaving at 10:30"
    assert traced.span(0, 2) == (17, 19)


@pytest.mark.parametrize(
    "tag",
    [
        "(gentle piano music)",
        "(crowd cheering)",
        "[car door slams]",
        "[ Bouncy ukulele music playing ]",
        "(Maria chuckles softly)",
        "*gasps*",
        "<affirmative>",
        "[BLANK_AUDIO]",
        "(phone rings)",
        "[laughter 00:10:02]",
        "(musique douce)",
        "{inhale}",
        "[exhale]",
        "{NS}",
        "{lg}",
    ],
)
def test_a_described_sound_is_not_speech(tag):
    assert Normalizer("en").pair(reference="come in", prediction=f"come {tag} in") == ("come in", "come in")


@pytest.mark.parametrize(
    "text",
    [
        "(the music was loud)",
        "(not music)",
        "(especially music)",
        "[the music]",
        "(nobody laughs)",
        "(wedding rings)",
        "(negative)",
        "[negative]",
        "(TOS)",
        "(LG)",
        "[BR]",
        "(inhale)",
        "(dry cough)",
        "(coughing and sneezing)",
        "(door)",
        "(music teachers)",
        "**music**",
        "(reason unknown)",
    ],
)
def test_bracketed_speech_is_no_tag(text):
    assert not SOUND_TAG.search(text)
    assert not GAP_TAG.search(text)


@pytest.mark.parametrize("language", SOUNDS)
def test_each_language_has_tags_in_its_own_words(language):
    normalizer = Normalizer(language)
    for word in SOUNDS[language].split():
        tag = f"({word.replace('_', ' ')})"
        assert normalizer.pair(reference=tag, prediction=tag) == ("", ""), tag
    for word in GAPS[language].split():
        assert normalizer(f"[{word}]") == "", word
        assert not SOUND_TAG.search(f"[{word}]"), word


def test_without_a_normalizer_tokens_are_scored_with_one_warning():
    rows = {"references": ["shut the gate"] * 3, "predictions": ["<|en|> Shut The Gate."] * 3}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert score(**rows).wer > 0
        assert score(**rows, normalizer="none").wer > 0
    assert len(caught) == 1
    assert "remove_machine_tokens" in str(caught[0].message)
