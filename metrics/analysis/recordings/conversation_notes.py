"""What a reader of a plain WER should know when its rows are conversations."""

from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.transcript import Segments

CPWER_EXISTS = "Both sides name their speakers, which WER cannot see. --metrics cpwer scores who said what."


def has_speakers_on_both_sides(scored: ScoredRows) -> bool:
    """One prediction with a single speaker counts, since that may be the very fault."""
    pairs = list(filter(None, scored.corpus.segments or ()))
    if "recording" in scored.metadata:  # Its turns are rows.
        pairs = [(_all(pairs, 0), _all(pairs, 1))]
    return any(len(_speakers(reference)) > 1 and _speakers(prediction) for reference, prediction in pairs)


def _all(pairs: list[tuple[Segments, Segments]], side: int) -> Segments:
    return tuple(segment for pair in pairs for segment in pair[side])


def _speakers(segments: Segments) -> set[str]:
    return {segment.speaker for segment in segments if segment.speaker is not None}
