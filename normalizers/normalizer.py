"""`Normalizer`: a preset with a user's changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

from asrscore.normalizers import cleaning, custom
from asrscore.normalizers.custom import Function
from asrscore.normalizers.errors import InputError, unknown, warn
from asrscore.normalizers.pipeline import Pipeline, Reader, Step
from asrscore.normalizers.presets import Preset, find_preset

# What `strict` leaves out.
_LENIENT_STEPS = ("remove_fillers", "unify_spelling", "read_spelling_variants")


@dataclass(frozen=True)
class Normalizer:
    """A pipeline of named steps, applied to references and predictions alike.

    Args:
        preset: "none", "lowercase", "basic", a language, "whisper-english" or "whisper-basic".
        strict: Keep fillers and spelling variants, for medical and legal work.
        skip: Names of the preset's steps to leave out.
        add: Steps to run last: names, or functions from text to text.
        replacements: Phrases to replace on both sides, as whole words in any case.
        equivalents: Groups of phrases that count as the same. The reference keeps its own.
    """

    preset: str = "basic"
    _: KW_ONLY
    strict: bool = False
    skip: Iterable[str] = ()
    add: Iterable[str | Function] = ()
    replacements: Mapping[str, str] | Iterable[tuple[str, str]] = ()
    equivalents: Iterable[Iterable[str]] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.preset, str):
            raise InputError(f"A preset is a name such as 'basic' or 'fr', not {self.preset!r:.60}.")
        # Equal settings get one spelling, so that they compare, hash and sign alike.
        settled = {
            "preset": self.base.name,
            "skip": tuple(sorted(set(_several(self.skip)))),
            "add": _several(self.add),
            "replacements": tuple(sorted(_checked_phrases("replacements", dict(self.replacements).items()))),
            "equivalents": tuple(sorted(_checked_phrases("equivalents", self.equivalents))),
        }
        for name, value in settled.items():
            object.__setattr__(self, name, value)
        self.steps  # noqa: B018 - builds the pipeline, so that a wrong name is refused now
        if self.base.language and not self.base.language.numbers:
            warn(f"There are no number words for {self.preset!r}: digits will not match spelled-out numbers.")

    def __getstate__(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def __call__(self, text: str) -> str:
        """The text as a reference is scored."""
        if not isinstance(text, str):
            raise InputError(f"Expected text to normalize, got {type(text).__name__}.")
        return self._pipeline.text(text)

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(step.name for step in (*self._pipeline.steps, *self._pipeline.finishing))

    @property
    def base(self) -> Preset:
        return find_preset(self.preset)

    @property
    def unspaced(self) -> bool:
        return self._pipeline.unspaced

    def pair(self, *, reference: str, prediction: str) -> tuple[str, str]:
        """Both sides as they are scored: other right readings in the prediction get the reference's words."""
        (said,), (heard,) = self.pairs([reference], [prediction])
        return said, heard

    def pairs(self, references: list[str], predictions: list[str]) -> tuple[list[str], list[str]]:
        return _run(self._pipeline, references, predictions)

    def explain(self, text: str) -> list[tuple[str, str]]:
        """Each step's name, with the text after it."""
        return [(name, pipeline.text(text)) for name, pipeline in self._pipeline.prefixes()]

    def pairs_by_step(
        self, references: list[str], predictions: list[str]
    ) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each step's name, with both sides as they would be scored if it were the last."""
        for name, pipeline in self._pipeline.prefixes():
            yield name, *_run(pipeline, references, predictions)

    @cached_property
    def _pipeline(self) -> Pipeline:
        base = self.base.pipeline
        names = [step.name for step in base.steps]
        for name in self.skip:
            if name not in names:
                raise unknown(f"step of {self.preset!r}", name, names)
        own: list[Step | Reader] = []
        if self.replacements:
            own.append(custom.replacement_step(dict(self.replacements)))
        if self.equivalents:
            own.append(custom.equivalents_reader(self.equivalents))
        # The user's phrases see text in clean Unicode, but otherwise as it was written.
        clean = sum(step in cleaning.UNICODE_STEPS for step in base.steps)
        steps = (*base.steps[:clean], *own, *base.steps[clean:])
        left_out = {*self.skip, *(_LENIENT_STEPS if self.strict else ())}
        kept = tuple(step for step in steps if step.name not in left_out)
        shortcut = None if own or self.skip else base.shortcut
        return replace(base, steps=kept, finishing=tuple(map(_added_step, self.add)), shortcut=shortcut)


def as_normalizer(value: Any) -> Normalizer:
    """Whatever `normalizer=` accepts. None is the preset "none"."""
    if isinstance(value, Normalizer):
        return value
    if isinstance(value, str | None):
        return _named("none" if value is None else value)
    if callable(value) and not isinstance(value, type):
        return Normalizer("none", add=[value])
    raise InputError(f"A normalizer is a name, a Normalizer or a function from text to text, not {value!r:.60}.")


def normalize(text: str, normalizer: Any = None) -> str:
    """The text as a reference is scored with this normalizer."""
    return as_normalizer(normalizer)(text)


@lru_cache(maxsize=256)
def _named(preset: str) -> Normalizer:
    return Normalizer(preset)


def _run(pipeline: Pipeline, references: list[str], predictions: list[str]) -> tuple[list[str], list[str]]:
    if not pipeline.steps and not pipeline.finishing:
        return references, predictions
    pairs = []
    try:
        for reference, prediction in zip(references, predictions, strict=True):
            pairs.append(pipeline.pair(reference, prediction))
    except InputError as error:
        raise error.at(len(pairs)) from error.__cause__
    return [said for said, _ in pairs], [heard for _, heard in pairs]


def _added_step(step: str | Function) -> Step:
    if callable(step):
        return custom.checked_step(custom.function_name(step), step)
    if step not in cleaning.ADDABLE_STEPS:
        raise unknown("step to add", step, cleaning.ADDABLE_STEPS)
    return cleaning.ADDABLE_STEPS[step]


def _several(value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str) or callable(value) else tuple(value)


def _checked_phrases(option: str, groups: Iterable[Any]) -> Iterator[tuple[str, ...]]:
    for group in groups:
        phrases = _several(group)
        sought = phrases[:1] if option == "replacements" else phrases
        if len(phrases) < 2 or not all(isinstance(p, str) for p in phrases) or not all(map(str.strip, sought)):
            raise InputError(f"{option}: each entry needs two or more phrases, but one is {group!r:.60}.")
        yield phrases
