"""The base of the evaluate modules that offer a measure."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar

from asrscore.metrics.huggingface.modules.module import Module
from asrscore.metrics.measures.measure import Column, Measure
from asrscore.metrics.scoring.loop import score_batches
from asrscore.metrics.scoring.merging import concatenate
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import check_switch
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.scoring.signature import parse
from asrscore.metrics.scoring.stored_signatures import check_settings
from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.metrics.transcripts.inputs import checked_column
from asrscore.normalizers.errors import InputError, unknown, warn

_MEASURE_PART = "|measure:"


class MeasureModule(Module):
    """A subclass describes itself in its docstring, and names its measure."""

    measure: ClassVar[type[Measure]]

    def __init_subclass__(cls) -> None:
        # Every module takes `details`: evaluate.combine sends each option to all its modules.
        if hasattr(cls, "measure"):
            cls.defaults = {**dict.fromkeys(cls.measure.defaults()), "details": False, "report": False}

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        super().__init__(config_name, **options)
        self._measure = self.measure(**self._own(self._options))
        # The checked forms replace those given, which may be generators.
        self._options |= {name: getattr(self._measure, name) for name in self._own(self._options)}

    @property
    def signature(self) -> str:
        """All that changes a result, for the options given at load."""
        return f"{super().signature}|{self._measure.signature(self._settings.scorers())}"

    def add_batch(self, *, predictions: Any = None, references: Any = None, **columns: Any) -> None:
        """Keep some rows for the next `compute`.

        Args:
            predictions: The transcripts to score.
            references: The right transcript for each, or a list of alternatives.
            columns: `languages`, and the options that may differ from row to row, such as `keywords`.
        """
        batch = self._batch(references, predictions, {"languages": columns.pop("languages", None)})
        for name, given in columns.items():
            if name not in self.measure.row_options:
                raise unknown("column (options go to load or compute)", name, self._row_arguments())
            if given is not None and batch:
                batch.metadata[name] = _for_each_row(getattr(self.measure(**{name: given}), name), name, len(batch))
        self._store.append(batch)

    def _row_arguments(self) -> tuple[str, ...]:
        return (*self.row_columns, *self.measure.row_options)

    def _score(self, batches: Iterable[Corpus], settings: Settings, options: Mapping[str, Any]) -> Any:
        check_switch("details", options["details"])
        check_switch("report", options["report"])
        parts = list(batches)
        measure = self.measure(**self._own(options))
        for name in measure.row_options:
            if any(name in part.metadata for part in parts):
                measure = replace(measure, **{name: _gathered(parts, name, getattr(measure, name))})
        scored = concatenate(list(score_batches(parts, settings)))

        notes = []
        _, found, signed = str(options.get("signature")).strip().partition(_MEASURE_PART)
        if found:
            stored, today = parse(f"measure:{signed}"), parse(measure.signature(scored.scorers))
            notes = check_settings(stored, today, measure.without_versions, measure.name)
        for note in notes:
            warn(note)
        if options["report"]:
            result = measure(scored)
            signature = f"{scored.signature}|{result.signature}"
            return result.to_dict() | {"signature": signature, "notes": [*scored.notes, *result.notes, *notes]}
        return self._values(measure, scored, options)

    def _values(self, measure: Measure, scored: ScoredRows, options: Mapping[str, Any]) -> Any:
        result = measure(scored)
        return {**result.values, **result.per_row}

    def _build_settings(self, options: Mapping[str, Any]) -> Settings:
        signature = options.get("signature")
        return super()._build_settings({**options, "signature": signature and str(signature).split(_MEASURE_PART)[0]})

    def _own(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: options[name] for name in self.measure.defaults() if options.get(name) is not None}


def _for_each_row(value: Any, name: str, rows: int) -> list[Any]:
    return checked_column(value, name, rows) if isinstance(value, Column) else [value] * rows


def _gathered(parts: list[Corpus], name: str, option: Any) -> Column:
    """Rows keep the values that they were added with. The option serves the others."""
    others = sum(len(part) for part in parts if name not in part.metadata)
    if others and option is None:
        raise InputError(f"Some rows were added with {name}, and {others} without.")
    rest = iter(_for_each_row(option, name, others))
    values = Column()
    for part in parts:
        values += part.metadata.get(name) or islice(rest, len(part))
    return values
