"""The table of scored rows, and how several tables are put together.

Every figure derives from the table's integer counts, which are worked out when they are first needed.
"""

import unicodedata
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from asrscore.errors import InputError, first_few, warn
from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.alignment.look_alikes import pair_look_alikes
from asrscore.metrics.corpus.chat_replies import chat_reply_note, chat_reply_rows
from asrscore.metrics.corpus.columns import find_column, named_column
from asrscore.metrics.corpus.corpus import Corpus, pick, stacked
from asrscore.metrics.corpus.corpus import concatenate as concatenate_corpora
from asrscore.metrics.corpus.transcript import Reference
from asrscore.metrics.scoring import diacritics
from asrscore.metrics.scoring.scorer import LEVELS, Scorer, check_level
from asrscore.metrics.scoring.signature import Scorers, differences, fields_of, parse_signature, signature_of
from asrscore.metrics.scoring.texts import RowChoices, Texts, columns_of, normalize_corpus, rows_by_scorer
from asrscore.metrics.statistics.rates import RATES, Counts, Integers, RateCounts
from asrscore.normalizers.engine.long_pairs import WHOLE_CELLS
from asrscore.normalizers.signature import normalizer_fields

# With these arrays and the counts of each level, a result can do without its texts.
DIACRITIC_ERRORS = "diacritic_errors"
REFERENCE_CHECKSUMS = "reference_checksums"
CHAT_REPLIES = "chat_replies"
ARRAYS = (*LEVELS, DIACRITIC_ERRORS, REFERENCE_CHECKSUMS, CHAT_REPLIES)
# Training loops often score fewer rows a call than this. Their total is quicker to add up without NumPy.
_FEW_ROWS = 30
# In edits. The lists of a long row, which are slow to make, are always kept, and others while there is room.
_LONG_ROW = 400
_ROOM = 150_000
_IN_PARTS = "Some rows are too long to align their characters whole, and may count a few more errors in parts"
_ONLY_COUNTS = "These scores keep only counts. Score with keep_texts=True to see their texts."
_NO_WORDS = (
    "RTTM, like any segments without words, says who spoke when but not what, so it gives no WER. Score it with "
    '--metrics der, or in Python with .measure("der"). Leave out all that needs words, such as other metrics, '
    "--errors, --per-utterance (use --by id) and --collar (use --der-collar)."
)

# A row's edits at each level.
Alignments = Mapping[str, list[Edit]]
_T = TypeVar("_T")


