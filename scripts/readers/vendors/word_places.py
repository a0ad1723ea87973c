"""Finds a vendor's list of words in its text, which may have other case, punctuation and numbers."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from asrscore.normalizers import long_pairs
from asrscore.scripts.readers.vendors.passages import Word, is_unspaced

_SURE_RUN = 4


def place_words(text: str, words: Sequence[Word]) -> list[tuple[int, Word]]:
    """Each word that is found, with its offset and spelled as in the text.

    >>> [(offset, word.text) for offset, word in place_words("Gate 21, now.", [Word("gate"), Word("now.")])]
    [(0, 'Gate'), (9, 'now.')]
    """
    if not words:
        return []
    spans = list(_tokens(text))
    listed = [(number, word.text[a:b].casefold()) for number, word in enumerate(words) for a, b in _tokens(word.text)]
    found: dict[int, list[tuple[int, int]]] = {}
    for in_list, in_text in _pairs([token for _, token in listed], [text[a:b].casefold() for a, b in spans]):
        found.setdefault(listed[in_list][0], []).append(spans[in_text])
    placed = []
    for number, tokens in found.items():
        word, start, end = words[number], tokens[0][0], tokens[-1][1]
        spelling = word.text.strip()
        is_as_listed = text.startswith(spelling, start) and len(tokens) == len(list(_tokens(spelling)))
        placed.append((start, word._replace(text=spelling if is_as_listed else text[start:end])))
    return placed


def _tokens(text: str) -> Iterator[tuple[int, int]]:
    for run in re.finditer(r"\w+", text):
        if is_unspaced(run[0]):
            yield from ((place, place + 1) for place in range(*run.span()))
        else:
            yield run.span()


def _pairs(listed: list[str], written: list[str]) -> Iterator[tuple[int, int]]:
    """difflib is quadratic, so it gets only what lies between long runs of matches."""
    done_i = done_j = 0
    for i, j, size in long_pairs.opcodes(listed, written, score_hint=64).as_matching_blocks():
        if 0 < size < _SURE_RUN:  # The last block is empty.
            continue
        yield from ((done_i + a, done_j + b) for a, b in _pairs_between(listed[done_i:i], written[done_j:j]))
        done_i, done_j = i + size, j + size
        yield from zip(range(i, done_i), range(j, done_j), strict=True)


def _pairs_between(listed: list[str], written: list[str]) -> Iterator[tuple[int, int]]:
    """Where the two differ, as "twenty one" and "21" do, they are paired from the first on."""
    for _, start, end, written_start, written_end in SequenceMatcher(None, listed, written).get_opcodes():
        yield from zip(range(start, end), range(written_start, written_end), strict=False)
