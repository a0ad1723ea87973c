"""The base of every evaluate module here.

It replaces evaluate's `add`, `add_batch` and `compute`, which check only the first row, lock an Arrow file
on every call and keep the rows of a refused call.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping
from inspect import cleandoc
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import quote

import datasets
import evaluate

from asrscore.errors import InputError, unknown
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.inputs import checked_column, corpus_of
from asrscore.metrics.huggingface.modules.pending_rows import RowStore, gather_from_processes, send_to_first_process
from asrscore.metrics.scoring.settings import SCORER_OPTIONS, Settings

_EVALUATE_OPTIONS = (
    "keep_in_memory",
    "cache_dir",
    "num_process",
    "process_id",
    "seed",
    "experiment_id",
    "hash",
    "max_concurrent_cache_files",
    "timeout",
    # People pass it out of habit, and evaluate takes no notice of it.
    "trust_remote_code",
)
# evaluate binds a copy of these methods to each instance, which pickle cannot follow.
_REBOUND_METHODS = ("add", "add_batch", "compute")

_INPUTS = """
Args:
    predictions: The transcripts to score.
    references: The right transcript for each, or a list of alternatives.
    normalizer: A preset or language tag such as "basic" or "fr", a Normalizer or a function.
    languages: A language for each row, which picks its normalizer.
    The module's card lists its other options. Each may be given at load or at compute.
