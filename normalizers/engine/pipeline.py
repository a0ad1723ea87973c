"""Runs named steps over a text, and over a pair of texts.

A Step rewrites text. A Reader finds the forms that can be said in several ways, such as "1990" or "Dr.".
A form is taken out of the text there. Its readings, and the fragments of text on either side of it, go through
the remaining steps on their own.

This is the path that scoring takes. `stages` also reports the text after each step, and `traced_pipeline` where
each word came from. Property tests hold the three equal.
"""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from asrscore.normalizers.engine.matching import needs_reconciling, reconcile
from asrscore.normalizers.engine.readings import MAX_READINGS
from asrscore.normalizers.engine.substitution import Edit, edited
from asrscore.normalizers.engine.windows import Form, Piece
from asrscore.normalizers.engine.word_cache import Shortcut
from asrscore.normalizers.engine.writing import close_up, words_of

# In place of a number of steps done: the text needs no more, not even to have its spaces tidied.
_ALL_DONE = sys.maxsize
_UNFIT_PART = re.compile(r"’|\.[^\S ]\w\b")
r"""What the shortcut treats otherwise than the remaining steps do.

That is a curly apostrophe, and a letter after a full stop and a line break or tab.

>>> _UNFIT_PART.findall("it’s a pdf. Yes, A.\tI.")
['’', '.\tI']
"""


class Found(NamedTuple):
    """A form at `text[start:end]`, with the reading that a reference gets and all the right ones."""

    start: int
    end: int
    best: str
    readings: Iterable[str]
    # That of the rule that found it.
    kind: str = ""


@dataclass(frozen=True)
class Step:
    """Rewrites text."""

    name: str
    apply: Callable[[str], str]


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
    edits: Callable[[str, str], list[Edit]]

    def apply(self, reference: str, prediction: str) -> str:
        if reference == prediction:
            return prediction
        return edited(prediction, self.edits(reference, prediction))


