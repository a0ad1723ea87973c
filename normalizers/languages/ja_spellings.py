"""The spellings of Japanese: the variants that ja.toml lists, and a final ー on a long loanword."""

import re
from collections.abc import Iterator

import regex

from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.unspaced_variants import Placed, with_unspaced_variants
from asrscore.normalizers.steps.unspaced_pairs import Spelling

_LONG_LOANWORD = re.compile(
    r"(?P<stem>(?:[アイウエオカ-モヤユヨ-ヴー][ァィゥェォャュョ]?){3}"
    r"(?:[アカガサザタダナバパマヤラワシジリ]|[シジチ]ャ|ファ|[テデ]ィ))"
    r"(?<!アタッカ|アングラ|アングリ|エンペラ|チュアリ)ー?(?![ァ-ヴー])"  # With a ー, these five are other words.
)
"""The end of a word of four morae or more, as English -er, -or or -y gives it. In a shorter word, a ー often counts.

>>> [word for word in ("プリンタ", "セキュリティー", "スーパー", "オフィスビール") if _LONG_LOANWORD.search(word)]
['プリンタ', 'セキュリティー']
"""
_COMPOUND = regex.compile(r"[^\p{Hiragana}\s]\p{Han}")
"""Two characters of which the second is a kanji that may belong to the same word.

>>> [pair for pair in ("仕事", "カ人", "る事", "事を") if _COMPOUND.match(pair)]
['仕事', 'カ人']
"""
_WITHIN_NUMBER = re.compile("(?<=[十百千万第])[一二]")


def with_spellings(language: Language) -> Language:
    return with_unspaced_variants(language, _long_loanwords, _are_words)


def _long_loanwords(text: str) -> Iterator[Spelling]:
    return (Spelling(word.start(), word[0], word["stem"]) for word in _LONG_LOANWORD.finditer(text))


def _are_words(in_reference: Placed, in_prediction: Placed) -> bool:
    return not _is_in_compound(*in_reference) and not _is_in_compound(*in_prediction)


def _is_in_compound(spelling: Spelling, whole: TracedText) -> bool:
    """A kanji has another reading in a compound: 事 is not こと in 仕事 or 事件, nor 一人 ひとり in 十一人."""
    if _WITHIN_NUMBER.match(whole.text, spelling.start):
        return True
    if not regex.fullmatch(r"\p{Han}", spelling.text):
        return False
    pairs = (start for start in (spelling.start - 1, spelling.start) if start >= 0)
    # Punctuation is gone by now, but still tells that the two are apart.
    return any(_COMPOUND.match(whole.text, start) and whole.written(start, start + 2).isalnum() for start in pairs)
