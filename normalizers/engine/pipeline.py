"""The one walk of a text through a normalizer's steps.

A `Step` or an `Editor` changes text. A `Reader` finds the forms that can be said in several ways, such as "1990" or
"Dr.". The text is cut at each form. The form's readings, and the fragments on either side of it, take the remaining
steps on their own. Each of them first asks the word cache, which answers at once unless a word may need a rule.

Rules see a whole fragment, not just the words around the one that set them off. Some contexts reach 40 characters, so
a narrower view changes scores, and it is no faster.

The walk carries `TracedText`, so the words that are scored and their spans come from the same run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from asrscore.normalizers.engine.forms import Form, Found, Piece, joined
from asrscore.normalizers.engine.matching import needs_matching, with_matching_readings
from asrscore.normalizers.engine.spans import Replacement, TracedText, edited
from asrscore.normalizers.engine.word_cache import FIRST_CACHED_STEP, LAST_CACHED_STEP, WordCache
from asrscore.normalizers.engine.writing import close_up


@dataclass(frozen=True)
class Step:
    """Rewrites text with a function."""

    name: str
    apply: Callable[[str], str]


@dataclass(frozen=True)
class Editor:
    """Replaces stretches of a text. It says which, so that a word it removes is never taken for one that stays."""

    name: str
    edits: Callable[[str], Sequence[Replacement]]

    def apply(self, text: str) -> str:
        return edited(text, self.edits(text))


@dataclass(frozen=True)
class Reader:
    """Finds forms that can be said in several ways."""

    name: str
    # The forms in a text, in order and not overlapping.
    find: Callable[[str], Sequence[Found]]
    # What it finds in a prediction, if that differs.
    find_in_prediction: Callable[[str], Sequence[Found]] | None = None

    def forms(self, text: str, is_prediction: bool) -> Sequence[Found]:
        if is_prediction and self.find_in_prediction:
            return self.find_in_prediction(text)
        return self.find(text)


@dataclass(frozen=True)
class PairStep:
    """Edits a prediction in view of its reference, once both have been through the other steps."""

    name: str
    # Both texts have single spaces.
    edits: Callable[[TracedText, TracedText], list[Replacement]]
    # A quick test of the two texts as they were written. Without one, the step takes each pair that still differs.
    is_needed: Callable[[str, str], object] | None = None

    def apply(self, reference: TracedText, prediction: TracedText, written: tuple[str, str]) -> TracedText:
        is_needed = self.is_needed(*written) if self.is_needed else prediction.text != reference.text
        return prediction.edited(self.edits(reference, prediction)) if is_needed else prediction


AnyStep = Step | Editor | Reader


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The steps of a normalizer. Those in `steps` run first, then `pair_steps`, and then `finishing`."""

    steps: tuple[AnyStep, ...] = ()
    pair_steps: tuple[PairStep, ...] = ()
    # The steps that a user adds. They take whole texts, once the prediction has the reference's wording.
    finishing: tuple[Step | Editor, ...] = ()
    unspaced: bool = False
    word_cache: WordCache | None = None

    @cached_property
    def all_steps(self) -> tuple[AnyStep | PairStep, ...]:
        return *self.steps, *self.pair_steps, *self.finishing

    def text(self, text: str) -> str:
        """Returns a reference as it is scored, with every form in its best reading."""
        pieces = self.walk(TracedText.of(text), 0, is_prediction=False)
        return self._finished(self._joined(pieces).text)

    def pair(self, reference: str, prediction: str) -> tuple[str, str]:
        """Returns a reference and its prediction as they are scored."""
        traced_reference, traced_prediction = self.trace(TracedText.of(reference), TracedText.of(prediction))
        return self._finished(traced_reference.text), self._finished(traced_prediction.text)

    def trace(self, reference: TracedText, prediction: TracedText) -> tuple[TracedText, TracedText]:
        """Returns both sides after all but the finishing steps."""
        if not self.all_steps:
            return reference, prediction
        written = reference.text, prediction.text
        reference_pieces = self.walk(reference, 0, is_prediction=False)
        prediction_pieces = self.walk(prediction, 0, is_prediction=True)
        reference, prediction = self.matched(reference_pieces, prediction_pieces)
        for step in self.pair_steps:
            prediction = step.apply(reference, prediction, written)
        return reference, prediction

    def matched(self, reference: list[Piece], prediction: list[Piece]) -> tuple[TracedText, TracedText]:
        """Joins each side's pieces. The prediction gets the reference's wording where it has another right reading."""
        joined_reference, joined_prediction = self._joined(reference), self._joined(prediction)
        if needs_matching(reference, prediction, read_alike=joined_reference.text == joined_prediction.text):
            joined_prediction = with_matching_readings(reference, prediction, self.unspaced)
        return joined_reference, joined_prediction

    def walk(self, text: TracedText, position: int, is_prediction: bool) -> list[Piece]:
        """Takes a text through the steps from `position` on."""
        steps, cache, cached_steps = self.steps, self.word_cache, self.cached_steps
        # The cache is asked once: where its steps begin, or at once for a fragment that was cut among them.
        ask_cache_at = position if position in cached_steps else cached_steps.start
        while position < len(steps):
            if position == ask_cache_at and cache is not None and (known := cache.cleaned(text.text)):
                cleaned, is_final = known
                text = text.rewritten_in_place(cleaned)
                position = len(steps) if is_final else cached_steps.stop
                continue
            step = steps[position]
            position += 1
            if isinstance(step, Step):
                text = text.rewritten(step.apply(text.text))
            elif isinstance(step, Editor):
                text = text.edited(step.edits(text.text))
            elif forms := step.forms(text.text, is_prediction):
                return self._cut_at_forms(text, forms, position, is_prediction)
        return [Piece(text)]

    @cached_property
    def cached_steps(self) -> range:
        """The positions of the steps whose result the word cache knows."""
        if self.word_cache is None:
            return range(0)
        names = [step.name for step in self.steps]
        return range(names.index(FIRST_CACHED_STEP), names.index(LAST_CACHED_STEP) + 1)

    def _cut_at_forms(
        self, text: TracedText, forms: Sequence[Found], position: int, is_prediction: bool
    ) -> list[Piece]:
        pieces: list[Piece] = []
        done = 0
        for found in forms:
            pieces += self.walk(text.part(done, found.start), position, is_prediction)
            pieces.append(self.piece_of(text.part(found.start, found.end), found, position))
            done = found.end
        return pieces + self.walk(text.part(done, len(text.text)), position, is_prediction)

    def piece_of(self, written: TracedText, found: Found, position: int) -> Piece:
        """Returns a form in its best reading, which has been through the steps from `position` on."""
        spoken = written.edited([Replacement(0, len(written.text), self._reading(found.best, position))])
        return Piece(spoken, Form(written, found, position, self._readings))

    # A recognizer that loops repeats one form, with its thousands of readings, many times.
    @lru_cache(maxsize=64)  # noqa: B019 - the bound also bounds the pipelines that stay alive
    def _readings(self, readings: tuple[str, ...], position: int) -> tuple[str, ...]:
        """The remaining steps may make two readings the same, or leave nothing of one."""
        return tuple(filter(None, dict.fromkeys(self._reading(reading, position) for reading in readings)))

    @lru_cache(maxsize=5000)  # noqa: B019 - as above
    def _reading(self, reading: str, position: int) -> str:
        """Takes a reading through the steps from `position` on."""
        text = self._joined(self.walk(TracedText.of(reading), position, is_prediction=False)).text
        # A reading's parts are held apart by spaces, which go where the script has none.
        return close_up(text) if self.unspaced else text

    def _joined(self, pieces: list[Piece]) -> TracedText:
        return joined(pieces, self.unspaced).with_single_spaces()

    def _finished(self, text: str) -> str:
        for step in self.finishing:
            text = step.apply(text)
        return text
