"""An alignment as lines of text, with the two sides lined up and each error marked by its letter."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from asrscore.metrics.alignment.edits import Edit
from asrscore.scripts.reports.layout import one_line, pad, width

_MARGINS = ("ref  ", "hyp  ", "     ")
_MARKS = {"substitution": "S", "deletion": "D", "insertion": "I"}
_COLOURS = {"S": "33", "D": "31", "I": "36"}
# Hits that are kept on each side of an error, when a long run of them is left out.
_CONTEXT = {"words": 8, "characters": 24}


def aligned_lines(alignment: Sequence[Edit], level: str, columns: int, colour: bool) -> Iterator[str]:
    """Three lines for each stretch that fits in `columns`."""
    gap = " " if level == "words" else ""
    stretch: list[list[str]] = []
    used = 0
    for edit in _shortened(alignment, _CONTEXT[level]):
        cells, size = _column(edit, colour)
        if stretch and len(_MARGINS[0]) + used + size > columns:
            yield from _lines(stretch, gap)
            stretch, used = [], 0
        stretch.append(cells)
        used += size + len(gap)
    yield from _lines(stretch, gap)


def _shortened(alignment: Sequence[Edit], context: int) -> Iterator[Edit]:
    for kind, edits in groupby(alignment, lambda edit: edit.kind):
        run = list(edits)
        if kind == "hit" and len(run) > 3 * context:
            left_out = f"[{len(run) - 2 * context:,} hits]"
            run[context:-context] = [Edit("hit", left_out, left_out)]
        yield from run


def _column(edit: Edit, colour: bool) -> tuple[list[str], int]:
    mark = _MARKS.get(edit.kind, "")
    sides = [visible(unit) if mark else one_line(unit) for unit in (edit.reference, edit.prediction)]
    size = max(map(width, sides))
    cells = [pad(side or "*" * size * bool(mark), size) for side in sides] + [pad(mark, size)]
    if colour and mark:
        cells = [f"\x1b[{_COLOURS[mark]}m{cell}\x1b[0m" for cell in cells]
    return cells, size


def _lines(stretch: list[list[str]], gap: str) -> Iterator[str]:
    for margin, cells in zip(_MARGINS, zip(*stretch, strict=True), strict=True):
        yield (margin + gap.join(cells)).rstrip()


def visible(unit: str) -> str:
    """A space or a lone combining mark gets something to show for it."""
    text = one_line(unit)
    if text == " ":
        return "␣"
    return f"◌{text}" if text and not width(text) else text