@dataclass(frozen=True)
class Pipeline:
    """The steps of a normalizer, in order."""

    steps: tuple[Step | Reader, ...] = ()
    # Steps for whole texts, once the prediction has taken the reference's wording.
    finishing: tuple[Step, ...] = ()
    unspaced: bool = False
    shortcut: Shortcut | None = None
    # These run before the finishing steps.
    pair_steps: tuple[PairStep, ...] = ()

    @property
    def all_steps(self) -> tuple[Step | Reader | PairStep, ...]:
        """In the order in which they run."""
        return *self.steps, *self.pair_steps, *self.finishing

    @property
    def is_empty(self) -> bool:
        return not self.all_steps

    @cached_property
    def joiner(self) -> str:
        """What stands between a form's reading and the text beside it."""
        return "" if self.unspaced else " "

    def text(self, text: str) -> str:
        """A reference as it is scored: every form in its best reading."""
        text, steps_done = self._take_shortcut(text)
        pieces = self._pieces(text, steps_done, is_prediction=False)
        return self._finish(self.join(pieces))

    def pair(self, reference: str, prediction: str) -> tuple[str, str]:
        """A reference and its prediction as they are scored."""
        reference, reference_steps_done = self._take_shortcut(reference)
        prediction, prediction_steps_done = self._take_shortcut(prediction)
        if reference_steps_done == prediction_steps_done == _ALL_DONE:
            return self._finish_pair(reference, prediction)

        # The shortcut takes a text past the steps that treat the two sides differently.
        will_be_equal = reference_steps_done == prediction_steps_done > 0 and reference == prediction
        reference_pieces = self._pieces(reference, reference_steps_done, is_prediction=False)
        reference = self.join(reference_pieces)
        if will_be_equal and not self.finishing:
            return reference, reference

        prediction_pieces = self._pieces(prediction, prediction_steps_done, is_prediction=True)
        prediction = self.join(prediction_pieces)
        if needs_reconciling(reference_pieces, prediction_pieces, reference == prediction):
            prediction = reconcile(reference_pieces, prediction_pieces, self.unspaced)
        return self._finish_pair(reference, prediction)

    def form(self, found: Found, text: str, steps_done: int) -> Form:
        """What a reader found in `text`, with its readings taken through the steps after that reader."""
        best = self._reading(found.best, steps_done)
        readings = _once(partial(self._readings, found, steps_done))
        return Form(text[found.start : found.end], best, readings)

    def join(self, pieces: list[Piece]) -> str:
        """The text with every form in its best reading, and with single spaces."""
        texts = [piece if isinstance(piece, str) else piece.best for piece in pieces]
        return " ".join(words_of(self.joiner.join(texts)))

    def join_reading(self, pieces: list[Piece]) -> str:
        """Like `join`, for a reading: the spaces that hold its parts apart go where the script has none."""
        text = self.join(pieces)
        return close_up(text) if self.unspaced else text

    def _take_shortcut(self, text: str) -> tuple[str, int]:
        """The text after the steps that the shortcut can do, and how many those are."""
        if self.shortcut is None:
            return text, 0
        result = self.shortcut(text)
        if result is None:
            return text, 0
        cleaned, is_final = result
        if is_final:
            return cleaned, _ALL_DONE
        return cleaned, self._steps_in_shortcut

    @cached_property
    def _parts_take_shortcut(self) -> bool:
        # A fold may depend on the word before, which the shortcut does not see.
        return self.shortcut is not None and all(step.name != "fold_letters" for step in self.steps)

    @cached_property
    def _steps_in_shortcut(self) -> int:
        return [step.name for step in self.steps].index("remove_punctuation") + 1

    def _pieces(self, text: str, steps_done: int, is_prediction: bool) -> list[Piece]:
        """The text after the remaining steps."""
        for step in self.steps[steps_done:]:
            steps_done += 1
            if isinstance(step, Step):
                text = step.apply(text)
            elif forms := step.forms(text, is_prediction):
                return self._forms_and_fragments(text, forms, steps_done, is_prediction)
        return [text]

    def _forms_and_fragments(
        self, text: str, forms: Sequence[Found], steps_done: int, is_prediction: bool
    ) -> list[Piece]:
        pieces: list[Piece] = []
        position = 0
        for found in forms:
            pieces += self._pieces_of_part(text[position : found.start], steps_done, is_prediction)
            pieces.append(self.form(found, text, steps_done))
            position = found.end
        return pieces + self._pieces_of_part(text[position:], steps_done, is_prediction)

    def _pieces_of_part(self, text: str, steps_done: int, is_prediction: bool) -> list[Piece]:
        """Like `_pieces`, for a fragment or a reading. Most need no more rules, and so can take the shortcut."""
        if self._parts_take_shortcut and steps_done < self._steps_in_shortcut and not _UNFIT_PART.search(text):
            text, steps_in_shortcut = self._take_shortcut(text)
            steps_done = steps_in_shortcut or steps_done
        return self._pieces(text, steps_done, is_prediction)

    def _readings(self, found: Found, steps_done: int) -> list[str]:
        return distinct(self._reading(reading, steps_done) for reading in readings_to_try(found))

    def _reading(self, reading: str, steps_done: int) -> str:
        return self.join_reading(self._pieces_of_part(reading, steps_done, is_prediction=False))

    def _finish_pair(self, reference: str, prediction: str) -> tuple[str, str]:
        for step in self.pair_steps:
            prediction = step.apply(reference, prediction)
        return self._finish(reference), self._finish(prediction)

    def _finish(self, text: str) -> str:
        for step in self.finishing:
            text = step.apply(text)
        return text


def _once(work_out: Callable[[], list[str]]) -> Callable[[], list[str]]:
    """Like `functools.cache`, which is too slow to build for every form."""
    kept: list[list[str]] = []

    def readings() -> list[str]:
        if not kept:
            kept.append(work_out())
        return kept[0]

    return readings


def readings_to_try(found: Found) -> Iterable[str]:
    return dict.fromkeys(islice(found.readings, MAX_READINGS))


def distinct(readings: Iterable[str]) -> list[str]:
    """Steps may make two readings the same, or leave nothing of one."""
    return list(filter(None, dict.fromkeys(readings)))
