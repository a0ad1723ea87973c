"""Tone error rate, for the languages whose spelling marks tone: the edit distance between two sequences of tones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
import regex

from asrscore.errors import InputError
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.alignment.edits import Edit, edits_along
from asrscore.metrics.corpus.corpus import pick
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import LinePlaces, Ratio, Result, Table
from asrscore.metrics.measures.tone_spellings import PINYIN, SPELLINGS, Syllable, ToneSpelling, likely_languages
from asrscore.metrics.measures.views import CLEANING
from asrscore.metrics.scoring.positions import Place, places_in_turn, traced_to
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.spans import Span, TracedText
from asrscore.normalizers.normalizer import Normalizer

_KNOWN = "yo (Yoruba), ee (Ewe), ig (Igbo), vi (Vietnamese) or zh (pinyin)"
_NAME_IT = f"Name the language as the normalizer, or with language= (--tones-language): {_KNOWN}."
_NO_TONES = (
    "The references mark no tone, so there is nothing to compare tones with. Give references that are written with "
    "their tone marks (for Chinese, in pinyin), or leave the measure tones out."
)
# What a signature says where the text has to show the language.
_AUTO = "auto"
# Stands in the table for the side that has no syllable.
_NO_SYLLABLE = "(none)"
# Fully marked text has a mark on half of its syllables or more.
_SPARSE = 0.2

# How often each tone of a reference became each tone of its prediction. The side that has no syllable is empty.
_Pairs = Counter[tuple[str, str]]


class _Reading(NamedTuple):
    """The tones of some rows in one language."""

    spelling: ToneSpelling
    # The one that keeps the tones.
    normalizer: Normalizer
    pairs: dict[int, _Pairs]
    # How many syllables of the references have a tone mark.
    marked: int


@dataclass(frozen=True, eq=False)
class ToneErrors(Measure):
    name = "tones"
    rates = ("tone_error_rate",)
    title = "Tones"
    meanings: ClassVar = {
        "tone_error_rate": Meaning("Tone error rate", "Wrong, missing and extra tones, per syllable of the reference.")
    }
    flags: ClassVar = {
        "language": Flag("--tones-language", "yo, ee, ig, vi or zh (default: the normalizer's, or else the text's)")
    }

    language: str | None = None

    def __post_init__(self) -> None:
        if self.language is not None:
            self._settle("language", _checked_language(self.language))

    def __call__(self, scored: ScoredRows) -> Result:
        readings, notes = [], []
        for scorer, rows in scored.by_scorer():
            code = self._code(scorer)
            if code == _AUTO:
                likely = _likely_readings(scored, scorer.normalizer, rows)
                readings.append(likely[0])
                names = " or ".join(reading.spelling.name for reading in likely)
                notes.append(f"No language is named, so the tones were read as those of {names}.")
            elif code in SPELLINGS:
                readings.append(_read(scored, scorer.normalizer, rows, code))
        if not readings:
            codes = " or ".join(repr(self._code(scorer)) for scorer in scored.scorers.values())
            raise InputError(f"No tone marks are known for {codes}. {_NAME_IT}")
        if not any(reading.marked for reading in readings):
            raise InputError(_NO_TONES)

        counts = np.zeros((2, len(scored)), dtype=np.int64)
        for reading in readings:
            for row, pairs in reading.pairs.items():
                counts[:, row] = _counts(pairs)
        notes += _cautions(readings, len(scored))
        ratios = {"tone_error_rate": Ratio(*counts)}
        return Result(self.signature(scored.scorers), ratios, tables=[_table(scored, readings)], notes=notes)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "language": self._code(scorer)}

    def _code(self, scorer: Scorer) -> str:
        return self.language or _language_of(scorer.normalizer) or _AUTO


def _checked_language(tag: object) -> str:
    from asrscore.normalizers.loading.lookup import find_language  # Slow, and every command imports this file.

    language = find_language("zh" if tag.lower() == "pinyin" else tag) if isinstance(tag, str) else None
    if language is None or language.main_code not in SPELLINGS:
        raise InputError(f"No tone marks are known for {tag!r:.40}. Give {_KNOWN}.")
    return language.main_code


def _language_of(normalizer: Normalizer) -> str | None:
    language = normalizer.base.language
    return language.main_code if language else None


# ---- Reading the rows ----


def _likely_readings(scored: ScoredRows, normalizer: Normalizer, rows: Sequence[int]) -> list[_Reading]:
    """Reads the rows in each language that the references could be in. All must give the same counts."""
    references, _ = _texts(scored, _keeping_tones(normalizer, reads_numbers=False), rows)
    readings = [_read(scored, normalizer, rows, code) for code in likely_languages(references)]
    if not any(reading.marked for reading in readings) and all(map(str.isascii, references)):
        raise InputError(f"{_NO_TONES} If they are pinyin with tone digits, say language='zh' (--tones-language zh).")
    if len({(reading.marked > 0, *map(_counts, reading.pairs.values())) for reading in readings}) != 1:
        raise InputError(f"The references do not show which of their marks are tones, if any. {_NAME_IT}")
    return readings


def _read(scored: ScoredRows, normalizer: Normalizer, rows: Sequence[int], code: str) -> _Reading:
    spelling = SPELLINGS[code]
    # The digits of pinyin are tones.
    reads_numbers = code == _language_of(normalizer) and spelling is not PINYIN
    normalizer = _keeping_tones(normalizer, reads_numbers)
    pairs, marked = {}, 0
    for row, *texts in zip(rows, *_texts(scored, normalizer, rows), strict=True):
        reference, prediction = (list(spelling.syllables(text)) for text in texts)
        own = _marked(spelling, reference)
        # The tones of Han characters are unknown, and the "A4" among them is no pinyin.
        if spelling is not PINYIN or own >= len(regex.findall(r"\p{Han}", texts[0])):
            pairs[row] = _pairs_of(_aligned(reference, prediction))
            marked += own
    # A number is read with its tones, even in a text that has none.
    if reads_numbers and not any(_marked(spelling, spelling.syllables(scored.texts.references[row])) for row in rows):
        marked = 0
    return _Reading(spelling, normalizer, pairs, marked)


def _keeping_tones(normalizer: Normalizer, reads_numbers: bool) -> Normalizer:
    """The normalizer without the steps that could change a tone. Only a language's own rules are known not to."""
    unsafe = [step.name for step in normalizer.base.pipeline.all_steps if step.name not in CLEANING]
    skip = normalizer.skip if reads_numbers else [*normalizer.skip, *unsafe]
    return replace(normalizer, skip=skip, add=[step for step in normalizer.add if step != "remove_diacritics"])


