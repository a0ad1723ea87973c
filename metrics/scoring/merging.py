"""Puts the rows of several results together, if they were scored alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.signature import Scorers, differences, fields_of, parse
from asrscore.metrics.scoring.texts import Texts, columns_of
from asrscore.metrics.transcripts import corpus
from asrscore.normalizers.errors import InputError, warn
from asrscore.normalizers.signature import normalizer_fields


def concatenate(parts: Sequence[ScoredRows]) -> ScoredRows:
    """All the parts' rows in order. Ids and metadata that a part lacks are None in its rows."""
    if mismatch := _mismatch(parts):
        raise InputError(f"Scores with different signatures cannot be added: {mismatch}.")
    texts = None
    if all(part.kept_texts for part in parts):
        by_column = zip(*(columns_of(part.texts) for part in parts), strict=True)
        texts = Texts(*(list(chain.from_iterable(column)) for column in by_column))
    names = dict.fromkeys(name for part in parts for name in part.arrays)
    merged = ScoredRows(
        corpus.concatenate([part.corpus for part in parts]),
        all_scorers(part.scorers for part in parts),
        texts,
        corpus.stacked([part.choices for part in parts], [len(part) for part in parts]),
        {name: np.concatenate([part.array(name) for part in parts]) for name in names},
        corpus.stacked([part.alignments for part in parts], [len(part) for part in parts]),
    )
    return merged.with_notes(*(note for note in function_notes(parts) if note not in merged.notes))


def all_scorers(parts: Iterable[Scorers]) -> Scorers:
    """The first scorer for each language."""
    scorers: dict[str | None, Scorer] = {}
    for part in parts:
        scorers = {**part, **scorers}
    return {language: scorers[language] for language in sorted(scorers, key=str)}


def function_notes(parts: Sequence[ScoredRows]) -> list[str]:
    """Warns of results whose signatures agree only because their users' functions share a name."""
    first, *others = (scorer.normalizer for part in parts for scorer in part.scorers.values())
    names = normalizer_fields(first).get("add")
    if not any(other.add != first.add and normalizer_fields(other).get("add") == names for other in others):
        return []
    note = (
        "These results were normalized by different functions of the same name. "
        "A signature cannot tell whether they do the same."
    )
    warn(note)
    return [note]


def _mismatch(parts: Sequence[ScoredRows]) -> str:
    if all(part.corpus.languages for part in parts):
        return _mismatch_across_languages(scorer for part in parts for scorer in part.scorers.values())
    first = parts[0]
    for part in parts:
        if part.scorers != first.scorers and (found := differences(parse(first.signature), parse(part.signature))):
            return found
    return ""


def _mismatch_across_languages(scorers: Iterable[Scorer]) -> str:
    """How the scorers disagree, other than in what follows from their languages."""
    by_language: dict[str, Scorer] = {}
    for scorer in scorers:
        of_same_language = by_language.setdefault(scorer.normalizer.preset, scorer)
        first = next(iter(by_language.values()))
        first_in_this_language = replace(first, normalizer=scorer.normalizer, ignore_spaces=scorer.ignores_spaces)
        for other in (of_same_language, first_in_this_language):
            if other != scorer and (found := differences(fields_of(other), fields_of(scorer))):
                return found
    return ""
