"""Errors on listed terms apart from errors on other words: the B-WER and U-WER of Le et al. (2021)."""

from __future__ import annotations

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.corpus.inputs import as_list, checked_column
from asrscore.metrics.measures.measure import Column, Flag, Meaning, Measure
from asrscore.metrics.measures.result import ROW, Line, LinePlaces, Ratio, Result, Table, one_for_each_line
from asrscore.metrics.measures.term_lists import (
    CRITICAL_WORDS,
    TermList,
    checked_terms,
    names_a_file,
    notes_on_unspoken,
    signed,
    terms_of,
)
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import Place, places_of_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.rates import ratio

if TYPE_CHECKING:
    from asrscore.metrics.analysis.terms import TermMention

_COUNTED = ("occurrences", "missed", "false alarms")
# For each term, the mentions that each of those columns counts, with their rows.
_MentionsByTerm = defaultdict[str, dict[str, list[tuple[int, "TermMention"]]]]


@dataclass(frozen=True, eq=False)
class KeywordErrors(Measure):
    name = "keyword_wer"
    rates = ("keyword_wer", "other_wer", "keyword_recall", "keyword_precision")
    headline = ("keyword_wer", "keyword_recall")
    higher_is_better: ClassVar = {"keyword_recall": True, "keyword_precision": True}
    row_options: ClassVar = {"keywords": "keywords"}
    title = "Keywords"
    meanings: ClassVar = {
        "keyword_wer": Meaning("Error rate on keywords", "Errors per reference word that is part of a term."),
        "other_wer": Meaning("Error rate on other words", "Errors per reference word outside the terms."),
        "keyword_recall": Meaning("Keyword recall", "Of the terms that were said, the share that are wholly right."),
        "keyword_precision": Meaning(
            "Keyword precision", "Of the terms that were written, the share that are wholly right."
        ),
        "keyword_words": Meaning("Words in keywords", "The reference words that are part of a term."),
        "other_words": Meaning("Other words", "The reference words outside the terms."),
        "critical_rows": Meaning("Critical utterances", "The utterances in which a critical word changed."),
    }
    flags: ClassVar = {
        "keywords": Flag("--keywords", "a list of names and terms", list),
        "critical_words": CRITICAL_WORDS,
    }

    keywords: Any = None
    critical_words: Any = None

    def __post_init__(self) -> None:
        if self.keywords is not None:
            self._settle("keywords", _checked_keywords(self.keywords))
        if self.critical_words is not None:
            self._settle("critical_words", checked_terms(self.critical_words, "critical_words"))

    def __call__(self, scored: ScoredRows) -> Result:
        # Imported here, as it loads the languages' rules, and every start of the command imports this module.
        from asrscore.metrics.analysis.terms import term_finder

        keywords = self._keywords_for(scored)
        scored = in_words(scored)
        counts = np.zeros((len(scored), 5), dtype=np.int64)
        by_term = _MentionsByTerm(lambda: {column: [] for column in _COUNTED})
        for scorer, rows in scored.by_scorer():
            terms_of_list = term_finder(scorer)
            shared = None if isinstance(keywords, Column) else terms_of_list(keywords)
            for row in rows:
                edits = scored.edits(row)
                in_reference, in_prediction = (shared or terms_of_list(keywords[row])).mentions(scored, row, edits)
                counts[row] = _tally(edits, in_reference, in_prediction)
                _add_mentions(by_term, row, in_reference, in_prediction)

        errors, words, right, reference_count, prediction_count = counts.T
        all_errors, all_words = scored.row_errors(), scored.reference_lengths()
        if not words.any():
            warn(
                "No keyword occurs in the references, so keyword_wer and keyword_recall say nothing. "
                "Terms match whole words after normalization: if case or punctuation differs, name a normalizer."
            )
        ratios = {
            "keyword_wer": Ratio(errors, words),
            "other_wer": Ratio(all_errors - errors, all_words - words),
            "keyword_recall": Ratio(right, reference_count, higher_is_better=True),
            "keyword_precision": Ratio(right, prediction_count, higher_is_better=True),
        }
        figures = {"keyword_words": int(words.sum()), "other_words": int((all_words - words).sum())}
        tables = [_term_table(scored, by_term)]
        if self.critical_words:
            changes = _change_table(scored, self.critical_words)
            figures["critical_rows"] = len({row for row, *_ in changes.lines})
            tables.append(changes)
        spoken = {term for term, mentions in by_term.items() if mentions["occurrences"]}
        notes = [] if isinstance(keywords, Column) else notes_on_unspoken(keywords, spoken)
        return Result(self.signature(scored.scorers), ratios, figures, tables, notes=notes)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 3, **signed(keywords=self.keywords, critical=self.critical_words)}

    def _keywords_for(self, scored: ScoredRows) -> Any:
        keywords = self.keywords
        if keywords is None and scored.column_name("keywords"):
            keywords = _checked_keywords(Column(scored.column("keywords")))
        if isinstance(keywords, Column):
            return Column(checked_column(keywords, "keywords", len(scored)))
        if not keywords and not self.critical_words:
            raise InputError(
                "keyword_wer needs keywords: one list of terms, or one list for each row "
                "(--keywords FILE, or --keywords-column NAME)."
            )
        return keywords or self.critical_words


