"""`Normalizer`: a preset with a user's changes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

from asrscore.errors import InputError, unknown, warn
from asrscore.normalizers.engine import explaining
from asrscore.normalizers.engine.pipeline import AnyStep, Editor, PairStep, Pipeline, Reader, Step
from asrscore.normalizers.engine.spans import TracedText
from asrscore.normalizers.loading.codes import english_name
from asrscore.normalizers.presets import Preset, find_preset, is_language_file, pinned
from asrscore.normalizers.steps import cleaning, custom
from asrscore.normalizers.steps.custom import Function

# What `strict` leaves out.
_LENIENT_STEPS = (
    *("remove_fillers", "unify_spelling", "read_spelling_variants", "unify_spacing"),
    *("match_foreign_names", "match_loanwords", "match_mixed_spellings", "match_sandhi", "match_spellings"),
)
# The one added step that sees both sides.
MATCH_READINGS = "match_readings"


@dataclass(frozen=True)
class Normalizer:
    """A pipeline of named steps, applied to references and predictions alike.

    Args:
        preset: "none", "lowercase", "basic", a language, the path of a language file, "whisper-english" or
            "whisper-basic".
        strict: Keep fillers, spelling variants and spacing, for medical and legal work.
        skip: Names of the preset's steps to leave out.
        add: Steps to run last: names, or functions from text to text. For Japanese, "match_readings" matches kana
            with kanji by a dictionary. It needs the `ja` extra, and is the first of these to run.
        replacements: Phrases to replace on both sides, as whole words in any case.
        equivalents: Groups of phrases that count as the same. The reference keeps its own.

    Raises:
        InputError: If the preset or a step is unknown, a step is for another language, or a word list is malformed.

    >>> Normalizer("en")("Um, Dr. Grey paid $5.")
    'doctor gray paid five dollars'
    >>> Normalizer("en", strict=True, skip="read_numbers", replacements={"Dr.": "Doc"})("Um, Dr. Grey paid 5.")
    'um doc grey paid 5'
    """

    preset: str = "basic"
    _: KW_ONLY
    strict: bool = False
    skip: Iterable[str] = ()
    add: Iterable[str | Function] = ()
    replacements: Mapping[str, str] | Iterable[tuple[str, str]] = ()
    equivalents: Iterable[Iterable[str]] = ()

    def __post_init__(self) -> None:
        if isinstance(self.preset, os.PathLike):
            object.__setattr__(self, "preset", os.fspath(self.preset))
        if not isinstance(self.preset, str):
            raise InputError(f"A preset is a name such as 'basic' or 'fr', not {self.preset!r:.60}.")
        # Equal settings get one spelling, so that they compare, hash and sign alike.
        canonical = {
            "preset": self.base.name,
            "skip": tuple(sorted(set(_as_tuple(self.skip)))),
            "add": tuple(sorted(_as_tuple(self.add), key=lambda step: step != MATCH_READINGS)),
            "replacements": tuple(sorted(_checked_phrases("replacements", _as_pairs(self.replacements)))),
            "equivalents": tuple(sorted(_checked_phrases("equivalents", self.equivalents))),
        }
        for name, value in canonical.items():
            object.__setattr__(self, name, value)
        self.steps  # noqa: B018 - builds the pipeline, so that a wrong name is refused now
        if self.base.language and not self.base.language.numbers:
            # Nearly any three letters are a code, so the name shows up a typo.
            language = f"{self.preset!r} ({english_name(self.preset)})"
            warn(f"There are no number words for {language}: digits will not match spelled-out numbers.")

    def __getstate__(self) -> dict[str, Any]:
        # The cached pipeline holds functions that cannot be pickled. It is built again on first use.
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def __call__(self, text: str) -> str:
        """Normalizes a text as a reference: whatever can be said in several ways gets its most usual reading.

        Args:
            text: The text as it was written.

        >>> Normalizer("en")("In 1990, it cost $5.")
        'in nineteen ninety it cost five dollars'
        """
        _check_is_text(text)
        return self._pipeline.text(text)

    @property
    def steps(self) -> tuple[str, ...]:
        """The names of the steps in the order in which they run. `skip` takes those of the preset.

        >>> Normalizer("basic", skip="lowercase", add="remove_diacritics").steps
        ('remove_invisibles', 'compose_unicode', 'unify_marks', 'remove_machine_tokens', 'remove_punctuation',
         'remove_diacritics')
        """
        return tuple(step.name for step in self._pipeline.all_steps)

    @property
    def base(self) -> Preset:
        """The preset, without the user's changes."""
        return find_preset(self.preset)

    @property
    def unspaced(self) -> bool:
        """Whether the language is written without spaces between words."""
        return self._pipeline.unspaced

    def pair(self, *, reference: str, prediction: str) -> tuple[str, str]:
        """Normalizes a reference and its prediction, as scoring does.

        Where the prediction has another right reading of what the reference says, it gets the reference's words.

        Args:
            reference: What was said. Its result does not depend on the prediction.
            prediction: What the system wrote.

        Returns:
            The reference and the prediction as they are scored.

        >>> Normalizer("en").pair(reference="In 1990.", prediction="in one thousand nine hundred ninety")
        ('in nineteen ninety', 'in nineteen ninety')
        """
        references, predictions = self.pairs([reference], [prediction])
        return references[0], predictions[0]

    def pairs(self, references: list[str], predictions: list[str]) -> tuple[list[str], list[str]]:
        """`pair` for many rows. An InputError names its row."""
        pipeline = self._pipeline
        if not pipeline.all_steps:
            return references, predictions
        pairs = []
        try:
            for reference, prediction in zip(references, predictions, strict=True):
                pairs.append(pipeline.pair(reference, prediction))
        except InputError as error:
            raise error.at(len(pairs)) from error.__cause__
        return [reference for reference, _ in pairs], [prediction for _, prediction in pairs]

    def trace(self, reference: TracedText, prediction: TracedText) -> tuple[TracedText, TracedText]:
        """`pair` for texts that know their place in the raw text, but without the added steps that take one text.

        Those may be a user's functions, which are not run again. `TracedText.rewritten` takes their stored result.

        >>> reference, _ = Normalizer("en").trace(TracedText.of("Pay $5."), TracedText.of("pay five"))
        >>> reference.text, reference.span(9, 16)
        ('pay five dollars', (4, 6))
        """
        return self._pipeline.trace(reference, prediction)

    def explain(self, text: str) -> list[tuple[str, str]]:
        """Shows what each step does to a text.

        Args:
            text: The text as it was written. It is treated as a reference.

        Returns:
            Each step's name with the text after it, in order.

        >>> Normalizer("basic").explain("Hello, World!")[-2:]
        [('lowercase', 'hello, world!'), ('remove_punctuation', 'hello world')]
        """
        _check_is_text(text)
        return list(explaining.text_by_step(self._pipeline, text))

    def pairs_by_step(
        self, references: list[str], predictions: list[str]
    ) -> Iterator[tuple[str, list[str], list[str]]]:
        """Yields each step's name, with both sides as they would be scored if it were the last."""
        return explaining.pairs_by_step(self._pipeline, references, predictions)

    def applied_replacements(self, texts: Iterable[str]) -> set[str]:
        """The phrases of `replacements` whose rules apply somewhere in these texts.

        >>> Normalizer("en", replacements={"NYC": "New York", "LA": "Los Angeles"}).applied_replacements(["in nyc"])
        {'NYC'}
        """
        if not self.replacements:
            return set()
        *cleaning_steps, replacing = self._pipeline.steps[: self.steps.index(custom.APPLY_REPLACEMENTS) + 1]
        assert isinstance(replacing, Editor)
        cleaned: Iterable[str] = texts
        for step in cleaning_steps:
            assert not isinstance(step, Reader)
            cleaned = map(step.apply, cleaned)
        found = {text[edit.start : edit.end] for text in cleaned for edit in replacing.edits(text)}
        return custom.rules_behind(found, dict(self.replacements))

    @cached_property
    def _pipeline(self) -> Pipeline:
        base = self.base.pipeline
        left_out = self._names_left_out()
        phrase_steps = self._phrase_steps()
        # The user's phrases see text in clean Unicode, but otherwise as it was written.
        place = sum(step in cleaning.UNICODE_STEPS for step in base.steps)
        steps = (*base.steps[:place], *phrase_steps, *base.steps[place:])
        kept = tuple(step for step in steps if step.name not in left_out)
        finishing = tuple(_added_step(step) for step in self.add if step != MATCH_READINGS)
        # The cache stands for the preset's own steps, so it is wrong once one of them is skipped.
        word_cache = None if self.skip else base.word_cache
        pair_steps = tuple(step for step in base.pair_steps if step.name not in left_out)
        pair_steps += tuple(_reading_matcher(self.base) for step in self.add if step == MATCH_READINGS)
        return replace(base, steps=kept, pair_steps=pair_steps, finishing=finishing, word_cache=word_cache)

    def _names_left_out(self) -> set[str]:
        known = [step.name for step in self.base.pipeline.all_steps]
        for name in self.skip:
            if name not in known:
                raise unknown(f"step of {self.preset!r}", name, known)
        names = set(self.skip)
        if self.strict:
            names.update(_LENIENT_STEPS)
        return names

    def _phrase_steps(self) -> list[AnyStep]:
        steps: list[AnyStep] = []
        if self.replacements:
            steps.append(custom.replacement_step(dict(self.replacements)))
        if self.equivalents:
            steps.append(custom.equivalents_reader(self.equivalents))
        return steps


