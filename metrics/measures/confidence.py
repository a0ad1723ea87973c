"""How well a recognizer's word confidences tell its right words from its wrong ones.

An observation is a predicted word as it is scored: its confidence, and 1 if it is wrong or else 0.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np

from asrscore.errors import InputError, warn
from asrscore.metrics.corpus.timeline import Timeline, offsets_of
from asrscore.metrics.corpus.transcript import Confidence, Transcript
from asrscore.metrics.measures.measure import Meaning, Measure
from asrscore.metrics.measures.result import Line, Result, Table
from asrscore.metrics.measures.views import in_words
from asrscore.metrics.scoring.positions import given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.statistics.estimators import Estimator, Linearized, Statistic
from asrscore.metrics.statistics.rates import NUMBER, Floats, Integers
from asrscore.normalizers.engine.spans import Span

# The shares of the words that a reviewer may check, by their keys.
_CHECKED = {"errors_found_5": 0.05, "errors_found_10": 0.1, "errors_found_20": 0.2}
_BINS = 10
# sclite keeps a confidence this far from 0 and 1, where its logarithm would be infinite.
_MARGIN = 1e-7
# A posterior that was summed in single precision can end a little above 1.
_GREATEST = 1.001
# How far chance moves a figure or a rank, in standard errors.
_REACH = 2
_WORD = re.compile(r"\S+")
_FOR_EACH_WORD = 'A segment\'s "confidence" is a list with one number for each of its words.'
_NONE_GIVEN = (
    "The predictions have no word confidences. Give a ctm file with its sixth field, or the recognizer's own JSON "
    'with word confidences turned on, or segments such as {"words": "go on", "confidence": [0.9, 0.6]}. '
    + _FOR_EACH_WORD
)


@dataclass(frozen=True, eq=False)
class WordConfidence(Measure):
    name = "confidence"
    rates = ("nce", "ece", "confidence_auc", *_CHECKED)
    headline = ("nce", "ece", "confidence_auc", "errors_found_10")
    higher_is_better: ClassVar = dict.fromkeys(("nce", "confidence_auc", *_CHECKED), True)
    title = "Confidence"
    meanings: ClassVar = {
        "nce": Meaning(
            "Normalized cross entropy",
            "1 is perfect, and 0 is no better than giving every word the overall share of right words.",
            scale=NUMBER,
        ),
        "ece": Meaning("Calibration error", "The mean gap between confidence and the share of right words."),
        "confidence_auc": Meaning(
            "Area under the ROC curve",
            "How often a right word has a higher confidence than a wrong one. Chance gives 0.5.",
            scale=NUMBER,
        ),
        **{
            key: Meaning(
                f"Errors found in {share:.0%} of words",
                f"The share of the wrong words that are among the least confident {share:.0%}.",
            )
            for key, share in _CHECKED.items()
        },
        "rated_words": Meaning("Rated words", "The predicted words that have a confidence."),
        "wrong_words": Meaning("Wrong words", "The rated words that are substitutions or insertions."),
    }

    def __call__(self, scored: ScoredRows) -> Result:
        scored = in_words(scored)
        _check_aligner(scored.scorer_of(0))
        predictions = [row.prediction for row in scored.corpus]
        _check_values(scored, predictions)
        predicted = [_observations(scored, row, prediction) for row, prediction in enumerate(predictions)]
        rows = [own[~np.isnan(own[:, 0])] for own in predicted]
        words = np.concatenate(rows)
        unrated = sum(map(len, predicted)) - len(words)
        if unrated and not len(words):
            raise InputError(_NONE_GIVEN)

        estimators: dict[str, Estimator] = {"nce": nce, "ece": ece, "confidence_auc": auc}
        estimators |= {key: partial(errors_found, share) for key, share in _CHECKED.items()}
        statistics = {key: Statistic(rows, own, key in self.higher_is_better) for key, own in estimators.items()}
        notes = list(_notes(words, unrated))
        for note in notes:
            warn(note)
        return Result(
            self.signature(scored.scorers),
            statistics,
            {"rated_words": len(words), "wrong_words": int(words[:, 1].sum())},
            [_review_table(words, scored.words.errors), _reliability_table(words)],
            notes=notes,
        )

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1}


def _check_aligner(scorer: Scorer) -> None:
    """Other aligners see a forgiven word as if it had been predicted, and it would take a neighbour's confidence."""
    if (scorer.optional_words or scorer.fragments) and not scorer.aligner.follows_markup:
        raise InputError("With optional words or fragments, confidence needs --align minimal or --align sclite.")


