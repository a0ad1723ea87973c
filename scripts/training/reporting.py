"""`asrscore.add_report_callback`, which can be imported without transformers."""

import os
from pathlib import Path
from typing import Any

from asrscore.metrics.huggingface.trainer.metrics import TrainerMetrics
from asrscore.metrics.measures.measure import check_count
from asrscore.normalizers.errors import InputError


def add_report_callback(trainer: Any, *, samples: int = 10, folder: str | os.PathLike[str] | None = None) -> None:
    """After each evaluation, log its worst samples to the run's trackers and write its HTML report.

    Args:
        trainer: A Trainer or Seq2SeqTrainer whose `compute_metrics` came from `asrscore.compute_metrics`.
        samples: How many rows to log, most errors first. With 0, only the reports are written.
        folder: Where the reports go. Default: "reports" in the trainer's `output_dir`.
    """
    if not isinstance(getattr(trainer, "compute_metrics", None), TrainerMetrics):
        raise InputError("add_report_callback takes a Trainer with compute_metrics=asrscore.compute_metrics(...).")
    check_count("samples", samples, least=0)
    from asrscore.scripts.training.callback import ReportCallback  # Its base class loads transformers.

    # A notebook's cell may be run twice.
    trainer.remove_callback(ReportCallback)
    reports = Path(trainer.args.output_dir, "reports") if folder is None else Path(folder)
    trainer.add_callback(ReportCallback(trainer, samples, reports))
