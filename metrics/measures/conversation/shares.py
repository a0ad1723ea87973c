"""Shares a recording's errors among its rows, for intervals and groups, and among its stretches, for tests."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asrscore.metrics.measures.conversation.permutation import SpeakerPair
from asrscore.metrics.measures.conversation.recordings import Recording, Speech
from asrscore.metrics.statistics.rates import Integers

# About 100 words, in whole segments: a wrong speaker costs every word of a turn at once.
_STRETCH_CHARACTERS = 550


class SegmentCounts(NamedTuple):
    """The errors and the reference words of each segment. The prediction's segments have the insertions."""

    reference: Integers
    prediction: Integers


def counts_by_segment(recording: Recording, pairs: Sequence[SpeakerPair]) -> SegmentCounts:
    reference = np.zeros((len(recording.reference.segments), 2), np.int64)
    prediction = np.zeros((len(recording.prediction.segments), 2), np.int64)
    for pair in pairs:
        of_reference = [(edit.kind != "hit", 1) for edit in pair.edits if edit.kind != "insertion"]
        # A compound is one edit, and may be several predicted words.
        of_prediction = [(edit.kind == "insertion", 0) for edit in pair.edits for _ in edit.prediction.split()]
        if of_reference:
            np.add.at(reference, pair.reference.positions_of(pair.words[0]), of_reference)
        if of_prediction:
            np.add.at(prediction, pair.prediction.positions_of(pair.words[1]), of_prediction)
    return SegmentCounts(reference, prediction)


def add_to_rows(by_row: Integers, recording: Recording, counts: SegmentCounts) -> None:
    for speech, own in zip((recording.reference, recording.prediction), counts, strict=True):
        np.add.at(by_row, np.array(speech.rows, np.int64), own)


def by_stretch(recording: Recording, counts: SegmentCounts) -> Integers:
    """The reference alone fixes the stretches. A predicted segment goes to the one that is as far into its side."""
    if not recording.reference.segments:
        return np.asarray(counts.prediction.sum(axis=0, keepdims=True))
    reference, prediction = _offsets(recording.reference), _offsets(recording.prediction)
    _, stretches = np.unique(reference[:-1] // _STRETCH_CHARACTERS, return_inverse=True)
    scaled = prediction[:-1] * reference[-1] // max(prediction[-1], 1)
    sums = np.zeros((stretches[-1] + 1, 2), np.int64)
    np.add.at(sums, stretches, counts.reference)
    np.add.at(sums, stretches[np.searchsorted(reference, scaled, "right") - 1], counts.prediction)
    return sums


def _offsets(speech: Speech) -> Integers:
    return np.cumsum([0, *(len(segment.text) for segment in speech.segments)], dtype=np.int64)
