"""The Trainer callback that writes each evaluation's report, and logs its worst samples to the run's trackers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from transformers import TrainerCallback
from transformers.integrations import MLflowCallback, TensorBoardCallback, WandbCallback

from asrscore.errors import warn
from asrscore.metrics.analysis.row_selection import worst_rows
from asrscore.metrics.analysis.summary import leading_metric
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.statistics.rates import level_of
from asrscore.scripts.reports.findings import gather
from asrscore.scripts.reports.html.page import write_scores
from asrscore.scripts.reports.layout import printable
from asrscore.scripts.reports.options import ReportOptions

# A logger takes a tag, the samples and the step.
_Logger = Callable[[str, list["_Sample"], int], None]


class ReportCallback(TrainerCallback):  # type: ignore[misc]
    """Holds the trainer itself, since Trainer's events carry neither `compute_metrics` nor the other callbacks."""

    def __init__(self, trainer: Any, samples: int, folder: Path, share_samples: bool) -> None:
        self._trainer = trainer
        self._samples = samples
        self._folder = folder
        self._share_samples = share_samples
        self._written: Counter[str] = Counter()
        self._seen: Scores | None = trainer.compute_metrics.scores

    def on_evaluate(self, args: Any, state: Any, control: Any, metrics: Mapping[str, Any], **_: Any) -> None:
        scores = self._new_scores()
        if scores is None or not state.is_world_process_zero:
            return
        name, step = _evaluation_name(metrics), state.global_step
        with _only_warning(f"The report of {name} at step {step} was not written"):
            self._write_report(scores, name, step)
        if self._samples:
            samples = _worst_samples(scores, self._samples)
            callbacks = self._trainer.callback_handler.callbacks
            loggers = _shared_loggers(callbacks) if self._share_samples else _private_loggers(callbacks, self._folder)
            for tracker, log in loggers:
                with _only_warning(f"The worst samples of {name} at step {step} did not reach {tracker}"):
                    log(f"{name}/worst_samples", samples, step)

    def on_predict(self, *_: Any, **__: Any) -> None:
        """Marks the prediction's scores as seen, so that they cannot pass for those of the next evaluation."""
        self._new_scores()

    def _new_scores(self) -> Scores | None:
        """The scores since the last event. None if `compute_metrics` was not called, as for a set without labels."""
        earlier, self._seen = self._seen, getattr(self._trainer.compute_metrics, "scores", None)
        return None if self._seen is earlier else self._seen

    def _write_report(self, scores: Scores, name: str, step: int) -> None:
        stem = f"{name}-step-{step}"
        # After load_best_model_at_end, another model is evaluated under the last step's number.
        self._written[stem] += 1
        if self._written[stem] > 1:
            stem += f"-{self._written[stem]}"
        self._folder.mkdir(parents=True, exist_ok=True)
        found = gather(rows_of(scores), ReportOptions())
        write_scores({"": found}, f"{name}, step {step}", str(self._folder / f"{stem}.html"))


def _evaluation_name(metrics: Mapping[str, Any]) -> str:
    """The evaluation set's name, made fit for a file's name. Trainer gives it only as the prefix of its keys."""
    prefix = next((key.removesuffix("_runtime") for key in metrics if key.endswith("_runtime")), "eval")
    return re.sub(r"[^\w.-]", "_", prefix)


@contextmanager
def _only_warning(failure: str) -> Iterator[None]:
    """Turns an error into a warning. Trainer saves its checkpoint after the evaluation, so raising would lose it."""
    try:
        yield
    except Exception as error:  # Each tracker has errors of its own.
        warn(f"{failure}: {error}")


class _Sample(NamedTuple):
    row: int
    errors: int
    reference: str
    prediction: str
    alignment: str


def _worst_samples(scores: Scores, limit: int) -> list[_Sample]:
    """The rows with the most word errors, or the most character errors in a language where CER leads."""
    scored = rows_of(scores)
    level = level_of(leading_metric(scored))
    samples = []
    for row in worst_rows(scored, level, limit):
        alignment = scores.alignment(row, level)
        texts = (scores.texts.references[row], scores.texts.predictions[row], str(alignment))
        samples.append(_Sample(row, alignment.counts.errors, *map(printable, texts)))
    return samples


def _private_loggers(callbacks: Iterable[Any], folder: Path) -> Iterator[tuple[str, _Logger]]:
    """Loggers that upload nothing, by tracker. They avoid Trainer's own event files, which `push_to_hub` takes."""
    for callback in callbacks:
        if isinstance(callback, TensorBoardCallback):
            yield "TensorBoard", partial(_to_own_event_file, type(callback.tb_writer), folder / "tensorboard")


def _shared_loggers(callbacks: Iterable[Any]) -> Iterator[tuple[str, _Logger]]:
    """Loggers that write to the runs that Trainer's own callbacks opened, by tracker."""
    for callback in callbacks:
        if isinstance(callback, TensorBoardCallback):
            yield "TensorBoard", partial(_to_tensorboard, callback.tb_writer)
        elif isinstance(callback, WandbCallback):
            yield "W&B", _to_wandb
        elif isinstance(callback, MLflowCallback):
            yield "MLflow", _to_mlflow


def _to_own_event_file(writer_class: Any, folder: Path, tag: str, samples: list[_Sample], step: int) -> None:
    with writer_class(str(folder)) as writer:
        _to_tensorboard(writer, tag, samples, step)


def _to_tensorboard(writer: Any, tag: str, samples: list[_Sample], step: int) -> None:
    writer.add_text(tag, _html_table(samples) if samples else "No errors.", step)
    writer.flush()


def _html_table(samples: list[_Sample]) -> str:
    """TensorBoard renders Markdown, but not inside a block of HTML: there "<unk>", "*" and "|" stay text."""

    def line(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(' '.join(str(cell).split()))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", sample) for sample in samples)
    return f"<table><thead>{line('th', _Sample._fields)}</thead><tbody>{body}</tbody></table>"


# The tests use stand-ins for these two trackers. Outside the tests, they were tried with an offline run of wandb 0.32
# and a local store of MLflow 3.19.
def _to_wandb(tag: str, samples: list[_Sample], step: int) -> None:
    wandb = import_module("wandb")
    table = wandb.Table(columns=list(_Sample._fields), data=list(map(list, samples)))
    # Trainer's charts run along this key. W&B's own step counts the calls of `log`.
    wandb.log({tag: table, "train/global_step": step})


def _to_mlflow(tag: str, samples: list[_Sample], step: int) -> None:
    columns = {name: [getattr(sample, name) for sample in samples] for name in _Sample._fields}
    import_module("mlflow").log_table(columns, artifact_file=f"{tag}-step-{step}.json")
