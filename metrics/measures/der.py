"""The diarization error rate, as NIST's md-eval counts it, and the Jaccard error rate (Ryant et al., 2019).

A recording is cut at every boundary on either side, so that in each piece the same people speak throughout. Times are
whole microseconds, which add exactly.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from asrscore.errors import InputError, first_few, warn
from asrscore.metrics.corpus.joining import match_ids
from asrscore.metrics.corpus.transcript import Segment, Side, Stretch
from asrscore.metrics.measures.conversations import (
    Recording,
    Speech,
    best_mapping,
    check_clocks,
    check_collar,
    check_fields,
    check_speech,
    recordings_of,
    unnamed_notes,
)
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import RECORDING, SPEAKER, Line, Ratio, Result, Table
from asrscore.metrics.readers.timed.uem import read_uem
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer, check_switch
from asrscore.metrics.statistics.rates import Integers
from asrscore.normalizers.steps.custom import digest

_SECOND = 1_000_000
# A speaker's Jaccard error is kept in these parts of 1.
_WHOLE = 1_000_000_000
_STRETCH = 40 * _SECOND
# In seconds. Longer times would overflow as microseconds.
_LONGEST = 1e10
# In seconds. A poor system may find speech only where the reference has long ended.
_LONGEST_GAP = 3600
# A poor clustering finds hundreds.
_MOST_SPEAKERS = 2000
# Seconds of silence between two timed words that end a turn, as in the services' results.
_PAUSE = 1.0
# NIST's name, in place of a speaker's, for the silence between the segments of an STM file.
_GAP = re.compile(r"(?i)inter_?segment_gap")
"""
>>> [bool(_GAP.search(name)) for name in ("inter_segment_gap", "talk_1_intersegment_gap", "gap")]
[True, True, False]
"""
# Minutes, the nearest of other units, are 60 times off. One side may be this many times as long as the other.
_FAR = 20
_TIME_RATES = ("der", "der_missed", "der_false_alarm", "der_confusion")
_IN_SECONDS = "Give all times in seconds, and not in milliseconds, samples, frames or minutes."

# An array with a start and an end on each line.
_Spans = Integers


@dataclass(frozen=True, eq=False)
class DiarizationErrors(Measure):
    name = "der"
    rates = (*_TIME_RATES, "jer")
    title = "Diarization"
    meanings: ClassVar = {
        "der": Meaning("Diarization error rate (DER)", "Missed, false and confused time over the speakers' time."),
        "der_missed": Meaning("Missed speech", "The part of DER in which too few speakers were predicted."),
        "der_false_alarm": Meaning("False alarm", "The part of DER in which too many speakers were predicted."),
        "der_confusion": Meaning("Speaker confusion", "The part of DER that went to a wrong speaker."),
        "jer": Meaning("Jaccard error rate (JER)", "The mean error of a speaker, however little that one says."),
        "der_reference_seconds": Meaning("Speaker time", "The seconds scored, summed over the references' speakers."),
    }
    flags: ClassVar = {
        "der_collar": Flag(
            "--der-collar", "seconds not scored on each side of a reference's boundary (default: 0)", float
        ),
        "skip_overlap": Flag("--skip-overlap", "do not score where the reference's segments overlap", bool),
        "uem": Flag("--uem", "a UEM file or folder with the times to score (default: the reference's first to last)"),
    }

    der_collar: float = 0
    skip_overlap: bool = False
    # A path, or the pairs of a start and an end for each recording.
    uem: Any = None

    def __post_init__(self) -> None:
        check_collar("der_collar", self.der_collar)
        check_switch("skip_overlap", self.skip_overlap)
        if self.uem is not None:
            self._settle("uem", _checked_uem(self.uem))

    def __call__(self, scored: ScoredRows) -> Result:
        if scored.has_words and not scored.kept_texts:
            raise InputError("These scores keep only counts. Score with keep_texts=True to keep their segments.")
        recordings = recordings_of(scored, _spoken)
        check_fields(recordings, self.name, needs_times=True)
        collar = round(min(float(self.der_collar), _LONGEST) * _SECOND)
        counted, notes = [], list(unnamed_notes(recordings))
        noted: dict[str, list[str]] = {}
        for recording, uem in zip(recordings, self._uems(scored, recordings), strict=True):
            reference, prediction = _checked_turns(recording.reference), _checked_turns(recording.prediction)
            _check_units(reference, prediction)
            check_clocks(recording, self.name, _LONGEST_GAP)
            pieces = _Pieces(reference, prediction, uem, _ignored(scored, recording), collar, self.skip_overlap)
            counted.append(_count(recording, pieces))
            for note in _notes(pieces):
                noted.setdefault(note, []).append(recording.name)
        seconds = sum(int(own.by_row[:, -1].sum()) for own in counted) / _SECOND
        if not seconds and any(own.has_speech for own in counted):
            raise InputError(
                "None of the references' speech is left to score. Check that the UEM (--uem) and the collar "
                "(--der-collar) are in seconds, and with --skip-overlap that not all speech overlaps."
            )
        if not seconds and self.uem is None and any(recording.prediction.segments for recording in recordings):
            raise InputError("The references have no speech, so no time is scored. Give the times to score as --uem.")
        if not seconds:
            notes.append("The references have no speech, so der is the seconds of false alarm divided by 1.")
        if len(recordings) > 1 and all(len(own.reference.speakers) < 2 for own in recordings):
            notes.append('No reference has two speakers. If these rows are parts of one, add a column "recording".')
        notes += [f"{note}: {first_few(names)}." for note, names in noted.items()]
        for note in notes:
            warn(note)
        return Result(
            self.signature(scored.scorers),
            ratios=_ratios(counted, len(scored)),
            figures={"der_reference_seconds": seconds},
            tables=[_recording_table(counted), _speaker_table(counted)],
            notes=notes,
        )

    def rate(self, scored: ScoredRows) -> float:
        return self(scored).values[self.name]

    def _uems(self, scored: ScoredRows, recordings: Sequence[Recording]) -> list[_Spans | None]:
        if self.uem is None:
            return [None] * len(recordings)
        # A row without an id goes by its position.
        names = [own.name if scored.ids else own.name.removeprefix("row ") for own in recordings]
        distinct, listed = list(dict.fromkeys(names)), list(self.uem)
        partners = dict(zip(distinct, match_ids(distinct, listed).partners, strict=True))
        found = {name: _spans(self.uem[listed[partner]]) for name, partner in partners.items() if partner is not None}
        if absent := [name for name in distinct if name not in found]:
            raise InputError(
                f"The UEM lacks {len(absent):,} of {len(distinct):,} recordings: {first_few(absent)}. It has "
                f"{first_few(listed)}. Add the times to score for each, under that name."
            )
        return [found[name] for name in names]

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {
            "version": 1,
            "collar": f"{float(self.der_collar):.12g}",
            "overlap": "skipped" if self.skip_overlap else "scored",
            "uem": "none" if self.uem is None else f"@{digest(repr(sorted(self.uem.items())))}",
        }


def _checked_uem(given: Any) -> dict[str, list[Stretch]]:
    if isinstance(given, str | os.PathLike):
        given = read_uem(os.fspath(given))
    if not isinstance(given, Mapping):
        raise InputError(f'uem must be a path, or a mapping such as {{"talk": [(0, 60)]}}, not {given!r:.40}.')
    uem = {}
    for name, pairs in given.items():
        try:
            stretches = sorted((float(start), float(end)) for start, end in pairs)
        except (TypeError, ValueError, OverflowError):
            stretches = []
        if not stretches or not all(-_LONGEST < start < end < _LONGEST for start, end in stretches):
            raise InputError(
                f"The UEM of {name!r:.80} must list pairs of a start and a later end in seconds, such as [(0, 60)], "
                f"not {pairs!r:.80}."
            )
        uem[str(name)] = stretches
    return uem


def _spoken(scored: ScoredRows, row: int, side: Side) -> list[Segment]:
    """A speaker's segment is speech with or without words. A plain text is one segment, which lacks a speaker."""
    transcript = scored.corpus.row(row).transcript(side)
    segments = transcript.segments or ([Segment(transcript.text)] if transcript.text.strip() else [])
    if any(segment.speaker is not None for segment in segments):
        segments = [segment for segment in segments if segment.speaker is not None or segment.text.strip()]
    return [turn for segment in segments if not _GAP.search(segment.speaker or "") for turn in _between_pauses(segment)]


