"""Prints and writes the table in the form that was asked for."""

from asrscore.scripts.reports.layout import Table, markdown_text, render
from asrscore.scripts.reports.matrix.figures import Matrix
from asrscore.scripts.reports.matrix.grid import Entry, Grid, grid_of
from asrscore.scripts.reports.matrix.latex import as_latex
from asrscore.scripts.reports.matrix.page import as_page
from asrscore.scripts.reports.results import print_json
from asrscore.scripts.writing import write_text


def show_matrix(matrix: Matrix, style: str | None, html: str | None) -> None:
    grid = grid_of(matrix)
    if html:
        write_text(html, as_page(grid))
    if style == "json":
        print_json(matrix.to_dict())
    else:
        print({"markdown": _as_markdown, "latex": as_latex}.get(style or "", _as_text)(grid))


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
    return render([Table(header, lines, "<" + ">" * (len(header) - 1), grid.title), Table((), grid.key("*", "~"))])


def _as_markdown(grid: Grid) -> str:
    """Set here, since `render` would escape the emphasis."""
    signs = {"best": "**", "close": "*", "": ""}
    lines = [
        list(map(markdown_text, grid.header)),
        [":--", *["--:"] * (len(grid.header) - 1)],
        *(
            [markdown_text(system), *(signs[e.mark] + e.text + signs[e.mark] + _letters(e) for e in entries)]
            for system, entries in grid.lines.items()
        ),
    ]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    facts = render([Table((), grid.key("Bold:", "italic:"))], markdown=True)
    return f"**{markdown_text(grid.title)}**\n\n{table}\n\n{facts}"


def _letters(entry: Entry) -> str:
    return f" ({entry.letters})" if entry.letters else ""
