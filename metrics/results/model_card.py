"""Scores as the evaluation results of a model card."""

from importlib import import_module
from typing import Any

from asrscore.metrics.analysis.summary import basic_rate
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.errors import InputError


def eval_results(
    scored: ScoredRows, dataset: str, name: str | None, config: str | None, split: str | None, revision: str | None
) -> list[Any]:
    if not isinstance(dataset, str) or not dataset:
        raise InputError(f'dataset must be the id of a data set, such as "google/fleurs", not {dataset!r:.40}.')
    return [
        import_module("huggingface_hub").EvalResult(
            task_type="automatic-speech-recognition",
            task_name="Automatic Speech Recognition",
            dataset_type=dataset,
            dataset_name=name or dataset,
            dataset_config=config,
            dataset_split=split,
            dataset_revision=revision,
            metric_type=rate,
            metric_name=f"{rate.upper()} (%)",
            # Speech models' cards give percentages, and a fraction beside them would look a hundred times better.
            metric_value=round(100 * float(basic_rate(scored, rate)), 2),
            metric_args={"signature": scored.signature},
        )
        for rate in ("wer", "cer")
    ]
