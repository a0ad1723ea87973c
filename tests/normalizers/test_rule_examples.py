"""Runs the example of every rule, in texts of each kind for which a pattern is compiled."""

from collections.abc import Iterator

import pytest
import regex

from asrscore.normalizers.engine.rules import END, START, Rule, find_by_rules
from asrscore.normalizers.language import acronym_rules, hyphen_rules
from asrscore.normalizers.loading.files import described_codes
from asrscore.normalizers.loading.lookup import find_language
from asrscore.normalizers.numbers.patterns import number_rules
from asrscore.normalizers.numbers.roman import roman_rules
from asrscore.normalizers.steps.symbols import symbol_rules

CODES = [code for code in described_codes() if find_language(code).numbers]


def rules_by_step(language):
    return [
        number_rules(language.numbers),
        roman_rules(language.numbers, language.function_words),
        symbol_rules(language.symbols, language.numbers.minus, language.numbers.plus),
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


@pytest.mark.parametrize("code", ["de", "en", "ko", "tr"])
def test_other_letters_in_a_text_do_not_change_what_a_rule_finds(code):
    for rules in rules_by_step(find_language(code)):
        for rule in rules:
            plain, other = (
                [match.span() for match in rule.matches(f"{rule.example}; {word}")] for word in ("ab", "ß米")
            )
            assert plain == other, rule.example


@pytest.mark.parametrize(
    ("pattern", "text"),
    [("(?i:strasse)", "Straße"), ("(?i:straße)", "STRASSE"), (f"{START}km{END}", "五km的")],
)
def test_a_rule_knows_sharp_s_and_scripts_without_spaces(pattern, text):
    assert find_by_rules([Rule(pattern, lambda _: "found")], text)


@pytest.mark.parametrize("code", CODES)
def test_a_rules_readings_can_be_gone_through_more_than_once(code):
    """A generator would give each of those who look at the readings only what the others have left."""
    for rules in rules_by_step(find_language(code)):
        for rule in rules:
            for match in rule.matches(rule.example):
                assert not isinstance(rule.read(match), Iterator), rule.example
