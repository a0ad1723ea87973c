"""Bengali's case endings, which are written apart after names and loans."""

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.sandhi import with_sandhi

# The genitive and the locative.
_ENDINGS = r"এর|এ|এর[ইও]"
# They join a final consonant as it is. After a vowel they are said in another way.
_LINKS = {"(?<=[ক-হ\u09bc])": ""}


def finish(language: Language) -> Language:
    return with_sandhi(language, _ENDINGS, _LINKS)
