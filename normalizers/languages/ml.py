"""Malayalam's endings that begin with a vowel, which are also written apart from their word."""

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.sandhi import with_sandhi

# "To be", its negatives, and the quotative.
_ENDINGS = (
    r"ആണ[\u0D4D\u0D4B\u0D46]\S{0,9}|ആയ\S{0,12}|ആകു\S{1,9}|ഉണ്ട[\u0D4D\u0D4B\u0D3E\u0D46]\S{0,12}|ഉള്ള\S{0,9}|ഇല്ല\S{0,9}|അല്ല\S{0,6}|"
    r"എന്ന\S{0,9}|ഒക്കെ|എല്ലാം|ഇൽ"
)
# A virama or a final u gives way to the vowel, and a chillu is a full consonant again. Other vowels take a glide.
_LINKS = {
    "[\u0d4d\u0d41]": "",
    "\u0d02": "മ",
    "ൻ": "ന",
    "ർ": "ര",
    "ൽ": "ല",
    "ൾ": "ള",
    "ൺ": "ണ",
    "(?<=[ക-ഹ\u0d3e\u0d3f\u0d40\u0d46\u0d47])": "യ",
    "(?<=[\u0d41\u0d42\u0d4b])": "വ",
}


def finish(language: Language) -> Language:
    return with_sandhi(language, _ENDINGS, _LINKS)
