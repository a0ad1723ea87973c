"""The table for a paper. It needs the package booktabs."""

from asrscore.scripts.reports.layout import one_line
from asrscore.scripts.reports.matrix.grid import MISSING, Entry, Grid

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # At the start of a line, these would be read as options of the line break before.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def as_latex(grid: Grid) -> str:
    """The signature and the notes are comments, for the author to put in the text."""
    caption = [grid.title, *(text for label, text in grid.key("Bold:", "underlined:") if label == "marks")]
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_escaped('. '.join(caption))}.}}",
            rf"\begin{{tabular}}{{l{'r' * (len(grid.header) - 1)}}}",
            r"\toprule",
            _line(list(map(_escaped, grid.header))),
            r"\midrule",
            *(_line([_escaped(system), *map(_entry, entries)]) for system, entries in grid.lines.items()),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
            *(f"% {label}: {one_line(text)}" for label, text in grid.facts),
        ]
    )


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _entry(entry: Entry) -> str:
    command = {"best": "textbf", "close": "underline"}.get(entry.mark)
    text = "--" if entry.text == MISSING else entry.text
    return rf"\{command}{{{text}}}" if command else text


def _escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES).replace("--", "-{}-")
