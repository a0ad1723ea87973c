"""How much of a score without a normalizer is formatting. A sample of the rows tells, and no language is guessed."""

from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from asrscore.errors import FormattingWarning, warn
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.alignment.edits import Edit, error_runs, sides_of, total_of
from asrscore.metrics.alignment.units import Splitter, character_splitter
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.normalizers.presets import find_preset

# With a smaller share of the errors, formatting hardly changes how a score is read.
_REAL_SHARE = 0.1
# The sample is bounded in its rows, in the characters of one text, and in those of all its texts.
_SAMPLE_ROWS = 1000
_TEXT_CHARACTERS = 10_000
_SAMPLE_CHARACTERS = 40_000


class Formatting(NamedTuple):
    """The share of the errors at one level that are formatting."""

    share: float
    level: str


def warn_of_formatting(scored: ScoredRows) -> bool:
    """Warn if the rows need a normalizer, and return whether it did.

    The warning has no figure, since Python shows each text once, and a training loop would get one for every figure.
    """
    if scored.texts.references == scored.texts.predictions or not formatting_in(scored):
        return False
    warn(
        "Some of the errors are only formatting, such as case or punctuation, markup or control tokens. To leave them "
        "out, name a normalizer: a language such as 'en' or 'fr', or 'basic'. For the tokens alone, name "
        "Normalizer('none', add='remove_machine_tokens'). To count them without this warning, name 'none'.",
        FormattingWarning,
    )
    return True


def formatting_in(scored: ScoredRows) -> Formatting | None:
    """The errors that the normalizer "basic" removes, and those that set digits against words.

    None if they are few, or if the rows had a built-in normalizer.
    """
    scorer = scored.scorers.get(None)
    if not scorer or scorer.normalizer.preset != "none" or scorer.units == "phones":
        return None
    pairs = sample_with_errors(scored)
    if all(starmap(_differ_in_plain_words, pairs)):  # Keeps calls on clean text quick.
        return None
    references, predictions = map(list, zip(*pairs, strict=True))
    has_word_bounds = scorer.units != "words" or scorer.is_segmented or not looks_unspaced(references[:5])
    level = "words" if has_word_bounds else "characters"
    split = scorer.splitter(level)
    errors = _errors(split, references, predictions)

    if level == "characters":  # In such a script, spaces are formatting too.
        split = character_splitter(scorer.graphemes, ignore_spaces=True)
    clean = find_preset("basic").pipeline.text
    references, predictions = list(map(clean, references)), list(map(clean, predictions))
    formatted = errors - _errors(split, references, predictions)
    for reference, prediction in zip(references, predictions, strict=True):
        if any(map(str.isdecimal, reference + prediction)):
            formatted += _digits_against_words(MINIMAL.align(split(reference), split(prediction)))
    # One such error among a few others is no evidence.
    if formatted < max(_REAL_SHARE * errors, min(errors, 2), 1):
        return None
    return Formatting(formatted / errors, level)


def sample_with_errors(scored: ScoredRows) -> Sequence[tuple[str, str]]:
    """The reference and prediction of some evenly spaced rows that differ. Of a long row, it has the beginning."""
    texts = scored.kept_texts
    if not texts:
        return scored.kept_sample
    stride = len(scored) // _SAMPLE_ROWS + 1
    rows = zip(texts.normalized_references[::stride], texts.normalized_predictions[::stride], strict=True)
    pairs = [_beginnings(reference, prediction) for reference, prediction in rows if reference != prediction]
    size = sum(len(reference) + len(prediction) for reference, prediction in pairs)
    return pairs[:: size // _SAMPLE_CHARACTERS + 1]


def _beginnings(reference: str, prediction: str) -> tuple[str, str]:
    """The same share of each text, so that the two end at about the same word."""
    if len(reference) + len(prediction) <= _TEXT_CHARACTERS:
        return reference, prediction
    share = _TEXT_CHARACTERS / max(len(reference), len(prediction), _TEXT_CHARACTERS)
    return reference[: round(share * len(reference))], prediction[: round(share * len(prediction))]


def _differ_in_plain_words(reference: str, prediction: str) -> bool:
    return _is_plain(reference + prediction) or _is_plain("".join(set(reference.split()) ^ set(prediction.split())))


def _is_plain(text: str) -> bool:
    letters = text.replace(" ", "").replace("'", "")
    return letters.islower() and letters.isalpha()


def _errors(split: Splitter, references: list[str], predictions: list[str]) -> int:
    return sum(total_of(MINIMAL.tally_texts(split, references, predictions, rate_only=True))[1:])


def _digits_against_words(edits: list[Edit]) -> int:
    """The errors in places where one side has digits and the other has only words.

    >>> _digits_against_words(MINIMAL.align("the 21st of 12".split(), "the twenty first of 13".split()))
    2
    """
    errors = 0
    for run in error_runs(edits):
        sides = list(map("".join, sides_of(list(run.values()))))
        fewer, more = sorted(sum(map(str.isdecimal, side)) for side in sides)
        if all(sides) and more and not fewer:
            # A number takes about a word for each digit and one for its unit. The rest of a long run is something else.
            errors += min(len(run), more + 1)
    return errors