class _Memory:
    """Rows' alignments, places and categories. Turns, the tables of errors and the page each need them."""

    def __init__(self) -> None:
        self._lists: dict[Hashable, list[Any]] = {}
        self._room = _ROOM

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Memory, ()  # A pickle need not carry it.

    def recall(self, key: Hashable, work_out: Callable[[], list[_T]]) -> list[_T]:
        if key in self._lists:
            return self._lists[key]
        result = work_out()
        if len(result) >= _LONG_ROW or self._room > 0:
            self._lists[key] = result
            self._room -= len(result) + 1
        return result


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class ScoredRows:
    # The rows as they were given, with each language by the name of its preset.
    corpus: Corpus
    scorers: Scorers
    # None for a diarization, and once they are dropped to save memory. The corpus then has empty texts too.
    kept_texts: Texts | None
    choices: RowChoices | None = None
    # Those of ARRAYS that have been worked out, each with a line for each row.
    arrays: dict[str, Integers] = field(default_factory=dict)
    # The edits of rows that were cut out of a longer alignment. Aligned on their own, they might get other counts.
    alignments: list[Alignments | None] | None = None
    # What `remembered` has worked out for single rows. Selections of these rows share it.
    memory: _Memory = field(default_factory=_Memory)
    # The phrases whose replacements applied in any row. A selection keeps those of all the rows.
    applied_replacements: frozenset[str] = frozenset()
    # A few references and predictions that outlast the other texts, to tell whether they need a normalizer.
    kept_sample: Sequence[tuple[str, str]] = ()

    @classmethod
    def of(cls, corpus: Corpus, scorers: Scorers, level: str = "words") -> "ScoredRows":
        """Normalize a corpus. Of several references or branches, the one that scores best at `level` counts."""
        if not corpus.is_transcribed:
            return cls(corpus, scorers, None)
        texts, choices = normalize_corpus(corpus, scorers, level)
        return cls(corpus, scorers, texts, choices, applied_replacements=_applied_replacements(corpus, scorers, texts))

    def __len__(self) -> int:
        return len(self.corpus.references)

    @property
    def ids(self) -> list[Any] | None:
        return self.corpus.ids

    @property
    def metadata(self) -> dict[str, list[Any]]:
        return self.corpus.metadata

    @property
    def has_words(self) -> bool:
        """False if a side says only who spoke when. Nothing but `der` can then be counted."""
        return self.kept_texts is not None or "words" in self.arrays

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.has_words:
            return self.corpus.notes
        derived = (*self._notes_on_length(), *self._notes_on_chat_replies(), *self._notes_on_replacements())
        return tuple(dict.fromkeys([*self.corpus.notes, *derived]))

    @property
    def signature(self) -> str:
        return signature_of(self.scorers)

    @property
    def units(self) -> str:
        """What takes the place of words. It does not depend on a row's language."""
        return next(iter(self.scorers.values())).units

    @property
    def texts(self) -> Texts:
        if self.kept_texts is None:
            raise InputError(_ONLY_COUNTS if self.has_words else _NO_WORDS)
        return self.kept_texts

    @property
    def words(self) -> Counts:
        return self.total("words")

    @property
    def characters(self) -> Counts:
        return self.total("characters")

    def column(self, name: str) -> list[Any]:
        """A column of metadata. Case, spaces, hyphens and underscores matter only to tell two columns apart."""
        return self.metadata[named_column(self.metadata, name, "metadata column")]

    def column_name(self, name: str) -> str | None:
        """A column's name as the metadata spell it, or None if there is no such column."""
        return find_column(self.metadata, name) if isinstance(name, str) else None

    def scorer_of(self, row: int) -> Scorer:
        return self.scorers[self.corpus.languages[row] if self.corpus.languages else None]

    def by_scorer(self) -> Iterator[tuple[Scorer, Sequence[int]]]:
        """Each language's scorer, with the positions of its rows."""
        return rows_by_scorer(self.corpus, self.scorers)

    def row_counts(self, level: str = "words") -> Integers:
        """Hits, substitutions, deletions and insertions: four columns, and a line for each row."""
        check_level(level)
        return self.array(level)

    def row_errors(self, level: str = "words") -> Integers:
        return np.asarray(self.row_counts(level)[:, 1:].sum(axis=1))

    def reference_lengths(self, level: str = "words") -> Integers:
        return np.asarray(self.row_counts(level)[:, :3].sum(axis=1))

    def total(self, level: str) -> Counts:
        return Counts(*self.row_counts(level).sum(axis=0).tolist())

    def quick_total(self, level: str, rate_only: bool) -> Tally:
        """The summed counts, without keeping those of each row. See `Aligner` for `rate_only`."""
        if len(self) < _FEW_ROWS and not (self.choices or self.alignments or self.corpus.languages):
            scorer, texts = self.scorers[None], self.texts
            return scorer.total(level, texts.normalized_references, texts.normalized_predictions, rate_only)
        tallies = self.arrays[level] if level in self.arrays else self._tallies(level, rate_only)
        hits, substitutions, deletions, insertions = tallies.sum(axis=0).tolist()
        return hits, substitutions, deletions, insertions

    def rate_counts(self, name: str) -> RateCounts:
        """Each row's terms for one of the basic rates, which `RATES` names."""
        return RATES[name].counts(self.row_counts(RATES[name].level))

    def edits(self, row: int, level: str = "words") -> list[Edit]:
        """The aligner's own path, which has the row's counts. Further figures are counted on it."""
        texts = self.texts
        if self.alignments and (alignments := self.alignments[row]):
            check_level(level)
            return alignments[level]
        if level == "words" and (known := self.markup_edits(row)):
            return known
        return self.scorer_of(row).edits(level, texts.normalized_references[row], texts.normalized_predictions[row])

    def readable_edits(self, row: int, level: str = "words") -> list[Edit]:
        """An alignment with the same counts, in which the words that look most alike are paired."""
        is_paired = self.alignments and self.alignments[row]
        if is_paired or level != "words":
            return self.edits(row, level)
        return self.remembered(row, "readable edits", lambda: pair_look_alikes(self.edits(row)))

    def remembered(self, row: int, topic: str, work_out: Callable[[], list[_T]]) -> list[_T]:
        """Works something out from a row's alignment only once, where memory allows. Do not change the list."""
        texts = self.texts
        # A row that was cut out of a longer alignment may be aligned otherwise than its texts alone would be.
        if self.alignments and self.alignments[row]:
            return work_out()
        given = texts.given_references[row], texts.given_predictions[row]
        normalized = texts.normalized_references[row], texts.normalized_predictions[row]
        language = self.corpus.languages[row] if self.corpus.languages else None
        key = given, normalized, language, self.scorers[language].units, topic
        return self.memory.recall(key, work_out)

    def markup_edits(self, row: int) -> list[Edit] | None:
        """The word alignment of a row in which it depends on sclite's markup."""
        choice = self.choices[row] if self.choices else None
        return choice.scored.edits if choice else None

    def array(self, name: str) -> Integers:
        """One of `ARRAYS`, which is worked out once."""
        if name not in self.arrays:
            if name == REFERENCE_CHECKSUMS:
                self.arrays[name] = self._reference_checksums()
            elif name == DIACRITIC_ERRORS:
                self.arrays[name] = self._diacritic_errors()
            elif name == CHAT_REPLIES:
                self.arrays[name] = self._chat_replies()
            else:
                self.arrays[name] = self._tallies(name)
        return self.arrays[name]

    def select(self, rows: Sequence[int]) -> "ScoredRows":
        if not rows:
            raise InputError("There are no rows to score.")
        corpus = self.corpus.select(rows)
        languages = set(corpus.languages or [None])
        return ScoredRows(
            corpus,
            {language: scorer for language, scorer in self.scorers.items() if language in languages},
            self.kept_texts and Texts(*(pick(column, rows) for column in columns_of(self.kept_texts))),
            self.choices and pick(self.choices, rows),
            {name: array[list(rows)] for name, array in self.arrays.items()},
            self.alignments and pick(self.alignments, rows),
            self.memory,
            self.applied_replacements,
            self.kept_sample,
        )

    def in_words(self, is_unspaced: Callable[[Scorer], bool] = lambda own: own.normalizer.unspaced) -> "ScoredRows":
        """The same rows, in which each character is a word where there are no spaces. By default the language tells."""
        scorers = {
            language: replace(own, units="mixed") if is_unspaced(own) and own.units == "words" else own
            for language, own in self.scorers.items()
        }
        return self if scorers == self.scorers else replace(self, scorers=scorers, arrays={})

    def with_notes(self, *notes: str) -> "ScoredRows":
        return replace(self, corpus=replace(self.corpus, notes=(*self.corpus.notes, *notes)))

    def with_metadata(self, metadata: Mapping[str, list[Any]]) -> "ScoredRows":
        """The same rows with these columns in place of their metadata."""
        return replace(self, corpus=replace(self.corpus, metadata=dict(metadata)))

    def without_texts(self) -> "ScoredRows":
        """The same counts, ids and metadata in a small part of the memory."""
        arrays = {name: self.array(name) for name in ARRAYS}
        empty: list[Any] = [""] * len(self)
        notes = (*self.corpus.notes, *self._notes_on_length())
        corpus = Corpus(empty, empty, self.ids, self.metadata, self.corpus.languages, notes=notes)
        return ScoredRows(corpus, self.scorers, None, arrays=arrays, applied_replacements=self.applied_replacements)

    def _notes_on_length(self) -> list[str]:
        texts = self.kept_texts
        if not texts:
            return []
        pairs = zip(texts.normalized_references, texts.normalized_predictions, strict=True)
        rows = [row_name(self, row) for row, (a, b) in enumerate(pairs) if len(a) * len(b) > WHOLE_CELLS and a != b]
        return [f"{_IN_PARTS}: {first_few(rows)}."] if rows else []

    def _notes_on_chat_replies(self) -> list[str]:
        replies = int(self.array(CHAT_REPLIES).sum())
        return [chat_reply_note(f"{replies:,} of {len(self):,}")] if replies else []

    def _notes_on_replacements(self) -> list[str]:
        listed = {phrase for scorer in self.scorers.values() for phrase in dict(scorer.normalizer.replacements)}
        unused = sorted(listed - self.applied_replacements)
        if not unused:
            return []
        share = f"{len(unused):,} of {len(listed):,}"
        return [f"Replacements that never applied, in a reference or a prediction ({share}): {first_few(unused)}."]

    def _chat_replies(self) -> Integers:
        replies = np.zeros(len(self), dtype=np.int64)
        replies[chat_reply_rows(self.texts.references, self.texts.predictions)] = 1
        return replies

    def _tallies(self, level: str, rate_only: bool = False) -> Integers:
        references, predictions = self.texts.normalized_references, self.texts.normalized_predictions
        if self.corpus.languages is None:
            tallies = self.scorers[None].tallies(level, references, predictions, rate_only)
        else:
            tallies = np.empty((len(self), 4), np.int64)
            for scorer, rows in self.by_scorer():
                tallies[list(rows)] = scorer.tallies(level, pick(references, rows), pick(predictions, rows), rate_only)
        if self.choices and level == "words":
            for row in range(len(self)):
                if edits := self.markup_edits(row):
                    tallies[row] = tally_of(edits)
        return tallies

    def _reference_checksums(self) -> Integers:
        if not self.has_words:
            turns = ([(own.speaker, own.start, own.end) for own in row.reference.segments] for row in self.corpus)
            return np.array([_checksum(repr(own), composes=False) for own in turns], np.int64)
        checksums = np.empty(len(self), np.int64)
        for scorer, rows in self.by_scorer():
            # Without that step, NFC and NFD have different characters and words, and so different counts.
            composes = "compose_unicode" in scorer.normalizer.steps or scorer.units == "phones"
            for row in rows:
                checksums[row] = _checksum(self.corpus.references[row], composes)
        return checksums

    def _diacritic_errors(self) -> Integers:
        errors = np.zeros(len(self), dtype=np.int64)
        for row in map(int, np.flatnonzero(self.row_errors())):
            both = f"{self.texts.normalized_references[row]} {self.texts.normalized_predictions[row]}"
            if not both.isascii() and diacritics.may_have_errors(self.scorer_of(row).splitter("words")(both)):
                errors[row] = diacritics.count_errors(self.edits(row))
        return errors


