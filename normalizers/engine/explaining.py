"""The texts after each step of a pipeline, for explaining what the steps do.

Each is what the pipeline would give if it ended with that step. The rows take the walk one step at a time, and a row's
readings are matched again only if the step changed something in it.
"""

from collections.abc import Iterator
from dataclasses import replace

from asrscore.errors import InputError
from asrscore.normalizers.engine.forms import Piece
from asrscore.normalizers.engine.pipeline import AnyStep, PairStep, Pipeline, Reader, Step
from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.engine.word_cache import WordCache


def text_by_step(pipeline: Pipeline, text: str) -> Iterator[tuple[str, str]]:
    """Yields each step's name, with the text after it as a reference."""
    result = " ".join(text.split())
    for name, (result,), _ in pairs_by_step(replace(pipeline, finishing=()), [text], [""]):
        yield name, result
    for step in pipeline.finishing:
        result = step.apply(result)
        yield step.name, result


def pairs_by_step(
    pipeline: Pipeline, references: list[str], predictions: list[str]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yields each step's name, with both sides after it. An InputError names its row."""
    rows = [_Row(*pair) for pair in zip(references, predictions, strict=True)]
    for position, step in enumerate(pipeline.all_steps):
        shortened = replace(pipeline, steps=pipeline.steps[: position + 1], word_cache=None)
        if pipeline.word_cache is not None and position == pipeline.cached_steps.start:
            for row in rows:
                row.ask(pipeline.word_cache)
        applies_rules = position in pipeline.cached_steps and not isinstance(step, Step)
        for number, row in enumerate(rows):
            try:
                if row.needs_rules or not applies_rules:
                    row.take_step(shortened, position, step)
            except InputError as error:
                raise error.at(number) from error.__cause__
        yield step.name, [row.reference.text for row in rows], [row.prediction.text for row in rows]


class _Row:
    """`reference` and `prediction` are its texts as they would be scored after the steps that it has taken."""

    def __init__(self, reference: str, prediction: str) -> None:
        self._written = reference, prediction
        self.reference = TracedText.of(reference)
        self.prediction = TracedText.of(prediction)
        self._reference_pieces = [Piece(self.reference)]
        self._prediction_pieces = [Piece(self.prediction)]
        self.needs_rules = True

    def ask(self, word_cache: WordCache) -> None:
        """Asks whether any of the cached steps' rules may act on this row. On most rows none does."""
        pieces = *self._reference_pieces, *self._prediction_pieces
        self.needs_rules = any(form or not word_cache.cleaned(traced.text) for traced, form in pieces)

    def take_step(self, shortened: Pipeline, position: int, step: AnyStep | PairStep) -> None:
        # The first round also tidies the spaces, which even a pipeline of added steps alone does.
        if position < len(shortened.steps) or position == 0:
            self._walk_on(shortened, position)
        if isinstance(step, PairStep):
            self.prediction = step.apply(self.reference, self.prediction, self._written)
        elif position >= len(shortened.steps) and not isinstance(step, Reader):
            self.reference = self.reference.rewritten(step.apply(self.reference.text))
            self.prediction = self.prediction.rewritten(step.apply(self.prediction.text))

    def _walk_on(self, shortened: Pipeline, position: int) -> None:
        reference, prediction = self._reference_pieces, self._prediction_pieces
        is_changed = _take_last_step(shortened, position, reference, is_prediction=False)
        is_changed |= _take_last_step(shortened, position, prediction, is_prediction=True)
        if is_changed or position == 0:
            self.reference, self.prediction = shortened.matched(reference, prediction)


def _take_last_step(shortened: Pipeline, position: int, pieces: list[Piece], is_prediction: bool) -> bool:
    """Takes the pieces through the step in place, and tells whether matching may now come out otherwise."""
    walked = []
    is_changed = False
    for traced, form in pieces:
        if form is None:
            new = shortened.walk(traced, position, is_prediction)
            is_changed |= len(new) > 1 or new[0].traced.text != traced.text
            walked += new
            continue
        piece = shortened.piece_of(form.traced, form.found, form.position)
        is_changed |= piece.traced.text != traced.text
        # Of a form's other readings, only those count that matching has looked at.
        if form.readings_were_needed and piece.form:
            is_changed |= piece.form.readings != form.readings
        walked.append(piece)
    pieces[:] = walked
    return is_changed