def _notes(words: Floats, unrated: int) -> Iterator[str]:
    confidences, wrong = words.T
    if unrated:
        yield f"Predicted words without a confidence were left out: {unrated:,} of {unrated + len(words):,}."
    if not len(words):
        yield "The predictions have no words, so their confidences have no figures."
    elif not wrong.any():
        yield "Every rated word is right, so nce, confidence_auc and the shares of errors found have no value."
    elif wrong.all():
        yield "Every rated word is wrong, so nce and confidence_auc have no value."
    if len(words) > 1 and not np.ptp(confidences):
        yield f"Every confidence is {confidences[0]:g}, which tells no word from another. It may be a placeholder."


# ---- From the recognizer's words to those that are scored ----


def _placed_confidences(prediction: Transcript) -> Iterator[Confidence]:
    """The confidences of all the segments, with their places in the whole text."""
    for offset, segment in zip(offsets_of(prediction.text, prediction.segments), prediction.segments, strict=True):
        yield from segment.confidences_within(0, len(segment.text), moved_to=offset)


def _check_values(scored: ScoredRows, predictions: list[Transcript]) -> None:
    for row, prediction in enumerate(predictions):
        for own in _placed_confidences(prediction):
            if not 0 <= own.value <= _GREATEST:
                time = Timeline(prediction.text, prediction.segments).at(own.start).start
                word = f"{prediction.text[own.start : own.end]!r:.80}" + ("" if time is None else f" at {time:.10g} s")
                cause = f"the confidence of {word} {_fault(own.value, predictions)}"
                raise InputError(cause, row=row, place=f"predictions, {row_name(scored, row)}")


def _fault(value: float, predictions: list[Transcript]) -> str:
    if math.isnan(value):
        return f"is no number, or a list of the wrong length. {_FOR_EACH_WORD}"
    fault = f"is {value:.10g}, and must lie between 0 and 1."
    values = [own.value for prediction in predictions for own in _placed_confidences(prediction)]
    least, greatest = np.nanmin(values), np.nanmax(values)
    if greatest <= 0:
        return f"{fault} These look like log-probabilities: give exp() of each."
    if least >= 0 and 10 < greatest <= 100:
        return f"{fault} These look like percentages: divide them by 100."
    return fault


def _observations(scored: ScoredRows, row: int, prediction: Transcript) -> Floats:
    """Each scored word takes the least confidence of the words that it was made from, or NaN if they have none."""
    by_character = np.full(len(prediction.text), np.nan)
    for own in _placed_confidences(prediction):
        by_character[own.start : own.end] = min(own.value, 1)
    spans = [placed.prediction_span or (0, 0) for placed in placed_edits(scored, row) if placed.edit.prediction]
    for start, end in _dropped(scored, row, set(spans)):
        by_character[start:end] = np.nan
    least = {span: np.fmin.reduce(by_character[slice(*span)], initial=np.nan) for span in set(spans)}
    # The readable alignment has the same words, but may make another of them the hit than sclite does.
    wrong = [edit.kind != "hit" for edit in scored.edits(row) if edit.prediction]
    return np.column_stack([[least[span] for span in spans], wrong])


def _dropped(scored: ScoredRows, row: int, spans: set[Span]) -> Iterator[Span]:
    """What a span may enclose but was not made from: a branch not taken, or the filler in "health um care"."""
    _, chosen = given_texts(scored, row)
    for (_, start), (end, _) in pairwise(chosen.words or ()):
        yield start, end
    normalizer = scored.scorer_of(row).normalizer
    for span in spans:
        inner = list(_WORD.finditer(chosen.given, *span))[1:-1]
        yield from (word.span() for word in inner if not normalizer(word[0]))


# ---- The figures ----


def nce(words: Floats) -> Linearized | None:
    """NIST's normalized cross entropy: 1 less the confidences' log loss over that of the overall rate."""
    confidences, wrong = words.T
    if wrong.all() or not wrong.any():
        return None
    losses = -np.log2(np.clip(np.where(wrong, 1 - confidences, confidences), _MARGIN, 1 - _MARGIN))
    baseline = -np.log2(np.where(wrong, wrong.mean(), 1 - wrong.mean()))
    remaining = float(losses.mean() / baseline.mean())
    return Linearized(1 - remaining, (remaining * baseline - losses) / baseline.mean(), lambda bound: min(bound, 1.0))


