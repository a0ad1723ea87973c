"""How each language writes its tones: what a syllable is, and which marks on it are tones and not parts of a letter.

The patterns are for decomposed text in lower case. They are compiled on first use, as every command imports this file.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

import regex

_GRAVE, _ACUTE, _CIRCUMFLEX, _TILDE, _MACRON, _BREVE = "\u0300\u0301\u0302\u0303\u0304\u0306"
_HOOK, _CARON, _LINE_ABOVE, _HORN, _DOT_BELOW, _LINE_BELOW = "\u0309\u030c\u030d\u031b\u0323\u0329"
_DOT_ABOVE, _DIAERESIS = "\u0307\u0308"
_MARK = "[\u0300-\u036f]"
_LETTER = r"[^\W\d_]"
_WORD = rf"{_LETTER}(?:[^\W_]|{_MARK})*"
# A text is taken for a language's only if that could have this share of its words. The rest may be names and loans.
_LEAST_SHARE = 0.7
_LONGEST_WORD = 60


class Syllable(NamedTuple):
    # Its letters without their marks, from the end of the syllable before it.
    letters: str
    tone: str
    # How many words, between white space, come before its own.
    word: int


@dataclass(frozen=True, eq=False)
class ToneSpelling:
    name: str
    # Matches the letters that bear one syllable's tone, with their marks.
    bearer: str
    # The tone that each mark stands for, and that of a syllable without one.
    tones: Mapping[str, str]
    unmarked: str
    # Matches the words that the language could have. It serves only to tell the language from the text.
    word: str

    def syllables(self, text: str) -> Iterator[Syllable]:
        """
        >>> [syllable.tone for syllable in SPELLINGS["yo"].syllables("Wọ́n ń lọ")]
        ['high', 'high', 'mid']
        """
        text, done = _decomposed(text), 0
        word_ends = [word.end() for word in re.finditer(r"\S+", text)]
        for bearer in re.finditer(self.bearer, text):
            tones = dict.fromkeys(self.tones[mark] for mark in bearer[0] if mark in self.tones)
            letters = "".join(filter(str.isalpha, text[done : bearer.end()]))
            yield Syllable(letters, "-".join(tones) or self.unmarked, bisect_right(word_ends, bearer.start()))
            done = bearer.end()


def _decomposed(text: str) -> str:
    return normalize("NFD", text.lower())


# ---- Yoruba, Ewe and Igbo: each vowel is a syllable, and so is a nasal that is not the consonant of one ----

_LEVELS = {_ACUTE: "high", _GRAVE: "low", _CARON: "rising", _CIRCUMFLEX: "falling"}
_LEVEL = f"[{''.join(_LEVELS)}]"
_TONE = f"[{''.join(_LEVELS)}{_MACRON}{_LINE_ABOVE}]"
_VOWELS = "aeiouɛɔəǝı"
_VOWEL = f"[{_VOWELS}]{_MARK}*"
# The nasal of n'ilé has lost its own vowel, and belongs to the next.
_ELISION = "'’‘ʼ`"
_WORD_START = f"(?<!{_LETTER})(?<!{_MARK})"

_YORUBA = ToneSpelling(
    "Yoruba",
    # After a vowel, a plain n only makes that vowel nasal.
    rf"{_VOWEL}|[mn]{_TONE}+|{_WORD_START}[mn](?![{_VOWELS}]|[{_ELISION}]\w)|m(?=[bfp])",
    {**_LEVELS, _MACRON: "mid"},
    unmarked="mid",
    word=rf"(?:(?:gb|s[{_DOT_BELOW}{_LINE_BELOW}]|[bdfghjklmnprstwy])?"
    rf"(?:[eo][{_DOT_BELOW}{_LINE_BELOW}]|[aeiou]){_TONE}?|[mn]{_TONE}?(?![aeiou]))+",
)
_EWE = ToneSpelling(
    "Ewe",
    rf"{_VOWEL}|[mnŋ](?:{_TONE}+|(?![{_VOWELS}lrwy]|[{_ELISION}]\w))",
    {**_LEVELS, _MACRON: "mid"},
    unmarked="unmarked",
    word=rf"(?:(?:(?:dz|gb|kp|ny|ts|[bdɖfƒgɣhklmnŋprstvʋwxyz])[lry]?)?[aeiouɛɔəǝ](?:{_TILDE}|{_TONE}){{0,2}}"
    rf"|[mnŋ]{_TONE}?(?![{_VOWELS}lry]))+",
)
_IGBO = ToneSpelling(
    "Igbo",
    # Before a vowel, ṅ is also typed as ñ or n̄. A lone n is the "na" of n'ụlọ without its apostrophe.
    rf"{_VOWEL}|[mn]{_DOT_ABOVE}?(?:{_LEVEL}+|{_TONE}(?![{_VOWELS}]))"
    rf"|m(?![{_VOWELS}]|{_MARK}|[{_ELISION}]\w)|n(?![{_VOWELS}wy])(?={_LETTER})",
    {**_LEVELS, _MACRON: "downstep", _LINE_ABOVE: "downstep"},
    unmarked="unmarked",
    word=rf"(?:(?:ch|g[bhw]|k[pw]|n[wy{_DOT_ABOVE}{_TILDE}]|sh|[bdfghjklmnprstvwyz])?"
    rf"(?:[iou]{_DOT_BELOW}|[aeiou]){_TONE}?|(?:m(?![aeiou])|n(?![aeiouwy])){_TONE}?)+",
)

# ---- Vietnamese and pinyin: a run of vowels is a syllable, and any of them may have its mark ----

_VIETNAMESE_TONES = {_GRAVE: "huyền", _ACUTE: "sắc", _HOOK: "hỏi", _TILDE: "ngã", _DOT_BELOW: "nặng"}
_VIETNAMESE_TONE = f"[{''.join(_VIETNAMESE_TONES)}]"
_VIETNAMESE = ToneSpelling(
    "Vietnamese",
    f"(?:[aeiouy]{_MARK}*)+",
    _VIETNAMESE_TONES,
    unmarked="ngang",
    word=rf"(?!(?:.*{_VIETNAMESE_TONE}){{2}})(?:ngh?|[cgknpt]h|gi|qu|tr|[bcdđghklmnprstvx])?"
    rf"(?:[aeiouy](?:[{_CIRCUMFLEX}{_BREVE}{_HORN}]|{_VIETNAMESE_TONE}){{0,2}}){{1,3}}(?:ch|n[gh]|[cmnpt])?",
)

# A breve is often typed for the caron, and v or u: for ü.
_PINYIN_MARKS = {_MACRON: "first", _ACUTE: "second", _CARON: "third", _BREVE: "third", _GRAVE: "fourth"}
_PINYIN_DIGITS = {
    digit: tone
    for digits, tone in {"1¹": "first", "2²": "second", "3³": "third", "4⁴": "fourth", "05⁰⁵": "neutral"}.items()
    for digit in digits
}
_PINYIN_MARK = f"[{''.join(_PINYIN_MARKS)}]"
_PINYIN_DIGIT = rf"[{''.join(_PINYIN_DIGITS)}](?!\d)"
_PINYIN_VOWEL = f"(?:u:|[aɑeiıouv][{_DIAERESIS}{_CIRCUMFLEX}]?)"
_PLAIN_VOWELS = f"(?:{_PINYIN_VOWEL}(?!{_MARK})){{0,2}}"
PINYIN = ToneSpelling(
    "pinyin",
    # A second mark starts another syllable, even without the apostrophe of Xī'ān. 嗯 and 呣 have no vowel.
    rf"{_PLAIN_VOWELS}{_PINYIN_VOWEL}(?:{_PINYIN_MARK}{_PLAIN_VOWELS}|n?g?r?{_PINYIN_DIGIT})?"
    rf"|[mn]{_PINYIN_MARK}|{_WORD_START}h?(?:m|ng?){_PINYIN_DIGIT}",
    _PINYIN_MARKS | _PINYIN_DIGITS,
    unmarked="neutral",
    word=rf"(?:(?:[csz]h|[bcdfghjklmnpqrstwxyz])?(?:{_PINYIN_VOWEL}{_PINYIN_MARK}?){{1,3}}+"
    rf"(?:(?:ng?)?r?(?![aeiouv]))?(?:{_PINYIN_DIGIT})?)++",
)

SPELLINGS = {"yo": _YORUBA, "ee": _EWE, "ig": _IGBO, "vi": _VIETNAMESE, "zh": PINYIN}


def likely_languages(texts: Iterable[str]) -> list[str]:
    """The codes of the languages that could have most of these words. A short text may fit several, or none.

    >>> [likely_languages([text]) for text in ("Tôi đi học", "ni3 hao3", "ọmọ", "Quelle crème brûlée")]
    [['vi'], ['zh'], ['yo', 'ig'], []]
    """
    words = Counter(word for text in texts for word in re.findall(_WORD, _decomposed(text)))
    fitting = {}
    for code, spelling in SPELLINGS.items():
        fits = regex.compile(spelling.word).fullmatch
        fitting[code] = sum(count for word, count in words.items() if len(word) <= _LONGEST_WORD and fits(word))
    least = max(*fitting.values(), _LEAST_SHARE * words.total())
    return [code for code, count in fitting.items() if count >= least]
