"""Scores a Hugging Face data set for the command, with predictions from a column or from a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.readers.reading import languages_of
from asrscore.metrics.readers.source import ReadOptions
from asrscore.metrics.results.scores import rows_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.scripts.files import score_splits


@dataclass(frozen=True)
class DatasetOptions:
    """Which data set to score, and how. `asrscore.score_dataset` describes each option."""

    path: str
    config: str | None = None
    splits: list[str] | None = None
    revision: str | None = None
    num_proc: int | None = None
    keep_texts: bool | None = None


def score_columns(
    dataset: DatasetOptions, reading: ReadOptions, metadata: Sequence[str], options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    """Scores each split against its own column of predictions."""
    _refuse_query("reference", reading.reference_query)
    _refuse_query("prediction", reading.prediction_query)
    from asrscore.metrics.huggingface.datasets.scoring import score_dataset  # datasets takes a second to import.

    results = score_dataset(
        dataset.path,
        reference=reading.columns.reference,
        prediction=reading.columns.prediction,
        id_column=reading.columns.id,
        metadata=metadata,
        languages=_added_languages(dataset, reading, metadata) if reading.add_columns else reading.language_column,
        config=dataset.config,
        split=dataset.splits,
        revision=dataset.revision,
        num_proc=dataset.num_proc,
        keep_texts=dataset.keep_texts,
        max_file_size=reading.max_file_size,
        **options,
    )
    by_split = results if isinstance(results, dict) else {"": results}
    return {name: rows_of(scores) for name, scores in by_split.items()}


def score_against_file(
    dataset: DatasetOptions, predictions: str, reading: ReadOptions, metadata: Sequence[str], options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    """Scores each split against the predictions in a file, which are joined to it by id."""
    _refuse_query("reference", reading.reference_query)
    language = None if reading.add_columns else reading.language_column
    splits = list(_references(dataset, reading, [*metadata, language] if language else metadata))
    scored = score_splits({name: corpus for name, corpus, _ in splits}, predictions, reading, options)
    return {name: scored[name].with_notes(*notes) for name, _, notes in splits}


def _refuse_query(side: str, query: str | None) -> None:
    if query:
        raise InputError(f"--{side}-query is for JSON files. In a data set, name the column with --{side}-column.")


def _added_languages(dataset: DatasetOptions, reading: ReadOptions, metadata: Sequence[str]) -> dict[str, list[Any]]:
    """Each split's languages, where --metadata or --id-pattern gives them.

    This takes a pass of its own: a split is scored in batches, but --metadata is joined to all its ids at once.
    """
    return {name: languages_of(corpus, reading) for name, corpus, _ in _references(dataset, reading, metadata)}


def _references(
    dataset: DatasetOptions, reading: ReadOptions, metadata: Sequence[str]
) -> Iterator[tuple[str, Corpus, list[str]]]:
    """Each split's name, rows and notes."""
    from asrscore.metrics.huggingface.datasets.batches import Selection  # datasets takes a second to import.
    from asrscore.metrics.huggingface.datasets.splits import open_splits

    selection = Selection(reading.columns, "references", {name: name for name in metadata})
    for split in open_splits(dataset.path, dataset.config, dataset.splits, dataset.revision, reading):
        yield split.name, split.references(selection), split.notes
