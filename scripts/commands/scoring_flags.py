"""The flags that decide a score, which every scoring command takes."""

import argparse
from typing import Any

from asrscore.metrics.alignment.aligners import ALIGNERS
from asrscore.metrics.alignment.units import WORD_UNITS
from asrscore.metrics.scoring.settings import SCORER_OPTIONS
from asrscore.scripts.commands.normalizer_flags import add_normalizer_flags, chosen_normalizer


def add_scoring_flags(parser: argparse.ArgumentParser) -> None:
    add_normalizer_flags(parser)
    group = parser.add_argument_group("scoring")
    group.add_argument("--align", choices=ALIGNERS, help="default: minimal (fewest errors, then most hits)")
    group.add_argument(
        "--units",
        choices=WORD_UNITS,
        help="mixed: a Han, kana or Thai character is a word; non-ascii: any non-ASCII one is (sclite's -c NOASCII)",
    )
    group.add_argument("--graphemes", action="store_const", const=True, help="CER counts grapheme clusters")
    group.add_argument(
        "--ignore-spaces",
        action=argparse.BooleanOptionalAction,
        help="CER leaves spaces out (default: only for languages written without them)",
    )
    group.add_argument("--signature", help="score as an earlier result's signature says")
    group.add_argument("--max-length", type=int, metavar="N", help="characters in one text (default: 1000000)")

    group = parser.add_argument_group("sclite's notation")
    group.add_argument(
        "--alternations",
        action=argparse.BooleanOptionalAction,
        help="read { a / b c / @ } as alternatives (default: only in trn and stm files)",
    )
    for flag, meaning in {
        "--optional-words": "a word in parentheses may be left out (sclite's -D)",
        "--fragments": "fi- and -ing match the words that they begin or end (sclite's -F)",
        "--delete-hyphens": "take the hyphens out of words (sclite's DH)",
    }.items():
        group.add_argument(flag, action="store_const", const=True, help=meaning)


def scoring_options(arguments: argparse.Namespace, default_normalizer: str | None = None) -> dict[str, Any]:
    """Keyword arguments for `asrscore.score`. None stands for a flag that was not given."""
    normalizer = chosen_normalizer(arguments, None if arguments.signature else default_normalizer)
    return {name: getattr(arguments, name) for name in SCORER_OPTIONS} | {"normalizer": normalizer}
