"""The one-to-one mapping of a recording's speakers that has the fewest errors, and the alignments under it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product, starmap

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.alignment import timed
from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.alignment.pieces import numbered
from asrscore.metrics.alignment.timed import TimedUnits
from asrscore.metrics.measures.conversation.checks import with_ends
from asrscore.metrics.measures.conversation.recordings import Recording, Speech
from asrscore.metrics.scoring.positions import PlacedUnits, placed_units
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.transcripts.timeline import offsets_of
from asrscore.metrics.transcripts.transcript import Segments
from asrscore.metrics.transcripts.word_times import Offsets, times_of
from asrscore.normalizers import long_pairs

# Times that differ only by the rounding of floats must not decide whether two words overlap.
_DECIMALS = 6


@dataclass(frozen=True)
class Voice:
    """All that one speaker says. Without a name, it is the silence opposite a speaker who is left over."""

    name: str | None = None
    segments: Segments = ()
    # Their positions among the segments of their side.
    positions: Sequence[int] = ()

    @cached_property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)

    def positions_of(self, words: PlacedUnits) -> Offsets:
        own = np.searchsorted(list(offsets_of(self.text, self.segments)), words.spans[:, 0], "right") - 1
        return np.array(self.positions, np.int64)[own]

    def timed(self, words: PlacedUnits, collar: float | None = None) -> TimedUnits:
        """As in meeteval, a predicted word is a point with a collar around it, so that a long segment gains nothing."""
        starts, ends = times_of(self.text, self.segments, words.spans)
        if collar is not None:
            middles = (starts + ends) / 2
            starts, ends = middles - collar, middles + collar
        return TimedUnits(words.units, starts.round(_DECIMALS), ends.round(_DECIMALS))


@dataclass(frozen=True)
class SpeakerPair:
    """Two voices, normalized as a pair so that a reading of either matches."""

    scorer: Scorer
    reference: Voice
    prediction: Voice
    # In seconds. None leaves the times out.
    collar: float | None

    @cached_property
    def words(self) -> list[PlacedUnits]:
        return placed_units(self.scorer, self.reference.text, self.prediction.text)

    @cached_property
    def edits(self) -> list[Edit]:
        reference, prediction = self.words
        if self.collar is None:
            return self.scorer.aligner.align(reference.units, prediction.units)
        return timed.align(self.reference.timed(reference), self.prediction.timed(prediction, self.collar))

    def quick_tally(self) -> Tally:
        """Enough for the rate. Without a collar, it needs no positions."""
        if self.collar is not None:
            return tally_of(self.edits)
        normalized = self.scorer.normalize([self.reference.text], [self.prediction.text])
        return self.scorer.total("words", *normalized, rate_only=True)


def mapped_speakers(recording: Recording, collar: float | None) -> list[SpeakerPair]:
    """The reference's speakers in order, then the predicted ones that are left over."""
    references, predictions = list(_voices(recording.reference)), list(_voices(recording.prediction))
    partners = best_mapping(_savings(recording.scorer, references, predictions, collar))
    pairs = [(voice, predictions[partners[at]] if at in partners else Voice()) for at, voice in enumerate(references)]
    pairs += [(Voice(), voice) for at, voice in enumerate(predictions) if at not in partners.values()]
    return [SpeakerPair(recording.scorer, *pair, collar) for pair in pairs]


def best_mapping(gains: NDArray[np.int64]) -> dict[int, int]:
    """From lines to columns, one to one, with the largest sum.

    >>> best_mapping(np.array([[5, 4], [5, 1], [0, 0]]))
    {0: 1, 1: 0}
    """
    from scipy.optimize import linear_sum_assignment  # Slow to import.

    lines, columns = linear_sum_assignment(gains, maximize=True)
    return dict(zip(lines.tolist(), columns.tolist(), strict=True))


def _voices(speech: Speech) -> Iterator[Voice]:
    segments = with_ends(speech.segments)
    for name, positions in speech.speakers.items():
        yield Voice(name, tuple(segments[position] for position in positions), positions)


def _savings(
    scorer: Scorer, references: list[Voice], predictions: list[Voice], collar: float | None
) -> NDArray[np.int64]:
    """For each two speakers, how many fewer errors they have together than apart.

    Each voice is normalized alone, since doing so for every pair would cost as many times more as there are speakers.
    """
    if collar is None:
        voices = references + predictions
        texts, _ = scorer.normalize([voice.text for voice in voices], [""] * len(voices))
        units = numbered(*map(scorer.splitter("words"), texts))
        pairs = product(units[: len(references)], units[len(references) :])
        savings = [len(ours) + len(theirs) - long_pairs.distance(ours, theirs) for ours, theirs in pairs]
    else:
        ours = [voice.timed(placed_units(scorer, voice.text, "")[0]) for voice in references]
        theirs = [voice.timed(placed_units(scorer, voice.text, "")[0], collar) for voice in predictions]
        savings = list(starmap(timed.savings, product(ours, theirs)))
    return np.array(savings, np.int64).reshape(len(references), len(predictions))
