"""Matches a word and an ending that are written apart with the one word that they make: "ಕಾರ್ ಅನ್ನು" is "ಕಾರನ್ನು".

In the scripts of India the ending's first vowel becomes a sign when it is joined, and may take a glide. The two sides
then differ in more than a space, which is all that `[spacing]` forgives.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.engine.word_pairs import REACH, error_runs, words_in
from asrscore.normalizers.language import Language

# Takes two words, and returns the ways to write them as one.
_Join = Callable[[str, str], list[str]]


def with_sandhi(language: Language, endings: str, links: Mapping[str, str]) -> Language:
    """Adds the step to a language.

    Args:
        language: The language without it.
        endings: A pattern for the endings, each of which begins with a vowel.
        links: From a pattern for the end of a word to what takes its place before that vowel.
    """
    step = PairStep("match_sandhi", partial(_edits, partial(_joined, endings, links)))
    return replace(language, pair_steps=(*language.pair_steps, step))


def _joined(endings: str, links: Mapping[str, str], word: str, ending: str) -> list[str]:
    if not re.fullmatch(endings, ending):
        return []
    tail = _vowel_sign(ending[0]) + ending[1:]
    linked = (re.subn(f"(?:{end})$", link, word) for end, link in links.items())
    return [word + ending, *(head + tail for head, is_linked in linked if is_linked)]


def _vowel_sign(vowel: str) -> str:
    """A short a has no sign, as every consonant carries it.

    >>> ["ಕ" + _vowel_sign(vowel) for vowel in "ಅಆಇ"]
    ['ಕ', 'ಕಾ', 'ಕಿ']
    """
    name = unicodedata.name(vowel)
    return "" if name.endswith(" A") else unicodedata.lookup(name.replace("LETTER", "VOWEL SIGN"))


def _edits(join: _Join, reference: TracedText, prediction: TracedText) -> list[Replacement]:
    reference_words, predicted_words = reference.text.split(), prediction.text.split()
    placed = words_in(prediction)
    edits = []
    for in_reference, in_prediction in error_runs(reference_words, predicted_words):
        done = in_prediction.start
        for i in in_reference:
            words = reference_words[i : min(i + 2, in_reference.stop)]
            for j in range(done, min(done + REACH, in_prediction.stop)):
                if len(words) == 2 and predicted_words[j] in join(*words):
                    edits.append(placed[j].replaced_by(" ".join(words)))
                    done = j + 1
                    break
                if j + 1 in in_prediction and words[0] in join(*predicted_words[j : j + 2]):
                    edits.append(Replacement(placed[j].start, placed[j + 1].end, words[0]))
                    done = j + 2
                    break
    return edits
