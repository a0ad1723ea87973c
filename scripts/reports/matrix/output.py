"""Prints and writes the table in the form that was asked for."""

from asrscore.scripts.reports.layout import Table, markdown_text, render
from asrscore.scripts.reports.matrix.figures import Matrix
from asrscore.scripts.reports.matrix.grid import Grid, grid_of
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
    # A space in place of a mark keeps the digits in line.
    signs = {"best": "*", "close": "~", "": " "}
    header = [grid.header[0], *(f"{name} " for name in grid.header[1:])]
    lines = [[system, *(text + signs[mark] for text, mark in entries)] for system, entries in grid.lines.items()]
    return render([Table(header, lines, "<" + ">" * (len(header) - 1), grid.title), Table((), grid.key("*", "~"))])


def _as_markdown(grid: Grid) -> str:
    """Set here, since `render` would escape the emphasis."""
    signs = {"best": "**", "close": "*", "": ""}
    lines = [
        list(map(markdown_text, grid.header)),
        [":--", *["--:"] * (len(grid.header) - 1)],
        *(
            [markdown_text(system), *(signs[mark] + text + signs[mark] for text, mark in entries)]
            for system, entries in grid.lines.items()
        ),
    ]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    facts = render([Table((), grid.key("Bold:", "italic:"))], markdown=True)
    return f"**{markdown_text(grid.title)}**\n\n{table}\n\n{facts}"
