"""A result in summary: its rates, its totals and rows as plain data, and the figure that a report leads with."""

from collections.abc import Sequence
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.scoring.advice import (
    chat_replies_if_sampled,
    warn_if_words_mean_little,
    warn_of_chat_replies,
    words_mean_little,
)
from asrscore.metrics.scoring.diacritics import has_marks
from asrscore.metrics.scoring.formatting import formatting_in
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.scored_rows import DIACRITIC_ERRORS, ScoredRows
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.statistics.blocks import distinct_count
from asrscore.metrics.statistics.rates import (
    NEED_ONLY_ERRORS,
    POOLED_RATES,
    RATES,
    Counts,
    Floats,
    Rate,
    ratio,
)
from asrscore.normalizers.engine.writing import is_mostly_unspaced

# ---- Rates and plain data ----

# The version of the layout of `totals`. Later versions only add keys.
RESULT_FORMAT = 1


def basic_rate(scored: ScoredRows, name: str) -> float:
    """One of the rates that `RATES` names, over all the rows."""
    if name == "wer":
        warn_if_words_mean_little(scored)
    if name in POOLED_RATES:
        return RATES[name].of(**scored.total(RATES[name].level).to_dict())
    return scored.rate_counts(name).value


def quick_rate(rate: Rate, corpus: Corpus, settings: Settings) -> float:
    """Score a corpus for one rate alone. Training loops do that for a row or two, so no row's counts are kept."""
    scored = score_corpus(corpus, settings, rate.level)
    if rate.level == "words":
        warn_if_words_mean_little(scored)
    if replies := chat_replies_if_sampled(scored.texts):
        warn_of_chat_replies(replies, len(scored))
    return rate.of(*scored.quick_total(rate.level, rate.name in NEED_ONLY_ERRORS))


def totals(scored: ScoredRows) -> dict[str, Any]:
    """The rates, counts, signature and notes, ready for JSON."""
    return {
        "format_version": RESULT_FORMAT,
        **{name: basic_rate(scored, name) for name in RATES if scored.has_words},
        "utterances": len(scored),
        **(_counts(scored) if scored.has_words else {}),
        "signature": scored.signature,
        "notes": list(scored.notes),
    }


def _counts(scored: ScoredRows) -> dict[str, Any]:
    diacritic_errors = int(scored.array(DIACRITIC_ERRORS).sum())
    return {
        "words": scored.words.to_dict(),
        "characters": scored.characters.to_dict(),
        "diacritic_errors": diacritic_errors,
        "diacritic_error_share": ratio(diacritic_errors, scored.words.errors),
    }


def row_columns(scored: ScoredRows) -> dict[str, Any]:
    """Each row's id, texts, counts, rates and metadata. A metadata column whose name is taken gets a prefix."""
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


# ---- Which figure a report leads with, and how to read it ----

_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 200
# About forty seconds of speech. Rows that are this long on average are whole recordings.
_RECORDING_CHARACTERS = 500


def row_noun(scored: ScoredRows) -> str:
    """What a report calls a row. No figure depends on it."""
    if not scored.has_words:
        return "recording"
    texts = scored.kept_texts
    characters = sum(map(len, texts.references)) if texts else scored.characters.reference_length
    if characters < _RECORDING_CHARACTERS * len(scored):
        return "utterance"
    shares_recordings = 0 < distinct_count(scored.metadata, "recording") < len(scored)
    return "utterance" if shares_recordings else "recording"


def leading_metric(scored: ScoredRows) -> str:
    """CER where words are too long or too loosely bounded to count, DER where there are none, else WER."""
    if not scored.has_words:
        return "der"
    scorers = scored.scorers.values()
    if any(scorer.units != "words" for scorer in scorers):
        return "wer"
    known = [language for scorer in scorers if (language := scorer.normalizer.base.language)]
    if known:
        prefers_cer = any(language.unspaced for language in known) or all(language.prefers_cer for language in known)
    else:
        is_segmented = all(scorer.is_segmented for scorer in scorers)
        prefers_cer = not is_segmented and looks_unspaced(_sample(scored), _SAMPLE_CHARACTERS)
    return "cer" if prefers_cer else "wer"


def check_rankable(scored: ScoredRows) -> None:
    """Refuse to rank systems on a script without spaces, unless its language or the units were named.

    Both WER and CER would then rank the systems by where they put spaces.
    """
    for scorer, rows in scored.by_scorer():
        if scorer.has_chosen_units or scorer.units != "words" or scorer.ignores_spaces:
            continue
        sample = _sample(scored, rows)
        # A tenth of the rows is enough, since each can have a WER of several hundred percent.
        if 10 * sum(map(is_mostly_unspaced, sample)) >= max(len(sample), 1):
            raise InputError(
                "The references are in a script with no spaces between words, so systems would be ranked by where "
                "they put spaces. Name the language, as in --normalizer th or --language-column, or the units: "
                "--units mixed, or --units words for segmented texts."
            )


def word_accuracy(scored: ScoredRows) -> float | None:
    """1 - WER, which is negative when there are more errors than words. None if the references have no words."""
    lacks_words = all(words_mean_little(scorer, scored.kept_texts) for scorer in scored.scorers.values())
    if not scored.words.reference_length or (lacks_words and leading_metric(scored) == "cer"):
        return None
    return 1 - scored.words.error_rate


def english_band(scored: ScoredRows) -> str | None:
    """The usual name for an English WER of this size.

    None if the language is another, the references are empty, or a real share of the errors is formatting.
    """
    languages = (scorer.normalizer.base.language for scorer in scored.scorers.values())
    if scored.units == "phones" or any(language and language.main_code != "en" for language in languages):
        return None
    if not scored.words.reference_length or looks_unspaced(_sample(scored), _SAMPLE_CHARACTERS):
        return None
    if formatting_in(scored):
        return None
    wer = scored.words.error_rate
    bands = {"excellent": wer < 0.05, "good": wer <= 0.10, "acceptable": wer <= 0.15, "fair": wer <= 0.20}
    return next((name for name, within in bands.items() if within), "poor")


def is_accented(scored: ScoredRows) -> bool:
    """Whether tone marks or diacritics are common in the references, and not a stray "café"."""
    sample = _sample(scored)
    return 5 * sum(map(has_marks, sample)) > len(sample)


def _sample(scored: ScoredRows, rows: Sequence[int] | None = None) -> list[str]:
    """The beginnings of some evenly spaced references, from all the rows or from the given ones."""
    if not scored.kept_texts:
        return []
    rows = range(len(scored)) if rows is None else rows
    references = scored.texts.normalized_references
    return [references[row][:_SAMPLE_CHARACTERS] for row in rows[:: len(rows) // _SAMPLE_ROWS + 1]]
