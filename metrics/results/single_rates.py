"""`asrscore.wer` and its siblings: one rate as a plain float."""

from typing import Any

from asrscore.metrics.analysis.summary import quick_rate
from asrscore.metrics.corpus.inputs import corpus_of
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.statistics.rates import CER, MER, WER, WIL, Rate


def wer(*, references: Any, predictions: Any, languages: Any = None, **options: Any) -> float:
    """Word error rate.

    >>> wer(references=["It costs $5."], predictions=["it cost five dollars"], normalizer="en")
    0.25

    Args:
        references: A text, or a sequence of texts.
        predictions: A text for each reference.
        languages: A language for each row, which picks its normalizer.
        options: Those of `asrscore.score`, such as normalizer.
    """
    return _rate(WER, references, predictions, languages, options)


def cer(*, references: Any, predictions: Any, languages: Any = None, **options: Any) -> float:
    """Character error rate. It takes the arguments of `asrscore.wer`."""
    return _rate(CER, references, predictions, languages, options)


def mer(*, references: Any, predictions: Any, languages: Any = None, **options: Any) -> float:
    """Match error rate. It takes the arguments of `asrscore.wer`."""
    return _rate(MER, references, predictions, languages, options)


def wil(*, references: Any, predictions: Any, languages: Any = None, **options: Any) -> float:
    """Word information lost. It takes the arguments of `asrscore.wer`."""
    return _rate(WIL, references, predictions, languages, options)


def _rate(rate: Rate, references: Any, predictions: Any, languages: Any, options: dict[str, Any]) -> float:
    return quick_rate(rate, corpus_of(references, predictions, languages=languages), Settings(options))
