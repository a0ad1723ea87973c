"""The step `match_readings`: a Japanese word in kanji, hiragana or katakana, by Sudachi's small dictionary."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import regex

from asrscore.errors import import_extra
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.steps.unspaced_pairs import Spelling, respellings

# Sudachi takes 49,149 bytes at most, and expands some characters to 33.
_CHUNK = 1000
# The characters on each side of a chunk that are analysed with it.
_CONTEXT = 50
# A compound comes in several tokens, and so do kana that the dictionary does not know as a word.
_MAX_TOKENS = 4
# Fewer kana than this spell other words by chance (下 and した, 庭 and には), so their part of speech must agree too.
_TELLING_LENGTH = 4
_PROPER_NOUN = "固有名詞"
_COMMON_NOUN = ("名詞", "普通名詞")
_HONORIFICS = ("さん", "ちゃん", "くん", "君", "さま", "様", "氏", "先生")
_HIRAGANA = regex.compile(r"[\p{Hiragana}ー]+")
_WITHIN_KATAKANA = regex.compile(r"(?<=[\p{Katakana}ー])[\p{Katakana}ー]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}ー]+")
_JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+")
_PAUSE = regex.compile("[、。，？！,?!]")
_TO_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}


class _Token(NamedTuple):
    start: int
    text: str
    # In katakana. It is empty for what never matches: a name, a word in another script, or an unknown kanji.
    reading: str
    part_of_speech: tuple[str, ...]
    headword: str


@dataclass(slots=True)
class _Phrase(Spelling):
    """Tokens in a row. Their reading is the key."""

    tokens: list[_Token]


@cache
def dictionary() -> Any:
    """Raises ModuleNotFoundError without the extra."""
    import_extra("sudachidict_small", "ja")
    return import_extra("sudachipy", "ja").Dictionary(dict="small")


def reading_edits(reference: TracedText, prediction: TracedText) -> list[Replacement]:
    def is_same(in_reference: _Phrase, in_prediction: _Phrase) -> bool:
        if not _spells(in_reference, in_prediction) and not _spells(in_prediction, in_reference):
            return False
        # The punctuation is gone by now, but はい、そう is not 配送.
        sides = (in_reference, reference), (in_prediction, prediction)
        return not any(_PAUSE.search(whole.written(phrase.start, phrase.end)) for phrase, whole in sides)

    return respellings(_phrases, is_same, reference.text, prediction.text)


def _phrases(text: str) -> Iterator[_Phrase]:
    tokens = list(_tokens(text))
    for first, head in enumerate(tokens):
        written = reading = ""
        for last, token in enumerate(tokens[first : first + _MAX_TOKENS], first):
            # Two chunks may disagree on where a token ends.
            if not token.reading or token.start != head.start + len(written):
                break
            written += token.text
            reading += token.reading
            if last == first or len(reading) >= _TELLING_LENGTH:
                yield _Phrase(head.start, written, reading, tokens[first : last + 1])


def _tokens(text: str) -> Iterator[_Token]:
    # Threads cannot share a tokenizer.
    tokenizer = dictionary().tokenizer("A")
    # A lone surrogate becomes one question mark.
    text = text.encode(errors="replace").decode()
    for start in range(0, len(text), _CHUNK):
        offset = max(start - _CONTEXT, 0)
        for morpheme in tokenizer.tokenize(text[offset : start + _CHUNK + _CONTEXT]):
            if start <= offset + morpheme.begin() < start + _CHUNK:
                yield _token(morpheme, text, offset)


def _token(morpheme: Any, text: str, offset: int) -> _Token:
    start, end = offset + morpheme.begin(), offset + morpheme.end()
    written = text[start:end]
    part_of_speech = morpheme.part_of_speech()[:2]
    if _PROPER_NOUN in part_of_speech and _HIRAGANA.fullmatch(written) and not text.startswith(_HONORIFICS, end):
        # Sudachi takes many nouns in hiragana for names: はな, まど. The other side's spelling tells better.
        part_of_speech = _COMMON_NOUN
    reading = written.translate(_TO_KATAKANA) if _KANA.fullmatch(written) else morpheme.reading_form()
    is_readable = _JAPANESE.fullmatch(written) and _KANA.fullmatch(reading)
    # The dictionary cuts a foreign name that it lacks into words that it has.
    is_fragment = _WITHIN_KATAKANA.match(text, start) or _WITHIN_KATAKANA.match(text, end)
    if not is_readable or is_fragment or _PROPER_NOUN in part_of_speech:
        reading = ""
    return _Token(start, written, reading, part_of_speech, morpheme.normalized_form())


def _spells(phrase: _Phrase, word: _Phrase) -> bool:
    """Tells whether a phrase is this word of the same reading, with any of its kanji in kana."""
    token, first = word.tokens[0], phrase.tokens[0]
    if not _HIRAGANA.fullmatch(phrase.text):
        # Such a spelling tells its word: ジム is not 事務, nor ヨウ素 要素. But 撮る and 取る share a headword.
        are_single = len(phrase.tokens) == len(word.tokens) == 1
        return are_single and first.headword == token.headword and _has_kanji_of(word.text, phrase.text)
    if len(word.tokens) > 1:
        return not any(_KANA.fullmatch(part.text) for part in word.tokens)
    return len(token.reading) >= _TELLING_LENGTH or first.part_of_speech == token.part_of_speech


def _has_kanji_of(text: str, other: str) -> bool:
    return set(_KANA.sub("", other)) <= set(text)
