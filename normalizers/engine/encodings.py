"""Gives each letter and mark one encoding, where Unicode or keyboards offer several that NFC keeps apart.

`remove_invisibles`, `compose` and `unify_marks` hold in every language of a script. The folds that depend on the
language are in its own file.
"""

import re
from collections.abc import Mapping
from unicodedata import normalize

import regex

# The Arabic signs for year, era, pound and piastre are words, and the Mongolian vowel separator tells words apart.
_MEANINGFUL_FORMATS = r"\u0601\u0604\u0890\u0891\u180e"
# A zero-width space leaves no space: in a spaced script the reader sees one word, and the others need none.
_INVISIBLE = regex.compile(
    rf"[[\p{{Cf}}\p{{Cc}}\p{{Variation_Selector}}\u034f]--[\s\x1c-\x1f{_MEANINGFUL_FORMATS}]]+", regex.V1
)
r"""Format characters, control characters and variation selectors, but not white space.

>>> _INVISIBLE.sub("", "co\u00adop\u200b\tshop")
'coop\tshop'
"""
_APOSTROPHE = re.compile(r"[’‘‛`´′＇׳՚\u1fbd\u1fbf]")
_LETTER_APOSTROPHE = regex.compile(
    r"""[ʼʻ]
    (?: (?<=[\p{L}\p{M}].)(?=\p{L})   # inside a word, where the ASCII one stays too
      | (?<![\p{L}\p{M}].)(?!\p{L})   # beside no letter
      | (?<=ʼ)(?=n\b)                 # Afrikaans 'n
    )""",
    regex.VERBOSE,
)
"""An apostrophe that Unicode calls a letter, except at the edge of a word, where the ASCII one would be lost.

>>> _LETTER_APOSTROPHE.sub("'", "donʼt ʻai loʼ")
"don't ʻai loʼ"
"""
_GERSHAYIM = re.compile(r"""(?<=[א-ת\u05b0-\u05c2])(?:["“”]|'')(?=[א-ת])(?!\w+["“”])""")
"""A quotation mark inside a Hebrew abbreviation. One that is closed after the word opens a quotation.

>>> _GERSHAYIM.sub("_", 'צה"ל'), _GERSHAYIM.sub("_", 'ב"הארץ"')
('צה_ל', 'ב"הארץ"')
"""
_DASH = re.compile(r"[‐‑‒–−﹣－֊]")
_HEBREW = re.compile(r"[א-ת]")

_JOINER = "\u200d"
# The older encoding of these letters is a consonant, a virama and a joiner. Without the joiner it is another word.
_JOINED_LETTERS = {
    # Malayalam chillus
    "ണ്\u200d": "ൺ",
    "ന്\u200d": "ൻ",
    "ര്\u200d": "ർ",
    "ല്\u200d": "ൽ",
    "ള്\u200d": "ൾ",
    "ക്\u200d": "ൿ",
    # Bengali khanda ta
    "ত্\u200d": "ৎ",
    # The eyelash ra of Marathi and Nepali, which stands only before these two consonants
    "र्\u200dय": "\u0931्य",
    "र्\u200dह": "\u0931्ह",
}

# NFKC is kept to these blocks, because elsewhere it would turn 10² into 102.
_COMPATIBILITY_FORMS = (
    r"ĲĳĿŀ\u01c4-\u01cc\u01f1-\u01f3"  # Latin digraphs
    r"և"
    r"ໜໝ"
    r"\ufb00-\ufdfb\ufe70-\ufefc"  # ligatures and presentation forms, without the rial sign
    r"Ａ-Ｚａ-ｚ"
    r"\uff66-\uff9f"  # half-width katakana
)
_COMPATIBILITY_FORM = re.compile(f"[{_COMPATIBILITY_FORMS}]")

