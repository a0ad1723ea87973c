"""Which rows make up a set, and so which systems can be ranked on it."""

from collections import Counter
from collections.abc import Mapping

from asrscore.metrics.analysis.rows import without_short_rows
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.scripts.readers.cells import reference_key


def without_the_same_short_rows(scored: ScoredRows, fullest: ScoredRows, min_words: int) -> ScoredRows:
    """A normalized reference's length can depend on the prediction, so one system's lengths decide for the set."""
    places: dict[str, list[int]] = {}
    for row, reference in reversed(list(enumerate(map(str, fullest.corpus.references)))):
        places.setdefault(reference, []).append(row)
    rows = [places[reference].pop() for reference in map(str, scored.corpus.references) if places.get(reference)]
    return without_short_rows(scored, min_words, fullest.select(rows) if len(rows) == len(scored) else None)


def other_rows(systems: Mapping[str, ScoredRows]) -> dict[str, str]:
    """The systems that do not have the set's rows, each with a note.

    Rows that are a part of another system's are not the set. Of the rest, the set is what most systems have.
    """
    if len(systems) < 2:
        return {}
    rows = {name: Counter(map(reference_key, scored.corpus.references)) for name, scored in systems.items()}
    versions: list[Counter[str]] = []
    for own in sorted(rows.values(), key=Counter.total, reverse=True):
        if not any(own <= version for version in versions):
            versions.append(own)
    votes = [sum(own == version for own in rows.values()) for version in versions]
    if votes.count(max(votes)) > 1:
        note = "The systems' references differ, and nothing shows which are the set's. So none is ranked or has a mean."
        return dict.fromkeys(systems, note)
    whole = versions[votes.index(max(votes))]
    return {name: _note(name, own, whole) for name, own in rows.items() if own != whole}


def _note(system: str, own: Counter[str], whole: Counter[str]) -> str:
    has = f"{system} has {(own & whole).total():,} of the set's {whole.total():,} rows"
    if others := (own - whole).total():
        has += f", and {others:,} besides"
    return f"{has}. As its references differ, it is not ranked and has no mean."
