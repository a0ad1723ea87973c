"""Runs a pipeline over texts that know their place in the raw text. The words are those of `Pipeline.pair`."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from asrscore.normalizers.engine.matching import Change, needs_reconciling, reconcile_window
from asrscore.normalizers.engine.pipeline import Pipeline, Step
from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.engine.substitution import Edit, Substitution
from asrscore.normalizers.engine.windows import Piece, Side, Tokens, Window, cut_into_windows


class _TracedPiece(NamedTuple):
    piece: Piece
    # A fragment's text, or a form's best reading.
    traced: TracedText


def trace_pair(pipeline: Pipeline, reference: TracedText, prediction: TracedText) -> tuple[TracedText, TracedText]:
    """Both sides after the steps and the reconciliation, but before the finishing steps."""
    if pipeline.is_empty:
        return reference, prediction
    reference, prediction = _reconciled_pair(pipeline, reference, prediction)
    for step in pipeline.pair_steps:
        prediction = prediction.edited(step.edits(reference.text, prediction.text))
    return reference, prediction


def _reconciled_pair(
    pipeline: Pipeline, reference: TracedText, prediction: TracedText
) -> tuple[TracedText, TracedText]:
    reference_pieces, reference = _after_steps(pipeline, reference, is_prediction=False)
    prediction_pieces, untidy_prediction = _after_steps(pipeline, prediction, is_prediction=True)
    reference = reference.with_single_spaces()
    prediction = untidy_prediction.with_single_spaces()
    if not needs_reconciling(reference_pieces, prediction_pieces, reference.text == prediction.text):
        return reference, prediction

    if pipeline.unspaced:
        # Every character is a token there, spaces included.
        prediction = untidy_prediction
    windows = cut_into_windows(reference_pieces, prediction_pieces, pipeline.unspaced)
    return reference, _reconciled(pipeline, prediction, windows).with_single_spaces()


def _after_steps(pipeline: Pipeline, traced: TracedText, is_prediction: bool) -> tuple[list[Piece], TracedText]:
    """The pieces of the text, and the text that they make in their best readings."""
    pieces = list(_pieces(pipeline, traced, 0, is_prediction))
    joined = TracedText.joined([part for _, part in pieces], pipeline.joiner)
    return [piece for piece, _ in pieces], joined


def _pieces(pipeline: Pipeline, traced: TracedText, steps_done: int, is_prediction: bool) -> Iterator[_TracedPiece]:
    for step in pipeline.steps[steps_done:]:
        steps_done += 1
        if isinstance(step, Step):
            traced = _applied(step.apply, traced)
        elif forms := step.forms(traced.text, is_prediction):
            position = 0
            for found in forms:
                yield from _pieces(pipeline, traced.part(position, found.start), steps_done, is_prediction)
                form = pipeline.form(found, traced.text, steps_done)
                written = traced.part(found.start, found.end)
                yield _TracedPiece(form, written.edited([Edit(0, len(written.text), form.best)]))
                position = found.end
            traced = traced.part(position, len(traced.text))
    yield _TracedPiece(traced.text, traced)


def _applied(function: Callable[[str], str], traced: TracedText) -> TracedText:
    if isinstance(function, Substitution):
        return traced.edited(function.edits(traced.text))
    return traced.rewritten(function(traced.text))


def _reconciled(pipeline: Pipeline, prediction: TracedText, windows: list[Window]) -> TracedText:
    # With a joiner after every token, the last one too, each change is a plain edit.
    end = len(prediction.text)
    prediction = TracedText.joined([prediction, prediction.part(end, end)], pipeline.joiner)
    outcomes = [reconcile_window(window, pipeline.unspaced) for window in windows]
    first_round = [
        (window.prediction.tokens, _changed_readings(window.prediction, outcome.in_closest_readings))
        for window, outcome in zip(windows, outcomes, strict=True)
    ]
    second_round = [(outcome.in_closest_readings.tokens, outcome.rewordings) for outcome in outcomes]
    for changes in (first_round, second_round):
        prediction = prediction.edited(_as_edits(changes, pipeline.joiner))
    return prediction


def _changed_readings(before: Side, after: Side) -> list[Change]:
    changes = []
    for old, new in zip(before.forms, after.forms, strict=True):
        reading = after.tokens[new.start : new.end]
        if reading != before.tokens[old.start : old.end]:
            changes.append(Change(old.start, old.end, reading))
    return changes


def _as_edits(windows: list[tuple[Tokens, list[Change]]], joiner: str) -> list[Edit]:
    """The changes to each window's tokens, as edits of the text in which `joiner` follows every token."""
    edits = []
    window_start = 0
    for tokens, changes in windows:
        offsets = list(accumulate((len(token) + len(joiner) for token in tokens), initial=window_start))
        for change in changes:
            replacement = "".join(token + joiner for token in change.tokens)
            edits.append(Edit(offsets[change.start], offsets[change.end], replacement))
        window_start = offsets[-1]
    return edits
