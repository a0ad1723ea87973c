"""The table as a self-contained page, in the report's style and with no script."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path

from asrscore.scripts.reports.layout import one_line
from asrscore.scripts.reports.matrix.grid import Entry, Grid

_REPORT_STYLE = Path(__file__).parents[1] / "html" / "report.css"
_OWN_STYLE = """
.matrix { margin-top: 1rem; overflow-x: auto; }
.matrix td, .matrix thead th + th { text-align: right; }
.matrix td { white-space: nowrap; }
.matrix b { color: var(--accent); }
.matrix sup { line-height: 0; }
.facts bdi { overflow-wrap: anywhere; }
"""


def as_page(grid: Grid) -> str:
    style = _REPORT_STYLE.read_text(encoding="utf-8") + _OWN_STYLE
    digest = b64encode(sha256(style.encode()).digest()).decode()
    header = "".join(f'<th scope="col">{_text(name)}</th>' for name in grid.header)
    lines = "\n".join(
        f'<tr><th scope="row">{_text(system)}</th>{"".join(map(_cell, entries))}</tr>'
        for system, entries in grid.lines.items()
    )
    facts = "\n".join(f"<dt>{label}</dt><dd>{_text(text)}</dd>" for label, text in grid.key("Bold:", "underlined:"))
    title = escape(f"{grid.title} by system and set")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · asrscore</title>
<style>{style}</style>
</head>
<body>
<header><p class="eyebrow">Speech recognition report</p><h1>{title}</h1></header>
<main>
<div class="panel matrix" tabindex="0"><table>
<thead><tr>{header}</tr></thead>
<tbody>
{lines}
</tbody>
</table></div>
<dl class="facts">
{facts}
</dl>
</main>
</body>
</html>
"""


def _cell(entry: Entry) -> str:
    tag = {"best": "b", "close": "u"}.get(entry.mark)
    figure = f"<{tag}>{entry.text}</{tag}>" if tag else entry.text
    # The letters go in front, which keeps the digits in line.
    return f"<td><sup>({entry.letters})</sup> {figure}</td>" if entry.letters else f"<td>{figure}</td>"


def _text(text: str) -> str:
    return f"<bdi>{escape(one_line(text))}</bdi>"
