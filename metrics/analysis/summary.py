"""A result as plain data: its totals, and a line for each row."""

from typing import Any

from asrscore.metrics.scoring.advice import warn_if_words_mean_little
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.scored_rows import DIACRITIC_ERRORS, ScoredRows
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.statistics.counts import Counts, rate_of
from asrscore.metrics.statistics.rates import NEED_ONLY_ERRORS, POOLED_RATES, RATES, Floats, Rate, ratio
from asrscore.metrics.transcripts.corpus import Corpus

# The version of the layout of `totals`. Later versions only add keys.
RESULT_FORMAT = 1


def basic_rate(scored: ScoredRows, name: str) -> float:
    if name == "wer":
        warn_if_words_mean_little(scored)
    if name in POOLED_RATES:
        return rate_of(scored.total(RATES[name].level), RATES[name])
    return scored.rate_counts(name).value


def quick_rate(rate: Rate, corpus: Corpus, settings: Settings) -> float:
    """One rate and nothing else. Training loops ask for that of a row or two, so no row's counts are kept."""
    scored = score_corpus(corpus, settings, rate.level)
    if rate.level == "words":
        warn_if_words_mean_little(scored)
    return rate.of(*scored.quick_total(rate.level, rate.name in NEED_ONLY_ERRORS))


def totals(scored: ScoredRows) -> dict[str, Any]:
    diacritic_errors = int(scored.array(DIACRITIC_ERRORS).sum())
    return {
        "format_version": RESULT_FORMAT,
        **{name: basic_rate(scored, name) for name in RATES},
        "utterances": len(scored),
        "words": scored.words.to_dict(),
        "characters": scored.characters.to_dict(),
        "diacritic_errors": diacritic_errors,
        "diacritic_error_share": ratio(diacritic_errors, scored.words.errors),
        "signature": scored.signature,
        "notes": list(scored.notes),
    }


def row_columns(scored: ScoredRows) -> dict[str, Any]:
    """Metadata that shares a name with one of our columns gets a prefix."""
    columns: dict[str, Any] = {"id": scored.ids or list(range(len(scored)))}
    if texts := scored.kept_texts:
        columns |= {
            "reference": texts.references,
            "prediction": texts.predictions,
            "normalized_reference": texts.normalized_references,
            "normalized_prediction": texts.normalized_predictions,
        }
    for level, prefix in zip(LEVELS, ("", "character_"), strict=True):
        columns |= count_columns(scored, level, prefix)
    columns |= {name: row_rates(scored, name).tolist() for name in POOLED_RATES}
    for name, column in scored.metadata.items():
        while name in columns:
            name = f"input_{name}"
        columns[name] = column
    return columns


def count_columns(scored: ScoredRows, level: str, prefix: str = "") -> dict[str, list[int]]:
    names = (prefix + name for name in Counts().to_dict())
    return dict(zip(names, scored.row_counts(level).T.tolist(), strict=True))


def row_rates(scored: ScoredRows, name: str) -> Floats:
    counts = scored.rate_counts(name)
    return counts.of(counts.rows)
