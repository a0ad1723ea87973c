"""Prints the table as text, Markdown, LaTeX or JSON, and writes it as a page."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from asrscore.metrics.progress import stage
from asrscore.scripts.reports.html.parts import policy_hash
from asrscore.scripts.reports.layout import MISSING, Table, markdown_table, markdown_text, one_line, print_json, render
from asrscore.scripts.reports.table.figures import Matrix
from asrscore.scripts.reports.table.grid import Entry, Grid, grid_of
from asrscore.scripts.writing import write_text

_REPORT_STYLE = Path(__file__).parents[1] / "html" / "report.css"
_OWN_STYLE = """
.matrix { margin-top: 1rem; overflow-x: auto; }
.matrix td, .matrix thead th + th { text-align: right; }
.matrix td { white-space: nowrap; }
.matrix b { color: var(--accent); }
main > h2 { margin-top: 2rem; }
.matrix sup { line-height: 0; }
.facts bdi { overflow-wrap: anywhere; }
"""


# How LaTeX writes the characters that it would otherwise take for commands, or fail on.
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # At the start of a line, these would be read as options of the line break before. After ! or ?, ` is a ligature.
    **{character: f"{{{character}}}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "\N{LATIN SMALL LETTER DOTLESS I}": r"\i{}",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
    "\N{LEFT SINGLE QUOTATION MARK}": r"\textquoteleft{}",
    "\N{RIGHT SINGLE QUOTATION MARK}": r"\textquoteright{}",
    "\N{HORIZONTAL ELLIPSIS}": r"\ldots{}",
}
# The combining marks that LaTeX's default font can set, and the command for each.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
# In points: the line of a 10-point article, a digit or an average letter, and the space around a column.
_LINE_WIDTH = 345
_CHARACTER_WIDTH = 5
_COLUMN_SPACE = 12


def show_table(matrix: Matrix, style: str | None, html: str | None) -> None:
    """`style` is "json", "markdown", "latex", or None for text. `html` is the path of a page to write too."""
    grids = list(map(grid_of, (matrix, *matrix.further)))
    if html:
        write_text(html, _as_page(grids), "--html")
    if style == "json":
        print_json(matrix.to_dict())
    else:
        typeset = {"markdown": _as_markdown, "latex": _as_latex}.get(style or "", _as_text)
        stage(None)
        print(*map(typeset, grids), sep="\n\n")


def _as_text(grid: Grid) -> str:
    signs = {"best": "*", "close": "~", "": " "}
    columns = [[grid.header[0], *grid.lines]]
    for heading, *entries in zip(grid.header[1:], *grid.lines.values(), strict=True):
        ends = [signs[entry.mark] + _letters(entry) for entry in entries]
        # Spaces in place of marks and letters keep the digits in line.
        room = max(map(len, ends))
        texts = (entry.text + end.ljust(room) for entry, end in zip(entries, ends, strict=True))
        columns.append([heading + " " * room, *texts])
    header, *lines = zip(*columns, strict=True)
    return render([Table(header, lines, "<", grid.title), Table((), grid.key("*", "~"))])


def _as_markdown(grid: Grid) -> str:
    """The table does not go through `render`, which would escape the emphasis."""
    signs = {"best": "**", "close": "*", "": ""}
    lines = [
        [markdown_text(system), *(signs[e.mark] + e.text + signs[e.mark] + _letters(e) for e in entries)]
        for system, entries in grid.lines.items()
    ]
    table = "\n".join(markdown_table(grid.header, lines, "<"))
    facts = render([Table((), grid.key("Bold:", "italic:"))], markdown=True)
    return f"**{markdown_text(grid.title)}**\n\n{table}\n\n{facts}"


def _letters(entry: Entry) -> str:
    return f" ({entry.letters})" if entry.letters else ""


def _as_page(grids: Sequence[Grid]) -> str:
    """A self-contained page, in the style of the report and with no script."""
    style = _REPORT_STYLE.read_text(encoding="utf-8") + _OWN_STYLE
    first, *others = grids
    title = escape(f"{first.title} by system and set")
    further = "".join(f"<h2>{escape(grid.title)}</h2>\n{_page_table(grid)}" for grid in others)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src {policy_hash(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · asrscore</title>
<style>{style}</style>
</head>
<body>
<header><p class="eyebrow">Speech recognition report</p><h1>{title}</h1></header>
<main>
{_page_table(first)}{further}</main>
</body>
</html>
"""


def _page_table(grid: Grid) -> str:
    header = "".join(f'<th scope="col">{_page_text(name)}</th>' for name in grid.header)
    lines = "\n".join(
        f'<tr><th scope="row">{_page_text(system)}</th>{"".join(map(_page_cell, entries))}</tr>'
        for system, entries in grid.lines.items()
    )
    facts = "\n".join(
        f"<dt>{label}</dt><dd>{_page_text(text)}</dd>" for label, text in grid.key("Bold:", "underlined:")
    )
    return f"""<div class="panel matrix" tabindex="0"><table>
<thead><tr>{header}</tr></thead>
<tbody>
{lines}
</tbody>
</table></div>
<dl class="facts">
{facts}
</dl>
"""


