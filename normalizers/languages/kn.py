"""Kannada's endings that begin with a vowel, which are also written apart from their word."""

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.sandhi import with_sandhi

# Cases, "to be" and "to become". ಅಲ್ಲಿ is left out: apart, it means "there".
_ENDINGS = (
    r"ಅನ್ನ[\u0CC1\u0CC2\u0CC7]|ಇಂದ|ಆಗ[\u0CBF\u0CC1ಲದಬ]\S{0,15}|ಆದ|ಆಯಿತು|ಇದೆ|ಇವೆ|ಇತ್ತು|ಇದ್ದ\S{1,12}|ಇರ[\u0CC1ಲಬ]\S{1,12}|"
    r"ಇಲ್ಲ\S{0,9}|ಅಲ್ಲ|ಅವರ\S{0,9}|ಒಳಗೆ|ಎಂದು|ಎಂಬ|ಎಂದರೆ"
)
# A virama, a final u and the last vowel of a case give way to the vowel. Other vowels take a glide.
_LINKS = {
    "[\u0ccd\u0cc1]": "",
    "(?<=ಲ್ಲ)\u0cbf|(?<=ಗ)[\u0cbf\u0cc6]|(?<=ಕ್ಕ)\u0cc6": "",
    "\u0c82": "ಮ",
    "(?<=[\u0cbf\u0cc0\u0cc6\u0cc7\u0cc8])": "ಯ",
    "(?<=[ಕ-ಹ\u0cbe\u0cc1\u0cc2\u0ccb])": "ವ",
}


def finish(language: Language) -> Language:
    return with_sandhi(language, _ENDINGS, _LINKS)
