"""Tags and fillers: what a transcript holds beside words."""

import re

from asrscore.normalizers.pipeline import Step
from asrscore.normalizers.substitution import Substitution

# Only listed tags go, because brackets also hold speech.
_SOUNDS = """
    applause background_noise beep blank_audio breath breathing chuckles clapping clears_throat cough
    coughing coughs crosstalk laugh laughing laughs laughter lipsmack music music_playing no_speech noise
    pause sigh sighs sil silence sneeze static vocalized_noise
    applaudissements bruit bruits musique rire rires soupir toux aplausos música risa risas risos ruido
    ruído silencio silêncio applaus gelächter geräusch lachen musik stille applausi musica risate rumore
    silenzio аплодисменты музыка смех шум 掌声 笑声 音乐 噪音 拍手 音楽 笑 박수 웃음 음악
"""
# A reference marks with these what its transcriber could not make out. In a prediction they are errors.
_GAPS = "foreign inaudible indistinct oov spoken_noise unclear unintelligible unk unknown"

_OPENING_BRACKET = r"[\[<({（【*]"
_CLOSING_BRACKET = r"[\]>)}）】*]"

# Han characters touch a filler without making it part of a word.
_LETTER = r"[^\W\u4e00-\u9fff]"
# Capitals beside a lower-case word: "the ER", "HM government".
_ACRONYM = r"(?-i:(?<=[a-z] )[A-Z]{2}|[A-Z]{2,3} [a-z])"


def _tag_pattern(tags: str) -> re.Pattern[str]:
    """Matches one of these tags in any brackets and any case.

    >>> _tag_pattern("noise clears_throat").findall("[Noise] noise (clears throat) <noise/> [door]")
    ['[Noise]', '(clears throat)', '<noise/>']
    """
    names = "|".join(tag.replace("_", "[ _-]") for tag in tags.split())
    return re.compile(rf"{_OPENING_BRACKET} ?(?:{names}) ?/?{_CLOSING_BRACKET}", re.IGNORECASE)


def _remover(pattern: re.Pattern[str]) -> Substitution:
    """A match leaves a space, so that the words beside it stay apart."""
    return Substitution(pattern, lambda match: " ")


REMOVE_TAGS = Step(
    "remove_tags",
    apply=_remover(_tag_pattern(_SOUNDS + _GAPS)),
    apply_to_prediction=_remover(_tag_pattern(_SOUNDS)),
)


def filler_pattern(fillers: tuple[str, ...]) -> re.Pattern[str]:
    """Matches a filler that stands alone: the "uh" of "uh-huh" is part of a yes.

    >>> filler_pattern(("um+", "uh", "er")).findall("Umm, an umbrella, uh-huh, er, in the ER")
    ['Umm', 'er']
    """
    sounds = "|".join(fillers) or "(?!)"
    word_start = rf"(?<!{_LETTER})(?<!\w['-])"
    word_end = rf"(?!{_LETTER}|['-]\w)"
    return re.compile(rf"{word_start}(?!{_ACRONYM})(?:{sounds}){word_end}", re.IGNORECASE)


def filler_remover(fillers: tuple[str, ...]) -> Substitution:
    """A function from text to the text without these fillers."""
    return _remover(filler_pattern(fillers))
