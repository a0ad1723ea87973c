"""Telugu's endings that begin with a vowel, which are also written apart from their word."""

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.sandhi import with_sandhi

# "To be", "to become" and the quotative.
_ENDINGS = r"ఉంది|ఉన్న\S{0,9}|ఉంట\S{1,9}|అని|అంటే|అయ్య\S{1,9}|అవుత\S{1,9}|అంతా|అండి"
# A virama or a final short vowel gives way to the vowel.
_LINKS = {"[\u0c4d\u0c41\u0c3f]": "", "\u0c02": "మ"}


def finish(language: Language) -> Language:
    return with_sandhi(language, _ENDINGS, _LINKS)
