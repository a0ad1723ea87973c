"""Figures by the names that a reader knows."""

from asrscore.metrics.measures.catalog import MEASURES
from asrscore.metrics.measures.measure import Meaning
from asrscore.scripts.reports.layout import metric_label

_RATES = {
    "wer": Meaning("Word error rate", "Wrong, missing and extra words, per word of the reference."),
    "cer": Meaning("Character error rate", "Wrong, missing and extra characters, per character of the reference."),
    "mer": Meaning("Match error rate", "The share of aligned words that are errors. It cannot pass 100%."),
    "wil": Meaning("Word information lost", "What the two texts do not share, from 0 to 100%."),
    "wip": Meaning("Word information preserved", "What the two texts share, from 0 to 100%. Higher is better."),
    "ser": Meaning("Sentence error rate", "The share of utterances that have an error."),
}


def meaning(key: str) -> Meaning:
    """
    >>> meaning("f1_ellipsis").title, meaning("some_new_key")
    ('Ellipsis: F1 score', Meaning(title='Some new key', line=''))
    """
    declared = (own[key] for own in (_RATES, *(measure.meanings for measure in MEASURES.values())) if key in own)
    return next(declared, Meaning(in_words(key).capitalize(), ""))


def short_name(key: str) -> str:
    """For a heading: "WER" for a basic rate, and otherwise its title."""
    return metric_label(key) if key in _RATES else meaning(key).title


def in_words(key: str) -> str:
    return key.replace("_", " ")
