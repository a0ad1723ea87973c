"""`asrscore.score_dataset`, which scores splits of any size in batches, and `asrscore.score_batch` for Dataset.map."""

import pickle
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, Any

import datasets
import numpy as np
import pyarrow

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.analysis.summary import count_columns, row_rates
from asrscore.metrics.corpus.columns import Columns
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.inputs import as_list, corpus_of
from asrscore.metrics.corpus.nbest import lists_in
from asrscore.metrics.huggingface.datasets.batches import Batch, Selection, with_durations_read
from asrscore.metrics.huggingface.datasets.predictions import FromMapping, FromSeries, lists_for, predictions_for
from asrscore.metrics.huggingface.datasets.splits import Split, open_splits
from asrscore.metrics.measures.hallucination import Hallucinations
from asrscore.metrics.readers.source import MAX_MEGABYTES, ReadOptions
from asrscore.metrics.results.scores import Scores
from asrscore.metrics.scoring.advice import warn_if_words_mean_little
from asrscore.metrics.scoring.formatting import sample_with_errors
from asrscore.metrics.scoring.loop import Job, score_batches, score_job
from asrscore.metrics.scoring.scored_rows import ARRAYS, ScoredRows, all_scorers, concatenate
from asrscore.metrics.scoring.scorer import LEVELS, check_switch
from asrscore.metrics.scoring.settings import SCORER_OPTIONS, Settings
from asrscore.metrics.scoring.signature import Scorers
from asrscore.metrics.scoring.texts import columns_of
from asrscore.metrics.statistics.rates import POOLED_RATES

# A stream whose texts take more memory than this keeps only its counts, unless keep_texts says otherwise.
STREAM_TEXT_BYTES = 50_000_000
# Enough work for each process to repay starting it. Going by rounds lets a stream of any length through.
_JOBS_PER_PROCESS = 20


def score_dataset(
    dataset: Any,
    *,
    reference: str | None = None,
    prediction: Any = None,
    id_column: str | None = None,
    metadata: str | Iterable[str] | Mapping[str, str] = (),
    languages: Any = None,
    config: str | None = None,
    split: str | Sequence[str] | None = None,
    revision: str | None = None,
    batch_size: int = 16,
    num_proc: int | None = None,
    keep_texts: bool | None = None,
    max_file_size: int = MAX_MEGABYTES,
    **options: Any,
) -> Any:
    """Score a split, without decoding its audio. Returns Scores, or for several splits a dict of them.

    >>> split = datasets.Dataset.from_dict({"text": ["21 ans"], "pred": ["vingt et un ans"], "locale": ["fr"]})
    >>> score_dataset(split, languages="locale").wer
    0.0

    Args:
        dataset: A Dataset, an IterableDataset, a dict of either, or a Hub id or local folder, which is streamed.
        reference: The column of references. Default: one with a usual name. A column of segments must be named.
        prediction: A column's name (default: a usual one), a list in the order of the rows, a mapping or a
            pandas Series by id, a function from a batch to its texts, or a transformers pipeline, which gets the
            audio. For several splits, also a dict of these by split.
        id_column: The column of ids. Default: one with a usual name.
        metadata: Columns to carry along, or {name: column}. Speaker and duration come unasked.
        languages: Each row's language, which picks its normalizer: a column's name, or a list in the order of the
            rows. For several splits, also a dict of lists by split.
        config: The config of a Hub id.
        split: A name gives Scores; a list of names, or None for all, gives a dict.
        revision: The branch, tag or commit of a Hub id.
        batch_size: Rows in each batch that a prediction function gets.
        num_proc: Processes that normalize and align.
        keep_texts: Alignments and reports need them. Default: yes, except for a stream with over 50 MB of them.
        max_file_size: The limit for one CSV or TSV file of a Hub id or folder in megabytes, once it is unpacked.
        options: Those of `asrscore.score`, such as normalizer.
    """
    for name in options.keys() - SCORER_OPTIONS:
        raise unknown("option", name, [*SCORER_OPTIONS, *(score_dataset.__kwdefaults__ or ())])
    settings = Settings(options)
    processes = 1 if num_proc is None else num_proc
    for name, count in (("batch_size", batch_size), ("num_proc", processes)):
        if not isinstance(count, int) or count < 1:
            raise InputError(f"{name} must be a whole number from 1 up, not {count!r}.")
    check_switch("keep_texts", keep_texts or False)
    named = Columns(reference, prediction if isinstance(prediction, str) else None, id_column)
    selection = Selection(named, "pairs", _carried(metadata), languages if isinstance(languages, str) else None)

    sources = prediction.values() if isinstance(prediction, Mapping) else [prediction]
    reading = ReadOptions(columns=named, max_file_size=max_file_size)
    splits = open_splits(dataset, config, split, revision, reading, audio=any(map(callable, sources)))
    names = [each.name for each in splits]
    listed = {} if isinstance(languages, str | None) else lists_for(languages, names, "languages")
    predictions = predictions_for(prediction, names, batch_size)
    scored = {}
    for each in splits:
        source = predictions[each.name]
        columns = selection if source is None else replace(selection, role="references")
        corpora = each.corpora(columns, source, listed.get(each.name))
        scored[each.name] = _score_split(each, corpora, settings, processes, keep_texts)
    results = {}
    for name, source in predictions.items():
        notes = source.notes() if isinstance(source, FromMapping | FromSeries) else []
        for note in notes:
            warn(note)
        results[name] = Scores(scored[name].with_notes(*notes))
    several = isinstance(split, list | tuple) or (split is None and "" not in results)
    return results if several else results[names[0]]


