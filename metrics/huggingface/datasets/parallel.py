"""Normalizes and aligns batches of rows in several processes, by Dataset.map."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import datasets

from asrscore.metrics.scoring.loop import Job, score_job
from asrscore.metrics.scoring.scored_rows import ARRAYS, ScoredRows
from asrscore.metrics.scoring.settings import Settings

# Enough work for each process to repay starting it. Going by rounds lets a stream of any length through.
_JOBS_PER_PROCESS = 20


def in_processes(processes: int, jobs: Iterator[Job], settings: Settings, level: str) -> Iterator[ScoredRows]:
    """Jobs travel pickled, because Arrow cannot hold a column that mixes texts and lists of alternatives."""
    while pickled := list(map(pickle.dumps, islice(jobs, processes * _JOBS_PER_PROCESS))):
        with _without_progress_bars():
            done = datasets.Dataset.from_dict({"job": pickled}).map(
                _work,
                fn_kwargs={"settings": settings, "level": level},
                num_proc=min(processes, len(pickled)) if len(pickled) > 1 else None,
                new_fingerprint="asrscore",  # Rows in memory have no cache, so hashing the settings would be wasted.
            )
        for row in done:
            scored: ScoredRows = pickle.loads(row["job"])
            yield replace(scored, scorers=settings.scorers(scored.corpus.languages or [None]))


def _work(row: dict[str, bytes], settings: Settings, level: str) -> dict[str, bytes]:
    scored = score_job(pickle.loads(row["job"]), settings, level)
    # Counting now is the point. The scorers stay behind, since pickle refuses a normalizer that is a lambda.
    arrays = {name: scored.array(name) for name in ARRAYS}
    return {"job": pickle.dumps(replace(scored, scorers={}, arrays=arrays))}


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    """The caller shows one bar for the whole split."""
    shown = not datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        if shown:
            datasets.enable_progress_bars()
