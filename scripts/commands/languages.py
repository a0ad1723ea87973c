"""List what the normalizer of each language reads.

A form that is listed matches its spoken words. Any other stays as it was written.
"letters" means that the language folds or keeps letters in its own way.
"ordinals" is not listed where an ordinal is only a cardinal with a word or an
ending, as in Chinese, Hindi, Thai and Zulu.

examples:
  asrscore languages
  asrscore languages nl bengali my-language.toml --json
"""

import argparse
from collections.abc import Callable
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.progress import stage
from asrscore.normalizers.engine.readings import first
from asrscore.normalizers.language import Language, pipeline_for
from asrscore.normalizers.loading.codes import english_name
from asrscore.normalizers.loading.files import described_codes
from asrscore.normalizers.numbers.grammar import Date, Numbers, unspoken
from asrscore.normalizers.presets import find_preset
from asrscore.normalizers.steps import cleaning
from asrscore.scripts.reports.layout import Table, print_json, render


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tags", nargs="*", metavar="LANGUAGE", help="a tag, a name or a file (default: all with a file)"
    )
    styles = parser.add_mutually_exclusive_group()
    styles.add_argument("--json", action="store_true", help="print JSON")
    styles.add_argument("--markdown", action="store_true", help="print Markdown")


def run(arguments: argparse.Namespace) -> int:
    stage("loading the languages")
    entries = {tag: _entry(tag) for tag in arguments.tags or described_codes()}
    if arguments.json:
        print_json(entries)
    else:
        lines = [_line(tag, entry) for tag, entry in entries.items()]
        stage(None)
        print(render([Table(("tag", "language", "leads with", "reads"), lines, "<<<<")], arguments.markdown))
    return 0


def _entry(tag: str) -> dict[str, Any]:
    language = find_preset(tag).language
    if language is None:
        raise InputError(f"{tag!r} is a normalizer, but no language.")
    return {
        "code": language.code,
        "name": " and ".join(english_name(each.main_code) for each in (language, *language.mixed_in)),
        "leading_metric": "cer" if language.prefers_cer else "wer",
        "covers": _coverage(language),
    }


def _coverage(language: Language) -> dict[str, bool]:
    """Finds out what a language's normalizer reads by trying it, so that the list cannot go out of date.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> [name for name, is_covered in _coverage(find_language("en")).items() if not is_covered]
    ['letters']
    """
    has_own_letters = language.fold_letters or language.unify_script or language.lowercase is not cleaning.lowercase
    return {
        **_number_coverage(language.numbers or Numbers(unspoken), pipeline_for(language).text),
        "abbreviations": bool(language.abbreviations or language.cased_rules),
        "fillers": bool(language.fillers),
        "letters": bool(has_own_letters or language.unmarked_letters),
    }


def _number_coverage(numbers: Numbers, normalize: Callable[[str], str]) -> dict[str, bool]:
    return {
        "cardinals": bool(first(numbers.cardinal(25))),
        "decimals": bool(numbers.point or first(numbers.decimal(2, "7"))),
        "percent": "%" in numbers.units,
        "money": "$" not in normalize("$5"),
        "units": "km" in numbers.units,
        "ordinals": bool(first(numbers.ordinal(3))),
        "dates": bool(first(numbers.date(Date(14, 3, 2024, None)))),
        "times": bool(first(numbers.clock(10, 30))),
    }


def _line(tag: str, entry: dict[str, Any]) -> list[str]:
    covered = " ".join(name for name, is_covered in entry["covers"].items() if is_covered)
    return [tag, entry["name"], entry["leading_metric"].upper(), covered]
