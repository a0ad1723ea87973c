"""`asrscore.add_report_callback`, which can be imported without transformers."""

import os
from pathlib import Path
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.huggingface.trainer.compute_metrics import TrainerMetrics
from asrscore.metrics.measures.measure import check_count
from asrscore.metrics.scoring.scorer import check_switch

# push_to_hub uploads all of output_dir but the checkpoints and the names that begin with an underscore.
_PRIVATE_FOLDER = "_reports"


def add_report_callback(
    trainer: Any, *, samples: int = 10, folder: str | os.PathLike[str] | None = None, share_samples: bool = False
) -> None:
    """After each evaluation, write its HTML report, and its worst samples if the run reports to TensorBoard.

    Both hold transcripts, so by default they stay on this machine. A report has the basic rates, without the further
    measures. A report or a tracker that fails gives a warning, and the training goes on.

    Args:
        trainer: A Trainer or Seq2SeqTrainer whose `compute_metrics` came from `asrscore.compute_metrics`.
        samples: How many rows to log, most errors first. With 0, only the reports are written.
        folder: Where both go. Default: "_reports" in the trainer's `output_dir`, which `push_to_hub` leaves out.
        share_samples: Log the samples to the run's own trackers, which may upload them: W&B's table
            "eval/worst_samples", MLflow's artifact "eval/worst_samples-step-500.json", and the TensorBoard files that
            `push_to_hub` takes.
    """
    if not isinstance(getattr(trainer, "compute_metrics", None), TrainerMetrics):
        raise InputError("add_report_callback takes a Trainer with compute_metrics=asrscore.compute_metrics(...).")
    check_count("samples", samples, least=0)
    check_switch("share_samples", share_samples)
    from asrscore.scripts.training.callback import ReportCallback  # Its base class loads transformers.

    # A notebook's cell may be run twice.
    trainer.remove_callback(ReportCallback)
    reports = Path(trainer.args.output_dir, _PRIVATE_FOLDER) if folder is None else Path(folder)
    trainer.add_callback(ReportCallback(trainer, samples, reports, share_samples))
