"""The Trainer callback that logs an evaluation's worst samples and writes its report."""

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

# --- from scripts.training.samples: An evaluation's worst rows, as the lines of a table.


class Sample(NamedTuple):
    row: int
    errors: int
    reference: str
    prediction: str
    alignment: str


def worst_samples(scores: Scores, limit: int) -> list[Sample]:
    """By errors of words, or of characters in a language where CER leads."""
    scored = rows_of(scores)
    level = level_of(leading_metric(scored))
    samples = []
    for row in worst_rows(scored, level, limit):
        alignment = scores.alignment(row, level)
        texts = (scores.texts.references[row], scores.texts.predictions[row], str(alignment))
        samples.append(Sample(row, alignment.counts.errors, *map(printable, texts)))
    return samples


# --- from scripts.training.trackers: Logs samples to the trackers that a run reports to.

# Takes a tag, the samples and the step.
Logger = Callable[[str, list[Sample], int], None]


def private_loggers(callbacks: Iterable[Any], folder: Path) -> Iterator[tuple[str, Logger]]:
    """Those that send nothing anywhere, each with its tracker's name. Trainer's own event files get uploaded."""
    for callback in callbacks:
        if isinstance(callback, TensorBoardCallback):
            yield "TensorBoard", partial(_to_own_event_file, type(callback.tb_writer), folder / "tensorboard")


def shared_loggers(callbacks: Iterable[Any]) -> Iterator[tuple[str, Logger]]:
    """Those of the runs that Trainer's own callbacks opened."""
    for callback in callbacks:
        if isinstance(callback, TensorBoardCallback):
            yield "TensorBoard", partial(_to_tensorboard, callback.tb_writer)
        elif isinstance(callback, WandbCallback):
            yield "W&B", _to_wandb
        elif isinstance(callback, MLflowCallback):
            yield "MLflow", _to_mlflow


def _to_own_event_file(writer_class: Any, folder: Path, tag: str, samples: list[Sample], step: int) -> None:
    with writer_class(str(folder)) as writer:
        _to_tensorboard(writer, tag, samples, step)


def _to_tensorboard(writer: Any, tag: str, samples: list[Sample], step: int) -> None:
    writer.add_text(tag, _html_table(samples) if samples else "No errors.", step)
    writer.flush()


def _to_wandb(tag: str, samples: list[Sample], step: int) -> None:
    wandb = import_module("wandb")
    table = wandb.Table(columns=list(Sample._fields), data=list(map(list, samples)))
    # Trainer's charts run along this key. W&B's own step counts the calls of `log`.
    wandb.log({tag: table, "train/global_step": step})


def _to_mlflow(tag: str, samples: list[Sample], step: int) -> None:
    columns = {name: [getattr(sample, name) for sample in samples] for name in Sample._fields}
    import_module("mlflow").log_table(columns, artifact_file=f"{tag}-step-{step}.json")


def _html_table(samples: list[Sample]) -> str:
    """TensorBoard renders Markdown, but not inside a block of HTML: there "<unk>", "*" and "|" stay text."""

    def line(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(' '.join(str(cell).split()))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", sample) for sample in samples)
    return f"<table><thead>{line('th', Sample._fields)}</thead><tbody>{body}</tbody></table>"


# --- from scripts.training.callback: The Trainer callback that logs an evaluation's worst samples and writes its report.


class ReportCallback(TrainerCallback):  # type: ignore[misc]
    """It holds the trainer, since events carry neither `compute_metrics` nor the trackers' callbacks."""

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
            samples = worst_samples(scores, self._samples)
            callbacks = self._trainer.callback_handler.callbacks
            loggers = shared_loggers(callbacks) if self._share_samples else private_loggers(callbacks, self._folder)
            for tracker, log in loggers:
                with _only_warning(f"The worst samples of {name} at step {step} did not reach {tracker}"):
                    log(f"{name}/worst_samples", samples, step)

    def on_predict(self, *_: Any, **__: Any) -> None:
        """Its scores must not pass for those of the next evaluation."""
        self._new_scores()

    def _new_scores(self) -> Scores | None:
        """None where Trainer did not call `compute_metrics`, as for a set without labels."""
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
    """Trainer names the set only in the prefix of its keys. The result is fit for a file's name."""
    prefix = next((key.removesuffix("_runtime") for key in metrics if key.endswith("_runtime")), "eval")
    return re.sub(r"[^\w.-]", "_", prefix)


@contextmanager
def _only_warning(failure: str) -> Iterator[None]:
    """Trainer saves its checkpoint after the evaluation, so an error here would cost the training."""
    try:
        yield
    except Exception as error:  # Each tracker has errors of its own.
        warn(f"{failure}: {error}")