def _carried(metadata: Any) -> Mapping[str, str]:
    """The column for each name in Scores.metadata, from the argument `metadata`."""
    carried = (
        metadata if isinstance(metadata, Mapping) else {name: name for name in as_list(metadata or (), "metadata")}
    )
    if not all(isinstance(column, str) for column in carried.values()):
        raise InputError('metadata names columns of the data set, such as ["accent"] or {"speaker": "reader"}.')
    return carried


def _score_split(
    split: Split, corpora: Iterator[Corpus], settings: Settings, processes: int, keep_texts: bool | None
) -> ScoredRows:
    if keep_texts is None and isinstance(split.rows, datasets.Dataset):
        keep_texts = True
    parts = score_batches(corpora, settings, run=partial(_in_processes, processes) if processes > 1 else None)
    with split.named_in_errors():
        scored = _gathered(parts if settings.names_normalizer else _with_script_checked(parts), keep_texts)
    return replace(scored, corpus=with_durations_read(scored.corpus)).with_notes(*split.notes)


def _in_processes(processes: int, jobs: Iterator[Job], settings: Settings, level: str) -> Iterator[ScoredRows]:
    """Scores the jobs in several processes, through Dataset.map.

    Jobs travel pickled, because Arrow cannot hold a column that mixes texts and lists of alternatives.
    """
    while pickled := list(map(pickle.dumps, islice(jobs, processes * _JOBS_PER_PROCESS))):
        with _without_progress_bars():
            done = datasets.Dataset.from_dict({"job": pickled}).map(
                _score_pickled,
                fn_kwargs={"settings": settings, "level": level},
                num_proc=min(processes, len(pickled)) if len(pickled) > 1 else None,
                new_fingerprint="asrscore",  # Rows in memory have no cache, so hashing the settings would be wasted.
            )
        for row in done:
            scored: ScoredRows = pickle.loads(row["job"])
            yield replace(scored, scorers=settings.scorers(scored.corpus.languages or [None]))


def _score_pickled(row: dict[str, bytes], settings: Settings, level: str) -> dict[str, bytes]:
    scored = score_job(pickle.loads(row["job"]), settings, level)
    # The rows are counted here, in the worker. The scorers stay behind, since pickle refuses a lambda as normalizer.
    arrays = {name: scored.array(name) for name in ARRAYS}
    return {"job": pickle.dumps(replace(scored, scorers={}, arrays=arrays))}


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    """Hides datasets' own bars, since one bar is already shown for the whole split."""
    shown = not datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        if shown:
            datasets.enable_progress_bars()