def _applied_replacements(corpus: Corpus, scorers: Scorers, texts: Texts) -> frozenset[str]:
    if not any(scorer.normalizer.replacements for scorer in scorers.values()):
        return frozenset()
    applied: set[str] = set()
    for scorer, rows in rows_by_scorer(corpus, scorers):
        # A rule may apply in an alternative that does not count, or in a branch only once its markup is gone.
        sides = (texts.references, texts.predictions, texts.given_references, texts.given_predictions)
        given = {side[row] for side in sides for row in rows}
        each = chain.from_iterable([text] if isinstance(text, str) else text for text in given)
        applied |= scorer.normalizer.applied_replacements(each)
    return frozenset(applied)


def row_name(scored: ScoredRows, row: int) -> str:
    """A row's id, or else its position, counted from 0 as in error messages."""
    return f"row {row}" if not scored.ids or scored.ids[row] is None else str(scored.ids[row])


def _checksum(reference: Reference, composes: bool) -> int:
    """A checksum of all a row's references, since systems differ in which alternative or branch counts."""
    texts = [reference] if isinstance(reference, str) else reference
    distinct = {unicodedata.normalize("NFC", text) if composes else text for text in texts}
    return zlib.crc32("\0".join(sorted(distinct)).encode(errors="surrogatepass"))


