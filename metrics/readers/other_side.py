"""Refuses a reading of one side that the other side speaks against, before their rows are paired."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.joining import match_ids
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.guesses import YES_OR_NO, Guess, contradicted
from asrscore.metrics.readers.skeleton import skeleton_line

# A shorter file in a folder shows no pattern by itself, so it is only looked at together with the others.
_FEWEST_LINES = 3
# How many of each side's openings are compared.
_COMPARED = 30
# The share of letters that must agree: between all the openings, and between two single ones.
_ALIKE, _MISSPELLED = 0.4, 0.65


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
    _refuse_labels_of_both(references, predictions)
    against = [_contradicted(side, other) for side, other in directions]
    # Where each side has openings that the other lacks, but much alike, those were misheard.
    if _are_alike(*map(_kept_words, against)):
        against = [[guess for guess in guesses if not guess.is_speech] for guesses in against]
    for (side, other), guesses in zip(directions, against, strict=True):
        # One line in a folder of many is no habit of the files.
        are_common = 2 * len({guess.path for guess in guesses}) >= len(side.files)
        for guess in guesses:
            if are_common or len(guess.phrases) > 1 or not guess.is_speech:
                evidence = "lack those words" if guess.is_speech else "have those words as speech"
                raise InputError(f"{guess.finding}, but the {other.side}s {evidence}. {guess.advice}", place=guess.path)


def _are_alike(words: Iterable[str], others: Iterable[str]) -> bool:
    """Whether the first few of each are as alike as "Diagnosis" and "Prognosis"."""
    first, second = (" ".join(islice(own, _COMPARED)) for own in (words, others))
    return bool(first and second) and Indel.normalized_similarity(first, second) >= _ALIKE


def _kept_words(guesses: list[Guess]) -> Iterator[str]:
    return (word for guess in guesses if guess.is_speech for phrase in guess.phrases for word in phrase)


def _refuse_labels_of_both(references: Contents, predictions: Contents) -> None:
    """Where the two sides have the same kind of opening, neither can speak against the other.

    Nobody says a full name before each sentence. And headings that come back may be misheard, but labels are not.
    """
    place = f"{references.name} and {predictions.name}"
    if shared := _labels(references, is_speech=True) & _labels(predictions, is_speech=True):
        raise InputError(f"many lines of both open with {first_few(sorted(shared))}. {YES_OR_NO}", place=place)
    names, others = _labels(references, is_speech=False), _labels(predictions, is_speech=False)
    for name, other in product(sorted(names - others)[:_COMPARED], sorted(others - names)[:_COMPARED]):
        if name not in other and other not in name and Indel.normalized_similarity(name, other) >= _MISSPELLED:
            finding = f"the openings {name!r:.80} and {other!r:.80} may be speakers, or one may be the other misheard."
            raise InputError(f"{finding} {YES_OR_NO}", place=place)


def _labels(side: Contents, is_speech: bool) -> set[str]:
    names = (name for guess in _guesses(side) if guess.is_speech == is_speech for name in guess.labels)
    return {name for name in names if not any(map(str.isdigit, name))}


def _guesses(side: Contents) -> list[Guess]:
    """The files of a folder share one list of guesses, and one of plain lines."""
    return [guess for guess in side.sources[0].guesses if guess.side == side.side] if side.files else []


def _contradicted(side: Contents, other: Contents) -> list[Guess]:
    by_file = defaultdict[str, list[Guess]](list)
    for guess in _guesses(side):
        by_file[guess.path].append(guess)
    found = []
    for paths, texts, other_texts in _counterparts(side, other) if by_file else ():
        found += contradicted([guess for path in paths for guess in by_file[path]], texts, other_texts)
    return found


def _refuse_skeleton(side: Contents, other: Contents) -> None:
    if not side.files or not (plain := side.sources[0].plain_lines):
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
