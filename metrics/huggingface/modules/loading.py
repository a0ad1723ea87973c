"""`asrscore.path` and `asrscore.load`. Each evaluate module is a folder of metrics/ with a script and a card."""

from importlib import import_module
from pathlib import Path
from typing import Any

from asrscore.errors import unknown

_METRICS = Path(__file__).resolve().parents[2]


def path(name: str) -> str:
    """Where a module is, for `evaluate.load`. It works from any folder, and offline.

    >>> import evaluate
    >>> evaluate.load(path("wer")).compute(references=["open the gate now"], predictions=["open the gate"])
    0.25

    Args:
        name: "wer", "cer", "mer", "wil", "asr" for all four, or a further measure such as "keyword_wer".
    """
    if name not in module_names():
        raise unknown("metric", name, module_names())
    return str(_METRICS / name)


def load(name: str, config_name: str | None = None, **options: Any) -> Any:
    """The module that `evaluate.load(asrscore.path(name))` gives, without writing to evaluate's cache.

    >>> load("cer", "fr").compute(references=["21 ans"], predictions=["vingt et un ans"])
    0.0

    Args:
        name: The module's name, as for `path`.
        config_name: The normalizer.
        options: Those of `asrscore.score`, those on the module's card, and evaluate's own, such as num_process.
    """
    path(name)  # It checks the name.
    script = import_module(f"asrscore.metrics.{name}.{name}")
    (module_class,) = (value for value in vars(script).values() if isinstance(value, type))
    return module_class(config_name=config_name, **options)


def module_names() -> list[str]:
    return sorted(card.parent.name for card in _METRICS.glob("*/README.md"))
