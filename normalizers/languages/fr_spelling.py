"""French capitals without their accents."""

from collections.abc import Iterator
from itertools import combinations, product

from asrscore.normalizers.readings import lazy
from asrscore.normalizers.rules import END, START, Match, Rule

_ACCENTS = {"E": "ÉÈÊ", "A": "ÀÂ", "C": "Ç", "O": "Ô", "U": "ÛÙ", "I": "ÎÏ"}
_MAX_ACCENTS = 3
_BARE_WORD = (
    r"E(?:(?:[bcdfgjklmnprstvz]|[bcdfgptv][hlr]|qu)[aeiouyâéèêîô]|o)\p{Ll}{0,20}"
    r"|A(?:g[eé]e?s?|[mn]es?|neries?|pre(?:ment|té)?|[ct]re)|Ca|Ot(?:e[rz]?|ée?s?)"
    r"|(?<!\b\p{L}(?:\.\s?|[ -])|\p{Ll}\s)[AO](?![.'-]|\s\p{L}\b(?!'))"
    r"|(?=[A-Z]{0,20}[AEOU])[A-Z]{2,25}"
)
"""A word whose capitals may lack accents. An E that ends its syllable has one, and a spelled letter has none.

>>> import regex
>>> regex.findall(f"{START}(?:{_BARE_WORD}){END}", "A l'Etat, Elle, ETE, Ca, A-t-il, U.S.A", flags=regex.V1)
['A', 'Etat', 'ETE', 'Ca']
"""


@lazy
def _read_capitals(match: Match) -> Iterator[str]:
    """Yields the word as written, and then with more and more of its capitals accented."""
    word = match[0]
    bare = [index for index, letter in enumerate(word) if letter in _ACCENTS]
    for count in range(_MAX_ACCENTS + 1):
        # Few words have several accents other than on E, and more readings would not be tried.
        for places in combinations([index for index in bare if count < 2 or word[index] == "E"], count):
            choices = (
                _ACCENTS[letter][: 1 if count > 2 else None] if index in places else letter
                for index, letter in enumerate(word)
            )
            yield from map("".join, product(*choices))


BARE_CAPITALS = Rule(
    rf"{START}(?:{_BARE_WORD}){END}", _read_capitals, rf"[A-Z](?<=\b(?=(?:{_BARE_WORD})\b).)", example="Etat"
)
