"""Finds what a transcript holds beside speech: tags such as "[music]" and "[inaudible]", and fillers such as "um".

Brackets also hold speech, so every tag needs a word from the lists here. In them, an underscore stands for a space, a
hyphen or an underscore. Tags are removed after `unify_script`, so a word is also listed as that step leaves it.
"""

import re
from collections.abc import Sequence
from functools import partial

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.pipeline import Reader
from asrscore.normalizers.engine.rules import compiled_when_used

# Each of these is a tag by itself, in any brackets.
SOUNDS = {
    "en": """
        applause background_noise beep beeping beeps blank_audio breath breathing buzzing chatter chattering cheering
        cheers_and_applause chuckle clapping cough coughing cross_talk crosstalk footsteps gunfire gunshot gunshots
        humming laugh laughter laughter_and_applause lipsmack lip_smack music no_audio no_speech noise
        overlapping_speech pause rustling sigh sil silence singing sneeze sniff static throat_clearing typing
        vocalized_noise whistling
    """,
    "ar": "موسيقى موسيقي تصفيق ضحك ضحكات يضحك تضحك سعال ضجيج ضوضاء صمت تنهد",
    "de": """
        applaus beifall gelächter geräusch geräusche hintergrundgeräusche husten hustet jubel lachen lacht musik
        räuspern räuspert_sich seufzen seufzt stille
    """,
    "es": "aplausos carraspea música ríe ríen se_ríe risa risas ruido ruidos silencio suspira suspiro suspiros tose",
    "fr": "applaudissements bruit bruits elle_rit il_rit musique rire rires soupir soupire soupirs tousse toux",
    "ha": "dariya hayaniya kiɗa kida shiru surutu tafi",
    "hi": "संगीत तालियाँ तालियां हँसी हंसी खाँसी खांसी शोर सन्नाटा प्रशंसा",
    "it": "applausi applauso musica ridono risata risate rumore rumori silenzio sospira sospiro tosse tossisce",
    "ja": "拍手 音楽 笑 笑い 笑い声 咳 咳払い ため息 雑音 無音 沈黙 歓声 bgm",
    "ko": "박수 박수_소리 웃음 웃음_소리 웃음소리 음악 배경_음악 배경음악 기침 한숨 소음 잡음 침묵 환호",
    "pt": "aplausos barulho música risada risadas risos ruído ruídos silêncio suspiro tosse",
    "ru": "аплодисменты вздох вздыхает кашель кашляет музыка пауза смеется смеётся смеются смех тишина шум",
    "sw": "kelele kicheko kikohozi makofi muziki vicheko",
    "th": "ดนตรี เพลง เสียงดนตรี เสียงเพลง ปรบมือ เสียงปรบมือ หัวเราะ เสียงหัวเราะ เสียงไอ เสียงรบกวน ถอนหายใจ",
    "tr": "alkış alkışlar gülüşmeler gülüyor gürültü iç_çeker kahkaha kahkahalar müzik öksürük öksürür sessizlik",
    "vi": "âm_nhạc nhạc tiếng_nhạc cười tiếng_cười vỗ_tay tiếng_vỗ_tay tiếng_ho tiếng_ồn thở_dài im_lặng",
    "wo": "coow misik reetaan sëqët tàccu",
    "yo": "ariwo àtẹ́wọ́ ẹ̀rín ikọ́",
    "zh": "掌声 掌聲 鼓掌 笑声 笑聲 大笑 音乐 音樂 背景音乐 背景音樂 噪音 噪声 咳嗽 叹气 嘆氣 静音 沉默 欢呼",
}

