"""`asrscore.score_files`, and the scoring of files for the commands."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, unknown
from asrscore.metrics.analysis.groups import rows_by_group
from asrscore.metrics.corpus.columns import Columns
from asrscore.metrics.corpus.inputs import as_languages, checked_column
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.reading import Reading, join_predictions, read_system
from asrscore.metrics.readers.source import MAX_MEGABYTES, ReadOptions
from asrscore.metrics.results.scores import Scores
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.settings import SCORER_OPTIONS, Settings

FilePath = str | os.PathLike[str]


def score_files(
    pairs: FilePath | None = None,
    *,
    references: FilePath | None = None,
    predictions: FilePath | None = None,
    format: str | None = None,
    reference_format: str | None = None,
    prediction_format: str | None = None,
    reference_column: str | None = None,
    prediction_column: str | None = None,
    id_column: str | None = None,
    reference_query: str | None = None,
    prediction_query: str | None = None,
    speaker_labels: bool | None = None,
    languages: Any = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
    reference_encoding: str | None = None,
    prediction_encoding: str | None = None,
    utt2spk: FilePath | None = None,
    missing: str = "error",
    max_file_size: int = MAX_MEGABYTES,
    **options: Any,
) -> Scores:
    """Score transcripts in files or folders, as `asrscore score` does.

    Where a message advises a flag, such as --id-column, give the argument of that name.

    >>> scores = score_files("examples/whisper-tiny.jsonl", normalizer="en")
    >>> len(scores), scores.errors()[0].reference
    (30, 'halloran')

    Args:
        pairs: A file with both sides in each row. Or else give the next two.
        references: A file or a folder of references.
        predictions: A file or a folder of predictions. They are joined by id, or else in order.
        format: Such as "jsonl", "csv", "kaldi", "stm" or "srt". Default: from each file's name and content.
        reference_format: The format of the references alone.
        prediction_format: The format of the predictions alone.
        reference_column: In a table. Default: one with a usual name, such as "reference" or "text".
        prediction_column: In a table. Default: one with a usual name, such as "prediction" or "hyp".
        id_column: In a table. Default: one with a usual name. "none" pairs the rows in order.
        reference_query: A JMESPath expression that finds the text, the rows or the segments in any JSON.
        prediction_query: The same for the predictions.
        speaker_labels: Whether a name before a colon is a speaker, and not speech. Default: where names take turns.
        languages: Each row's language, which picks its normalizer: a column's name, or a list in the order of the
            references.
        sheet: Of an Excel workbook that has several.
        encoding: Of the files that have no byte-order mark.
        reference_encoding: The encoding of the references alone.
        prediction_encoding: The encoding of the predictions alone.
        utt2spk: A file with lines of an id and its speaker.
        missing: For ids that only one side has: "error"; "empty", to score absent predictions as deletions; or
            "skip", to score only the shared ids.
        max_file_size: The limit for one file in megabytes, once it is unpacked.
        options: Those of `asrscore.score`, such as normalizer.
    """
    for name in options.keys() - SCORER_OPTIONS:
        raise unknown("option", name, [*SCORER_OPTIONS, *(score_files.__kwdefaults__ or ())])
    read_options = ReadOptions(
        format=format,
        reference_format=reference_format,
        prediction_format=prediction_format,
        columns=Columns(reference_column, prediction_column, id_column),
        reference_query=reference_query,
        prediction_query=prediction_query,
        speaker_labels=speaker_labels,
        language_column=languages if isinstance(languages, str) else None,
        sheet=sheet,
        encoding=encoding,
        reference_encoding=reference_encoding,
        prediction_encoding=prediction_encoding,
        utt2spk=_path(utt2spk),
        missing=missing,
        max_file_size=max_file_size,
    )
    reading = read_system(_path(pairs), _path(references), _path(predictions), read_options)
    if not isinstance(languages, str | None):
        listed = checked_column(as_languages(languages), "languages", len(reading.corpus))
        reading = replace(reading, corpus=replace(reading.corpus, languages=listed))
    return Scores(score_reading(reading, options))


def score_reading(reading: Reading, options: Mapping[str, Any]) -> ScoredRows:
    stage("normalizing")
    return score_corpus(reading.corpus, Settings(reading.scorer_options(options)))


def score_splits(
    splits: Mapping[str, Iterable[Row]], predictions: str, read_options: ReadOptions, options: Mapping[str, Any]
) -> dict[str, ScoredRows]:
    """Scores several splits against one file of predictions.

    The splits are joined to it together, so that one split's predictions do not seem to lack references in another.
    """
    references = [replace(row, metadata={**row.metadata, "split": name}) for name in splits for row in splits[name]]
    scored = score_reading(join_predictions(references, predictions, read_options), options)
    rows = rows_by_group(scored, "split")
    for name in splits:
        if name not in rows:
            raise InputError(f"{predictions} has no prediction for the split {name!r}.")
    return {name: scored.select(rows[name]) for name in splits}


def _path(given: FilePath | None) -> str | None:
    if not isinstance(given, str | os.PathLike | None):
        raise InputError(f"Expected a path, not a {type(given).__name__}. For texts in memory, call asrscore.score.")
    return None if given is None else os.fspath(given)
