"""Weighs word errors by how rare their words are, and by how unlike each other.

A critical error weighs 1. Any other weighs its rarity times its distance. The constants are round numbers that were
chosen on the tuning sets of benchmarks/severity.py.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import langcodes
from rapidfuzz.distance import Levenshtein

from asrscore.metrics.alignment.edits import Edit, error_runs
from asrscore.normalizers.language import Language, with_mixed_in
from asrscore.normalizers.steps.spelling import in_turn, substitutions

# Weights are whole thousandths, so that they add like any other counts.
FULL_WEIGHT = 1000

# An error's rarity is made of these shares of the lost word's rarity and the added word's.
_LOST_SHARE, _ADDED_SHARE = 2 / 3, 1 / 3
# Distance rises with the normalized edit distance, from this to 1 for a deletion or an insertion.
_LEAST_DISTANCE = 0.2
# A word counts this much if the other side has it nearby.
_HAD_ANYWAY = 0.25
# In words: how far off the other side may have a word, and the longest run of errors that is also compared whole.
_NEARBY = 20
_LONGEST_RUN = 8
# Rarity runs on a log scale from 0 at the first frequency to 1 at the second, where wordfreq's small lists end.
_COMMONEST, _RAREST = 1e-1, 1e-6
# In letters. Without frequencies, a word of this length counts as rarest.
_LONG_WORD = 8
# Distances take quadratic time, and no word is longer.
_COMPARED_LETTERS = 200
_REMEMBERED_WORDS = 100_000
_WORDFREQ_CODES = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh"}


@dataclass(frozen=True)
class Lexicon:
    """What a language tells of single words."""

    rarity: Callable[[str], float]
    sound: Callable[[str], str]


@lru_cache(maxsize=64)
def lexicon_of(language: Language | None) -> Lexicon:
    """
    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> french = lexicon_of(find_language("fr"))
    >>> [round(french.rarity(word), 1) for word in ("de", "maison", "warfarine")]
    [0.1, 0.5, 1.0]
    >>> french.sound("parlaient") == french.sound("parlé")
    True
    """
    codes = [frequency_list_of(own) for own in with_mixed_in(language)] or [None]
    measures = [partial(_rarity_by_frequency, code) if code else _rarity_by_length for code in codes]
    sound = in_turn(substitutions(language.severity.sounds)) if language else None

    def rarity(word: str) -> float:
        return min(measure(word) for measure in measures)

    return Lexicon(lru_cache(_REMEMBERED_WORDS)(rarity), lru_cache(_REMEMBERED_WORDS)(sound or str))


def frequency_list_of(language: Language) -> str | None:
    """The code of wordfreq's list. Left to itself, wordfreq would take that of a related language."""
    import wordfreq

    code = _WORDFREQ_CODES.get(language.main_code, language.main_code)
    return code if code in wordfreq.available_languages("small") else None


def _rarity_by_frequency(code: str, word: str) -> float:
    # Its word_frequency would split the word again, for which Chinese, Japanese and Korean need large dictionaries.
    from wordfreq import get_frequency_dict, preprocess

    as_listed = preprocess.preprocess_text(word, langcodes.Language.get(code))
    frequency = get_frequency_dict(code, "small").get(as_listed, _RAREST)
    return min(math.log(frequency / _COMMONEST) / math.log(_RAREST / _COMMONEST), 1.0)


def _rarity_by_length(word: str) -> float:
    """In every language, short words are the common ones (Zipf, 1935)."""
    return min(len(word) / _LONG_WORD, 1.0)


def weights_of(edits: Sequence[Edit], critical: Collection[int], lexicon: Lexicon) -> list[int]:
    """Each edit's weight in thousandths, which is 0 for a hit. `critical` has the positions of the critical errors."""
    weights = [0] * len(edits)
    for run in error_runs(edits):
        # "Over time" is close to "overtime", though neither of its words is.
        whole = _distance(list(run.values()), lexicon) if 1 < len(run) <= _LONGEST_RUN else 1.0
        for at in run:
            distance = min(_distance([edits[at]], lexicon), whole)
            weight = _rarity(edits, at, lexicon) * (_LEAST_DISTANCE + (1 - _LEAST_DISTANCE) * distance)
            weights[at] = FULL_WEIGHT if at in critical else max(round(FULL_WEIGHT * weight), 1)
    return weights


def _rarity(edits: Sequence[Edit], at: int, lexicon: Lexicon) -> float:
    """Of the word that an error loses and the one that it adds. Little is lost if the other side has it nearby."""
    _, lost, added = edits[at]
    _, references, predictions = zip(*edits[max(at - _NEARBY, 0) : at + _NEARBY + 1], strict=True)
    words = (lost, _LOST_SHARE, predictions), (added, _ADDED_SHARE, references)
    return sum(
        share * lexicon.rarity(word) * (_HAD_ANYWAY if word in other_side else 1)
        for word, share, other_side in words
        if word
    )


def _distance(edits: Sequence[Edit], lexicon: Lexicon) -> float:
    """The mean of how far the two sides are apart in spelling and in sound, each from 0 to 1."""
    sides = [[edit[side][:_COMPARED_LETTERS] for edit in edits] for side in (1, 2)]
    if not all(map(any, sides)):
        return 1.0
    spelled, sounded = ["".join(words) for words in sides], ["".join(map(lexicon.sound, words)) for words in sides]
    return (Levenshtein.normalized_distance(*spelled) + Levenshtein.normalized_distance(*sounded)) / 2