# A reference marks with these what its transcriber could not make out. In a prediction they are errors.
GAPS = {
    "en": """
        foreign foreign_language speaking_foreign_language speaking_in_foreign_language speaking_in_a_foreign_language
        foreign_speech garbled inaudible inaudible_speech incomprehensible indecipherable indiscernible indistinct oov
        spoken_noise unclear unin unintelligible unintelligible_speech unk unknown
    """,
    "ar": "غير_مسموع غير_مفهوم غير_واضح كلام_غير_مفهوم كلام_غير_واضح",
    "de": "unhörbar undeutlich unv. unverständlich nicht_verständlich",
    "es": "incomprensible ininteligible no_se_entiende",
    "fr": "incompréhensible inintelligible",
    "ha": "ba_a_ji_ba ba_a_gane_ba",
    "hi": "अस्पष्ट अश्रव्य",
    "it": "incomprensibile inudibile inintelligibile non_udibile",
    "ja": "聞き取れず 聞き取れない 聞き取り不能 聞き取り不可 聴取不能 不明瞭",
    "ko": "불분명 안_들림 들리지_않음 알아들을_수_없음 청취_불가 청취_불능",
    "pt": "inaudível incompreensível ininteligível",
    "ru": "неразборчиво невнятно неслышно не_слышно нрзб нрзб.",
    "sw": "haisikiki haieleweki",
    "th": "ไม่ได้ยิน ฟังไม่ชัด ฟังไม่ออก เสียงไม่ชัด",
    "tr": "anlaşılmıyor anlaşılamadı anlaşılmayan duyulmuyor",
    "vi": "không_nghe_rõ nghe_không_rõ không_nghe_được",
    "wo": "déggul leerul",
    "yo": "kò_yé kò_dún_ketekete",
    "zh": "听不清 聽不清 听不清楚 聽不清楚 无法辨认 無法辨認 无法听清",
}

# These are tags only in square, angle or curly brackets. In parentheses they may be speech, in some language.
_SQUARE_TAGS = """
    cheers crying hes hesitation instrumental noises overlap phonetic ringing sic sound sounds whispering
    breathe exhalation exhale gasp groan grunt inhalation inhale mouth_noise non_speech nonspeech smack snort yawn
    disfmarker nonvocalsound vocalsound
    güler kimya orin palmas ride riso tari tos
"""

# Corpora's codes for a breath, a cough, a laugh, a lip smack, noise and silence. Elsewhere they may be initials.
_CURLY_TAGS = "br cg lg ls ns sl"

# What only a caption says of someone, whoever it is: "(Maria chuckles)".
_VOCAL_VERBS = """
    applauds chuckles chuckling clears_throat clears_his_throat clears_her_throat clearing_throat coughs exhales gasping
    gasps giggles giggling groaning groans grunting grunts inhales laughing laughs mumbles scoffs screams sighing sighs
    sneezes sniffles sniffs sobbing sobs stammers whispers yawns
"""

# A source and an action make a sound together, though neither does alone: "(door opens)".
_SOURCES = """
    alarm audience baby bell bells bird birds camera car cat cellphone children clock computer crowd dog dogs door
    doorbell engine glass horn keyboard keys man paper papers people phone rain siren sirens telephone thunder tires
    water wind woman
"""
_ACTIONS = """
    applauding banging bangs barking barks blares blaring blowing blows buzzes cheers chimes chiming chirp chirping
    clacking claps clicking clicks closes closing creaking creaks cries crying dings honking honks howling jingle
    jingling knocking knocks meowing meows murmuring murmurs opening opens revs revving ringing rings rumbles rumbling
    running rustle screaming screech screeching shattering shatters shouting shuts slamming slams starting starts
    talking ticking tolling tolls vibrates vibrating wail wailing whirring whirs
"""

