"""Scores a Hugging Face data set for the command, with predictions from a column or from a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.scripts.files import score_splits
from asrscore.scripts.readers.options import ReadOptions


@dataclass(frozen=True)
class DatasetOptions:
    """`asrscore.score_dataset` describes each."""

    path: str
    config: str | None = None
    splits: list[str] | None = None
    revision: str | None = None
    num_proc: int | None = None
    keep_texts: bool | None = None


def score_columns(
    dataset: DatasetOptions, reading: ReadOptions, metadata: Sequence[str], options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    from asrscore.metrics.huggingface.datasets.scoring import score_dataset  # datasets takes a second to import.

    results = score_dataset(
        dataset.path,
        reference=reading.columns.reference,
        prediction=reading.columns.prediction,
        id_column=reading.columns.id,
        metadata=metadata,
        languages=reading.language_column,
        config=dataset.config,
        split=dataset.splits,
        revision=dataset.revision,
        num_proc=dataset.num_proc,
        keep_texts=dataset.keep_texts,
        **options,
    )
    by_split = results if isinstance(results, dict) else {"": results}
    return {name: rows_of(scores) for name, scores in by_split.items()}


def score_against_file(
    dataset: DatasetOptions, predictions: str, reading: ReadOptions, metadata: Sequence[str], options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    from asrscore.metrics.huggingface.datasets.batches import Selection  # datasets takes a second to import.
    from asrscore.metrics.huggingface.datasets.splits import open_splits

    carried = {name: name for name in (*metadata, reading.language_column) if name}
    selection = Selection(reading.columns, "references", carried)
    splits = open_splits(dataset.path, dataset.config, dataset.splits, dataset.revision, columns=reading.columns)
    scored = score_splits({split.name: split.references(selection) for split in splits}, predictions, reading, options)
    return {split.name: scored[split.name].with_notes(*split.notes) for split in splits}