def _between_pauses(segment: Segment) -> Iterator[Segment]:
    """Cuts a segment at its pauses if all its words have times. In CTM, it runs on until another speaker's word."""
    start = segment.start
    if len(segment.words) >= len(segment.text.split()):
        for word, following in pairwise(segment.words):
            if following.start - word.end >= _PAUSE and (start or 0) <= word.end < following.start < (segment.end or 0):
                yield replace(segment, start=start, end=word.end)
                start = following.start
    yield segment if start == segment.start else replace(segment, start=start)


def _ignored(scored: ScoredRows, recording: Recording) -> _Spans:
    return _spans(stretch for row in recording.rows for stretch in scored.corpus.row(row).ignored)


def _spans(stretches: Iterable[tuple[float | None, float | None]]) -> _Spans:
    seconds = np.array(list(stretches), np.float64).reshape(-1, 2).clip(-_LONGEST, _LONGEST)
    return np.asarray(np.rint(seconds * _SECOND), np.int64)


@dataclass(frozen=True)
class _Turns:
    """One side of a recording, with the times of its segments."""

    speech: Speech
    spans: _Spans

    @cached_property
    def by_speaker(self) -> list[_Spans]:
        """Each speaker's turns, in which the segments that touch or overlap are one."""
        return [_merged(self.spans[positions]) for positions in self.speech.speakers.values()]

    @cached_property
    def lengths(self) -> Integers:
        return np.array([end - start for turns in self.by_speaker for start, end in turns.tolist()], np.int64)

    @property
    def end(self) -> int:
        return int(self.spans.max(initial=0))


