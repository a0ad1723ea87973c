"""Whose the paired words of the plain alignment are, and how far apart in time."""

from collections import Counter

import numpy as np

from asrscore.metrics.measures.conversation.checks import with_ends
from asrscore.metrics.measures.conversation.permutation import best_mapping
from asrscore.metrics.measures.conversation.recordings import Recording
from asrscore.metrics.scoring.positions import given_texts, placed_edits
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import Integers
from asrscore.metrics.transcripts.timeline import Timeline
from asrscore.metrics.transcripts.word_times import Times, times_of

# A reference's speaker, and a prediction's.
_Speakers = tuple[str | None, str | None]


def wrong_speakers(scored: ScoredRows, recording: Recording) -> Integers:
    """For each row, the paired words with a wrong speaker, and all paired words (El Shafey et al., 2019)."""
    by_row = [_paired_speakers(scored, row) for row in recording.rows]
    together = Counter[_Speakers]()
    for counts in by_row:
        together.update(counts)
    ours = list(dict.fromkeys(speaker for speaker, _ in together))
    theirs = list(dict.fromkeys(speaker for _, speaker in together))
    agreement = np.array([together[a, b] for a in ours for b in theirs]).reshape(len(ours), len(theirs))
    right = {(ours[line], theirs[column]) for line, column in best_mapping(agreement).items()}
    return np.array([(sum(counts[pair] for pair in counts.keys() - right), counts.total()) for counts in by_row])


def time_offsets(scored: ScoredRows, row: int) -> Times:
    """For each hit, the seconds by which the prediction starts later."""
    hits = [
        (reference_span, prediction_span)
        for edit, reference_span, prediction_span, _ in placed_edits(scored, row)
        if edit.kind == "hit" and reference_span and prediction_span
    ]
    if not hits:
        return np.empty(0)
    given = scored.corpus.row(row)
    starts = [
        times_of(text.given, with_ends(transcript.segments), np.array(spans))[0]
        for text, transcript, spans in zip(
            given_texts(scored, row), (given.reference, given.prediction), zip(*hits, strict=True), strict=True
        )
    ]
    return starts[1] - starts[0]


def _paired_speakers(scored: ScoredRows, row: int) -> Counter[_Speakers]:
    reference, prediction = given_texts(scored, row)
    given = scored.corpus.row(row)
    ours = Timeline(reference.given, given.reference.segments)
    theirs = Timeline(prediction.given, given.prediction.segments)
    return Counter(
        (ours.at(reference_span[0]).speaker, theirs.at(prediction_span[0]).speaker)
        for _, reference_span, prediction_span, _ in placed_edits(scored, row)
        if reference_span and prediction_span
    )