def as_normalizer(value: Any) -> Normalizer:
    """The Normalizer for anything that `normalizer=` accepts. None is the preset "none"."""
    if isinstance(value, Normalizer):
        return value
    if value is None:
        return _named("none")
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str):
        return _named(pinned(value) if is_language_file(value) else value)
    if callable(value) and not isinstance(value, type):
        return Normalizer("none", add=[value])
    raise InputError(f"A normalizer is a name, a Normalizer or a function from text to text, not {value!r:.60}.")


def normalize(text: str, normalizer: Any = None) -> str:
    """Normalizes a text as a reference is normalized for scoring.

    Args:
        text: The text as it was written.
        normalizer: A preset such as "basic", a language such as "fr", a `Normalizer`, or a function from text to
            text. With None, only the white space is tidied.

    >>> normalize("Il a 21 ans.", "fr")
    'il a vingt et un ans'
    """
    return as_normalizer(normalizer)(text)


@lru_cache(maxsize=256)
def _named(preset: str) -> Normalizer:
    return Normalizer(preset)


def _check_is_text(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"Expected text to normalize, got {type(text).__name__}.")


def _added_step(step: str | Function) -> Step | Editor:
    if callable(step):
        return custom.checked_step(custom.function_name(step), step)
    if step not in cleaning.ADDABLE_STEPS:
        raise unknown("step to add", step, [*cleaning.ADDABLE_STEPS, MATCH_READINGS])
    return cleaning.ADDABLE_STEPS[step]


