"""The texts after each step of a pipeline, for explaining what the steps do.

Each stage is what the pipeline would give if it ended there, but no step runs twice on a text: the pieces are
kept from one stage to the next, and a window is reconciled again only if something in it has changed.
"""

from __future__ import annotations

from collections.abc import Iterator

from asrscore.errors import InputError
from asrscore.normalizers.engine.matching import join_windows, needs_reconciling, reconcile_window
from asrscore.normalizers.engine.pipeline import Found, PairStep, Pipeline, Reader, Step, distinct, readings_to_try
from asrscore.normalizers.engine.windows import Form, Piece, Tokens, Window, cut_into_windows


def text_by_step(pipeline: Pipeline, text: str) -> Iterator[tuple[str, str]]:
    """Each step's name, with the text after it."""
    stage = _Stage(pipeline)
    staged = _StagedText(stage, text, steps_done=0, is_prediction=False)
    text = pipeline.join([text])
    for step in pipeline.steps:
        stage.steps_done += 1
        text = pipeline.join(staged.pieces())
        yield step.name, text
    for pair_step in pipeline.pair_steps:
        yield pair_step.name, text
    for step in pipeline.finishing:
        text = step.apply(text)
        yield step.name, text


def pairs_by_step(
    pipeline: Pipeline, references: list[str], predictions: list[str]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each step's name, with both sides after it. A text that the step leaves alone stays the same object."""
    stage = _Stage(pipeline)
    pairs = [_StagedPair(stage, *texts) for texts in zip(references, predictions, strict=True)]
    for step in pipeline.all_steps:
        stage.steps_done += 1
        for row, pair in enumerate(pairs):
            try:
                pair.advance()
            except InputError as error:
                raise error.at(row) from error.__cause__
        yield step.name, [pair.reference for pair in pairs], [pair.prediction for pair in pairs]


class _Stage:
    """How many steps are done, and the readings that all rows share. The same numbers come up again and again."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.steps_done = 0
        self._readings: dict[tuple[str, int], _StagedReading] = {}

    def reading(self, text: str, steps_done: int) -> _StagedReading:
        key = text, steps_done
        if key not in self._readings:
            self._readings[key] = _StagedReading(self, text, steps_done)
        return self._readings[key]


class _StagedText:
    """A text that catches up with the stage when it is asked for its pieces."""

    __slots__ = ("_is_prediction", "_parts", "_stage", "_steps_done")

    def __init__(self, stage: _Stage, text: str, steps_done: int, is_prediction: bool) -> None:
        self._stage = stage
        self._parts: list[str | _StagedForm] = [text]
        self._steps_done = steps_done
        self._is_prediction = is_prediction

    def pieces(self) -> list[Piece]:
        for step in self._stage.pipeline.steps[self._steps_done : self._stage.steps_done]:
            self._steps_done += 1
            if isinstance(step, Step):
                self._rewrite(step)
            else:
                self._read(step)
        return [part if isinstance(part, str) else part.form() for part in self._parts]

    def _rewrite(self, step: Step) -> None:
        self._parts = [step.apply(part) if isinstance(part, str) else part for part in self._parts]

    def _read(self, reader: Reader) -> None:
        parts: list[str | _StagedForm] = []
        for part in self._parts:
            if not isinstance(part, str):
                parts.append(part)
                continue
            position = 0
            for found in reader.forms(part, self._is_prediction):
                parts.append(part[position : found.start])
                parts.append(_StagedForm(self._stage, found, part, self._steps_done))
                position = found.end
            parts.append(part[position:])
        self._parts = parts


class _StagedReading:
    """One way to say a form, as it is at the present stage."""

    __slots__ = ("_pieces", "_stage", "_staged", "_steps_done", "_text")

    def __init__(self, stage: _Stage, text: str, steps_done: int) -> None:
        self._stage = stage
        self._staged = _StagedText(stage, text, steps_done, is_prediction=False)
        self._steps_done: int | None = None
        self._pieces: list[Piece] = []
        self._text = ""

    def text(self) -> str:
        if self._steps_done != self._stage.steps_done:
            self._steps_done = self._stage.steps_done
            pieces = self._staged.pieces()
            if pieces != self._pieces:
                self._pieces = pieces
                self._text = self._stage.pipeline.join_reading(pieces)
        return self._text


class _StagedForm:
    """A form as it is at the present stage. Calling it gives its readings, so it serves as `Form.readings`."""

    __slots__ = ("_best", "_form", "_found", "_readings", "_stage", "_steps_done", "consulted")

    def __init__(self, stage: _Stage, found: Found, text: str, steps_done: int) -> None:
        self._stage = stage
        self._found = found
        self._steps_done = steps_done
        self._best = stage.reading(found.best, steps_done)
        self._readings: list[_StagedReading] | None = None
        self._form = Form(text[found.start : found.end], self._best.text(), self)
        # The readings as they were when a reconciliation asked for them.
        self.consulted: list[str] | None = None

    def __call__(self) -> list[str]:
        self.consulted = self._present_readings()
        return self.consulted

    def form(self) -> Form:
        best = self._best.text()
        if best != self._form.best:
            self._form = Form(self._form.written, best, self)
        return self._form

    def changed_since_consulted(self) -> bool:
        return self.consulted is not None and self.consulted != self._present_readings()

    def _present_readings(self) -> list[str]:
        if self._readings is None:
            texts = readings_to_try(self._found)
            self._readings = [self._stage.reading(text, self._steps_done) for text in texts]
        return distinct([reading.text() for reading in self._readings])


class _StagedWindow:
    """A window that keeps its outcome until a reading that went into it changes."""

    def __init__(self, window: Window, unspaced: bool) -> None:
        self._window = window
        self._unspaced = unspaced
        sources = [placed.form.readings for side in window for placed in side.forms]
        self._forms = [source for source in sources if isinstance(source, _StagedForm)]
        self._tokens: Tokens | None = None

    def prediction_tokens(self) -> Tokens:
        if self._tokens is None or any(form.changed_since_consulted() for form in self._forms):
            for form in self._forms:
                form.consulted = None
            self._tokens = reconcile_window(self._window, self._unspaced).tokens
        return self._tokens


class _StagedPair:
    """A row. `reference` and `prediction` are its texts as they would be scored at the present stage."""

    def __init__(self, stage: _Stage, reference: str, prediction: str) -> None:
        self.reference = reference
        self.prediction = prediction
        self._stage = stage
        self._staged_reference = _StagedText(stage, reference, steps_done=0, is_prediction=False)
        self._staged_prediction = _StagedText(stage, prediction, steps_done=0, is_prediction=True)
        self._pieces: tuple[list[Piece], list[Piece]] | None = None
        # Empty while there is nothing to reconcile. The key is all that a window holds.
        self._windows: list[tuple[object, _StagedWindow]] = []

    def advance(self) -> None:
        pipeline = self._stage.pipeline
        step = pipeline.all_steps[self._stage.steps_done - 1]
        is_on_whole_texts = self._stage.steps_done > len(pipeline.steps)
        # Without any steps before them, the last steps still get text with single spaces.
        if not is_on_whole_texts or self._pieces is None:
            self._catch_up()
        if isinstance(step, PairStep):
            self._update(self.reference, step.apply(self.reference, self.prediction))
        elif is_on_whole_texts and isinstance(step, Step):
            self._update(step.apply(self.reference), step.apply(self.prediction))

    def _catch_up(self) -> None:
        pipeline = self._stage.pipeline
        reference, prediction = self.reference, self.prediction
        pieces = self._staged_reference.pieces(), self._staged_prediction.pieces()
        if pieces != self._pieces:
            self._pieces = pieces
            reference, prediction = map(pipeline.join, pieces)
            if needs_reconciling(*pieces, reference == prediction):
                self._keep_or_replace_windows(cut_into_windows(*pieces, pipeline.unspaced))
            else:
                self._windows = []
        if self._windows:
            tokens = [window.prediction_tokens() for _, window in self._windows]
            prediction = join_windows(tokens, pipeline.unspaced)
        self._update(reference, prediction)

    def _keep_or_replace_windows(self, windows: list[Window]) -> None:
        known = dict(self._windows)
        self._windows = []
        for window in windows:
            key = tuple((*side.tokens, *side.forms) for side in window)
            staged = known.get(key) or _StagedWindow(window, self._stage.pipeline.unspaced)
            self._windows.append((key, staged))

    def _update(self, reference: str, prediction: str) -> None:
        """Keeps the old objects where they are equal, so that a caller can tell changed rows at no cost."""
        if reference != self.reference:
            self.reference = reference
        if prediction != self.prediction:
            self.prediction = prediction