def _with_script_checked(parts: Iterator[ScoredRows]) -> Iterator[ScoredRows]:
    """Warns if the script has no spaces between words. `Scores.wer` does too, but the texts may be gone by then."""
    first = next(parts)
    if not first.corpus.languages:
        warn_if_words_mean_little(first)
    yield first
    yield from parts


def _gathered(parts: Iterator[ScoredRows], keep_texts: bool | None) -> ScoredRows:
    """The scored batches as one table. With `keep_texts` None, texts are kept unless they outgrow STREAM_TEXT_BYTES."""
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        if keep_texts is None:
            # Columns share the texts that normalization left as they were.
            size += sum({id(text): sys.getsizeof(text) for text in chain(*columns_of(part.texts))}.values())
        if keep_texts is False or size > STREAM_TEXT_BYTES:
            return _counts_of(chain((kept.pop(0) for _ in range(len(kept))), parts))
    return concatenate(kept)


def _counts_of(parts: Iterator[ScoredRows]) -> ScoredRows:
    """The batches without their texts. Counts wait in temporary files, since joining them would hold each twice."""
    metadata: dict[str, list[Any]] = defaultdict(list)
    ids: list[Any] = []
    languages: list[str] = []
    notes: dict[str, None] = {}
    scorers: Scorers = {}
    applied: frozenset[str] = frozenset()
    sample: Sequence[tuple[str, str]] = ()
    with ExitStack() as stack:
        files: dict[str, IO[bytes]] = defaultdict(lambda: stack.enter_context(TemporaryFile()))
        for with_texts in parts:
            sample = sample or sample_with_errors(with_texts)
            part = with_texts.without_texts()
            ids += part.ids or []
            languages += part.corpus.languages or []
            notes |= dict.fromkeys(part.corpus.notes)
            scorers = all_scorers([scorers, part.scorers])
            applied |= part.applied_replacements
            for name, column in part.metadata.items():
                metadata[name] += column
            for name, array in part.arrays.items():
                files[name].write(array.astype(_stored_type(name)).tobytes())
        pyarrow.default_memory_pool().release_unused()  # Arrow would keep what it needed to read the stream.
        arrays: dict[str, Any] = {}
        for name, array in part.arrays.items():
            files[name].seek(0)
            arrays[name] = np.fromfile(files[name], _stored_type(name)).reshape(-1, *array.shape[1:])
    empty: list[Any] = [""] * len(arrays["words"])
    corpus = Corpus(empty, empty, ids or None, dict(metadata), languages or None, notes=tuple(notes))
    return ScoredRows(corpus, scorers, None, arrays=arrays, applied_replacements=applied, kept_sample=sample)


def _stored_type(name: str) -> type:
    """32 bits hold any row's counts, in half the memory. A checksum needs more."""
    return np.int32 if name in LEVELS else np.int64