def _merged(spans: _Spans) -> _Spans:
    """Joins spans that are in order of their starts. Those of no length are dropped.

    >>> _merged(np.array([[0, 5], [1, 2], [5, 6], [7, 7], [8, 9]])).tolist()
    [[0, 6], [8, 9]]
    """
    spans = spans[spans[:, 0] < spans[:, 1]]
    if not len(spans):
        return spans
    starts, ends = spans[:, 0], np.maximum.accumulate(spans[:, 1])
    is_apart = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.r_[True, is_apart]], ends[np.r_[is_apart, True]]])


def _checked_turns(speech: Speech) -> _Turns:
    check_speech(speech, needs_times=True, most_speakers=_MOST_SPEAKERS)
    for position, segment in enumerate(speech.segments):
        if segment.end is None:
            raise speech.error(position, "has no end time, and der does not estimate one. Give it one, or use cpwer.")
        if max(segment.end, -(segment.start or 0)) > _LONGEST:
            raise speech.error(position, f"runs from {segment.start:g} to {segment.end:g}. {_IN_SECONDS}")
    return _Turns(speech, _spans((segment.start, segment.end) for segment in speech.segments))


def _check_units(reference: _Turns, prediction: _Turns) -> None:
    """Refuses times that are evidently not seconds."""
    name, row = reference.speech.recording, next(iter(reference.speech.rows), None)
    if len(prediction.lengths) and len(reference.lengths) and _are_other_units(reference, prediction):
        raise InputError(
            f"the two sides of {name} seem to have different units of time. The reference has {_sketch(reference)}, "
            f"and the prediction has {_sketch(prediction)}. {_IN_SECONDS}",
            row=row,
        )
    if _is_no_speech(reference):
        cause = f"the reference of {name} has {_sketch(reference)}, which cannot be seconds. {_IN_SECONDS}"
        raise InputError(cause, row=row)