def _checked_keywords(given: Any) -> TermList | Column:
    """One list of terms for all rows, or a Column with one list for each row."""
    if isinstance(given, Set) or names_a_file(given):
        return checked_terms(given, "keywords")
    values = as_list(given, "keywords")
    texts = sum(isinstance(value, str) for value in values)
    if isinstance(given, Column) or (values and not texts):
        return Column(_row_terms(value, row) for row, value in enumerate(values))
    if texts < len(values):
        raise InputError("keywords must be one list of terms, or one list for each row, but it mixes both.")
    return checked_terms(values, "keywords")


def _row_terms(value: Any, row: int) -> TermList:
    try:
        return _terms_in_cell(value)
    except InputError as error:
        raise InputError(error.cause, row=row, column="keywords") from None


def _terms_in_cell(value: Any) -> TermList:
    """A table's cell holds its terms as a JSON list, or separated by commas, semicolons or bars.

    >>> _terms_in_cell("Ada, 1,000 miles; go on")
    ('Ada', '1,000 miles', 'go on')
    """
    if value is None or (isinstance(value, float) and value != value):
        return ()
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            # pandas saves a list as Python writes it, in single quotes.
            value = ast.literal_eval(value.strip()) if "', '" in value or "']" in value else json.loads(value)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(f'{value!r:.40} is not a JSON list such as ["a term", "another"].') from None
    elif isinstance(value, str):
        value = [term.strip() for term in re.split(r"[;|]|(?<!\d),|,(?!\d)", value) if term.strip()]
    return terms_of(value, "the cell")


def _tally(edits: Sequence[Edit], in_reference: list[TermMention], in_prediction: list[TermMention]) -> tuple[int, ...]:
    """A row's errors on terms, its reference words in terms, its right terms, and the terms on each side."""
    words = [edits[at] for at in _covered(in_reference) if edits[at].reference]
    in_numbers = {at for mention in in_reference for at in mention.added}
    inserted = sum(edits[at].kind == "insertion" for at in _covered(in_prediction) | in_numbers)
    errors = inserted + sum(edit.kind != "hit" for edit in words)
    return errors, len(words), sum(mention.is_right for mention in in_reference), len(in_reference), len(in_prediction)


def _covered(mentions: list[TermMention]) -> set[int]:
    """The positions of the edits that lie in any of the mentions."""
    covered: set[int] = set()
    reached = 0
    for mention in mentions:
        covered.update(range(max(mention.start, reached), mention.end))
        reached = max(reached, mention.end)
    return covered


def _change_table(scored: ScoredRows, terms: TermList) -> Table:
    from asrscore.metrics.analysis.critical import critical_rows

    lines: list[Line] = []
    places = []
    rows = np.flatnonzero(scored.row_errors()).tolist()
    for row, critical in zip(rows, critical_rows(scored, rows, terms), strict=True):
        for change in sorted(critical.changes_of("term"), key=lambda change: change.edits.start):
            lines.append((row, ", ".join(change.terms), *critical.contexts(change)))
            places.append(Place(row, *critical.spans(change)))
    columns = (ROW, "term", "reference", "prediction")
    # A terminal gets them among the critical errors of `severity`.
    return Table("Critical words that changed", columns, lines, shown_lines=0, places=lambda: one_for_each_line(places))


def _add_mentions(
    by_term: _MentionsByTerm, row: int, in_reference: list[TermMention], in_prediction: list[TermMention]
) -> None:
    for mention in in_reference:
        by_term[mention.term]["occurrences"].append((row, mention))
        if not mention.is_right:
            by_term[mention.term]["missed"].append((row, mention))
    for mention in in_prediction:
        if not mention.is_right:
            by_term[mention.term]["false alarms"].append((row, mention))


def _term_table(scored: ScoredRows, by_term: _MentionsByTerm) -> Table:
    lines = []
    for term, mentions in by_term.items():
        occurrences, missed, false = (len(mentions[column]) for column in _COUNTED)
        right = occurrences - missed
        lines.append((term, occurrences, missed, false, ratio(right, occurrences), ratio(right, right + false)))
    lines.sort(key=lambda line: (-line[2] - line[3], -line[1], line[0]))
    shares = ("recall", "precision")
    places = partial(_places, scored, by_term, [term for term, *_ in lines])
    return Table("Keywords", ("term", *_COUNTED, *shares), lines, shares, places=places)


def _places(scored: ScoredRows, by_term: _MentionsByTerm, terms: Sequence[str]) -> Iterator[LinePlaces]:
    of_edits = cache(partial(places_of_edits, scored))

    def place(column: str, row: int, mention: TermMention) -> Place:
        both = Place.around(of_edits(row)[mention.start : mention.end])
        return Place(row, prediction=both.prediction) if column == "false alarms" else Place(row, both.reference)

    for term in terms:
        yield {column: [place(column, *own) for own in mentions] for column, mentions in by_term[term].items()}
