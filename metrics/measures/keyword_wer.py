"""Errors on listed terms apart from errors on other words: the B-WER and U-WER of Le et al. (2021)."""

from __future__ import annotations

import ast
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.edits import Edit
from asrscore.metrics.corpus.inputs import as_list, checked_column
from asrscore.metrics.measures.measure import Column, Flag, Meaning, Measure
from asrscore.metrics.measures.result import ROW, Ratio, Result, Table, excerpt
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.rates import ratio
from asrscore.normalizers.steps.custom import digest

# How many edits the table shows on each side of a critical word that changed.
_CONTEXT = 5

_Terms = tuple[str, ...]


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
        "keywords": Flag("--keywords", "names and terms, one a line", list),
        "critical_words": Flag("--critical-words", "show the rows where one of these changed", list),
    }

    keywords: Any = None
    critical_words: Any = None

    def __post_init__(self) -> None:
        if self.keywords is not None:
            self._settle("keywords", _checked_keywords(self.keywords))
        if self.critical_words is not None:
            self._settle("critical_words", _checked_terms(self.critical_words, "critical_words"))
        for name in ("keywords", "critical_words"):
            if getattr(self, name) == ():
                raise InputError(f"The list of {name} is empty. Give at least one term.")

    def __call__(self, scored: ScoredRows) -> Result:
        keywords = self._keywords_for(scored)
        scored = in_words(scored)
        counts = np.zeros((len(scored), 5), dtype=np.int64)
        reference_terms, prediction_terms = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
        changes: list[tuple[int, str, str, str]] = []
        for scorer, rows in scored.by_scorer():
            tree_of = _tree_builder(scorer)
            critical = tree_of(self.critical_words or ())
            shared = None if isinstance(keywords, Column) else tree_of(keywords)
            for row in rows:
                edits = scored.edits(row)
                in_reference, in_prediction = _mentions(shared or tree_of(keywords[row]), edits)
                counts[row] = _tally(edits, in_reference, in_prediction)
                reference_terms.update((mention.term, mention.is_right) for mention in in_reference)
                prediction_terms.update((mention.term, mention.is_right) for mention in in_prediction)
                if critical.branches:
                    changes += [(row, *change) for change in _critical_changes(critical, edits)]
        changes.sort(key=lambda change: change[0])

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
        tables = [_term_table(reference_terms, prediction_terms)]
        if self.critical_words:
            figures["critical_rows"] = len({row for row, *_ in changes})
            tables.append(Table("Critical words that changed", (ROW, "term", "reference", "prediction"), changes))
        return Result(self.signature(scored.scorers), ratios, figures, tables)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        lists = {"keywords": self.keywords, "critical": self.critical_words}
        return {"version": 1} | {
            name: "per-row" if isinstance(terms, Column) else f"@{digest(repr(sorted(set(terms))))}"
            for name, terms in lists.items()
            if terms
        }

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


def _checked_keywords(given: Any) -> _Terms | Column:
    """One list of terms for all rows, or a Column with one list for each row."""
    if isinstance(given, Set) or _names_a_file(given):
        return _checked_terms(given, "keywords")
    values = as_list(given, "keywords")
    texts = sum(isinstance(value, str) for value in values)
    if isinstance(given, Column) or (values and not texts):
        return Column(_row_terms(value, row) for row, value in enumerate(values))
    if texts < len(values):
        raise InputError("keywords must be one list of terms, or one list for each row, but it mixes both.")
    return tuple(values)


def _checked_terms(given: Any, name: str) -> _Terms:
    """The terms of a list, of a set, or of the file that is named."""
    if _names_a_file(given):
        from asrscore.metrics.readers.word_lists import read_list  # Scoring texts should not load the readers.

        return tuple(read_list(os.fspath(given)))
    terms = sorted(given, key=str) if isinstance(given, Set) else as_list(given, name)
    for term in terms:
        if not isinstance(term, str):
            raise InputError(f"expected a term as text, got {type(term).__name__}.", source=name)
    return tuple(terms)


def _names_a_file(given: Any) -> bool:
    """A text that ends in .txt or is a file's path names a file. Any other text is a single term."""
    is_name = isinstance(given, str) and (given.lower().endswith(".txt") or os.path.isfile(given))
    return is_name or isinstance(given, os.PathLike)


def _row_terms(value: Any, row: int) -> _Terms:
    try:
        return _terms_in_cell(value)
    except InputError as error:
        raise InputError(error.cause, row=row, column="keywords") from None


def _terms_in_cell(value: Any) -> _Terms:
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
    return _checked_terms(value, "the cell")


