"""A user's options, and the scorer that they give for each language."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.signature import (
    PER_ROW,
    Fields,
    Scorers,
    by_language,
    parse_signature,
    rebuild,
    signature_of,
)
from asrscore.normalizers.normalizer import MATCH_READINGS, Normalizer, as_normalizer
from asrscore.normalizers.presets import find_preset

SCORER_OPTIONS = (*(option.name for option in fields(Scorer) if option.compare), "signature")


class Settings:
    """The options of a score, which are checked at once. None stands for an option that was not given.

    >>> settings = Settings({"align": "sclite"})
    >>> settings.scorer("fr").normalizer.preset, settings.scorer(None).normalizer.preset
    ('fr', 'none')
    """

    def __init__(self, options: Mapping[str, Any]) -> None:
        for name in options:
            if name not in SCORER_OPTIONS:
                raise unknown("option", name, SCORER_OPTIONS)
        self._given = {name: value for name, value in options.items() if value is not None}
        self.names_normalizer = "normalizer" in self._given or "signature" in self._given
        self.has_warned_of_formatting = False
        # For each language, notes on how its scorer differs from the one that the signature describes.
        self._notes: dict[str | None, list[str]] = {}
        self._scorers: dict[str | None, Scorer] = {}
        self._signed = _signed_languages(self._given.pop("signature", None))
        self._first_scorers = {language: self.scorer(language) for language in self._signed or [None]}

    @property
    def signature(self) -> str:
        """The signature, as far as it is known without the rows."""
        return signature_of(self._first_scorers)

    def scorers(self, languages: Iterable[str | None] | None = None) -> Scorers:
        """A scorer for each of these presets, or by default for those that the options themselves name."""
        if languages is None:
            return self._first_scorers
        return {language: self.scorer(language) for language in sorted(set(languages), key=str)}

    def scorer(self, language: str | None) -> Scorer:
        """The scorer for a preset's name, or with None for rows that have no language of their own."""
        if language not in self._scorers:
            self._scorers[language] = self._build(language)
        return self._scorers[language]

    def notes(self, languages: Iterable[str | None]) -> tuple[str, ...]:
        if not self._notes:
            return ()
        return tuple(dict.fromkeys(note for language in languages for note in self._notes[language]))

    def _build(self, language: str | None) -> Scorer:
        options = dict(self._given)
        options["has_chosen_units"] = "units" in options or "ignore_spaces" in options
        options["has_chosen_normalizer"] = self.names_normalizer
        if language and ("normalizer" in options or not self._signed):
            options["normalizer"] = _in_language(as_normalizer(options.get("normalizer")), language)
        if not self._signed:
            return Scorer(as_normalizer(options.pop("normalizer", None)), **options)
        if language is None and None not in self._signed:
            raise InputError("This signature needs each row's language. Give languages (--language-column) beside it.")
        if language not in self._signed:
            raise InputError(f"This signature does not say how to score rows whose language is {language!r}.")
        scorer, self._notes[language] = rebuild(self._signed[language], options)
        for note in self._notes[language]:
            warn(note)
        return scorer


def preset_names(languages: list[Any]) -> list[str]:
    """Each row's language by the name of its preset.

    >>> preset_names(["French", "en_us"])
    ['fr', 'en']
    """
    presets: dict[str, str] = {}
    for row, tag in enumerate(languages):
        if not isinstance(tag, str):
            raise InputError(f"expected a language such as 'fr', got {tag!r:.40}.", row=row, column="languages")
        if tag not in presets:
            try:
                presets[tag] = find_preset(tag).name
            except InputError as error:
                raise InputError(error.cause, row=row, column="languages") from None
    return [presets[tag] for tag in languages]


def _signed_languages(signature: Any) -> dict[str | None, Fields]:
    """The fields of a signature for each of its languages, or under None if its rows had none."""
    if signature is None:
        return {}
    line = str(signature).strip()
    languages: dict[str | None, Fields] = {}
    if line.endswith(PER_ROW):
        languages.update(by_language(line).items())
    return languages or {None: parse_signature(line)}


def _in_language(normalizer: Normalizer, preset: str) -> Normalizer:
    """The normalizer's settings on another language's preset."""
    if not normalizer.base.language and normalizer.preset not in ("none", "basic"):
        raise InputError(f"Each row's language picks its normalizer, so {normalizer.preset!r} would go unused.")
    # A step to skip may be one that this language lacks, and only Japanese has readings to match.
    plain = as_normalizer(preset)
    is_japanese = plain.base.language and plain.base.language.main_code == "ja"
    add = [step for step in normalizer.add if step != MATCH_READINGS or is_japanese]
    return replace(normalizer, preset=preset, skip=[step for step in normalizer.skip if step in plain.steps], add=add)
