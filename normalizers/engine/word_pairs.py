"""Finds the words that face each other in a reference and its prediction, for the steps that see both."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from asrscore.normalizers.engine import long_pairs
from asrscore.normalizers.engine.spans import Replacement, Span, TracedText

# How far ahead in a run of errors a word's counterpart is looked for, in words.
REACH = 12


@dataclass(frozen=True)
class Word:
    """A word of a normalized text."""

    text: str
    start: int
    whole: TracedText

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        return self.whole.span(self.start, self.end)

    @property
    def written(self) -> str:
        """What the word was made from. The first use costs the spans of the whole text, so test `text` first."""
        return self.whole.written(self.start, self.end)

    def up_to(self, last: "Word") -> "Word":
        """This word and those that follow it, as one."""
        return Word(self.whole.text[self.start : last.end], self.start, self.whole)

    def replaced_by(self, text: str) -> Replacement:
        return Replacement(self.start, self.end, text)


def words_in(traced: TracedText, unspaced: bool = False) -> list[Word]:
    """Splits a text into its words, or into its characters if the script has no spaces."""
    return [Word(found[0], found.start(), traced) for found in re.finditer(r"\S" if unspaced else r"\S+", traced.text)]


def error_runs(reference: list[str], prediction: list[str]) -> Iterator[tuple[range, range]]:
    """Yields the stretches between matching words in which both sides have words.

    >>> list(error_runs("a b c d".split(), "a x y c".split()))
    [(range(1, 2), range(1, 3))]
    """
    done_i = done_j = 0
    for i, j, size in long_pairs.opcodes(reference, prediction, score_hint=64).as_matching_blocks():
        if i > done_i and j > done_j:
            yield range(done_i, i), range(done_j, j)
        done_i, done_j = i + size, j + size


def matching_words(
    reference: TracedText, prediction: TracedText, unspaced: bool = False
) -> Iterator[tuple[Word, Word]]:
    """Yields each word of the reference that the prediction has too, with the prediction's."""
    reference_words, predicted_words = words_in(reference, unspaced), words_in(prediction, unspaced)
    texts = [word.text for word in reference_words], [word.text for word in predicted_words]
    alignment = long_pairs.opcodes(*texts, score_hint=64)
    for i, j, size in alignment.as_matching_blocks():
        yield from zip(reference_words[i : i + size], predicted_words[j : j + size], strict=True)


def same_word_edits(
    is_same: Callable[[Word, Word], bool], reference: TracedText, prediction: TracedText
) -> list[Replacement]:
    """Gives a prediction the reference's word wherever `is_same` holds of the two, within a run of errors.

    >>> sides = TracedText.of("a red Fox"), TracedText.of("a fox")
    >>> same_word_edits(lambda one, other: one.text.lower() == other.text.lower(), *sides)
    [Replacement(start=2, end=5, new='Fox')]
    """
    reference_words, predicted_words = words_in(reference), words_in(prediction)
    edits = []
    for in_reference, in_prediction in error_runs(reference.text.split(), prediction.text.split()):
        done = in_prediction.start
        for i in in_reference:
            word = reference_words[i]
            opposite = in_prediction.start + (i - in_reference.start) * len(in_prediction) // len(in_reference)
            near = range(max(done, opposite - REACH), min(in_prediction.stop, opposite + REACH))
            j = next((j for j in near if is_same(word, predicted_words[j])), None)
            if j is not None:
                edits.append(predicted_words[j].replaced_by(word.text))
                done = j + 1
    return edits
