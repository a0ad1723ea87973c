"""Gives a prediction the reference's spacing where only an optional space differs: "court yard" for "courtyard"."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import accumulate, pairwise

from asrscore.normalizers.engine import long_pairs
from asrscore.normalizers.engine.spans import Replacement

# Takes the same letters as two lists of words, and tells whether both are ways to write the same speech.
SameSpeech = Callable[[list[str], list[str]], bool]

_SHORTEST_PART = 3
# How far ahead in a run of errors the same letters are looked for, in words.
_REACH = 12
# The most words that may be written as one.
_LONGEST_STRETCH = 100


def compounds(function_words: Collection[str], numeral: str = "(?!)") -> SameSpeech:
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


def loose_affixes(prefixes: str, suffixes: str) -> SameSpeech:
    """The space after a prefix and before a suffix is optional. Both are patterns.

    >>> same = loose_affixes("mi", "ha")
    >>> same(["mi", "ravam"], ["miravam"]), same(["mir", "avam"], ["miravam"])
    (True, False)
    """
    optional = re.compile(rf"(?<!\S)({prefixes or '(?!)'}) | (?=(?:{suffixes or '(?!)'})(?!\S))")

    def closed_up(words: list[str]) -> str:
        return optional.sub(r"\1", " ".join(words))

    return lambda reference, prediction: closed_up(reference) == closed_up(prediction)


def respacings(same_speech: SameSpeech, reference: str, prediction: str) -> list[Replacement]:
    """Returns the edits that give a prediction the reference's spacing. Both texts have single spaces.

    >>> respacings(compounds(()), "the courtyard gate", "a court yard gate")
    [Replacement(start=2, end=12, new='courtyard')]
    """
    reference_words, predicted_words = reference.split(), prediction.split()
    stretches: list[tuple[slice, slice]] = []
    done_i = done_j = 0
    for i, j, size in long_pairs.opcodes(reference_words, predicted_words, score_hint=64).as_matching_blocks():
        if i > done_i and j > done_j and i + j - done_i - done_j > 2:
            stretches += _same_letters(reference_words, predicted_words, range(done_i, i), range(done_j, j))
        done_i, done_j = i + size, j + size
    if not stretches:
        return []
    starts = list(accumulate((len(word) + 1 for word in predicted_words), initial=0))
    return [
        Replacement(
            starts[in_prediction.start], starts[in_prediction.stop] - 1, " ".join(reference_words[in_reference])
        )
        for in_reference, in_prediction in stretches
        if same_speech(reference_words[in_reference], predicted_words[in_prediction])
    ]


def _same_letters(
    reference: list[str], prediction: list[str], reference_run: range, prediction_run: range
) -> Iterator[tuple[slice, slice]]:
    """Yields the stretches of the two sides, within a run of errors, that differ only in their spaces."""
    done_i, done_j = reference_run.start, prediction_run.start
    for i in reference_run:
        if i < done_i:
            continue
        ahead = reference[i : min(reference_run.stop, i + _LONGEST_STRETCH)]
        for j in range(done_j, min(prediction_run.stop, done_j + _REACH)):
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