def score_batch(
    batch: Batch,
    indices: int | Sequence[int] | None = None,
    *,
    reference: str | None = None,
    prediction: str | None = None,
    languages: Any = None,
    metrics: str | Sequence[str] = ("wer",),
    prefix: str = "",
    min_run: int | None = None,
    **options: Any,
) -> dict[str, Any]:
    """For Dataset.map, batched or not: each row's word counts and WER, as new columns.

    A stream's own `map` and `filter` decode its audio, so call `select_columns` on a stream first.

    >>> score_batch({"text": "open the gate", "pred": "open gate"}, metrics="mer")
    {'hits': 2, 'substitutions': 0, 'deletions': 1, 'insertions': 0, 'mer': 0.3333333333333333}

    Args:
        batch: A row, or a batch of rows.
        indices: What `map(with_indices=True)` passes. With them, an error names its row in the data set.
        reference: The column of references. Default: one with a usual name.
        prediction: The column of predictions. Default: one with a usual name.
        languages: Each row's language, which picks its normalizer: a column's name, or a list for this batch.
        metrics: The rates to add, of "wer", "cer", "mer", "wil" and "wip". "hallucination" adds the columns
            hallucinations, omissions, has_text_over_silence and has_loop.
        prefix: Goes before each new column's name, so that several systems' columns can stand side by side.
        min_run: For "hallucination": the fewest wrong words in a row that make a run. Default: 3.
        options: Those of `asrscore.score`, such as normalizer.
    """
    if not isinstance(batch, Mapping):
        raise InputError("score_batch is a function to map: dataset.map(asrscore.score_batch, fn_kwargs={...}).")
    names, known = as_list(metrics, "metrics"), [*POOLED_RATES, Hallucinations.name]
    for name in names:
        if name not in known:
            raise unknown("metric", name, known)
    if min_run is not None and Hallucinations.name not in names:
        raise InputError('min_run needs "hallucination" among the metrics.')
    if not isinstance(prefix, str):
        raise InputError(f'prefix must be a text such as "whisper_", not {prefix!r:.40}.')
    language_column = languages if isinstance(languages, str) else None
    chosen = Selection(Columns(reference, prediction), "pairs", language=language_column).among(list(batch))
    is_one_row = _is_one_prediction(batch[str(chosen.columns.prediction)])

    def cells(column: str | None) -> Any:
        return [batch[str(column)]] if is_one_row else batch[str(column)]

    if chosen.language:
        languages = cells(chosen.language)
    with _naming_the_row(batch, indices, chosen.columns.id, is_one_row):
        corpus = corpus_of(cells(chosen.columns.reference), cells(chosen.columns.prediction), languages=languages)
        if not corpus:
            raise InputError("There are no rows to score.")
        if listed := [row for row, texts in enumerate(lists_in(corpus.predictions)) if texts]:
            cause = "this text is a written list. For N-best lists, call asrscore.score_nbest."
            raise InputError(cause, row=listed[0], column="predictions")
        # Advice would be given anew for each batch, and judged on a part of the rows.
        scored = score_job((0, corpus), Settings(options))
    added: dict[str, list[Any]] = {**count_columns(scored, "words")}
    added |= {name: row_rates(scored, name).tolist() for name in names if name in POOLED_RATES}
    if Hallucinations.name in names:
        added |= _hallucination_columns(scored, Hallucinations() if min_run is None else Hallucinations(min_run))
    return {prefix + name: column[0] if is_one_row else column for name, column in added.items()}


def _is_one_prediction(value: Any) -> bool:
    """Whether the value is one row's prediction, and not a batch of them."""
    is_segments = isinstance(value, list) and bool(value) and isinstance(value[0], Mapping)
    return is_segments or isinstance(value, str) or not isinstance(value, Iterable)


@contextmanager
def _naming_the_row(batch: Batch, indices: Any, id_column: str | None, is_one_row: bool) -> Iterator[None]:
    """Renames the row of an error, whose place in the batch would be taken for its place in the data set."""
    try:
        yield
    except InputError as error:
        if error.row is None:
            raise
        if indices is None:
            row = None
            place = "this row" if is_one_row else f"row {error.row} of this batch"
            cause = f"{error.cause} For the row's number in the data set, give with_indices=True to map."
        else:
            row = int(indices if is_one_row else indices[error.row])
            place, cause = f"row {row}", error.cause
        if id_column and isinstance(given := _stored_cells(batch, id_column, is_one_row)[error.row], str | int):
            place += f" ({id_column} {given!r:.200})"
        place = f"{error.column}, {place}" if error.column else place[0].upper() + place[1:]
        raise InputError(cause, row=row, column=error.column, place=place) from error.__cause__


def _stored_cells(batch: Batch, column: str, is_one_row: bool) -> list[Any]:
    """The column of ids may be that of the audio, which the lazy batch of Dataset.map would decode."""
    if table := getattr(batch, "pa_table", None):
        return as_list(table[column], column)
    return [batch[column]] if is_one_row else as_list(batch[column], column)


def _hallucination_columns(scored: ScoredRows, measure: Hallucinations) -> dict[str, list[Any]]:
    """What each of the measure's rates counts in each row, as columns by which to filter pseudo-labels."""
    counts = {name: own.rows[:, 0] for name, own in measure(scored).rate_counts().items()}
    return {
        "hallucinations": counts["hallucination_rate"].tolist(),
        "omissions": counts["omission_rate"].tolist(),
        "has_text_over_silence": (counts["silence_hallucination_rate"] > 0).tolist(),
        "has_loop": (counts["loop_rate"] > 0).tolist(),
    }
