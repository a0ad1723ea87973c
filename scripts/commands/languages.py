"""List what the normalizer of each language reads.

examples:
  asrscore languages
  asrscore languages nl bengali my-language.toml --json
"""

import argparse
from typing import Any

from asrscore.normalizers.coverage import coverage
from asrscore.normalizers.description.files import described_codes
from asrscore.normalizers.errors import InputError
from asrscore.normalizers.presets import find_preset
from asrscore.normalizers.tag_parsing import english_name
from asrscore.scripts.progress import stage
from asrscore.scripts.reports.layout import Table, render
from asrscore.scripts.reports.results import print_json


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
        print(render([Table(("tag", "language", "leads with", "reads"), lines, "<<<<")], arguments.markdown))
    return 0


def _entry(tag: str) -> dict[str, Any]:
    language = find_preset(tag).language
    if language is None:
        raise InputError(f"{tag!r} is a normalizer, but no language.")
    return {
        "code": language.code,
        "name": english_name(language.code.partition("-")[0]),
        "leading_metric": "cer" if language.prefers_cer else "wer",
        "covers": coverage(language),
    }


def _line(tag: str, entry: dict[str, Any]) -> list[str]:
    covered = " ".join(name for name, is_covered in entry["covers"].items() if is_covered)
    return [tag, entry["name"], entry["leading_metric"].upper(), covered]
