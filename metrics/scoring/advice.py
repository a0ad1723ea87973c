"""Warnings and notes for scores that are right by definition, but probably not what the user wants."""

from asrscore.errors import warn
from asrscore.metrics.corpus.chat_replies import chat_reply_note, chat_reply_rows
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.corpus.transcript import Segment, Segments
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.texts import Texts

_SAMPLE_ROWS = 40
# Seconds by which turns may overlap without changing the order of any words.
_TOUCHING = 0.2

CPWER_EXISTS = "Both sides name their speakers, which WER cannot see. --metrics cpwer scores who said what."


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
