"""Runs the example of every rule."""

import pytest
import regex

from asrscore.normalizers.engine.rules import find_by_rules
from asrscore.normalizers.language import acronym_rules, hyphen_rules, symbol_rules
from asrscore.normalizers.loading.files import described_codes
from asrscore.normalizers.loading.lookup import find_language
from asrscore.normalizers.numbers.patterns import number_rules
from asrscore.normalizers.numbers.roman import roman_rules

CODES = [code for code in described_codes() if find_language(code).numbers]


def rules_by_step(language):
    return [
        number_rules(language.numbers),
        roman_rules(language.numbers),
        symbol_rules(language),
        language.cased_rules,
        acronym_rules(language),
        hyphen_rules(language),
    ]


@pytest.mark.parametrize("code", CODES)
def test_a_languages_own_rules_have_examples(code):
    language = find_language(code)
    assert [rule.pattern for rule in (*language.numbers.rules, *language.cased_rules) if not rule.example] == []


def test_every_shared_rule_has_an_example_in_english():
    """English has words for all of them. In a language that has none for a rule, the rule has no example."""
    steps = rules_by_step(find_language("en"))
    assert [rule.pattern for rules in steps for rule in rules if not rule.example] == []


@pytest.mark.parametrize("code", CODES)
def test_each_rule_finds_and_reads_its_example(code):
    for rules in rules_by_step(find_language(code)):
        for rule in rules:
            if rule.example:
                assert regex.search(rule.clue, rule.example, regex.V1), f"The clue misses {rule.example!r}."
                assert list(rule.matches(rule.example)), f"The pattern misses {rule.example!r}."
                assert find_by_rules([rule], rule.example), f"The rule gives no reading of {rule.example!r}."