def _are_other_units(reference: _Turns, prediction: _Turns) -> bool:
    """Other units scale the turns along with the recording. A system that stopped early has few, of usual length."""
    scale = prediction.lengths.mean() / reference.lengths.mean()
    turns = len(prediction.lengths)
    if prediction.end > _FAR * reference.end:
        return bool(scale > 5 and (turns > 1 or prediction.end > 500 * reference.end))
    has_many_turns = turns >= max(2, len(reference.lengths) / 5)
    return bool(reference.end > _FAR * prediction.end and has_many_turns and scale < 0.1)


def _is_no_speech(turns: _Turns) -> bool:
    """Whether the turns are shorter than a syllable, or are whole numbers that would be hours of monologues."""
    if len(turns.lengths) < 5:
        return False
    seconds = turns.lengths.mean() / _SECOND
    is_endless = seconds > 1000 or (seconds > 100 and turns.end > 24 * 3600 * _SECOND)
    return bool(seconds < 0.1 or (is_endless and not (turns.spans % _SECOND).any()))


def _sketch(turns: _Turns) -> str:
    return f"turns of about {turns.lengths.mean() / _SECOND:.4g} up to the time {turns.end / _SECOND:.10g}"


class _Pieces:
    """A recording, cut at every time where something changes. Each array has a value for each piece."""

    def __init__(
        self, reference: _Turns, prediction: _Turns, uem: _Spans | None, ignored: _Spans, collar: int, skips: bool
    ) -> None:
        self.reference, self.prediction, self.has_uem = reference, prediction, uem is not None
        if uem is None:
            uem = np.array([[reference.spans.min(), reference.spans.max()]]) if reference.spans.size else _spans(())
        # As in md-eval, every segment has collars and can overlap, also beside another of the same speaker.
        collars = reference.spans.reshape(-1, 1) + np.array([-collar, collar])
        self.cuts = np.unique(np.vstack([reference.spans, prediction.spans, uem, ignored, collars]))
        self.lengths = np.diff(self.cuts)
        self.is_in_uem = self._depth(uem) > 0
        # The microseconds that count for the mapping, and those that are scored. Other pieces have 0.
        self.evaluated = self.lengths * self.is_in_uem * (self._depth(ignored) == 0)
        self.scored = self.evaluated * (self._depth(collars) == 0)
        if skips:
            self.scored *= self._depth(reference.spans) < 2
        self.in_reference, self.in_prediction = self._activity(reference), self._activity(prediction)

    def _depth(self, spans: _Spans) -> Integers:
        """How many of the spans cover each piece."""
        starts, ends = (np.bincount(own, minlength=len(self.cuts)) for own in np.searchsorted(self.cuts, spans.T))
        return np.cumsum(starts - ends)[:-1]

    def _activity(self, turns: _Turns) -> Any:
        """A sparse matrix with a line for each speaker, which has 1 for the pieces in which that one speaks."""
        from scipy.sparse import csr_matrix  # Slow to import.

        places = (np.searchsorted(self.cuts, spans).tolist() for spans in turns.by_speaker)
        lines = [[piece for first, last in own for piece in range(first, last)] for own in places]
        pieces = np.array([piece for line in lines for piece in line], np.int64)
        offsets = np.cumsum([0, *map(len, lines)])
        return csr_matrix((np.ones_like(pieces), pieces, offsets), shape=(len(lines), len(self.lengths)))

    def together(self, lengths: Integers) -> Integers:
        """For how long each of the reference's speakers speaks along with each predicted one."""
        weighted = self.in_reference.copy()
        weighted.data = lengths[weighted.indices]
        return np.asarray((weighted @ self.in_prediction.T).toarray())


def _speakers_in_each_piece(activity: Any) -> Integers:
    return np.asarray(activity.sum(axis=0), np.int64).ravel()


