"""Disfluencies: the fillers, repetitions and cut-off words on each side, and the WER without them.

Where the references mark their disfluent words by capitals, it also gives the fluent and disfluent error rates of
Jamshid Lou and Johnson (2020).
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
import regex

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.alignment.pieces import WORD_ANCHOR
from asrscore.metrics.alignment.units import Splitter
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import Ratio, Result, Table
from asrscore.metrics.measures.views import ON_EACH_SIDE, as_written, in_words, places_on_each_side
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer, check_switch
from asrscore.metrics.scoring.signature import Fields
from asrscore.normalizers.engine.spans import Span
from asrscore.normalizers.engine.writing import UNSPACED
from asrscore.normalizers.normalizer import Normalizer
from asrscore.normalizers.steps.nonspeech import filler_pattern

if TYPE_CHECKING:
    from asrscore.normalizers.language import Language

_FILLER, _CUT_OFF, _REPETITION = "filler", "cut-off", "repetition"
_MAX_PHRASE_WORDS = 4
# Words that good grammar doubles: "had had", "nous nous sommes", "die Frau, die die Zeitung liest".
_GRAMMATICAL_DOUBLES = {"en": "had", "fr": "nous vous", "de": "der die das den sie", "nl": "die dat je"}
_LANGUAGE_VERSION = re.compile(r"\.\d+")

# References with marked disfluencies are aligned at sclite's costs.
_DELETION = _INSERTION = 3
_SUBSTITUTION = 4
# That alignment takes quadratic time, so a longer row is cut into pieces after a run of fluent hits.
_EXACT_WORDS = 300
_LARGEST_PIECE = 1500
# One integer holds a path's cost, then the disfluent words that it keeps, then its fluent errors.
_KEPT = 2 * _LARGEST_PIECE + 1
_COST = _KEPT**2


@dataclass(frozen=True, eq=False)
class Disfluencies(Measure):
    name = "disfluency"
    rates = ("reference_disfluency_rate", "prediction_disfluency_rate", "fluent_wer")
    headline = ("fluent_wer",)
    higher_is_better: ClassVar = {"fluent_error_rate": False, "disfluent_error_rate": False}
    title = "Disfluencies"
    meanings: ClassVar = {
        "reference_disfluency_rate": Meaning(
            "Disfluency of the references", "The share of their words that are disfluent."
        ),
        "prediction_disfluency_rate": Meaning(
            "Disfluency of the predictions", "The share of their words that are disfluent."
        ),
        "fluent_wer": Meaning(
            "WER without disfluencies", "WER once fillers, repetitions and cut-offs leave both sides."
        ),
        "fluent_error_rate": Meaning("Error rate on fluent words", "Errors per word that is not marked as disfluent."),
        "disfluent_error_rate": Meaning("Disfluent words kept", "The share of marked words that were not left out."),
        "reference_fillers": Meaning("Fillers in the references", "Words such as um and uh."),
        "prediction_fillers": Meaning("Fillers in the predictions", "Words such as um and uh."),
        "reference_repetitions": Meaning("Repetitions in the references", "Words that are said again at once."),
        "prediction_repetitions": Meaning("Repetitions in the predictions", "Words that are said again at once."),
        "reference_cut_offs": Meaning("Cut-offs in the references", "Words that break off."),
        "prediction_cut_offs": Meaning("Cut-offs in the predictions", "Words that break off."),
    }
    flags: ClassVar = {
        "language": Flag(
            "--disfluency-language", "whose fillers to count (default: the normalizer's, or else English)"
        ),
        "marked_by_capitals": Flag(
            "--marked-by-capitals", "the references have their disfluent words in CAPITALS", bool
        ),
    }

    language: str | None = None
    marked_by_capitals: bool = False

    def __post_init__(self) -> None:
        check_switch("marked_by_capitals", self.marked_by_capitals)
        if self.language is not None:
            _find_language(self.language)

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        detectors: dict[int, _Detector] = {}
        for scorer, rows in scored.by_scorer():
            language = self._language(scorer)
            if not language.fillers:
                warn(f"No fillers are known for {language.code!r}: only repetitions and cut-off words are counted.")
            detectors |= dict.fromkeys(rows, _Detector(language))
        pairs = as_written(scored)
        marked_ratios = {}
        if self.marked_by_capitals:
            marked_ratios = _marked_ratios(scored, pairs)
            pairs = [(reference.lower(), prediction.lower()) for reference, prediction in pairs]

        # For each side, the disfluent words of each row, and all its words.
        counts = np.zeros((2, 2, len(scored)), dtype=np.int64)
        found = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        fluent: tuple[list[str], list[str]] = [], []
        for row, texts in enumerate(pairs):
            for side, text in enumerate(texts):
                words = detectors[row].words(text)
                disfluent = [(word.plain, word.kind) for word in words if word.kind]
                counts[side, :, row] = len(disfluent), len(words)
                found[side].update(disfluent)
                fluent[side].append(detectors[row].fluent_text(text))

        fluent_rows = ScoredRows.of(
            Corpus(list(fluent[0]), fluent[1], languages=scored.corpus.languages), scored.scorers
        )
        ratios = {
            "reference_disfluency_rate": Ratio(*counts[0]),
            "prediction_disfluency_rate": Ratio(*counts[1]),
            "fluent_wer": Ratio(fluent_rows.row_errors(), fluent_rows.reference_lengths()),
            **marked_ratios,
        }
        figures = {
            f"{side}_{key}": sum(count for (_, kind), count in words.items() if kind == counted)
            for side, words in zip(("reference", "prediction"), found, strict=True)
            for key, counted in (("fillers", _FILLER), ("repetitions", _REPETITION), ("cut_offs", _CUT_OFF))
        }

        def find(row: int, text: str) -> Iterator[tuple[tuple[str, str], Span]]:
            return (
                ((word.plain, word.kind), (word.start, word.end)) for word in detectors[row].words(text) if word.kind
            )

        lines = [(*key, found[0][key], found[1][key]) for key, _ in (found[0] + found[1]).most_common()]
        places = partial(places_on_each_side, scored, pairs, [line[:2] for line in lines], find)
        table = Table("Disfluent words", ("word", "kind", *ON_EACH_SIDE), lines, places=places)
        return Result(self.signature(scored.scorers), ratios, figures, [table])

    def without_versions(self, signed: Fields) -> Fields:
        return super().without_versions(signed) | {"fillers": _LANGUAGE_VERSION.sub("", signed.get("fillers", ""))}

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        language = self._language(scorer)
        marking = "capitals" if self.marked_by_capitals else "no"
        return {"version": 1, "fillers": f"{language.code}.{language.version}", "marked": marking}

    def _language(self, scorer: Scorer) -> Language:
        own = scorer.normalizer.base.language
        return own if own and self.language is None else _find_language(self.language or "en")


def _find_language(tag: Any) -> Language:
    from asrscore.normalizers.loading.lookup import find_language  # Slow, and every command imports this file.

    language = find_language(tag) if isinstance(tag, str) else None
    if language is None:
        raise InputError(f"Unknown language {tag!r:.40}. Give a tag or name such as 'fr' or 'german'.")
    return language


class _Word(NamedTuple):
    # Its span in the text, which includes the punctuation that follows it.
    start: int
    end: int
    # In lower case, without punctuation.
    plain: str
    sentence: int
    # The kind of disfluency, or None for a fluent word.
    kind: str | None


class _Detector:
    """Finds the disfluencies in a text as it was written."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._filler = filler_pattern(language.fillers)

    def words(self, text: str, *, across_sentences: bool = False) -> list[_Word]:
        """Every word with its kind of disfluency, if any. A repeated phrase is disfluent each time but the last."""
        words = list(self._words(text))
        # Fillers and fragments may stand between the repeats: "we uh we left".
        places = [at for at, word in enumerate(words) if not word.kind]
        keys = [(words[at].plain, 0 if across_sentences else words[at].sentence) for at in places]
        at = 0
        while at < len(keys):
            length = self._repeated_length(keys, at)
            for place in places[at : at + length]:
                words[place] = words[place]._replace(kind=_REPETITION)
            at += length or 1
        return words

    def fluent_text(self, text: str) -> str:
        """The text without its disfluent words."""
        parts, done = [], 0
        # One side may have no sentence marks, and the same words must lose the same repetitions on both.
        for word in self.words(text, across_sentences=True):
            if word.kind:
                parts.append(text[done : word.start])
                done = word.end
        return "".join(parts) + text[done:]

    def _words(self, text: str) -> Iterator[_Word]:
        fillers = {at for filler in self._filler.finditer(text) for at in range(*filler.span())}
        sentence = 0
        for match in _word_pattern().finditer(text):
            kind = _CUT_OFF if match["cut"] else None
            if match.start() in fillers:
                kind = _FILLER
            plain = self._language.lowercase(match["word"]).replace("’", "'")
            yield _Word(match.start(), match.end(), plain, sentence, kind)
            sentence += match["stop"] is not None

    def _repeated_length(self, keys: Sequence[tuple[str, int]], at: int) -> int:
        """The length of the phrase that starts here and is repeated at once, or 0 if there is none."""
        for length in range(1, min(_MAX_PHRASE_WORDS, (len(keys) - at) // 2) + 1):
            if keys[at] == keys[at + length] and keys[at : at + length] == keys[at + length : at + 2 * length]:
                phrase = {word for word, _ in keys[at : at + length]}
                if len(phrase) > 1 or not self._is_doubled_on_purpose(phrase.pop()):
                    return length
        return 0

    def _is_doubled_on_purpose(self, word: str) -> bool:
        # Scripts without spaces double a character to make a word: 谢谢.
        return word in self._doubled or word.isdigit() or bool(regex.match(f"[{UNSPACED}]", word))

    @cached_property
    def _doubled(self) -> set[str]:
        """Words that fluent speech doubles.

        Numbers are among them ("twenty twenty"), but not 1, which is also an article.
        """
        numbers = self._language.numbers
        spelled = [word for number in (0, *range(2, 21)) for word in numbers.cardinal(number)] if numbers else []
        return {*_GRAMMATICAL_DOUBLES.get(self._language.main_code, "").split(), *spelled}


@cache
def _word_pattern() -> regex.Pattern[str]:
    """Matches a word with what follows it: a hyphen that cuts it off, and punctuation that may end the sentence.

    >>> found = _word_pattern().finditer("We wa- won't pay 3,50. Pre- and post-war")
    >>> [(match["word"], match["cut"], match["stop"]) for match in found][1:6]
    [('wa', '-', None), ("won't", None, None), ('pay', None, None), ('3,50', None, '.'), ('Pre', None, None)]
    """
    letter = rf"[[\w\p{{M}}]--[{UNSPACED}]]"
    return regex.compile(
        rf"""(?P<word> [{UNSPACED}] | {letter}++ (?: (?: ['’.&-] | (?<=\d)[,:](?=\d) ) {letter}++ )*+ )
        # A hyphen that waits for another word's ending cuts nothing off: "Ein- und Ausgang", "pre- and post-war".
        (?P<cut> -(?![\w-]) (?! ,?\ (?:und|oder|bzw|sowie)\b | ,?\ (?:and|or|to)\ \w++-\w ) )?
        (?: (?P<stop> \p{{Sentence_Terminal}}(?<!\.\.)(?!\.) ) | [\p{{P}}--[%&\#@]] )*+""",
        regex.VERBOSE | regex.V1,
    )


def _marked_ratios(scored: ScoredRows, pairs: list[tuple[str, str]]) -> dict[str, Ratio]:
    """The fluent and disfluent error rates, for references that have their disfluent words in capitals."""
    counts = np.zeros((len(pairs), 4), dtype=np.int64)
    for scorer, rows in scored.by_scorer():
        normalizer = scorer.normalizer
        if "remove_fillers" in normalizer.steps:
            normalizer = replace(normalizer, skip=[*normalizer.skip, "remove_fillers"])
        for row in rows:
            counts[row] = _marked_counts(normalizer, scorer.splitter("words"), *pairs[row])
    if not counts[:, 1].any() or not counts[:, 3].any():
        warn("marked_by_capitals expects disfluent words in capitals among fluent ones in lower case.")
    return {"fluent_error_rate": Ratio(*counts.T[:2]), "disfluent_error_rate": Ratio(*counts.T[2:])}


def _marked_counts(normalizer: Normalizer, split: Splitter, reference: str, prediction: str) -> tuple[int, ...]:
    """The errors on fluent words, the fluent words, the disfluent words that were kept, and the disfluent words."""
    words: list[str] = []
    disfluent: list[bool] = []
    for in_capitals, run in groupby(reference.split(), str.isupper):
        normalized = split(normalizer(" ".join(run).lower()))
        words += normalized
        disfluent += [in_capitals] * len(normalized)
    predicted = split(normalizer.pair(reference=reference.lower(), prediction=prediction.lower())[1])
    errors, kept = _marked_errors(words, disfluent, predicted)
    return errors, len(words) - sum(disfluent), kept, sum(disfluent)


def _marked_errors(reference: Sequence[str], disfluent: Sequence[bool], prediction: Sequence[str]) -> tuple[int, int]:
    """Counts the errors on fluent words, which include insertions, and the disfluent words that were not deleted."""
    errors = kept = 0
    for of_reference, of_prediction in _pieces(reference, disfluent, prediction):
        best = _best_path(reference[of_reference], disfluent[of_reference], prediction[of_prediction])
        piece_kept, piece_errors = divmod(best, _KEPT)
        errors, kept = errors + piece_errors, kept + piece_kept
    return errors, kept


def _pieces(
    reference: Sequence[str], disfluent: Sequence[bool], prediction: Sequence[str]
) -> Iterator[tuple[slice, slice]]:
    """Slices of the two sides that can be aligned apart from the rest."""
    start_i = start_j = 0
    if max(len(reference), len(prediction)) > _EXACT_WORDS:
        i = j = fluent_hits = 0
        for edit in MINIMAL.align(reference, prediction):
            fluent_hits = fluent_hits + 1 if edit.kind == "hit" and not disfluent[i] else 0
            i, j = i + bool(edit.reference), j + bool(edit.prediction)
            size = max(i - start_i, j - start_j)
            if size >= (_EXACT_WORDS if fluent_hits >= WORD_ANCHOR else _LARGEST_PIECE):
                yield slice(start_i, i), slice(start_j, j)
                start_i, start_j = i, j
    yield slice(start_i, None), slice(start_j, None)


def _best_path(reference: Sequence[str], disfluent: Sequence[bool], prediction: Sequence[str]) -> int:
    """Finds the cheapest alignment, and returns its kept disfluent words and its fluent errors in one integer.

    Among equally cheap ones it takes the one that deletes most disfluent words, which matters for "THE THE the".
    """
    number = {word: at for at, word in enumerate(prediction)}
    predicted = np.array([number[word] for word in prediction], dtype=np.int64)
    ramp = np.arange(len(predicted) + 1, dtype=np.int64) * (_INSERTION * _COST + 1)
    line = ramp
    for word, is_disfluent in zip(reference, disfluent, strict=True):
        error, kept = (0, _KEPT) if is_disfluent else (1, 0)
        paired = line[:-1] + kept + (predicted != number.get(word, -1)) * (_SUBSTITUTION * _COST + error)
        line = line + (_DELETION * _COST + error)
        np.minimum(line[1:], paired, out=line[1:])
        line = np.minimum.accumulate(line - ramp) + ramp
    return int(line[-1]) % _COST
