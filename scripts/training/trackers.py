"""Logs samples to the trackers that a run reports to."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

from transformers.integrations import MLflowCallback, TensorBoardCallback, WandbCallback

from asrscore.scripts.training.samples import Sample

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