def _mapping(together: Integers) -> dict[int, int]:
    return {own: partner for own, partner in best_mapping(together).items() if together[own, partner]}


def _notes(pieces: _Pieces) -> Iterator[str]:
    """What may mislead about a recording. The names of the recordings will follow each note."""
    reference, prediction = pieces.reference, pieces.prediction
    outside = pieces.lengths * ~pieces.is_in_uem
    if not pieces.has_uem and (pieces.in_prediction @ outside).any():
        yield (
            "Without a UEM (--uem), only the time from the reference's first speech to its last is scored, as in "
            "md-eval. Predicted speech outside it was left out"
        )
    if (pieces.in_reference @ outside).sum() > (1 - 1 / _FAR) * reference.lengths.sum():
        yield "The UEM leaves out nearly all the reference's speech. Check that both are in seconds"
    if len(prediction.lengths) and reference.end > _FAR * prediction.end:
        yield "The prediction ends long before the reference. The system stopped early, or a side is not in seconds"
    for turns in (reference, prediction):
        if np.diff(turns.spans).sum() > 2 * turns.lengths.sum():
            yield (
                f"Most of the {turns.speech.side}'s segments overlap others of the same speaker. Check that RTTM has "
                "a duration after each start, and not an end"
            )


@dataclass(frozen=True)
class _Counted:
    recording: Recording
    has_speech: bool
    # The columns are the missed, false, confused and reference's microseconds.
    by_row: Integers
    by_stretch: Integers
    # For each row, the Jaccard errors of the speakers who first speak in it, and their number, both times _WHOLE.
    jaccard_by_row: Integers
    speaker_lines: list[Line]


def _count(recording: Recording, pieces: _Pieces) -> _Counted:
    # md-eval maps the speakers before it takes out the collars and the overlap.
    mapping = _mapping(pieces.together(pieces.evaluated))
    spoken, predicted = _speakers_in_each_piece(pieces.in_reference), _speakers_in_each_piece(pieces.in_prediction)
    agreeing = pieces.in_reference[list(mapping)].multiply(pieces.in_prediction[list(mapping.values())])
    found, right = np.minimum(spoken, predicted), _speakers_in_each_piece(agreeing)
    counts = np.column_stack([spoken - found, predicted - found, found - right, spoken]) * pieces.scored[:, None]

    places = {row: place for place, row in enumerate(recording.rows)}
    segment_rows = np.array([places[row] for row in recording.reference.rows], np.int64)
    by_row = _sums(counts, _rows_of_pieces(pieces, segment_rows), len(places))
    first_rows = segment_rows[[positions[0] for positions in recording.reference.speakers.values()]]
    together = pieces.together(pieces.scored)
    jaccard_by_row = _sums(_jaccard_errors(pieces, together), first_rows, len(places))
    lines = list(_speaker_lines(pieces, mapping, together))
    has_speech = bool(len(pieces.reference.lengths))
    return _Counted(recording, has_speech, by_row, _by_stretch(pieces, counts), jaccard_by_row, lines)


def _sums(counts: Integers, groups: Integers, size: int) -> Integers:
    sums = np.zeros((size, counts.shape[1]), np.int64)
    np.add.at(sums, groups, counts)
    return sums


def _rows_of_pieces(pieces: _Pieces, segment_rows: Integers) -> Integers:
    """A piece goes to the row of the latest segment that covers it. Silence goes with the speech before it."""
    rows = np.zeros(len(pieces.lengths), np.int64)
    if segment_rows.any():
        is_covered = np.zeros(len(rows), bool)
        for row, (first, last) in zip(segment_rows, np.searchsorted(pieces.cuts, pieces.reference.spans), strict=True):
            rows[first:last], is_covered[first:last] = row, True
        rows = rows[np.maximum.accumulate(np.arange(len(rows)) * is_covered)]
    return rows


