"""Which figure a report leads with, and how to read it."""

from collections.abc import Sequence

from asrscore.metrics.scoring.advice import words_mean_little
from asrscore.metrics.scoring.diacritics import has_marks
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.language import looks_unspaced
from asrscore.normalizers.errors import InputError
from asrscore.normalizers.writing import is_mostly_unspaced

_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 200


def leading_metric(scored: ScoredRows) -> str:
    """CER where words are too long or too loosely bounded to count, else WER."""
    scorers = scored.scorers.values()
    if any(scorer.units != "words" for scorer in scorers):
        return "wer"
    known = [language for scorer in scorers if (language := scorer.normalizer.base.language)]
    if known:
        prefers_cer = any(language.unspaced for language in known) or all(language.prefers_cer for language in known)
    else:
        # Whoever chose words, and did not speak of spaces, has segmented the texts.
        is_segmented = all(scorer.has_chosen_units and scorer.ignore_spaces is None for scorer in scorers)
        prefers_cer = not is_segmented and looks_unspaced(_sample(scored), _SAMPLE_CHARACTERS)
    return "cer" if prefers_cer else "wer"


def check_rankable(scored: ScoredRows) -> None:
    """Without its language, both WER and CER rank a script without spaces by where each system puts spaces."""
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
    """The usual name for an English WER of this size. None if the language is another, or the references are empty."""
    languages = (scorer.normalizer.base.language for scorer in scored.scorers.values())
    if any(language and language.code.split("-")[0] != "en" for language in languages):
        return None
    if not scored.words.reference_length or looks_unspaced(_sample(scored), _SAMPLE_CHARACTERS):
        return None
    wer = scored.words.error_rate
    bands = {"excellent": wer < 0.05, "good": wer <= 0.10, "acceptable": wer <= 0.15, "fair": wer <= 0.20}
    return next((name for name, within in bands.items() if within), "poor")


def is_accented(scored: ScoredRows) -> bool:
    """Whether tone marks or diacritics are common in the references, and not a stray "café"."""
    sample = _sample(scored)
    return 5 * sum(map(has_marks, sample)) > len(sample)


def _sample(scored: ScoredRows, rows: Sequence[int] | None = None) -> list[str]:
    if not scored.kept_texts:
        return []
    rows = range(len(scored)) if rows is None else rows
    references = scored.texts.normalized_references
    return [references[row][:_SAMPLE_CHARACTERS] for row in rows[:: len(rows) // _SAMPLE_ROWS + 1]]
