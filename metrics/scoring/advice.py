"""Warnings and notes for scores that are right by definition, but probably not what the user wants."""

import regex

from asrscore.errors import warn
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.corpus.chat_replies import chat_reply_note, chat_reply_rows
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.corpus.transcript import Segment, Segments
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.texts import Texts
from asrscore.normalizers.steps.machine_tokens import REMOVE_MACHINE_TOKENS

_SAMPLE_ROWS = 40
_SAMPLE_CHARACTERS = 1000
# Seconds by which turns may overlap without changing the order of any words.
_TOUCHING = 0.2
_PUNCTUATION = regex.compile(r"[^\P{P}']")
"""Any mark but the apostrophe.

>>> _PUNCTUATION.sub("", "Well, it's done.")
"Well it's done"
"""

CPWER_EXISTS = "Both sides name their speakers, which WER cannot see. --metrics cpwer scores who said what."


def warn_of_formatting(texts: Texts) -> bool:
    """Warn if a sample of the rows shows that they need a normalizer, and return whether it did.

    Machine tokens and formatting have the same cure, so one warning is enough.
    """
    if texts.references == texts.predictions:
        return False
    stride = len(texts.references) // _SAMPLE_ROWS + 1
    sample = []
    for reference, prediction in zip(texts.references[::stride], texts.predictions[::stride], strict=True):
        if reference != prediction:
            pair = reference[:_SAMPLE_CHARACTERS], prediction[:_SAMPLE_CHARACTERS]
            letters = "".join(pair).replace(" ", "")
            if not (letters.islower() and letters.isalpha()):  # Spares one-row calls the slower searches.
                sample.append(pair)
    return bool(sample) and (_warn_of_machine_tokens(sample) or _warn_if_formatting_dominates(sample))


def _warn_of_machine_tokens(sample: list[tuple[str, str]]) -> bool:
    if all(REMOVE_MACHINE_TOKENS.apply(text) == text for pair in sample for text in pair):
        return False
    warn(
        "The texts hold control tokens, speaker labels, time stamps, emoji or markup, which are scored as words. "
        "To leave them out, name a normalizer: a language such as 'en', 'basic', or for nothing else "
        "Normalizer('none', add='remove_machine_tokens'). To count them without this warning, name 'none'."
    )
    return True


def _warn_if_formatting_dominates(sample: list[tuple[str, str]]) -> bool:
    errors = remaining = 0
    for raw in sample:
        plain = tuple(_PUNCTUATION.sub("", text.lower()) for text in raw)
        if plain != raw:
            errors += _word_errors(*raw)
            remaining += _word_errors(*plain)
    if 2 * remaining >= errors:
        return False
    warn(
        "Most errors here are only case or punctuation. To leave them out, name a normalizer: a language "
        "such as 'en' or 'fr', or 'basic'. To count them without this warning, name 'none'."
    )
    return True


def _word_errors(reference: str, prediction: str) -> int:
    return sum(MINIMAL.tally_texts(str.split, [reference], [prediction], rate_only=True)[1:])


def chat_replies_if_sampled(texts: Texts) -> int:
    """How many predictions are a chat model's replies, if a sample has any. A full search costs as much as WER."""
    references, predictions = texts.references, texts.predictions
    if references == predictions:
        return 0
    stride = len(references) // _SAMPLE_ROWS + 1
    if stride > 1 and not chat_reply_rows(references[::stride], predictions[::stride]):
        return 0
    return len(chat_reply_rows(references, predictions))


def warn_of_chat_replies(replies: int, rows: int) -> None:
    """For a result that has no notes."""
    warn(chat_reply_note(f"at least {replies:,} of {rows:,}"))


def warn_of_no_reference() -> None:
    warn("Every reference is empty, so the error rate is the number of insertions divided by 1.")


def warn_if_words_mean_little(scored: ScoredRows) -> None:
    for scorer in scored.scorers.values():
        if words_mean_little(scorer, scored.kept_texts):
            warn(
                "This script puts no spaces between words, so WER means little unless the texts are segmented. "
                "Use CER, or units='mixed' (--units mixed)."
            )


def words_mean_little(scorer: Scorer, texts: Texts | None) -> bool:
    """Whether words are counted in a script that puts no spaces between them."""
    return scorer.units == "words" and (scorer.normalizer.unspaced or _looks_unspaced(texts))


def _looks_unspaced(texts: Texts | None) -> bool:
    if texts is None or all(map(str.isascii, texts.references[:5])):
        return False
    return looks_unspaced(texts.references[:5])


def overlap_notes(corpus: Corpus) -> list[str]:
    if not any(_overlaps(reference) for reference, _ in filter(None, corpus.segments or ())):
        return []
    return ["Speakers overlap in the references, so plain WER depends on the order of their segments. cpwer does not."]


def _overlaps(segments: Segments) -> bool:
    """Whether a speaker starts well before another has ended."""
    latest = Segment("")
    for segment in segments:
        if not segment.text or segment.start is None or segment.end is None:
            continue
        if latest.end is not None and segment.speaker != latest.speaker and segment.start + _TOUCHING < latest.end:
            return True
        if latest.end is None or segment.end > latest.end:
            latest = segment
    return False


def has_speakers_on_both_sides(scored: ScoredRows) -> bool:
    """Whether a recording has several speakers in its reference, and any in its prediction.

    A prediction with a single speaker counts, since that may be the very fault that cpWER would show.
    """
    pairs = [tuple(map(_speakers, both)) for both in scored.corpus.segments or () if both]
    if pairs and "recording" in scored.metadata:  # The rows are the turns of recordings.
        pairs = [tuple(set().union(*side) for side in zip(*pairs, strict=True))]
    return any(len(reference) > 1 and prediction for reference, prediction in pairs)


def _speakers(segments: Segments) -> set[str]:
    return {segment.speaker for segment in segments if segment.speaker is not None}