def concatenate(parts: Sequence[ScoredRows]) -> ScoredRows:
    """All the parts' rows in order, if they were scored alike. Ids and metadata that a part lacks are None."""
    if mismatch := _mismatch(parts):
        raise InputError(f"Scores with different signatures cannot be added: {mismatch}.")
    texts = None
    if all(part.kept_texts for part in parts):
        by_column = zip(*(columns_of(part.texts) for part in parts), strict=True)
        texts = Texts(*(list(chain.from_iterable(column)) for column in by_column))
    names = dict.fromkeys(name for part in parts for name in part.arrays)
    sizes = [len(part) for part in parts]
    merged = ScoredRows(
        concatenate_corpora([part.corpus for part in parts]),
        all_scorers(part.scorers for part in parts),
        texts,
        stacked([part.choices for part in parts], sizes),
        {name: np.concatenate([part.array(name) for part in parts]) for name in names},
        stacked([part.alignments for part in parts], sizes),
        applied_replacements=applied_in_any(parts),
    )
    return merged.with_notes(*(note for note in function_notes(parts) if note not in merged.notes))


def applied_in_any(parts: Iterable[ScoredRows]) -> frozenset[str]:
    return frozenset(phrase for part in parts for phrase in part.applied_replacements)


def _mismatch(parts: Sequence[ScoredRows]) -> str:
    """How the parts' signatures differ, in words. It is empty if they do not."""
    if all(part.corpus.languages for part in parts):
        return _mismatch_across_languages(scorer for part in parts for scorer in part.scorers.values())
    first = parts[0]
    for part in parts:
        if part.scorers != first.scorers and (
            found := differences(parse_signature(first.signature), parse_signature(part.signature))
        ):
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


def all_scorers(parts: Iterable[Scorers]) -> Scorers:
    """The first scorer for each language."""
    scorers: dict[str | None, Scorer] = {}
    for part in parts:
        scorers = {**part, **scorers}
    return {language: scorers[language] for language in sorted(scorers, key=str)}


def function_notes(parts: Sequence[ScoredRows]) -> list[str]:
    """Warn, and return a note, if the signatures agree only because two different functions share a name."""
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