# Each entry is the parts as typed, then the letter that they look like.
_VOWELS_IN_PARTS = (
    "अाॅऑ अाेओ अाैऔ आॅऑ आेओ आैऔ अाआ अॉऑ अोओ अौऔ अॅॲ एॅऍ एेऐ ाेो ाैौ ाॅॉ "  # Devanagari
    "অাআ "  # Bengali
    "ਅਾਆ ਅੈਐ ਅੌਔ ੲਿਇ ੲੀਈ ੲੇਏ ੳੁਉ ੳੂਊ ੳੋਓ "  # Gurmukhi
    "અાેઓ અાૈઔ આેઓ આૈઔ અાઆ અૅઍ અેએ અૈઐ અૉઑ અોઓ અૌઔ ાેો ાૈૌ "  # Gujarati
    "ଅାଆ ଏୗଐ ଓୗଔ "  # Odia
    "ఒౕఓ ఒౌఔ "  # Telugu
    "ಒೌಔ "  # Kannada
    "ഇൗഈ ഉൗഊ എെഐ ഒാഓ ഒൗഔ െെൈ "  # Malayalam
    "අාආ අැඇ අෑඈ උෟඌ එ්ඒ එෙඓ ඔෟඖ "  # Sinhala
    "เเแ ເເແ "  # Thai and Lao
    "េាោ េីើ"  # Khmer
)
_SPELLINGS = {
    **{entry[:-1]: entry[-1] for entry in _VOWELS_IN_PARTS.split()},
    # NFKC would begin this with a letter, but it is the Afrikaans article 'n.
    "ŉ": "'n",
    # Yiddish digraphs
    "\u05f0": "וו",
    "\u05f1": "וי",
    "\u05f2": "יי",
    # Malayalam nta and Tamil shri
    "ൻ്റ": "ന്റ",
    "ൻറ": "ന്റ",
    "ஶ்ரீ": "ஸ்ரீ",
    # Myanmar marks above and below a letter look the same in either order.
    "\u102f\u102d": "\u102d\u102f",
    "\u1036\u102f": "\u102f\u1036",
    # Khmer subscript da has the shape of subscript ta.
    "\u17d2\u178a": "\u17d2\u178f",
}
_PATTERNS = (
    # Thai and Lao am: in two parts, or before its tone mark
    (re.compile(r"\u0e4d([\u0e48-\u0e4b]?)\u0e32"), "\\1\u0e33"),
    (re.compile(r"\u0e33([\u0e48-\u0e4b])"), "\\1\u0e33"),
    (re.compile(r"\u0ecd([\u0ec8-\u0ecb]?)\u0eb2"), "\\1\u0eb3"),
    (re.compile(r"\u0eb3([\u0ec8-\u0ecb])"), "\\1\u0eb3"),
    # Khmer subscript ro before another subscript
    (re.compile(r"(\u17d2\u179a)(\u17d2[\u1780-\u1799\u179b-\u17a2])"), r"\2\1"),
    # Myanmar zero typed for wa, and four for ၎, where what follows shows that they are no digits
    (re.compile(r"\u1040(?<!\d.)(?=[\u102b-\u103e])"), "\u101d"),
    (re.compile(r"\u1044(?<!\d.)(?=င်း)"), "\u104e"),
)
# One quick search spares most texts all the others. The ranges are Devanagari to Myanmar, and Khmer.
_MAY_FOLD = re.compile(rf"[{_COMPATIBILITY_FORMS}ŉ\u05f0-\u05f2\u0900-\u109f\u1780-\u17ff]")


def remove_invisibles(text: str) -> str:
    r"""Removes the characters that have no shape. A letter that was typed with a joiner becomes one that needs none.

    >>> remove_invisibles("അവന്\u200d")
    'അവൻ'
    """
    if text.isascii() and text.isprintable():
        return text
    if _JOINER in text:
        text = _replace_all(text, _JOINED_LETTERS)
    return str(_INVISIBLE.sub("", text))


def compose(text: str) -> str:
    """Applies NFC, and folds the other encodings of a letter.

    >>> compose("ﬁn ĳs coŀlegi 10² ½")
    'fin ijs col·legi 10² ½'
    """
    if text.isascii():
        return text
    text = normalize("NFC", text)
    if not _MAY_FOLD.search(text):
        return text
    text = _COMPATIBILITY_FORM.sub(_plain_letters, text)
    text = _replace_all(text, _SPELLINGS)
    for pattern, replacement in _PATTERNS:
        text = pattern.sub(replacement, text)
    return normalize("NFC", text)


def unify_marks(text: str) -> str:
    """Replaces the variants of the apostrophe and of the hyphen with the ASCII ones, and unifies gershayim."""
    if text.isascii():
        return text.replace("`", "'")
    text = _APOSTROPHE.sub("'", text)
    if "ʼ" in text or "ʻ" in text:
        text = _LETTER_APOSTROPHE.sub("'", text)
    if _HEBREW.search(text):
        text = _GERSHAYIM.sub("״", text)
    return _DASH.sub("-", text)


def _replace_all(text: str, replacements: Mapping[str, str]) -> str:
    for typed, standard in replacements.items():
        text = text.replace(typed, standard)
    return text


def _plain_letters(form: re.Match[str]) -> str:
    # NFKC puts a space before an isolated Arabic vowel mark, which would split the word.
    return normalize("NFKC", form[0]).lstrip()