@dataclass
class _TermTree:
    """A trie of terms by their words, so that a search takes no longer for a long list than for a short one."""

    term: str | None = None
    branches: dict[str, _TermTree] = field(default_factory=dict)

    @classmethod
    def of(cls, terms: Iterable[tuple[str, Sequence[str]]]) -> _TermTree:
        """Builds the trie from pairs of a term and its normalized words."""
        root = cls()
        for term, words in terms:
            node = root
            for word in words:
                node = node.branches.get(word) or node.branches.setdefault(word, cls())
            node.term = term
        return root

    def find(self, words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Every occurrence of every term, with its start and end. One may lie inside another, or overlap it."""
        for start, word in enumerate(words):
            node, end = self.branches.get(word), start + 1
            while node:
                if node.term is not None:
                    yield node.term, start, end
                node = node.branches.get(words[end]) if end < len(words) else None
                end += 1


def _tree_builder(scorer: Scorer) -> Callable[[_Terms], _TermTree]:
    """Makes tries, and normalizes each term only once. Terms that normalize alike take the first one's spelling."""
    split = scorer.splitter("words")
    spellings: dict[tuple[str, ...], str] = {}

    @cache
    def entry(term: str) -> tuple[str, Sequence[str]]:
        (text,), _ = scorer.normalize([term], [term])
        words = tuple(split(text))
        if not words:
            warn(f"The term {term!r:.40} is left out: nothing remains of it after normalization.")
        return spellings.setdefault(words, term), words

    return lru_cache(maxsize=1)(lambda terms: _TermTree.of(map(entry, terms)))


class _Mention(NamedTuple):
    """A term on one side of an alignment, with the edits that it spans."""

    term: str
    start: int
    end: int
    is_right: bool


def _mentions(tree: _TermTree, edits: Sequence[Edit]) -> tuple[list[_Mention], list[_Mention]]:
    """The terms in the reference and in the prediction. One is right if only hits lie within it."""
    errors_before = [0, *accumulate(edit.kind != "hit" for edit in edits)]

    def on_side(words: list[str]) -> list[_Mention]:
        places = [at for at, word in enumerate(words) if word]
        spans = ((term, places[i], places[j - 1] + 1) for term, i, j in tree.find([words[at] for at in places]))
        return [_Mention(term, start, end, errors_before[start] == errors_before[end]) for term, start, end in spans]

    # An aligner may count other words as a hit, such as "icecream" for "ice cream": they stand for the reference's.
    predicted = [edit.reference if edit.kind == "hit" else edit.prediction for edit in edits]
    return on_side([edit.reference for edit in edits]), on_side(predicted)


def _tally(edits: Sequence[Edit], in_reference: list[_Mention], in_prediction: list[_Mention]) -> tuple[int, ...]:
    """A row's errors on terms, its reference words in terms, its right terms, and the terms on each side."""
    words = [edits[at] for at in _covered(in_reference) if edits[at].reference]
    inserted = sum(edits[at].kind == "insertion" for at in _covered(in_prediction))
    errors = inserted + sum(edit.kind != "hit" for edit in words)
    return errors, len(words), sum(mention.is_right for mention in in_reference), len(in_reference), len(in_prediction)


def _covered(mentions: list[_Mention]) -> set[int]:
    """The positions of the edits that lie in any of the mentions."""
    covered: set[int] = set()
    reached = 0
    for mention in mentions:
        covered.update(range(max(mention.start, reached), mention.end))
        reached = max(reached, mention.end)
    return covered


def _critical_changes(critical: _TermTree, edits: Sequence[Edit]) -> Iterator[tuple[str, str, str]]:
    """Each critical term that was missed or added, with the words around it on both sides."""
    in_reference, in_prediction = _mentions(critical, edits)
    for term, start, end, is_right in sorted(
        {*in_reference, *in_prediction}, key=lambda mention: (mention.start, mention.term)
    ):
        if not is_right:
            around = edits[max(start - _CONTEXT, 0) : end + _CONTEXT]
            yield (
                term,
                excerpt([edit.reference for edit in around if edit.reference]),
                excerpt([edit.prediction for edit in around if edit.prediction]),
            )


def _term_table(in_reference: Counter[tuple[str, bool]], in_prediction: Counter[tuple[str, bool]]) -> Table:
    lines = []
    for term in {term for term, _ in (*in_reference, *in_prediction)}:
        right, missed, false = in_reference[term, True], in_reference[term, False], in_prediction[term, False]
        recall, precision = ratio(right, right + missed), ratio(right, right + false)
        lines.append((term, right + missed, missed, false, recall, precision))
    lines.sort(key=lambda line: (-line[2] - line[3], -line[1], line[0]))
    columns = ("term", "occurrences", "missed", "false alarms", "recall", "precision")
    return Table("Keywords", columns, lines, fractions=("recall", "precision"))
