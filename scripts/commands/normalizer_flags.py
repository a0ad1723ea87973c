"""The flags that choose and change a normalizer.

They are apart from scoring_flags.py so that `asrscore normalize` starts without the measures.
"""

import argparse
from typing import Any

from asrscore.metrics.readers.phrase_rules import read_equivalents, read_replacements
from asrscore.normalizers.normalizer import Normalizer, as_normalizer
from asrscore.normalizers.presets import is_language_file
from asrscore.scripts.importing import imported


def add_normalizer_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("normalization")
    group.add_argument(
        "--normalizer",
        metavar="NAME",
        help="what removes formatting from the texts: a language (en, fr, pt-BR, german), none, lowercase, basic, "
        "whisper-english, whisper-basic, your own language file (FILE.toml), or your own function as module:name",
    )
    group.add_argument("--strict", action="store_true", help="keep fillers and spelling variants")
    group.add_argument(
        "--skip-step",
        action="append",
        default=[],
        metavar="STEP",
        help="leave out a step of the normalizer; may be repeated",
    )
    group.add_argument(
        "--add-step",
        action="append",
        default=[],
        metavar="STEP",
        help="run a further step, or your own module:name, after the others; may be repeated",
    )
    group.add_argument(
        "--replacements", metavar="FILE", help="a file of phrases to replace, with lines such as: gonna -> going to"
    )
    group.add_argument(
        "--equivalents",
        metavar="FILE",
        help="a file of spellings that count as the same, with lines such as: Kyiv = Kiev",
    )


def chosen_normalizer(arguments: argparse.Namespace, default: str | None = None) -> Normalizer | None:
    """Returns None if no flag asks for normalization and there is no default."""
    encoding = getattr(arguments, "encoding", None) or "utf-8"
    changes: dict[str, Any] = {
        "strict": arguments.strict,
        "skip": arguments.skip_step,
        "add": [imported(step) if ":" in step else step for step in arguments.add_step],
        "replacements": arguments.replacements and read_replacements(arguments.replacements, encoding),
        "equivalents": arguments.equivalents and read_equivalents(arguments.equivalents, encoding),
    }
    changes = {name: value for name, value in changes.items() if value}
    name = arguments.normalizer or default
    if name and ":" in name and not is_language_file(name):
        function = imported(name)
        if not changes:
            return as_normalizer(function)
        name, changes["add"] = "none", [function, *changes.get("add", [])]
    return Normalizer(name or "none", **changes) if name or changes else None
