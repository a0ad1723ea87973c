"""Show what a normalizer makes of a text, or of each line of standard input.

examples:
  asrscore normalize "Le Dr Roux a 21 ans." --normalizer fr
  asrscore normalize "It costs $5, um, at most." --normalizer en --explain
  asrscore normalize --normalizer de < lines.txt
"""

import argparse
import io
import os
import re
import sys

from asrscore.metrics.progress import stage
from asrscore.metrics.readers.source import decode
from asrscore.normalizers.normalizer import Normalizer, as_normalizer
from asrscore.scripts.commands.normalizer_flags import add_normalizer_flags, chosen_normalizer
from asrscore.scripts.reports.layout import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text (default: the lines of standard input)")
    parser.add_argument("--explain", action="store_true", help="show the text after each step")
    parser.add_argument(
        "--encoding", default="utf-8", help="the encoding of standard input and word lists (default: utf-8)"
    )
    add_normalizer_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    normalizer = as_normalizer(chosen_normalizer(arguments))
    lines = _lines(arguments.text, arguments.encoding)
    # What goes into a pipe may come out on the terminal too.
    may_reach_terminal = sys.stdout.isatty() or not sys.stdout.seekable()
    stage("normalizing")
    for line in lines:
        result = _explanation(normalizer, line) if arguments.explain else normalizer(line)
        if may_reach_terminal:
            stage(None)
        print(printable(result))
    return 0


def _lines(text: str | None, encoding: str) -> list[str]:
    if text is None:
        text = decode(sys.stdin.buffer.read(), "Standard input", encoding)
        return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]
    # Python keeps the bytes that the locale cannot read as these surrogates.
    return [decode(os.fsencode(text), "TEXT", encoding) if re.search("[\udc80-\udcff]", text) else text]


def _explanation(normalizer: Normalizer, text: str) -> str:
    stages = [("input", text), *normalizer.explain(text)]
    width = max(len(name) for name, _ in stages)
    return "\n".join(f"{name:{width}}  {result}" for name, result in stages)