def _texts(scored: ScoredRows, normalizer: Normalizer, rows: Sequence[int]) -> tuple[list[str], list[str]]:
    texts = scored.texts
    if normalizer == scored.scorer_of(rows[0]).normalizer:
        return pick(texts.normalized_references, rows), pick(texts.normalized_predictions, rows)
    return normalizer.pairs(pick(texts.references, rows), pick(texts.predictions, rows))


def _marked(spelling: ToneSpelling, syllables: Iterable[Syllable]) -> int:
    return sum(syllable.tone != spelling.unmarked for syllable in syllables)


def _aligned(reference: Sequence[Syllable], prediction: Sequence[Syllable]) -> list[Edit]:
    """Pairs the tones with the fewest errors. There are often several ways, and that of the letters is the true one."""
    tones = [[syllable.tone for syllable in side] for side in (reference, prediction)]
    letters = [[syllable.letters for syllable in side] for side in (reference, prediction)]
    by_letters = edits_along([edit.kind for edit in MINIMAL.align(*letters)], *tones)
    return min(by_letters, MINIMAL.align(*tones), key=lambda edits: _counts(_pairs_of(edits)))


def _pairs_of(edits: Sequence[Edit]) -> _Pairs:
    return Counter((edit.reference, edit.prediction) for edit in edits)


def _counts(pairs: _Pairs) -> tuple[int, int]:
    """The errors, and the tones of the reference."""
    errors = sum(count for (tone, became), count in pairs.items() if tone != became)
    return errors, sum(count for (tone, _), count in pairs.items() if tone)


# ---- The details ----


def _total(reading: _Reading) -> _Pairs:
    total: _Pairs = Counter()
    for pairs in reading.pairs.values():
        total.update(pairs)
    return total


def _table(scored: ScoredRows, readings: Sequence[_Reading]) -> Table:
    pairs = sum(map(_total, readings), _Pairs())
    errors, _ = _counts(pairs)
    wrong = {(tone, became): count for (tone, became), count in pairs.most_common() if tone != became}
    lines = [(tone or _NO_SYLLABLE, became or _NO_SYLLABLE, n, n / errors) for (tone, became), n in wrong.items()]

    def find_places() -> Iterator[LinePlaces]:
        places = defaultdict(list)
        for reading in readings:
            for row in reading.pairs:
                for edit, place in _placed_errors(scored, reading, row):
                    places[edit.reference, edit.prediction].append(place)
        return ({"errors": places[pair]} for pair in wrong)

    columns = ("tone", "became", "errors", "share")
    return Table("Which tone became which", columns, lines, ("share",), shown_lines=20, places=find_places)


def _placed_errors(scored: ScoredRows, reading: _Reading, row: int) -> Iterator[tuple[Edit, Place]]:
    """Each wrong tone of a row, with the words that bear it."""
    (reference,), (prediction,) = _texts(scored, reading.normalizer, [row])
    texts = traced_to((reference, prediction), reading.normalizer.trace, scored, row)
    syllables = [list(reading.spelling.syllables(text.text)) for text in texts]
    edits = _aligned(*syllables)
    places = places_in_turn(row, edits, *map(_spans_of_words, texts, syllables))
    return ((edit, place) for edit, place in zip(edits, places, strict=True) if edit.reference != edit.prediction)


def _spans_of_words(text: TracedText, syllables: Sequence[Syllable]) -> Iterator[Span | None]:
    spans = [span for span, _ in text.locate(text.text.split())]
    return (spans[syllable.word] for syllable in syllables)


def _cautions(readings: Sequence[_Reading], rows: int) -> Iterator[str]:
    if left_out := rows - sum(len(reading.pairs) for reading in readings):
        yield f"The tone error rate leaves out {left_out:,} of {rows:,} rows, whose language or script marks no tone."
    for reading in readings:
        _, syllables = _counts(_total(reading))
        if reading.marked < _SPARSE * syllables:
            yield (
                f"Only {reading.marked:,} of the {syllables:,} syllables in the {reading.spelling.name} references "
                "have a tone mark. A mark that they leave out is an error for a system that writes it."
            )
