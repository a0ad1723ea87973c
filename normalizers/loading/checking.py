"""Finds the key at fault in a language file. The tests check the built-in files, so loading one needs none of this."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

import msgspec
import regex

from asrscore.errors import InputError, unknown
from asrscore.normalizers.engine.rules import check_conditions
from asrscore.normalizers.loading.building import (
    BUILT_IN_RULE_SETS,
    FIELD_RULE_SETS,
    date_slots,
    decimal_slots,
    fraction_slots,
    rule_pattern,
    time_slots,
)
from asrscore.normalizers.loading.rule_sets import spelling_rules
from asrscore.normalizers.loading.schema import Description
from asrscore.normalizers.loading.templates import Phrase, parse, parse_condition
from asrscore.normalizers.numbers.grammar import Date
from asrscore.normalizers.numbers.libraries import from_library


def check_entries(tables: Mapping[str, Any], rule_sets: Collection[str], source: str) -> None:
    """Tries each entry as a file of its own. `rule_sets` are the names that the whole language defines."""
    known = {*rule_sets, *FIELD_RULE_SETS, *BUILT_IN_RULE_SETS}
    for keys, alone in _entries(tables):
        try:
            _check(msgspec.convert(alone, Description), known)
        except (ValueError, IndexError, msgspec.ValidationError, re.error, regex.error) as error:
            cause = str(error).partition(" - at `$")[0].replace("Object contains unknown field", "there is no key")
            raise InputError(cause, source=source, place=_dotted(keys)) from None


def check_no_cycle(spell: Mapping[str, Mapping[str, Any]], source: str) -> None:
    """Refuses rule sets that could hand a number to each other without end."""
    handed_to = {name: re.findall(r"\{n:([^{}]+)\}", str(entries)) for name, entries in spell.items()}
    try:
        TopologicalSorter(handed_to).prepare()
    except CycleError as error:
        names = error.args[1]
        cause = f"these rule sets hand {{n}} round in a circle: {', '.join(names)}"
        raise InputError(cause, source=source, place=_dotted(["spell", names[0]])) from None


def _entries(tables: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    for key, value in tables.items():
        if isinstance(value, dict) and value:
            yield from (((key, *keys), {key: alone}) for keys, alone in _entries(value))
        else:
            yield (key,), {key: value}


def _dotted(keys: Iterable[str]) -> str:
    """Writes the path to a key as TOML does.

    >>> print(_dotted(["units", "km/h"]))
    units."km/h"
    """
    return ".".join(key if re.fullmatch(r"[\w-]+", key) else f'"{key}"' for key in keys)


def _check(description: Description, rule_sets: Collection[str]) -> None:
    _check_patterns(description)
    _check_templates(description, rule_sets)
    for name in (*description.rewrite, *description.variants):
        if name not in rule_sets:
            raise unknown("rule set", name, rule_sets)
    if "|" in description.numbers.roman_neighbours + description.function_words + description.further_function_words:
        raise ValueError("put spaces between these words")
    if description.date.months and len(description.date.months) != 12:
        raise ValueError(f"expected 12 months, got {len(description.date.months)}")
    abbreviations = [description.abbreviations, description.dotted_abbreviations]
    beside_numbers = [description.before_number, description.after_number]
    for table in (*abbreviations, *beside_numbers):
        check_conditions(table.values())
    for phrase in (key for table in (*abbreviations, description.contractions) for key in table):
        if phrase != phrase.lower() or "." in phrase:
            raise ValueError('write the key in lower case, with a space for an inner full stop: "z b" for "z. B."')
    keyed = [*abbreviations, *beside_numbers, description.contractions, description.spelling_variants]
    keyed += [description.symbols, description.scales, description.units, description.letters.lowercase]
    groups = [*(key for table in keyed for key in table), *description.currencies, *description.equivalents]
    if not all(entry.strip() for group in groups for entry in group.split("|")):
        raise ValueError("nothing cannot be searched for")


def _check_patterns(description: Description) -> None:
    letters, numbers, time, spacing = description.letters, description.numbers, description.time, description.spacing
    for pattern in (
        *description.fillers,
        description.hyphen_counts,
        spacing.numeral,
        spacing.prefixes,
        spacing.suffixes,
        *spacing.joins,
        spacing.indivisible,
    ):
        re.compile(pattern)
    patterns = [numbers.ordinal_suffix, numbers.prefixes, numbers.suffix_joiner, *numbers.roman_lookalikes.values()]
    patterns += [numbers.code_words, numbers.counted_nouns]
    patterns += [time.mark, time.dotted_after, time.dotted_before, time.suffix, description.date.joiner]
    severity = description.severity
    patterns += [*severity.negations, *severity.no, *severity.yes, *severity.amounts, *severity.units]
    patterns += [*severity.not_numerals, severity.particles]
    if letters.apostrophe:
        patterns += [letters.apostrophe.after, letters.apostrophe.before]
    for pattern in patterns:
        regex.compile(pattern, regex.V1)
    for pattern, replacement in letters.spellings.items():
        re.sub(pattern, replacement, "")
    tables = [letters.script, letters.folds, severity.affixes, severity.sounds]
    for table in (*tables, *description.rewrite.values(), *description.variants.values()):
        for pattern, replacement in table.items():
            # The empty alternative makes it match, so that the replacement is tried too.
            regex.sub(f"{pattern}|", replacement, "")


def _check_templates(description: Description, rule_sets: Collection[str]) -> None:
    for name, entries in description.spell.items():
        for rule in (rule for entry in entries.items() for rule in spelling_rules(*entry)):
            _check_slots(rule.phrases or [], ("n", "count", "rest"), rule_sets)
            slots = [slot for phrase in rule.phrases or () for slot in phrase.slots]
            if any(slot.name == "n" and slot.rule_set in ("", name) for slot in slots):
                raise ValueError("{n} needs the name of another rule set, as in {n:cardinal}")
    for templates, names in (
        (description.decimal, decimal_slots(1, "5")),
        (description.fraction, fraction_slots(1, 2)),
        (description.time.readings, time_slots(10, 30)),
        (description.date.readings, date_slots(Date(1, 1, None, None))),
    ):
        for condition, template in templates.items():
            _check_slots(parse(template), names, rule_sets)
            for name in parse_condition(condition).keys() - names.keys():
                raise unknown("slot", name, names)
    for example, (pattern, template) in description.patterns.items():
        compiled = regex.compile(rule_pattern(pattern), regex.V1)
        _check_slots(parse(template), compiled.groupindex, rule_sets)
        if not compiled.search(example):
            raise ValueError("the key is an example, in which the pattern finds nothing")
    for template in description.address_words.values():
        _check_slots(parse(template), (), rule_sets)


def _check_slots(phrases: Iterable[Phrase], names: Collection[str], rule_sets: Collection[str]) -> None:
    for slot in (slot for phrase in phrases for slot in phrase.slots):
        if slot.name not in names:
            raise unknown("slot", slot.name, names)
        if slot.rule_set and slot.rule_set not in rule_sets and not from_library(slot.rule_set):
            raise unknown("rule set", slot.rule_set, rule_sets)