def _reading_matcher(preset: Preset) -> PairStep:
    if not preset.language or preset.language.main_code != "ja":
        raise InputError(
            f"The step {MATCH_READINGS!r} is only for Japanese, not for {preset.name!r}. "
            "Use the normalizer 'ja', or leave the step out."
        )
    from asrscore.normalizers.languages import ja_readings  # Imported here to keep start-up quick.

    ja_readings.dictionary()  # A missing extra is told now, and not at the first row with an error.
    return PairStep(MATCH_READINGS, ja_readings.reading_edits)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    """An option that takes several names or functions also takes a single one."""
    if isinstance(value, str) or callable(value):
        return (value,)
    return tuple(value)


def _as_pairs(replacements: Any) -> Iterable[tuple[str, str]]:
    try:
        return dict(replacements).items()
    except (TypeError, ValueError):
        raise InputError(
            f"replacements must map each phrase to its replacement, but is {replacements!r:.60}."
        ) from None


def _checked_phrases(option: str, groups: Iterable[Any]) -> Iterator[tuple[str, ...]]:
    for group in groups:
        phrases = _as_tuple(group)
        # A phrase may be replaced by nothing, but nothing cannot be searched for.
        searched = phrases[:1] if option == "replacements" else phrases
        are_texts = all(isinstance(phrase, str) for phrase in phrases)
        if len(phrases) < 2 or not are_texts or not all(map(str.strip, searched)):
            raise InputError(f"{option}: each entry needs two or more phrases, but one is {group!r:.60}.")
        yield phrases
