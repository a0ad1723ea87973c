"""Tamil's endings that begin with a vowel, which are also written apart from their word."""

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.sandhi import with_sandhi

# Cases, "to be", its negative, and the quotative.
_ENDINGS = r"இல்|இன்|ஐ|உடன்|இடம்|ஆக|ஆன|ஆகும்|இல்லை|இரு[கநப]\S{1,12}|உள்ள\S{0,9}|என்று|என்ற|என்பது|எல்லாம்"
# A virama or a final u gives way to the vowel. Other vowels take a glide.
_LINKS = {"[\u0bcd\u0bc1]": "", "(?<=[\u0bbf\u0bc0\u0bc7\u0bc8])": "ய", "(?<=[க-ஹ\u0bbe\u0bc2\u0bcb])": "வ"}


def finish(language: Language) -> Language:
    return with_sandhi(language, _ENDINGS, _LINKS)
