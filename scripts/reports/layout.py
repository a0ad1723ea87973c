"""Lays out tables and figures for a terminal or as Markdown.

Transcripts, ids and column names come from users' files, so they are escaped: neither a terminal nor a Markdown viewer
may take them for commands.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.progress import stage
from asrscore.metrics.statistics.rates import SHARE

# Stands for a figure that does not exist, such as a rate with nothing to count.
MISSING = "-"
# A longer cell overflows its column, so that nothing is cut and the other lines stay short.
_MAX_COLUMN = 48
# Control characters, which carry escape codes, and the overrides that reorder what follows them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
r"""
>>> _ACTIVE.findall("a\x1b[31m\tb\u202e\n")
['\x1b', '\u202e']
"""
# What Markdown would read as formatting, a link or a mention. An underscore inside a word is safe.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
r"""
>>> print(_MARKUP.sub(r"\\\g<0>", "*a* _b_ c_d http://www.x"))
\*a\* \_b\_ c_d http\://www\.x
"""


@dataclass(frozen=True)
class Table:
    """Lines of cells. Without a header, each line is a label and a statement."""

    header: Sequence[str]
    lines: Sequence[Sequence[str]]
    # "<" for left or ">" for right, for each of the first columns. Any further columns are set to the right.
    align: str = "<<"
    title: str = ""


@dataclass(frozen=True)
class Verbatim:
    """Lines that are already laid out and escaped, such as those of an alignment."""

    title: str
    lines: Sequence[str]


Block = Table | Verbatim


def print_report(blocks: Iterable[Block], markdown: bool = False) -> None:
    text = render(blocks, markdown)
    stage(None)
    print(text)


def print_json(result: Mapping[str, Any]) -> None:
    stage(None)
    # Escaped to ASCII, it holds nothing that a terminal would obey, and even a lone surrogate reads back.
    print(json.dumps(result, indent=2))


def render(blocks: Iterable[Block], markdown: bool = False) -> str:
    """The blocks as one text. A block without lines is left out, with its title and header."""
    lay_out = _markdown if markdown else _terminal
    return "\n\n".join("\n".join(lay_out(block)) for block in blocks if block.lines)


def _terminal(block: Block) -> list[str]:
    title = [one_line(block.title)] if block.title else []
    if isinstance(block, Verbatim):
        return [*title, *block.lines]
    lines = [[one_line(cell) for cell in line] for line in (block.header, *block.lines) if line]
    widths = [min(max(map(width, column)), _MAX_COLUMN) for column in zip(*lines, strict=True)]
    align = block.align.ljust(len(widths), ">")
    return [*title, *("  ".join(map(pad, line, widths, align)).rstrip() for line in lines)]


def _markdown(block: Block) -> list[str]:
    title = [f"**{markdown_text(block.title)}**", ""] if block.title else []
    if isinstance(block, Verbatim):
        # No line can close a fence that is longer than any run of backticks in it.
        fence = "`" * max([2, *map(len, re.findall("`+", "\n".join(block.lines)))]) + "`"
        return [*title, fence, *block.lines, fence]
    if not block.header:
        return [*title, *(f"- {markdown_text(label)}: {markdown_text(text)}" for label, text in block.lines)]
    lines = [list(map(markdown_text, line)) for line in block.lines]
    return [*title, *markdown_table(block.header, lines, block.align)]


def markdown_table(header: Sequence[str], lines: Sequence[Sequence[str]], align: str) -> list[str]:
    """The header is plain text. The cells of `lines` are Markdown already, so they may have emphasis."""
    rule = [":--" if side == "<" else "--:" for side in align.ljust(len(header), ">")]
    return [f"| {' | '.join(line)} |" for line in (map(markdown_text, header), rule, *lines)]


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def printable(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in \\x1b."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def visible(unit: str) -> str:
    """A word or character for display. A space, or a combining mark on its own, gets a sign that can be seen."""
    text = one_line(unit)
    if text == " ":
        return "␣"
    return f"◌{text}" if text and not width(text) else text


def width(text: str) -> int:
    """The width in terminal cells: two for a Han character, none for a combining mark."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Imported here to keep start-up quick.

    return cell_len(text)


def pad(text: str, cells: int, align: str = "<") -> str:
    space = " " * (cells - width(text))
    return text + space if align == "<" else space + text


def percent(fraction: float | None) -> str:
    return SHARE.text(fraction)


def number_text(value: float) -> str:
    return f"{value:,.4f}" if isinstance(value, float) else f"{value:,}"


def interval_heading(level: float) -> str:
    return f"{100 * level:g}% interval"
