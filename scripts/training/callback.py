"""The Trainer callback that logs an evaluation's worst samples and writes its report."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.normalizers.errors import warn
from asrscore.scripts.reports.findings import gather
from asrscore.scripts.reports.html.page import write_scores
from asrscore.scripts.reports.options import ReportOptions
from asrscore.scripts.training.samples import worst_samples
from asrscore.scripts.training.trackers import private_loggers, shared_loggers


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
