"""Finds the spelling variants of a language whose script does not mark its words.

Letters in a row may belong to two words, so the text is not respelled. Each variant keeps its spelling, and has the
others as further readings.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.pipeline import Reader
from asrscore.normalizers.engine.rules import Match, Rule, any_of, find_by_rules
from asrscore.normalizers.language import Language


def with_unspaced_variants(language: Language, *own_rules: Rule) -> Language:
    """Looks for the file's `spelling_variants` and `equivalents` anywhere in a text. `own_rules` come before them."""
    table = language.spelling_variants
    rules = (*own_rules, Rule(any_of(table), partial(_spellings, table)))
    reader = Reader("read_spelling_variants", partial(find_by_rules, rules))
    return replace(language, spelling_variants={}, latin_readers=(*language.latin_readers, reader))


def _spellings(table: Mapping[str, str], match: Match) -> str:
    return f"{match[0]}|{table[match[0]]}"