def ece(words: Floats) -> Linearized:
    """Expected calibration error: each bin's gap between confidence and the share of right words, by its size."""
    confidences, wrong = words.T
    bins = _bins_of(confidences)
    gaps = confidences - (1 - wrong)
    sums = np.bincount(bins, gaps)
    value = float(np.abs(sums).sum() / len(words))
    # Chance gives every bin a gap, and they never cancel. The lower bound leaves room for those that it can explain.
    standard_errors = np.sqrt(np.bincount(bins, gaps**2))
    by_chance = float(np.abs(sums)[np.abs(sums) <= _REACH * standard_errors].sum() / len(words))

    def bound(of_terms: float) -> float:
        return _as_share(of_terms - by_chance if of_terms < value else of_terms)

    return Linearized(value, np.sign(sums)[bins] * gaps - value, bound)


def auc(words: Floats) -> Linearized | None:
    """The share of the pairs of a right and a wrong word in which the right one is more confident. Ties count half.

    The influences are the components of DeLong, DeLong and Clarke-Pearson (1988).
    """
    wrong = words[:, 1]
    if wrong.all() or not wrong.any():
        return None
    ranks, sizes, errors = _ranked(words)
    hits = sizes - errors
    wrong_below = (errors.cumsum() - errors / 2) / errors.sum()
    right_above = 1 - (hits.cumsum() - hits / 2) / hits.sum()
    value = float(hits @ wrong_below / hits.sum())
    if_wrong, if_right = (right_above - value) / wrong.mean(), (wrong_below - value) / (1 - wrong.mean())
    return Linearized(value, np.where(wrong, if_wrong[ranks], if_right[ranks]), _as_share)


def errors_found(share: float, words: Floats) -> Linearized | None:
    """The share of the wrong words that are among this share of the least confident. Ties count in proportion."""
    wrong = words[:, 1]
    if not wrong.any():
        return None
    ranks, sizes, errors = _ranked(words)

    def checked_up_to(count: float) -> Floats:
        return np.asarray(np.clip((count - (sizes.cumsum() - sizes)) / sizes, 0, 1))

    cut = share * len(words)
    checked = checked_up_to(cut)
    value = float(checked @ errors / errors.sum())
    # One more word below the cut pushes out a word at the cut, which is wrong as often as those around it.
    reach = _REACH * math.sqrt(cut * (1 - share))
    near = checked_up_to(cut + reach) - checked_up_to(cut - reach)
    wrong_at_cut = near @ errors / (near @ sizes)
    gains = checked[ranks] * wrong - (checked[ranks] - share) * wrong_at_cut
    return Linearized(value, (gains - value * wrong) / wrong.mean(), _as_share)


def _ranked(words: Floats) -> tuple[Integers, Integers, Floats]:
    """Each word's rank among the distinct confidences, from the least, and each rank's words and wrong words."""
    _, ranks, sizes = np.unique(words[:, 0], return_inverse=True, return_counts=True)
    return ranks, sizes, np.bincount(ranks, words[:, 1]).astype(np.float64)


def _bins_of(confidences: Floats) -> Integers:
    """A bin holds its lower edge, and the last one holds 1 too."""
    return np.minimum((confidences * _BINS).astype(np.int64), _BINS - 1)


def _as_share(bound: float) -> float:
    return min(max(bound, 0.0), 1.0)


# ---- The tables ----


def _review_table(words: Floats, all_errors: int) -> Table:
    confidences, wrong = words.T
    lines: list[Line] = []
    for share in _CHECKED.values():
        if found := errors_found(share, words):
            count = math.ceil(round(share * len(words), 6))
            threshold = float(np.sort(confidences)[count - 1])
            lines.append((share, count, threshold, found.value, found.value * float(wrong.sum()) / all_errors))
    columns = ("checked", "words", "confidence up to", "wrong words found", "all errors found")
    return Table("Checking the least confident words", columns, lines, fractions=(columns[0], *columns[2:]))


def _reliability_table(words: Floats) -> Table:
    bins = _bins_of(words[:, 0])
    lines: list[Line] = []
    for number in np.unique(bins).tolist():
        own = words[bins == number]
        confidence, wrong = own.mean(axis=0).tolist()
        lines.append((f"{number / _BINS:.1f} to {(number + 1) / _BINS:.1f}", confidence, 1 - wrong, len(own)))
    plotted = "mean confidence", "right"
    return Table("Reliability", ("confidence", *plotted, "words"), lines, fractions=plotted, plotted=plotted)
