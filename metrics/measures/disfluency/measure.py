"""How disfluent each side is, and the errors that remain without the disfluencies."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from asrscore.metrics.alignment.units import Splitter
from asrscore.metrics.measures.disfluency import marked
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import Ratio, Result, Table
from asrscore.metrics.measures.views import as_written, in_words
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer, check_switch
from asrscore.metrics.scoring.signature import Fields
from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.normalizers.errors import InputError, warn
from asrscore.normalizers.normalizer import Normalizer

if TYPE_CHECKING:
    from asrscore.metrics.measures.disfluency.detection import Detector
    from asrscore.normalizers.language import Language

_LANGUAGE_VERSION = re.compile(r"\.\d+")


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
        # The language engine takes long to import, and every start of the command imports this file.
        from asrscore.metrics.measures.disfluency.detection import CUT_OFF, FILLER, REPETITION, Detector

        scored = in_words(scored)
        detectors: dict[int, Detector] = {}
        for scorer, rows in scored.by_scorer():
            language = self._language(scorer)
            if not language.fillers:
                warn(f"No fillers are known for {language.code!r}: only repetitions and cut-off words are counted.")
            detectors |= dict.fromkeys(rows, Detector(language))
        pairs = as_written(scored)
        marked_ratios = _marked_ratios(scored, pairs) if self.marked_by_capitals else {}
        if self.marked_by_capitals:
            pairs = [(reference.lower(), prediction.lower()) for reference, prediction in pairs]

        # For each row and side, the disfluent words and all words.
        counts = np.zeros((2, 2, len(scored)), dtype=np.int64)
        found = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        fluent: tuple[list[str], list[str]] = [], []
        for row, texts in enumerate(pairs):
            for side, text in enumerate(texts):
                words = detectors[row].words(text)
                disfluent = [(word.plain, word.kind) for word in words if word.kind]
                counts[side, :, row] = len(disfluent), len(words)
                found[side].update(disfluent)
                fluent[side].append(_without_disfluencies(text, detectors[row]))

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
            for key, counted in (("fillers", FILLER), ("repetitions", REPETITION), ("cut_offs", CUT_OFF))
        }
        lines = [(*key, found[0][key], found[1][key]) for key, _ in (found[0] + found[1]).most_common()]
        table = Table("Disfluent words", ("word", "kind", "in references", "in predictions"), lines)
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
    from asrscore.normalizers.tags import find_language

    language = find_language(tag) if isinstance(tag, str) else None
    if language is None:
        raise InputError(f"Unknown language {tag!r:.40}. Give a tag or name such as 'fr' or 'german'.")
    return language


def _without_disfluencies(text: str, detector: Detector) -> str:
    parts, done = [], 0
    # One side may have no sentence marks, and the same words must lose the same repetitions on both.
    for word in detector.words(text, across_sentences=True):
        if word.kind:
            parts.append(text[done : word.start])
            done = word.end
    return "".join(parts) + text[done:]


def _marked_ratios(scored: ScoredRows, pairs: list[tuple[str, str]]) -> dict[str, Ratio]:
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
    """Errors on fluent words and their number, then disfluent words that were kept and their number."""
    words: list[str] = []
    disfluent: list[bool] = []
    for in_capitals, run in groupby(reference.split(), str.isupper):
        normalized = split(normalizer(" ".join(run).lower()))
        words += normalized
        disfluent += [in_capitals] * len(normalized)
    predicted = split(normalizer.pair(reference=reference.lower(), prediction=prediction.lower())[1])
    errors, kept = marked.tally(words, disfluent, predicted)
    return errors, len(words) - sum(disfluent), kept, sum(disfluent)
