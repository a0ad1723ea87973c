"""The texts after each step of a pipeline, for explaining what the steps do.

Each is what the pipeline would give if it ended with that step. A row takes the walk again only if the step acts on
something in it.
"""

from collections.abc import Iterator

from asrscore.errors import InputError
from asrscore.normalizers.engine.pipeline import AnyStep, PairStep, Pipeline, Reader, Step


def text_by_step(pipeline: Pipeline, text: str) -> Iterator[tuple[str, str]]:
    """Yields each step's name, with the text after it as a reference."""
    for name, (reference,), _ in pairs_by_step(pipeline, [text], [text]):
        yield name, reference


def pairs_by_step(
    pipeline: Pipeline, references: list[str], predictions: list[str]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yields each step's name, with both sides after it. An InputError names its row."""
    rows = [_Row(pipeline, *pair) for pair in zip(references, predictions, strict=True)]
    for position, step in enumerate(pipeline.all_steps):
        for number, row in enumerate(rows):
            try:
                row.take_step(position)
            except InputError as error:
                raise error.at(number) from error.__cause__
        yield step.name, [row.reference for row in rows], [row.prediction for row in rows]


class _Row:
    """`reference` and `prediction` are its texts as they would be scored after the steps that it has taken."""

    def __init__(self, pipeline: Pipeline, reference: str, prediction: str) -> None:
        self.reference = reference
        self.prediction = prediction
        self._pipeline = pipeline
        # The fragments and readings that the last walk ended with, which are all that the next step would receive.
        self._loose_ends = [reference, prediction]
        # A walk starts from these two texts, at the step in this position.
        self._start = reference, prediction, 0

    def take_step(self, position: int) -> None:
        steps = self._pipeline.steps
        if position == 0 or (position < len(steps) and _acts_on(steps[position], self._loose_ends)):
            self._walk_to(position)
        step = self._pipeline.all_steps[position]
        if isinstance(step, PairStep):
            self.prediction = step.apply(self.reference, self.prediction)
        elif position >= len(steps) and not isinstance(step, Reader):
            self.reference, self.prediction = step.apply(self.reference), step.apply(self.prediction)

    def _walk_to(self, position: int) -> None:
        # Until a reader finds a form, each side is one loose end, and the walk can go on from there.
        if len(self._loose_ends) == 2:
            self._start = self._loose_ends[0], self._loose_ends[1], position
        reference, prediction, first = self._start
        self._loose_ends = []
        steps = *self._pipeline.steps[first : position + 1], Step("", self._keep_loose_end)
        shortened = Pipeline(steps, unspaced=self._pipeline.unspaced)
        self.reference, self.prediction = shortened.pair(reference, prediction)

    def _keep_loose_end(self, text: str) -> str:
        self._loose_ends.append(text)
        return text


def _acts_on(step: AnyStep, texts: list[str]) -> bool:
    if isinstance(step, Reader):
        return any(step.forms(text, False) or (step.find_in_prediction and step.forms(text, True)) for text in texts)
    return any(step.apply(text) != text for text in texts)
