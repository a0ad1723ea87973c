"""The step `match_spellings`: the variants that ja.toml lists, and a final ー on a long loanword."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import regex

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.steps.unspaced_pairs import Spelling, respellings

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


def spelling_matcher(variants: Mapping[str, str]) -> PairStep:
    """Builds the step. Each key of `variants` equals each of its values, but these do not equal each other."""
    others = defaultdict[str, set[str]](set)
    for form, listed in variants.items():
        for other in set(listed.split("|")) - {form}:
            others[form].add(other)
            others[other].add(form)
    by_initial = defaultdict[str, list[str]](list)
    for form in sorted(others, key=len, reverse=True):
        by_initial[form[:1]].append(form)

    def find(text: str) -> Iterator[Spelling]:
        for start, initial in enumerate(text):
            for form in by_initial.get(initial, ()):
                if text.startswith(form, start):
                    yield from (Spelling(start, form, frozenset((form, other))) for other in sorted(others[form]))
                    break
        for word in _LONG_LOANWORD.finditer(text):
            yield Spelling(word.start(), word[0], word["stem"])

    def edits(reference: TracedText, prediction: TracedText) -> list[Replacement]:
        def are_words(in_reference: Spelling, in_prediction: Spelling) -> bool:
            return not _is_in_compound(in_reference, reference) and not _is_in_compound(in_prediction, prediction)

        return respellings(find, are_words, reference.text, prediction.text)

    return PairStep("match_spellings", edits)


def _is_in_compound(spelling: Spelling, whole: TracedText) -> bool:
    """A kanji has another reading in a compound: 事 is not こと in 仕事 or 事件, nor 一人 ひとり in 十一人."""
    if _WITHIN_NUMBER.match(whole.text, spelling.start):
        return True
    if not regex.fullmatch(r"\p{Han}", spelling.text):
        return False
    pairs = (start for start in (spelling.start - 1, spelling.start) if start >= 0)
    # Punctuation is gone by now, but still tells that the two are apart.
    return any(_COMPOUND.match(whole.text, start) and whole.written(start, start + 2).isalnum() for start in pairs)