def _page_cell(entry: Entry) -> str:
    tag = {"best": "b", "close": "u"}.get(entry.mark)
    figure = f"<{tag}>{entry.text}</{tag}>" if tag else entry.text
    # The letters go in front, which keeps the digits in line.
    return f"<td><sup>({entry.letters})</sup> {figure}</td>" if entry.letters else f"<td>{figure}</td>"


def _page_text(text: str) -> str:
    return f"<bdi>{escape(one_line(text))}</bdi>"


def _as_latex(grid: Grid) -> str:
    """The table for a paper. It needs pdflatex with the package booktabs, and nothing else.

    Notes on the figures are typeset. Notes on the files, and a signature that all cells share, are comments.
    """
    caption = ". ".join(filter(None, [grid.title, grid.marks("Bold:", "underlined:")]))
    several = len(grid.signatures) > 1
    notes = [*grid.notes, *(("", f"Signature of {text}") for text in grid.signatures if several)]
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex_escaped(caption)}.}}\smallskip",
            *(line for columns in _columns_that_fit(grid) for line in _tabular(grid, columns)),
            *_latex_notes(notes),
            r"\end{table}",
            *(f"% signature: {one_line(text)}" for text in grid.signatures if not several),
            *(f"% note: {one_line(text)}" for text in grid.file_notes),
        ]
    )


def _columns_that_fit(grid: Grid) -> list[list[int]]:
    """LaTeX lets a wide table run off the page, so the columns that would do so go in a further part below."""
    names = _width([grid.header[0], *grid.lines])
    parts: list[list[int]] = []
    room = 0
    for column, entries in enumerate(zip(*grid.lines.values(), strict=True)):
        width = _width([grid.header[column + 1], *(entry.text + entry.letters for entry in entries)])
        if width > room:
            parts.append([])
            room = _LINE_WIDTH - names
        parts[-1].append(column)
        room -= width
    return parts


def _width(texts: Sequence[str]) -> int:
    return _COLUMN_SPACE + _CHARACTER_WIDTH * max(len("".join(map(_typesettable, one_line(text)))) for text in texts)


def _tabular(grid: Grid, columns: Sequence[int]) -> Iterator[str]:
    yield rf"\begin{{tabular}}{{l{'r' * len(columns)}}}"
    yield r"\toprule"
    headings = [grid.header[0], *(grid.header[column + 1] for column in columns)]
    yield _latex_line(list(map(_latex_escaped, headings)))
    yield r"\midrule"
    for system, entries in grid.lines.items():
        yield _latex_line([_latex_escaped(system), *(_latex_entry(entries[column]) for column in columns)])
    yield r"\bottomrule"
    yield r"\end{tabular}\par\smallskip"


def _latex_line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_entry(entry: Entry) -> str:
    command = {"best": "textbf", "close": "underline"}.get(entry.mark)
    text = "--" if entry.text == MISSING else entry.text
    # The letters go in front, which keeps the digits in line.
    return _raised(entry.letters) + (rf"\{command}{{{text}}}" if command else text)


def _latex_notes(notes: Sequence[tuple[str, str]]) -> Iterator[str]:
    if notes:
        yield r"\begin{minipage}{\linewidth}\footnotesize\raggedright"
        for letter, text in notes:
            # A signature has no space at which to break the line.
            yield _raised(letter) + _latex_escaped(text).replace(r"\textbar{}", r"\textbar\allowbreak{}") + r"\par"
        yield r"\end{minipage}"


def _raised(letters: str) -> str:
    return rf"\textsuperscript{{{letters}}}\," if letters else ""


def _latex_escaped(text: str) -> str:
    r"""
    >>> print(_latex_escaped("Émile_中--1"))
    \'{E}mile\_\textless{}U+4E2D\textgreater{}-{}-1
    """
    plain = "".join(map(_typesettable, unicodedata.normalize("NFC", one_line(text))))
    return re.sub(r"-(?=-)", "-{}", "".join(map(_latex_character, plain)))


def _typesettable(character: str) -> str:
    """pdflatex stops at a character that it has no font for, so such a character is given by its code point."""
    letter, *marks = list(unicodedata.normalize("NFD", character))
    is_latin = letter.isascii() and len(marks) < 2 and all(mark in _ACCENTS for mark in marks)
    return character if is_latin or character in _ESCAPES else f"<U+{ord(character):04X}>"


def _latex_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    letter, *marks = list(unicodedata.normalize("NFD", character))
    return rf"\{_ACCENTS[marks[0]]}{{{letter}}}" if marks else letter
