"""Tables and lines, set for a terminal or as Markdown. Users' text stays text in both."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.progress import stage

# --- from scripts.reports.aligned: moved names


def visible(unit: str) -> str:
    """A space or a lone combining mark gets something to show for it."""
    text = one_line(unit)
    if text == " ":
        return "␣"
    return f"◌{text}" if text and not width(text) else text


# --- from scripts.reports.results: moved names


def print_json(result: Mapping[str, Any]) -> None:
    # Escaped to ASCII, it is valid in any encoding and holds nothing that a terminal would obey.
    stage(None)
    print(json.dumps(result, indent=2))


# --- from scripts.reports.plain: Users' text, made safe for a terminal.

# Control characters, which carry escape codes, and the overrides that reorder what follows them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
r"""
>>> _ACTIVE.findall("a\x1b[31m\tb\u202e\n")
['\x1b', '\u202e']
"""


def printable(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in \\x1b."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


# --- from scripts.reports.layout: Tables and lines, set for a terminal or as Markdown. Users' text stays text in both.

# In place of a figure that there is not.
MISSING = "-"
# A longer cell overflows its column, so that nothing is cut and the other lines stay short.
_MAX_COLUMN = 48
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
r"""
>>> print(_MARKUP.sub(r"\\\g<0>", "*a* _b_ c_d http://www.x"))
\*a\* \_b\_ c_d http\://www\.x
"""


@dataclass(frozen=True)
class Table:
    """`align` has "<" or ">" for each column. Without a header, the lines are a label and a statement each."""

    header: Sequence[str]
    lines: Sequence[Sequence[str]]
    align: str = "<<"
    title: str = ""


@dataclass(frozen=True)
class Verbatim:
    """Lines that are laid out, and made printable, already."""

    title: str
    lines: Sequence[str]


Block = Table | Verbatim


def render(blocks: Iterable[Block], markdown: bool = False) -> str:
    return "\n\n".join("\n".join(_markdown(b) if markdown else _terminal(b)) for b in blocks if b.lines)


def markdown_text(text: str) -> str:
    """For a caller that sets its own Markdown around it."""
    return _escaped(text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def width(text: str) -> int:
    """In terminal cells: two for a Han character, none for a combining mark."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, cells: int, align: str = "<") -> str:
    space = " " * (cells - width(text))
    return text + space if align == "<" else space + text


def percent(fraction: float | None) -> str:
    return MISSING if fraction is None else f"{fraction:.2%}"


def points(difference: float) -> str:
    return f"{difference:+.2%}".removesuffix("%")


def span(low: float, high: float) -> str:
    return f"{percent(low)} to {percent(high)}"


def interval_heading(level: float) -> str:
    return f"{100 * level:g}% interval"


def metric_label(name: str) -> str:
    return name.upper() if len(name) == 3 else name


def _terminal(block: Block) -> list[str]:
    title = [one_line(block.title)] if block.title else []
    if isinstance(block, Verbatim):
        return [*title, *block.lines]
    lines = [[one_line(cell) for cell in line] for line in (block.header, *block.lines) if line]
    widths = [min(max(map(width, column)), _MAX_COLUMN) for column in zip(*lines, strict=True)]
    return [*title, *("  ".join(map(pad, line, widths, block.align)).rstrip() for line in lines)]


def _markdown(block: Block) -> list[str]:
    title = [f"**{_escaped(block.title)}**", ""] if block.title else []
    if isinstance(block, Verbatim):
        # No line can close a fence that is longer than any run of backticks in it.
        fence = "`" * max([2, *map(len, re.findall("`+", "\n".join(block.lines)))]) + "`"
        return [*title, fence, *block.lines, fence]
    if not block.header:
        return [*title, *(f"- {_escaped(label)}: {_escaped(text)}" for label, text in block.lines)]
    header, *lines = (map(_escaped, line) for line in (block.header, *block.lines))
    rule = (":--" if side == "<" else "--:" for side in block.align)
    return [*title, *(f"| {' | '.join(line)} |" for line in (header, rule, *lines))]


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