# What may stand before a sound, and after it. In parentheses any other word is taken as a sign of speech.
_BEFORE_SOUND = """
    ambient background bright calm cheerful deep distant dramatic eerie energetic epic faint gentle happy indistinct
    inaudible inspiring instrumental intense intro light lively long loud mellow mysterious nervous ominous outro
    peaceful piano playful quiet relaxing sad scattered short slow soft somber soothing suspenseful tense theme upbeat
    uplifting
    dramatische fröhliche lautes leise ruhige sanfte spannende веселая весёлая громкая играет спокойная тревожная
"""
_AFTER_SOUND = """
    continues deeply ends fades fades_in fades_out heavily in_background in_the_background in_distance in_the_distance
    loudly nervously playing plays quietly softly starts stops swells
    de_fond douce dramatique du_public entraînante alegre animada de_fondo de_fundo del_público dramática suave allegra
    del_pubblico di_sottofondo im_hintergrund spielt в_зале
"""

# These show that bracketed words are a clause or an editor's insertion: "[the music]", "(nobody laughs)".
_FUNCTION_WORDS = """
    a about also an and are as but by especially even except for from had has have he her his i if in including is it
    its just like mostly my never no nobody not of on one only or our she still that the their these they this to was we
    were when which while who with without you your
    das der die ein eine ist kein keine nicht ohne war el es est et était il la las le les los non o pas sans sem sin um
    uma un una une без не
"""


_OPENING_BRACKET = re.compile(r"[\[<({（【［*]")
_SEPARATOR = "[ _-]"


def _any_of(*lists: str) -> str:
    """Builds a pattern for any of the words in these lists.

    >>> _any_of("noise clears_throat", "noise")
    '(?:noise|clears[ _-]throat)'
    """
    words = dict.fromkeys(" ".join(lists).split())
    return f"(?:{'|'.join(re.escape(word).replace('_', _SEPARATOR) for word in words)})"


def _tag_pattern(content: str) -> re.Pattern[str]:
    """Matches the content in any brackets and any case. Two asterisks are Markdown's bold, and no bracket.

    >>> _tag_pattern("noise").findall("[Noise] noise *noise* **noise** <noise/> [door]")
    ['[Noise]', '*noise*', '<noise/>']
    """
    return compiled_when_used(
        rf"{_OPENING_BRACKET.pattern}(?<!\*\*) ?(?:{content})[.!]? ?/?[\]>)}}）】］*]", re.IGNORECASE
    )


_SOUND = _any_of(*SOUNDS.values(), _VOCAL_VERBS)
_SOURCE = _any_of(_SOURCES)
_FREE_WORD = rf"(?!{_any_of(_FUNCTION_WORDS)}\b)[^\W\d_]{{2,20}}"
# Transcribers use square and angle brackets for little else than tags, so the other words need not be listed there.
_IN_SQUARE = r"(?:(?<=[\[<【［])|(?<=\[ ))"
_DESCRIPTION = (
    rf"(?:{_IN_SQUARE}(?:{_FREE_WORD}[ _-]){{1,3}}|(?:{_any_of(_BEFORE_SOUND, _SOURCES)},?[ _-]){{0,3}})"
    rf"(?:{_SOUND}|{_SOURCE}[ _-]{_any_of(_ACTIONS)})"
)
_PERSON_AND_VERB = rf"{_FREE_WORD} {_any_of(_VOCAL_VERBS)}"
_SQUARE_TAG = rf"{_IN_SQUARE}{_any_of(_SQUARE_TAGS)}|(?<=\{{){_any_of(_SQUARE_TAGS, _CURLY_TAGS)}"
# What a grunt meant. Elsewhere these words are speech: "the test (negative)".
_MEANING = r"(?:(?<=<)|(?<=(?:hmm|huh|-mm|-uh) [(\[]))(?:affirmative|negative)"
_ANY_SOUND = f"(?:{_DESCRIPTION}|{_PERSON_AND_VERB}|{_SQUARE_TAG}|{_MEANING})"
_GAP = _any_of(*GAPS.values())