def _by_stretch(pieces: _Pieces, counts: Integers) -> Integers:
    """Sums over stretches that begin with a segment of the reference, and so are the same for every system."""
    starts = pieces.reference.spans[:, 0]
    edges = starts[np.unique(starts // _STRETCH, return_index=True)[1]][1:]
    stretches = np.searchsorted(edges, pieces.cuts[:-1], "right")
    is_scored = np.bincount(stretches, pieces.scored, len(edges) + 1) > 0
    return np.asarray(_sums(counts, stretches, len(edges) + 1)[is_scored])


def _jaccard_errors(pieces: _Pieces, together: Integers) -> Integers:
    """For each of the reference's speakers, the error and its greatest value. Both are 0 if none of it is scored.

    As in pyannote.metrics, the speakers are mapped by the time that is scored.
    """
    spoken, predicted = pieces.in_reference @ pieces.scored, pieces.in_prediction @ pieces.scored
    errors = np.column_stack([spoken > 0, spoken > 0]) * np.int64(_WHOLE)
    for own, partner in _mapping(together).items():
        shared = together[own, partner]
        errors[own, 0] = round(_WHOLE * (1 - shared / (spoken[own] + predicted[partner] - shared)))
    return np.asarray(errors)


def _speaker_lines(pieces: _Pieces, mapping: dict[int, int], together: Integers) -> Iterator[Line]:
    name, partners = pieces.reference.speech.recording, list(pieces.prediction.speech.speakers)
    spoken = (pieces.in_reference @ pieces.scored / _SECOND).tolist()
    predicted = (pieces.in_prediction @ pieces.scored / _SECOND).tolist()
    for own, speaker in enumerate(pieces.reference.speech.speakers):
        if (partner := mapping.get(own)) is None:
            yield name, speaker, "(missed)", spoken[own], 0.0, 0.0
        else:
            yield (
                name,
                speaker,
                partners[partner],
                spoken[own],
                predicted[partner],
                int(together[own, partner]) / _SECOND,
            )
    for partner in sorted(set(range(len(partners))).difference(mapping.values())):
        yield name, "(extra)", partners[partner], 0.0, predicted[partner], 0.0


def _with_total(counts: Integers) -> Integers:
    """Puts the sum of the three kinds of error before them, so that the columns are those of _TIME_RATES."""
    return np.column_stack([counts[:, :3].sum(axis=1), counts])


def _ratios(counted: Sequence[_Counted], rows: int) -> dict[str, Ratio]:
    places = np.concatenate([own.recording.rows for own in counted])
    by_row = _with_total(_sums(np.vstack([own.by_row for own in counted]), places, rows))
    by_stretch = _with_total(np.vstack([own.by_stretch for own in counted]))
    ratios = {
        name: Ratio(by_row[:, column], by_row[:, -1], by_stretch=by_stretch[:, [column, -1]], unit=_SECOND)
        for column, name in enumerate(_TIME_RATES)
    }
    errors, speakers = _sums(np.vstack([own.jaccard_by_row for own in counted]), places, rows).T
    return ratios | {"jer": Ratio(errors, speakers, unit=_WHOLE)}


def _recording_table(counted: Sequence[_Counted]) -> Table:
    lines: list[Line] = []
    for own in sorted(counted, key=lambda own: -own.by_row[:, :3].sum()):
        *errors, time = _with_total(own.by_row).sum(axis=0).tolist()
        jaccard, speakers = own.jaccard_by_row.sum(axis=0).tolist()
        rates = [error / time if time else None for error in errors]
        lines.append((own.recording.name, time / _SECOND, *rates, jaccard / speakers if speakers else None))
    rate_names = DiarizationErrors.rates
    return Table("Diarization errors by recording", (RECORDING, "seconds", *rate_names), lines, fractions=rate_names)


def _speaker_table(counted: Sequence[_Counted]) -> Table:
    columns = (RECORDING, SPEAKER, "predicted_speaker", "seconds", "predicted_seconds", "shared_seconds")
    lines = [line for own in counted for line in own.speaker_lines]
    return Table("Speakers as der maps them", columns, lines, shown_lines=20)
