"""Speech recognition scores that leave formatting out, say how they were computed, and say how sure they are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asrscore.errors import AsrscoreWarning, InputError
    from asrscore.metrics.huggingface.datasets.scoring import score_batch, score_dataset
    from asrscore.metrics.huggingface.modules.loading import load, path
    from asrscore.metrics.huggingface.trainer.compute_metrics import best_model_arguments, compute_metrics
    from asrscore.metrics.huggingface.trainer.token_decoding import preprocess_logits_for_metrics
    from asrscore.metrics.results.comparison import compare
    from asrscore.metrics.results.nbest import score_nbest
    from asrscore.metrics.results.scores import Scores, score
    from asrscore.metrics.results.single_rates import cer, mer, wer, wil
    from asrscore.metrics.statistics.rates import Counts
    from asrscore.normalizers.normalizer import Normalizer, normalize
    from asrscore.scripts.files import score_files
    from asrscore.scripts.training.reporting import add_report_callback

# Names load on first use, so that the command starts quickly and evaluate is imported only if needed.
_HOMES = {
    "AsrscoreWarning": "errors",
    "Counts": "metrics.statistics.rates",
    "InputError": "errors",
    "Normalizer": "normalizers.normalizer",
    "Scores": "metrics.results.scores",
    "add_report_callback": "scripts.training.reporting",
    "best_model_arguments": "metrics.huggingface.trainer.compute_metrics",
    "cer": "metrics.results.single_rates",
    "compare": "metrics.results.comparison",
    "compute_metrics": "metrics.huggingface.trainer.compute_metrics",
    "load": "metrics.huggingface.modules.loading",
    "mer": "metrics.results.single_rates",
    "normalize": "normalizers.normalizer",
    "path": "metrics.huggingface.modules.loading",
    "preprocess_logits_for_metrics": "metrics.huggingface.trainer.token_decoding",
    "score": "metrics.results.scores",
    "score_batch": "metrics.huggingface.datasets.scoring",
    "score_dataset": "metrics.huggingface.datasets.scoring",
    "score_files": "scripts.files",
    "score_nbest": "metrics.results.nbest",
    "wer": "metrics.results.single_rates",
    "wil": "metrics.results.single_rates",
}

__all__ = [
    "AsrscoreWarning",
    "Counts",
    "InputError",
    "Normalizer",
    "Scores",
    "add_report_callback",
    "best_model_arguments",
    "cer",
    "compare",
    "compute_metrics",
    "load",
    "mer",
    "normalize",
    "path",
    "preprocess_logits_for_metrics",
    "score",
    "score_batch",
    "score_dataset",
    "score_files",
    "score_nbest",
    "wer",
    "wil",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module 'asrscore' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