# "spoken noise" is a gap, though it reads like a described sound.
SOUND_TAG = _tag_pattern(rf"(?!spoken.noise){_ANY_SOUND}(?:[ _-]{_any_of(_AFTER_SOUND)}){{0,2}}")
"""A sound that is named or described.

>>> SOUND_TAG.findall("(upbeat music) [door slams] *sighs* (the music was loud) (not music) [Wales]")
['(upbeat music)', '[door slams]', '*sighs*']
"""
GAP_TAG = _tag_pattern(rf"{_GAP}|(?<=\[)\?{{1,3}}|(?<=\()\( ?\)")
"""Speech that a transcriber could not make out.

>>> GAP_TAG.findall("[inaudible] <UNIN/> (unverständlich) [?] (()) [noise] (?)")
['[inaudible]', '<UNIN/>', '(unverständlich)', '[?]', '(())']
"""


def _sounds(text: str) -> list[Found]:
    if not _OPENING_BRACKET.search(text):
        return []
    return [Found(*match.span(), "", ()) for match in SOUND_TAG.finditer(text)]


def _sounds_and_gaps(text: str) -> Sequence[Found]:
    """Returns the tags of a reference. A prediction keeps its gaps, as errors unless the reference has them too."""
    if not _OPENING_BRACKET.search(text):
        return []
    tags: list[Found] = []
    for tag in sorted([*_sounds(text), *_silent(GAP_TAG, text)], key=lambda tag: tag.start):
        if not tags or tag.start >= tags[-1].end:
            tags.append(tag)
    return tags


REMOVE_TAGS = Reader("remove_tags", _sounds_and_gaps, find_in_prediction=_sounds)


# `\w` lacks the accents, points and vowel signs that are part of a word, such as the ी of उम्मीद.
_MARKS = (
    r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0670\u0900-\u0963\u0970-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
    r"\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e\u17b4-\u17d3"
)
# Han characters touch a filler without making it part of a word. Ignoring case in their range is slow to compile.
_LETTER = rf"(?-i:[^\W\u4e00-\u9fff]|[{_MARKS}])"
_CAPITAL = "[A-ZÀ-ÞĂΑ-ΩЀ-Я]"
_SMALL = "[a-zß-ÿăąćčďęěğıłńňőřśşšșţťțůűźżžά-ώа-џ]"
_AFTER_SMALL = rf"(?:(?<={_SMALL} )|(?<={_SMALL}\W )|(?<={_SMALL} \W))"
_BEFORE_SMALL = rf"(?:\W{{1,3}}(?:{_CAPITAL}|\d){{1,6}}){{0,2}}\W{{1,3}}{_CAPITAL}?{_SMALL}"
# Capitals near a lower-case word: "the ER", "HM Treasury", "ÖH, AK und ÖGB".
_ACRONYM = rf"(?-i:(?={_CAPITAL}{{2}})(?:{_AFTER_SMALL}|{_CAPITAL}{{2,4}}{_BEFORE_SMALL}))"


def filler_pattern(fillers: tuple[str, ...]) -> re.Pattern[str]:
    """Matches a filler that stands alone: the "uh" of "uh-huh" is part of a yes.

    >>> filler_pattern(("um+", "uh", "er")).findall("Umm, an umbrella, uh-huh, er, in the ER")
    ['Umm', 'er']
    """
    sounds = "|".join(fillers) or "(?!)"
    word_start = rf"(?<!{_LETTER})(?<!\w['-])"
    word_end = rf"(?!{_LETTER}|['-]\w)"
    return re.compile(rf"{word_start}(?!{_ACRONYM})(?:{sounds}){word_end}", re.IGNORECASE)


def filler_remover(fillers: tuple[str, ...]) -> Reader:
    """Builds the step that removes fillers.

    A filler stays where the other side has it as a word, since "ER" and "uh-uh" look like fillers once they have lost
    their case or their hyphen.
    """
    return Reader("remove_fillers", partial(_silent, filler_pattern(fillers)))


def _silent(pattern: re.Pattern[str], text: str) -> list[Found]:
    """Returns each match as a form that is removed, unless the other side has the same as a word in that place."""
    return [Found(*match.span(), "", [match[0]]) for match in pattern.finditer(text)]
