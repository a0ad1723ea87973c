"""Refuses a reading of one side that the other side speaks against, before their rows are paired."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.corpus.joining import match_ids
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.guesses import Guess, contradicted
from asrscore.metrics.readers.skeleton import skeleton_line
from asrscore.metrics.readers.source import Source

# A shorter file in a folder shows no pattern by itself, so it is only looked at together with the others.
_FEWEST_LINES = 3


class _Counterparts(NamedTuple):
    """The texts of some of a side's files, and those of the other side for the same speech."""

    paths: list[str]
    texts: list[str]
    other_texts: list[str]


def check_against_each_other(references: Contents, predictions: Contents) -> None:
    """For a file of pairs, the two are the same file with each of its sides."""
    directions = [(references, predictions), (predictions, references)]
    for side, other in directions:
        _refuse_skeleton(side, other)
    against = [_contradicted(side, other) for side, other in directions]
    # Where each side has openings that the other lacks, those were misheard, as "Prognosis:" for "Diagnosis:".
    if all(any(guess.is_speech for guess in guesses) for guesses in against):
        against = [[guess for guess in guesses if not guess.is_speech] for guesses in against]
    for (side, other), guesses in zip(directions, against, strict=True):
        # One line in a folder of many is no habit of the files.
        are_common = 2 * len({guess.path for guess in guesses}) >= len(side.files)
        for guess in guesses:
            if are_common or len(guess.phrases) > 1 or not guess.is_speech:
                evidence = "lack those words" if guess.is_speech else "have those words as speech"
                raise InputError(f"{guess.finding}, but the {other.side}s {evidence}. {guess.advice}", place=guess.path)


def _contradicted(side: Contents, other: Contents) -> list[Guess]:
    by_file = defaultdict[str, list[Guess]](list)
    for guess in _first_source(side).guesses if side.files else ():
        if guess.side == side.side:
            by_file[guess.path].append(guess)
    found = []
    for paths, texts, other_texts in _counterparts(side, other) if by_file else ():
        found += contradicted([guess for path in paths for guess in by_file[path]], texts, other_texts)
    return found


def _refuse_skeleton(side: Contents, other: Contents) -> None:
    if not side.files or not (plain := _first_source(side).plain_lines):
        return
    parts = [part for part in _counterparts(side, other) if not plain.keys().isdisjoint(part.paths)]
    lines = [[line for path in part.paths for line in plain.get(path, ())] for part in parts]
    checks = [(side.name, [line for own in lines for line in own], [t for part in parts for t in part.other_texts])]
    if len(parts) > 1:
        by_file = zip(parts, lines, strict=True)
        checks += [(part.paths[0], own, part.other_texts) for part, own in by_file if len(own) >= _FEWEST_LINES]
    for name, own, other_texts in checks:
        if line := skeleton_line(own, other_texts):
            format_name = "kaldi" if side.is_in("kaldi") else "text"
            raise InputError(
                f"its lines hold markup or further fields beside the speech, as in {line.strip()!r:.120}. Save the "
                f"speech alone, or in a table with a header. If all of it was said, say --{side.side}-format "
                f"{format_name}.",
                place=name,
            )


def _counterparts(side: Contents, other: Contents) -> Iterator[_Counterparts]:
    """Each file of a folder with the row of its name, or else the whole of both sides."""
    texts, other_texts = side.texts, other.texts
    names = [source.name for source in side.sources]
    partners = match_ids(side.ids, other.ids).partners if side.has_row_per_file and other.has_ids else []
    if all(partner is None for partner in partners):
        yield _Counterparts(names, texts, other_texts)
    for name, text, partner in zip(names, texts, partners, strict=False):
        if partner is not None:
            yield _Counterparts([name], [text], [other_texts[partner]])


def _first_source(side: Contents) -> Source:
    """The files of a folder share their lists of guesses and lines."""
    return side.sources[0]