"""


class Module(evaluate.Metric):  # type: ignore[misc]
    """A subclass describes itself in its docstring, and implements `_score`."""

    # The module's own options with their defaults, beside those of the scorer.
    defaults: ClassVar[Mapping[str, Any]] = {}
    # Arguments that hold a value for each row, beside references and predictions.
    row_columns: ClassVar[tuple[str, ...]] = ("languages",)
    citation_text: ClassVar[str] = ""

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        for_evaluate = {name: options.pop(name) for name in _EVALUATE_OPTIONS if name in options}
        if config_name not in (None, "default") and options.setdefault("normalizer", config_name) != config_name:
            raise InputError(f"The config name {config_name!r} is the normalizer: do not give another.")
        super().__init__(config_name=config_name, **for_evaluate)
        for name in _REBOUND_METHODS:
            delattr(self, name)
        self._check_names(options)
        self._options = {**self.defaults, **options}
        self._settings = self._build_settings(options)
        self._store = RowStore()

    def __len__(self) -> int:
        return self._store.rows

    def __bool__(self) -> bool:
        return True

    @property
    def signature(self) -> str:
        """All that changes a score, for the options given at load."""
        return self._settings.signature

    def add(self, *, prediction: Any = None, reference: Any = None, **columns: Any) -> None:
        """Keep one row for the next `compute`.

        Args:
            prediction: The transcript to score.
            reference: The right transcript, or a list of alternatives.
            columns: This row's value of what `add_batch` takes for each row, such as languages="fr".
        """
        # evaluate.combine passes a single row under the plural names.
        batch = {"predictions": [prediction], "references": [reference]}
        for name, value in columns.items():
            batch[name] = [value]
        self.add_batch(**batch)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **columns: Any) -> None:
        """Keep some rows for the next `compute`.

        Args:
            predictions: The transcripts to score.
            references: The right transcript for each, or a list of alternatives.
            columns: `languages`, and what else the module's card says may have a value for each row.
        """
        for name in columns:
            if name not in self.row_columns:
                raise unknown("column (options go to load or compute)", name, self.row_columns)
        self._store.append(self._batch(references, predictions, columns))

    def compute(self, *, predictions: Any = None, references: Any = None, **options: Any) -> Any:
        """Score the rows given here and those added since the last call. Processes above 0 return None.

        Args:
            predictions: The transcripts to score.
            references: The right transcript for each, or a list of alternatives.
            options: Those of `asrscore.score`, such as normalizer and languages, and those on the module's card.
        """
        result = self._result(references, predictions, options)
        if isinstance(result, dict) or _combination_arguments() is None:
            return result
        return {} if result is None else {self.name: result}

    def _feature_names(self) -> list[str]:
        """The arguments that `add` and `add_batch` of evaluate.combine pass on. They silently drop any other."""
        given = _combination_arguments() or {}
        return ["predictions", "references", *(name for name in given if name in self._row_arguments())]

    def _row_arguments(self) -> tuple[str, ...]:
        return self.row_columns

    def _result(self, references: Any, predictions: Any, options: dict[str, Any]) -> Any:
        """Merges the call's options with those given at load, gathers the rows, and scores them."""
        columns = {}
        settings, all_options = self._settings, self._options
        if options:
            columns = {name: options.pop(name) for name in self.row_columns if name in options}
            self._check_names(options)
            all_options = self._options | options
            if not options.keys().isdisjoint(SCORER_OPTIONS):
                settings = self._build_settings(all_options)
        given = []
        if predictions is None and references is None:
            for name, values in columns.items():
                if values is not None:
                    raise InputError(f"{name} has a value for each row, so give it with the rows, to add or add_batch.")
        else:
            batch = self._batch(references, predictions, columns)
            given = [batch] if batch.references else []
        if given and self.num_process == 1 and not self._store.rows:  # The usual call, with nothing to gather.
            return self._score_one(given[0], settings, all_options)

        with self._store.taken() as added:
            if self.num_process == 1:
                return self._score_any(chain(added, given), settings, all_options)
            if self.process_id == 0:
                with gather_from_processes(self._shared_folder(), self.num_process, self.timeout) as others:
                    return self._score_any(chain(added, given, others), settings, all_options)
            send_to_first_process(lambda: chain(added, given), self._shared_folder(), self.process_id, self.timeout)
            return None

    def _score(self, batches: Iterable[Corpus], settings: Settings, options: Mapping[str, Any]) -> Any:
        """The result for one or more batches. None of them is empty, and they can be iterated only once."""
        raise NotImplementedError

    def _score_one(self, batch: Corpus, settings: Settings, options: Mapping[str, Any]) -> Any:
        """The result for a single batch, for which a subclass may have a quicker way."""
        return self._score([batch], settings, options)

    def _score_any(self, batches: Iterator[Corpus], settings: Settings, options: Mapping[str, Any]) -> Any:
        first = next(batches, None)
        if first is None:
            raise InputError("There are no rows to score. Pass predictions and references, or add some first.")
        return self._score(chain([first], batches), settings, options)

    def _batch(self, references: Any, predictions: Any, columns: Mapping[str, Any]) -> Corpus:
        """Checks some rows. The module's own columns are kept as their metadata."""
        batch = corpus_of(references, predictions, languages=columns.get("languages"))
        for name, values in columns.items():
            if name != "languages" and values is not None:
                batch.metadata[name] = checked_column(values, name, len(batch))
        return batch

    def _check_names(self, options: Mapping[str, Any]) -> None:
        for name in options:
            if name not in self.defaults and name not in SCORER_OPTIONS:
                raise unknown("option", name, [*self.defaults, *SCORER_OPTIONS])

    def _build_settings(self, options: Mapping[str, Any]) -> Settings:
        return Settings({name: value for name, value in options.items() if name in SCORER_OPTIONS})

    def _shared_folder(self) -> Path:
        return Path(self.data_dir) / f"{quote(self.experiment_id, safe='')}-{self.num_process}"

    def _build_data_dir(self) -> str:
        # evaluate would also make the folder, but a single process never writes there.
        return str(Path(self._data_dir_root) / f"asrscore-{self.name}" / quote(self.config_name, safe=""))

    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=cleandoc(type(self).__doc__ or ""),
            citation=self.citation_text,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
            license="Apache-2.0",
        )


def _combination_arguments() -> dict[str, Any] | None:
    """The keyword arguments of evaluate.combine's method, if that is what called our caller. Otherwise None.

    evaluate.combine needs a dict from every module, while other callers expect a float, as from evaluate's own `wer`.
    It does not identify itself, and a float that also acted as a dict would break loggers and YAML writers.
    """
    caller = sys._getframe(2)  # noqa: SLF001 - documented, and far quicker than inspect.stack
    if caller.f_globals.get("__name__") != "evaluate.module":
        return None
    names = caller.f_locals
    return dict(names.get("kwargs", {})) if isinstance(names.get("self"), evaluate.CombinedEvaluations) else None
