"""`asrscore.compute_metrics` and `asrscore.best_model_arguments`, for the Trainer of transformers."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.analysis.summary import basic_rate
from asrscore.metrics.corpus.inputs import corpus_of
from asrscore.metrics.huggingface.trainer import row_options
from asrscore.metrics.huggingface.trainer.evaluation_loop import EvaluationLoop, running_loop
from asrscore.metrics.huggingface.trainer.prompts import Prompts
from asrscore.metrics.huggingface.trainer.token_decoding import (
    TEACHER_FORCED,
    Decoded,
    GenerationDecoder,
    decoder_for,
    outputs_and_labels,
    warn_of_cut_predictions,
    warn_of_unknown_tokens,
)
from asrscore.metrics.measures.catalog import MEASURES, build_measures, directions, metric_names
from asrscore.metrics.results.scores import Scores
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.settings import SCORER_OPTIONS, Settings
from asrscore.metrics.scoring.signature import signature_of
from asrscore.metrics.statistics.rates import RATES


def compute_metrics(
    processor: Any,
    *,
    metrics: str | Iterable[str] = ("wer", "cer"),
    references: Any = None,
    languages: Any = None,
    **options: Any,
) -> TrainerMetrics:
    """Make the function that Trainer and Seq2SeqTrainer take as `compute_metrics`.

    Args:
        processor: The model's processor or tokenizer.
        metrics: Any of wer, cer, mer, wil, wip and ser, and of the further measures such as "hallucination".
        references: Raw texts to score against in place of the labels, one for each row of the evaluation set.
            For several sets, a mapping from their names to such texts.
        languages: A language for each row of the evaluation set, in its order, which picks that row's normalizer.
            For several sets, a mapping from their names to such lists.
        **options: Those of `asrscore.score`, such as normalizer and align, and those of the chosen measures.
    """
    return TrainerMetrics(processor, metrics, references, languages, options)


def best_model_arguments(metric: str = "wer") -> dict[str, Any]:
    """Keyword arguments for TrainingArguments. Given only a metric's name, Trainer keeps the highest error rate.

    >>> best_model_arguments("cer")
    {'metric_for_best_model': 'cer', 'greater_is_better': False}

    Args:
        metric: A rate that `compute_metrics` gives, such as "wer", "bleu" or "keyword_recall". With several
            evaluation sets, put one's name before it: "dev_wer".
    """
    known = directions()
    rate = max((name for name in known if f"_{metric}".endswith(f"_{name}")), key=len, default=None)
    if rate is None:
        raise InputError(
            f"{unknown('rate', metric, known)} For any other figure, give TrainingArguments "
            "metric_for_best_model and greater_is_better yourself."
        )
    return {"metric_for_best_model": metric, "greater_is_better": known[rate]}


@dataclass
class _Evaluation:
    """What is kept from batch to batch under batch_eval_metrics."""

    rows: list[Decoded] = field(default_factory=list)
    prompts: Prompts | None = None


class TrainerMetrics:
    """What `compute_metrics` returns. It is a class so that it can be pickled."""

    def __init__(
        self, processor: Any, metrics: str | Iterable[str], references: Any, languages: Any, options: Mapping[str, Any]
    ) -> None:
        names = metric_names(metrics)
        if not names:
            raise InputError('metrics is empty. Name at least one, such as "wer".')
        others = {name: value for name, value in options.items() if name not in SCORER_OPTIONS}
        known = [option for measure in MEASURES.values() for option in measure.defaults()]
        for name in others:
            if name not in known:
                raise unknown("option", name, [*SCORER_OPTIONS, *known, "metrics", "references", "languages"])
        self._settings = Settings({name: value for name, value in options.items() if name in SCORER_OPTIONS})
        self._rates = [name for name in names if name in RATES]
        self._measures = build_measures(names, others)
        self._references = None if references is None else row_options.checked_references(references)
        self._languages = None if languages is None else row_options.checked_languages(languages)
        # Built now, so that a fault in the options shows before the training and not after it.
        self._scorers = self._settings.scorers(chain(*self._languages.values()) if self._languages else [None])
        self._decode = decoder_for(processor)
        self._unfinished: _Evaluation | None = None
        # By their size, the checksums of the sets on which the options for each row were used.
        self._sets_seen: dict[int, set[int]] = {}
        self._scores: Scores | None = None

    @property
    def scores(self) -> Scores | None:
        """The Scores of the last evaluation. None before the first, and after one that was refused."""
        return self._scores

    @property
    def signature(self) -> str:
        """All that changes the scores. It is not among the results, since Trainer logs only numbers."""
        return "|".join(
            [signature_of(self._scorers), *(measure.signature(self._scorers) for measure in self._measures)]
        )

    def __call__(self, evaluation: Any, compute_result: bool = True) -> dict[str, float]:
        """Score an EvalPrediction. With batch_eval_metrics, Trainer sets compute_result on the last batch only."""
        self._scores = None
        loop = running_loop()
        # Taken out first, so that a refused evaluation leaves no rows to the next.
        so_far, self._unfinished = self._unfinished, None
        if so_far is None or (loop and loop.is_at_first_batch):  # The last one may have been interrupted.
            so_far = _Evaluation()
        outputs, labels = outputs_and_labels(evaluation)
        if isinstance(self._decode, GenerationDecoder):
            if so_far.prompts is None or loop is None:
                so_far.prompts = Prompts(self._decode, loop, evaluation)
            if loop and not loop.may_generate and (loop.is_encoder_decoder or so_far.prompts.hold_the_answers):
                raise InputError(TEACHER_FORCED)
            outputs = so_far.prompts.generated(outputs, labels)
        so_far.rows.extend(map(self._decode, outputs, labels))
        if compute_result:
            return self._score(so_far.rows, loop)
        self._unfinished = so_far
        return {}

    def _score(self, rows: list[Decoded], loop: EvaluationLoop | None) -> dict[str, float]:
        notes = []
        if loop:
            rows = loop.without_padding(rows)
            notes = loop.notes(len(rows))
        per_row = row_options.per_row_options(self._measures)
        is_reordered = False
        if loop and (per_row or self._references or self._languages) and not loop.keeps_order:
            labels = [self._decode.label_text(loop.labels_in(batch)) for batch in loop.collated_rows()]
            rows = row_options.in_order_of_set(labels, rows)
            is_reordered = True

        name = None
        if self._references is None:
            warn_of_unknown_tokens(rows)
        else:
            name = row_options.name_of_set([row.known_label for row in rows], self._references)
            per_row["references"] = self._references[name]
        if self._languages:
            per_row["languages"] = row_options.languages_for(len(rows), self._languages, name)
        references = per_row.get("references", [row.label for row in rows])
        corpus = corpus_of(references, [row.prediction for row in rows], languages=per_row.get("languages"))
        scored = score_corpus(corpus, self._settings).with_notes(*notes)
        values = {rate: basic_rate(scored, rate) for rate in self._rates}
        for measure in self._measures:
            values |= measure(scored).values

        if is_reordered:
            row_options.refuse_mix_ups(rows, per_row)
        if loop and len(self._references or ()) != 1:
            self._refuse_another_set(rows, per_row)
        warn_of_cut_predictions(rows)
        for note in scored.notes:  # Trainer logs only numbers, so the notes would go unseen.
            warn(note)
        self._scores = Scores(scored)
        return {name: float(value) for name, value in values.items()}

    def _refuse_another_set(self, rows: list[Decoded], per_row: Mapping[str, list[Any]]) -> None:
        """Raises if values for each row of one set are about to serve another set of the same size.

        Only references can be checked against the labels. Any other list would fit every set of its size.
        """
        checksum = zlib.crc32("\0".join(row.label for row in rows).encode(errors="surrogatepass"))
        sets = self._sets_seen.get(len(rows), set()) | {checksum}
        for name, values in per_row.items():
            if name == "references" or all(value == values[0] for value in values):
                continue
            lists = self._languages.values() if self._languages and name == "languages" else [values]
            if len(sets) > sum(len(each) == len(rows) for each in lists):
                raise InputError(
                    f"{name} has a value for each row of a set that was evaluated before, and these are {len(rows):,} "
                    "other rows. Set trainer.compute_metrics to a new asrscore.compute_metrics(...) for this set."
                )
        self._sets_seen[len(rows)] = sets
