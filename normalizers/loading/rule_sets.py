"""Rule sets that spell whole numbers. They work as CLDR's do, but give every right reading.

A number takes the rule with the highest key that can say all of it. `{count}` and `{rest}` are its quotient and
remainder by the key's power of ten, and `{n}` is the number itself. Other kinds of rule:

1 = ["one", "two"]        these numbers in turn
"20/20" = "..."           divides by 20
"13-17" = "afternoon"     the same words for each of these
20000 = false             no reading from here on

A set's `rewrite` then changes each reading by the first pattern that it has, and its `variants` add further readings.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import regex

from asrscore.normalizers.engine.readings import each, lazy, remembered, restyled
from asrscore.normalizers.loading.schema import Description, Substitutions
from asrscore.normalizers.loading.templates import Phrase, Slot, Speaker, parse
from asrscore.normalizers.numbers.grammar import Spell, unspoken
from asrscore.normalizers.numbers.libraries import from_library

_KEY = regex.compile(r"(?P<start>\d+)(?:-(?P<last>\d+)|/(?P<divisor>\d+))?")


@dataclass(frozen=True)
class SpellingRule:
    start: int
    # The last number, in a rule for a range.
    last: int | None
    divisor: int
    # None gives no reading.
    phrases: list[Phrase] | None

    def values(self, number: int) -> dict[str, int | None]:
        count, rest = divmod(number, self.divisor)
        return {"n": number, "count": count, "rest": rest or None}

    def phrases_for(self, number: int) -> list[Phrase]:
        """Returns the phrases that say all of the number: "hundred[ {rest}]" does not serve 200."""
        if self.last is not None:
            return list(self.phrases or ()) if number <= self.last else []
        count, rest = divmod(number, self.divisor)
        needed = []
        if count != self.start // self.divisor:
            needed.append("count")
        if rest:
            needed.append("rest")
        values = self.values(number)
        return [
            phrase
            for phrase in self.phrases or ()
            if phrase.fits(values) and (number == self.start or phrase.says("n") or all(map(phrase.says, needed)))
        ]


def spelling_rules(key: str, value: str | list[str] | bool) -> list[SpellingRule]:
    """Parses one entry of a rule set. Raises ValueError if it is malformed."""
    match = _KEY.fullmatch(key)
    if not match or value is True:
        raise ValueError('a rule has a key such as 20, "20/20" or "13-17", and a template, a list of them or false')
    start = int(match["start"])
    if isinstance(value, list):
        return [rule for number, words in enumerate(value, start) for rule in spelling_rules(str(number), words)]
    divisor = int(match["divisor"] or 10 ** (len(str(start)) - 1))
    phrases = None if value is False else parse(value)
    divides = any(phrase.says("count") or phrase.says("rest") for phrase in phrases or ())
    if divisor < 1 or (divides and not 1 < divisor <= start):
        raise ValueError("{count} and {rest} need a key of 10 or more, or a divisor from 2 up to the key")
    return [SpellingRule(start, int(match["last"]) if match["last"] else None, divisor, phrases)]


class RuleSets:
    """A language's rule sets by name: those of its file, those written in Python, and the libraries'."""

    def __init__(self, description: Description, in_python: Mapping[str, Spell], plural: Callable[[str], int]) -> None:
        self._description = description
        self._in_python = in_python
        self._plural = plural
        self._built: dict[str, Spell] = {}

    def __getitem__(self, name: str) -> Spell:
        """Returns the rule set of this name, or `unspoken` if the language lacks it."""
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def speaker(self, usual: Mapping[str, str]) -> Speaker:
        """Builds a `Speaker`. A slot that names no rule set takes its own in `usual`, or else "cardinal"."""

        def spell(slot: Slot, number: int) -> Iterable[str]:
            return self[slot.rule_set or usual.get(slot.name, "cardinal")](number)

        return Speaker(spell, self._plural)

    def _build(self, name: str) -> Spell:
        if name in self._in_python:
            spell = self._in_python[name]
        elif entries := self._description.spell.get(name):
            spell = _RuleSet(entries, self.speaker(dict.fromkeys(("n", "count", "rest"), name)))
        else:
            return from_library(name) or unspoken
        if rewrite := self._description.rewrite.get(name):
            spell = partial(_rewritten, rewrite, spell)
        if variants := self._description.variants.get(name):
            spell = partial(_with_variants, variants, spell)
        return remembered(spell)


@dataclass
class _RuleSet:
    entries: Mapping[str, str | list[str] | bool]
    speaker: Speaker

    @cached_property
    def _rules(self) -> list[SpellingRule]:
        """Highest key first. Of two for the same number, the later one wins, as a file's does over a default."""
        rules = [rule for entry in self.entries.items() for rule in spelling_rules(*entry)]
        return sorted(rules, key=lambda rule: rule.start)[::-1]

    def __call__(self, number: int) -> Iterable[str]:
        for rule in self._rules:
            if rule.start <= number:
                phrases = rule.phrases_for(number)
                if phrases or rule.phrases is None:
                    return self.speaker.say(phrases, rule.values(number))
        return ()


@lazy
def _rewritten(rewrite: Substitutions, spell: Spell, number: int) -> Iterator[str]:
    for words in spell(number):
        pattern = next((pattern for pattern in rewrite if regex.search(pattern, words)), None)
        if pattern is None:
            yield words
        else:
            yield from (regex.sub(pattern, replacement, words) for replacement in each(rewrite[pattern]))


def _with_variants(variants: Substitutions, spell: Spell, number: int) -> Iterable[str]:
    changes = [(pattern, replacement) for pattern, choices in variants.items() for replacement in each(choices)]
    return restyled(spell(number), *changes)
