"""Gives a prediction the reference's spacing where only an optional space differs: "court yard" for "courtyard"."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, pairwise

from asrscore.normalizers.engine.rules import NEVER
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.engine.word_pairs import REACH, Word, error_runs, words_in

# Takes the same letters as two lists of words, and tells whether both are ways to write the same speech.
SameSpeech = Callable[[list[str], list[str]], bool]

_SHORTEST_PART = 3
# The most words that may be written as one.
_LONGEST_STRETCH = 100
# Two words with such a mark between them are never one: "no, can" is not "cannot".
_PAUSE = re.compile(r"[,;:?!،؛؟।]\s")


def compounds(function_words: Collection[str], numeral: str = NEVER) -> SameSpeech:
    """Two words of three or more letters, neither a function word, are the word that they make.

    `numeral` matches a number in one word. Its parts could be two numbers.

    >>> same = compounds({"not"})
    >>> same(["court", "yard"], ["courtyard"]), same(["notable"], ["not", "able"])
    (True, False)
    """

    def same_speech(reference: list[str], prediction: list[str]) -> bool:
        whole, parts = sorted((reference, prediction), key=len)
        if (len(whole), len(parts)) != (1, 2) or re.fullmatch(numeral, whole[0]):
            return False
        return all(len(part) >= _SHORTEST_PART and part[0].isalpha() and part not in function_words for part in parts)

    return same_speech


def any_spacing(numeral: str) -> SameSpeech:
    """Every space is optional, but for one between two words that match `numeral`, which may part two numbers."""

    def same_speech(reference: list[str], prediction: list[str]) -> bool:
        neighbours = (*pairwise(reference), *pairwise(prediction))
        return not any(re.fullmatch(numeral, left) and re.fullmatch(numeral, right) for left, right in neighbours)

    return same_speech


def listed_joins(prefixes: str, suffixes: str, joins: Sequence[str]) -> SameSpeech:
    """The space is optional after a prefix, before a suffix, and in two words that match a join. All are patterns.

    >>> same = listed_joins("mi", "ha", ["(?:in|an) ja"])
    >>> same(["mi", "ravam"], ["miravam"]), same(["inja"], ["in", "ja"]), same(["mir", "avam"], ["miravam"])
    (True, True, False)
    """
    patterns = [rf"(?:{prefixes or NEVER}) \S+", rf"\S+ (?:{suffixes or NEVER})", *joins]
    is_optional = re.compile("|".join(f"(?:{pattern})" for pattern in patterns)).fullmatch

    def fixed_spaces(words: list[str]) -> set[int]:
        places = accumulate(map(len, words))
        return {place for place, two in zip(places, pairwise(words), strict=False) if not is_optional(" ".join(two))}

    return lambda reference, prediction: fixed_spaces(reference) == fixed_spaces(prediction)


def any_but(ways: Sequence[SameSpeech], indivisible: str) -> SameSpeech:
    """A space is optional in any of these ways, but not within a word that matches `indivisible`.

    >>> same = any_but([compounds(())], "tenants?")
    >>> same(["ten", "ants"], ["tenants"]), same(["tenant", "farmer"], ["tenantfarmer"])
    (False, True)
    """
    is_indivisible = re.compile(indivisible).fullmatch

    def divides(words: list[str], other: list[str]) -> bool:
        spaces = set(accumulate(map(len, words)))
        ends = zip(other, accumulate(map(len, other)), strict=True)
        return any(is_indivisible(word) and spaces & set(range(end - len(word) + 1, end)) for word, end in ends)

    def same_speech(reference: list[str], prediction: list[str]) -> bool:
        if divides(reference, prediction) or divides(prediction, reference):
            return False
        return any(way(reference, prediction) for way in ways)

    return same_speech


def respacings(same_speech: SameSpeech, reference: TracedText, prediction: TracedText) -> list[Replacement]:
    """Returns the edits that give a prediction the reference's spacing.

    >>> respacings(compounds(()), TracedText.of("the courtyard gate"), TracedText.of("a court yard gate"))
    [Replacement(start=2, end=12, new='courtyard')]
    """
    reference_words, predicted_words = reference.text.split(), prediction.text.split()
    stretches: list[tuple[slice, slice]] = []
    for in_reference, in_prediction in error_runs(reference_words, predicted_words):
        if len(in_reference) + len(in_prediction) > 2:
            stretches += _same_letters(reference_words, predicted_words, in_reference, in_prediction)
    stretches = [(i, j) for i, j in stretches if same_speech(reference_words[i], predicted_words[j])]
    if not stretches:
        return []
    placed_reference, placed_prediction = words_in(reference), words_in(prediction)
    sides = ((_as_one(placed_reference[i]), _as_one(placed_prediction[j])) for i, j in stretches)
    return [
        predicted.replaced_by(words.text)
        for words, predicted in sides
        if not _PAUSE.search(words.written) and not _PAUSE.search(predicted.written)
    ]


def _as_one(words: list[Word]) -> Word:
    return words[0].up_to(words[-1])


def _same_letters(
    reference: list[str], prediction: list[str], reference_run: range, prediction_run: range
) -> Iterator[tuple[slice, slice]]:
    """Yields the stretches of the two sides, within a run of errors, that differ only in their spaces."""
    done_i, done_j = reference_run.start, prediction_run.start
    for i in reference_run:
        if i < done_i:
            continue
        ahead = reference[i : min(reference_run.stop, i + _LONGEST_STRETCH)]
        for j in range(done_j, min(prediction_run.stop, done_j + REACH)):
            if ahead[0][0] != prediction[j][0]:
                continue
            if ends := _common_end(ahead, prediction[j : min(prediction_run.stop, j + _LONGEST_STRETCH)]):
                done_i, done_j = i + ends[0], j + ends[1]
                yield slice(i, done_i), slice(j, done_j)
                break


def _common_end(reference: list[str], prediction: list[str]) -> tuple[int, int] | None:
    """Returns how many words from the start of each list have the same letters, taking as few as possible."""
    reference_letters, predicted_letters = reference[0], prediction[0]
    i = j = 1
    while reference_letters != predicted_letters:
        if predicted_letters.startswith(reference_letters) and i < len(reference):
            reference_letters += reference[i]
            i += 1
        elif reference_letters.startswith(predicted_letters) and j < len(prediction):
            predicted_letters += prediction[j]
            j += 1
        else:
            return None
    return i, j
